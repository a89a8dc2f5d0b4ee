// Following the asks back through the equations, to find what each scene must work and record.
#include "explain/outline.hpp"

#include <algorithm>
#include <set>

#include "explain/entry_formula.hpp"
#include "explain/kinks.hpp"
#include "explain/working.hpp"
#include "plan/asks/searches.hpp"
#include "plan/graph/tensors.hpp"
#include "plan/limits.hpp"
#include "solution/values.hpp"

namespace gradstep::explain {
namespace {

using plan::Equation;
using plan::EquationId;
using plan::Moment;
using plan::NodeId;
using plan::none;
using plan::Phase;
using plan::Question;
using plan::Role;
using solution::Detail;
using solution::Extent;
using solution::Options;
using Equations = std::set<EquationId>;

/// Runs of at most this many steps are worked in full, if a step is short.
constexpr std::int64_t few_steps = 3;
constexpr std::size_t short_step = 14;
constexpr std::int64_t most_steps_in_full = 100;
constexpr std::size_t most_recorded_entries = 2'000'000;

/// 1, 2, 5, 10, 20, ...: the smallest that leaves at most about `rows` rows.
std::int64_t round_interval(std::int64_t steps, std::int64_t rows) {
  for (std::int64_t power = 1;; power *= 10) {
    for (const std::int64_t digit : {1, 2, 5}) {
      if (steps / (digit * power) <= rows) return digit * power;
    }
  }
}

class Outliner {
 public:
  Outliner(plan::Planner& planner, const Options& options, bool extras)
      : planner_(planner),
        plan_(planner.plan),
        graph_(planner.plan.graph),
        structure_(planner.builder.structure),
        schedule_(planner.plan.schedule),
        options_(options),
        extras_(extras && options.extent == Extent::Whole && !has_only_searches(planner.plan)),
        questions_(planner.plan.questions) {}

  Outline outline() {
    outline_.watches = engine::watches_for_asks(plan_);
    if (!options_.working) return std::move(outline_);
    if (options_.extent == Extent::AnswerLines) {
      add_answer_scenes();
      return std::move(outline_);
    }
    if (extras_) add_extra_questions();
    if (extras_ && plan_.rule && (schedule_.steps() > 1 || asks_for_new_loss())) add_history();
    if (options_.document) outline_.cells = cells_of(graph_);
    add_step_scenes();
    add_after_scenes();
    if (extras_) watch_kinks();
    return std::move(outline_);
  }

 private:
  /// The first loss and the last outputs are shown even where they are not asked for.
  void add_extra_questions() {
    if (plan_.landmarks.output == none) return;
    const auto add = [&](const char* name, const Moment& moment) {
      if (const auto question = planner_.query(formula::name(name), moment))
        questions_.push_back(*question);
    };
    const bool runs_on = schedule_.steps() > 1;
    if (structure_.gradients.empty() &&
        (runs_on || schedule_.samples > 0 || structure_.asks.empty())) {
      add("loss", {.step = schedule_.start + 1});
    }
    if (runs_on && schedule_.samples > 0) add("yhat", {.after = true});
  }

  bool asks_for_new_loss() const {
    return std::ranges::any_of(questions_, [&](const Question& question) {
      const EquationId named = graph_.equation_of(graph_.equations[question.equation].definition);
      return question.moment.after && named != none && graph_.equations[named].role == Role::Loss;
    });
  }

  /// Returns whether the problem has such a value, and it varies and fits a cell.
  bool add_column(History& history, const formula::Expr& wanted, bool after) {
    const std::optional<Question> question =
        planner_.query(wanted, after ? Moment{.after = true} : Moment{.every = 1});
    if (!question) return false;
    const NodeId value = graph_.equations[question->equation].definition;
    const bool is_stacked = graph_[value].is(number::Primitive::StoreSamples);
    const EquationId named = graph_.equation_of(is_stacked ? graph_[value].inputs[0] : value);
    if (named == none || graph_.size(value) > solution::widest_cell || graph_[value].constant)
      return false;
    history.columns.push_back({named, value, after});
    return true;
  }

  void add_history() {
    History& history = outline_.history.emplace();
    const bool is_online = plan_.rule->optimizer != nullptr && plan_.rule->optimizer->is_online;
    const std::int64_t steps = schedule_.steps();
    const std::int64_t all_rows = is_online || options_.detail == Detail::Full ? 100 : 20;
    // Where `until` decides the length, rows are thinned once it is known.
    const bool keeps_all = steps <= all_rows || (plan_.until && steps <= 2000);
    history.every = options_.every > 0 ? options_.every : keeps_all ? 1 : round_interval(steps, 10);
    if (steps / history.every > 100'000) {
      throw Error("the table would have more than 100000 rows", structure_.steps_span,
                  "give `every` a larger number");
    }

    const std::size_t entries = plan_.parameter_entries();
    if (schedule_.batch_size == 1 && history.every == 1) {
      for (const char* name : {"x", "y", "z", "yhat"}) {
        if (is_online || name[0] != 'z') add_column(history, formula::name(name), false);
      }
    }
    add_column(history, formula::name("learning_rate"), false);
    for (const EquationId id : plan_.parameters) {
      if (entries <= 2 && schedule_.samples == 0 && history.every == 1) {
        add_column(history, formula::call("grad", {formula::name(graph_.equations[id].name)}),
                   false);
      }
    }
    for (const EquationId id : plan_.parameters) {
      if (entries <= 6) add_column(history, formula::name(graph_.equations[id].name), true);
    }
    history.has_loss =
        structure_.gradients.empty() && add_column(history, formula::name("loss"), true);

    std::vector<NodeId> during;
    std::vector<NodeId> after;
    for (const History::Column& column : history.columns) {
      (column.after ? after : during).push_back(column.node);
    }
    history.start = outline_.add_watch({true, schedule_.start}, after);
    history.after_rows = outline_.add_watch({.after = true, .every = history.every}, after);
    history.after_last = outline_.add_watch({.after = true}, after);
    history.during_rows = outline_.add_watch({.every = history.every}, during);
    history.during_last = outline_.add_watch({}, during);
  }

  /// The equations that a formula names, those that they name, and so on. With `through_steps`,
  /// a parameter leads on to the equation of its update.
  void gather(EquationId root, bool through_steps, bool is_first_step, Equations& found) const {
    for (std::vector<EquationId> pending = {root}; !pending.empty();) {
      const EquationId id = pending.back();
      pending.pop_back();
      if (id == none || !found.insert(id).second) continue;
      const Equation& equation = graph_.equations[id];
      const plan::Node& definition = graph_[equation.definition];
      if (definition.op == plan::Op::Variable && through_steps) {
        pending.push_back(plan_.variables[definition.index].successor);
      }
      if (is_stated(plan_, equation, is_first_step)) continue;
      pending.insert(pending.end(), equation.uses.begin(), equation.uses.end());
    }
  }

  bool is_at(const Moment& moment, std::int64_t step, bool after) const {
    if (moment.after != after) return false;
    if (moment.every > 0) return step % moment.every == 0;
    return step == moment.latest_step(schedule_);
  }

  /// What must be worked in a step: what is asked of it, and what later asks need it to update.
  Equations needed_in(std::int64_t step) const {
    Equations needed;
    Equations later;
    const bool is_first = step == schedule_.start + 1;
    for (const Question& question : questions_) {
      const Moment& moment = question.moment;
      const std::int64_t last_read = moment.latest_step(schedule_);
      const bool is_short = schedule_.is_short(step);
      if (is_at(moment, step, false)) {
        gather(is_short && question.on_short_batch != none ? question.on_short_batch
                                                           : question.equation,
               false, is_first, needed);
      }
      if (last_read >= step + (moment.after ? 0 : 1))
        gather(question.equation, true, is_first, later);
    }
    for (const plan::Variable& variable : plan_.variables) {
      if (later.contains(variable.equation)) gather(variable.successor, false, is_first, needed);
    }
    return needed;
  }

  /// Inputs are not worked, and neither is an ask that only names a value.
  bool is_worked(EquationId id) const {
    const Equation& equation = graph_.equations[id];
    if (equation.role != Role::Ask) return equation.role >= Role::Lookahead;
    NodeId value = equation.definition;
    while (graph_.is_written(value, formula::Kind::Index)) {
      value = graph_.call_of(value).args[0];
    }
    const bool only_lists = graph_[value].op == plan::Op::Call && graph_.call_of(value).look &&
                            (graph_.call_of(value).look->kind == formula::Kind::List ||
                             graph_.call_of(value).look->text == "flatten");
    return graph_.equation_of(value) == none &&
           !graph_[value].is(number::Primitive::StoreSamples) && !only_lists &&
           graph_.size(value) <= 64;
  }

  void add_step_scenes() {
    const std::int64_t first = schedule_.start + 1;
    add_scene({false, first}, needed_in(first));
    const std::size_t length = outline_.scenes[0].equations.size();
    std::set<std::int64_t> steps;
    const bool is_short =
        schedule_.steps() <= few_steps && length <= short_step && schedule_.batch_size <= 4;
    if (options_.detail == Detail::Full || (options_.detail == Detail::Normal && is_short)) {
      const std::int64_t later =
          options_.extent == Extent::Whole ? most_steps_in_full : few_steps - 1;
      for (std::int64_t step = first + 1; step <= std::min(schedule_.last, first + later); ++step) {
        steps.insert(step);
      }
    }
    for (const Question& question : questions_) {
      const Moment& moment = question.moment;
      const EquationId named = graph_.equation_of(graph_.equations[question.equation].definition);
      const bool is_in_table = named != none && graph_.equations[named].role == Role::Loss;
      if (!moment.after && moment.step > first && steps.size() < 2 && !is_in_table &&
          options_.detail != Detail::Brief) {
        steps.insert(moment.step);
      }
    }
    for (const std::int64_t step : steps) add_scene({false, step}, needed_in(step));
  }

  void add_after_scenes() {
    std::map<std::int64_t, Equations> by_step;
    for (const Question& question : questions_) {
      const Moment& moment = question.moment;
      const bool is_last = moment.is_last() || (moment.step == schedule_.last && !plan_.until);
      // Earlier moments of a longer run are left to the table.
      if (!moment.after || moment.every > 0 ||
          (!is_last && schedule_.steps() > 1 && options_.detail != Detail::Full))
        continue;
      gather(question.equation, false, false, by_step[is_last ? Moment::at_the_end : moment.step]);
    }
    for (const auto& [step, needed] : by_step) add_scene({true, step}, needed);
  }

  /// A parameter or a piece of state was worked out by the step before.
  void add_answer_scenes() {
    const std::int64_t first = schedule_.start + 1;
    std::map<std::pair<bool, std::int64_t>, Equations> by_moment = {{{false, first}, {}}};
    for (const Question& question : questions_) {
      const Moment& moment = question.moment;
      if (moment.every > 0) continue;
      const std::int64_t step = moment.known_step(schedule_).value_or(Moment::at_the_end);
      by_moment[{moment.after, step}].insert(question.equation);
      for (const EquationId used : graph_.equations[question.equation].uses) {
        const plan::Node& value = graph_[graph_.equations[used].definition];
        if (value.op != plan::Op::Variable) {
          const bool is_setup = graph_.equations[used].phase == Phase::Setup;
          by_moment[is_setup ? std::pair(false, first) : std::pair(moment.after, step)].insert(
              used);
          continue;
        }
        const EquationId update = plan_.variables[value.index].successor;
        const std::int64_t before = moment.after ? step : step - 1;
        if (update == none || (before < first && before != Moment::at_the_end)) continue;
        by_moment[{false, before}].insert(update);
      }
    }
    add_scene({false, first}, by_moment.extract({false, first}).mapped());
    for (const auto& [when, needed] : by_moment) add_scene({when.first, when.second}, needed);
  }

  /// Where an equation stands in a scene. Mostly that is its role, but whatever the look-ahead
  /// needs comes before the model.
  std::tuple<Phase, Role, EquationId> rank(EquationId id, EquationId first_of_model) const {
    const Equation& equation = graph_.equations[id];
    const bool is_early = equation.phase == Phase::Step && id < first_of_model;
    return {equation.phase, is_early ? Role::Lookahead : equation.role, id};
  }

  void add_scene(Moment moment, const Equations& needed) {
    Scene scene{moment};
    scene.is_carried = structure_.carry;
    scene.most_samples = options_.detail == Detail::Full ? 64 : 12;
    std::ranges::copy_if(needed, std::back_inserter(scene.equations), [&](EquationId id) {
      return is_worked(id) &&
             (outline_.scenes.empty() || graph_.equations[id].phase != Phase::Setup);
    });
    const auto of_model = std::ranges::find_if(scene.equations, [&](EquationId id) {
      const Role role = graph_.equations[id].role;
      return role >= Role::Forward && role <= Role::Gradient;
    });
    const EquationId first_of_model = of_model != scene.equations.end() ? *of_model : 0;
    std::ranges::sort(scene.equations, {}, [&](EquationId id) { return rank(id, first_of_model); });

    std::set<NodeId> nodes;
    for (const EquationId id : scene.equations) {
      const Equation& equation = graph_.equations[id];
      nodes.insert(equation.reference);
      if (is_stated(plan_, equation, outline_.scenes.empty())) continue;
      if (structure_.carry) nodes.insert(equation.definition);
      for (const NodeId operand : operands_shown(graph_, id)) nodes.insert(operand);
    }
    add_context(scene, nodes);
    record(scene, nodes);
    outline_.scenes.push_back(std::move(scene));
  }

  /// The givens, and the samples beside which outputs are tabled.
  void add_context(const Scene& scene, std::set<NodeId>& nodes) const {
    std::set<Phase> phases;
    for (const EquationId id : scene.equations) phases.insert(graph_.equations[id].phase);
    const bool is_first = outline_.scenes.empty();
    for (const Equation& equation : graph_.equations) {
      const bool is_given = equation.role < Role::Lookahead && equation.role != Role::Sample &&
                            equation.phase != Phase::After && equation.phase != Phase::Test;
      const bool is_sample = equation.role == Role::Sample && phases.contains(equation.phase) &&
                             equation.phase != Phase::Setup;
      if ((is_given && is_first) || is_sample) nodes.insert(equation.reference);
    }
  }

  void record(Scene& scene, const std::set<NodeId>& nodes) {
    std::vector<NodeId> shared;
    std::size_t entries = 0;
    for (const NodeId node : nodes) {
      const plan::Samples samples = graph_[node].samples;
      const std::size_t rows = std::min(scene.most_samples, plan_.count(samples));
      scene.offsets[node] = entries;
      entries += rows * graph_.size(node);
      if (entries > most_recorded_entries) {
        scene = {scene.moment};
        shared.clear();
        break;
      }
      shared.push_back(samples == plan::Samples::None
                           ? node
                           : graph_.stack_samples(node, rows, graph_[node].shape));
    }
    scene.watch = outline_.add_watch(scene.moment, std::move(shared));
  }

  void watch_kinks() {
    const std::vector<EquationId>& shown = outline_.scenes[0].equations;
    const bool differentiates = std::ranges::any_of(shown, [&](EquationId id) {
      return graph_.equations[id].role == Role::Gradient && !graph_.equations[id].is_supplied;
    });
    for (const Phase phase : {Phase::Step, Phase::After}) {
      KinkWatch watch;
      std::vector<NodeId> counts;
      for (const plan::Kink& kink : graph_.kinks) {
        if (kink.phase != phase || !matters(kink, differentiates)) continue;
        counts.push_back(entries_on(kink, graph_));
        watch.kinks.push_back(&kink);
      }
      if (counts.empty()) continue;
      watch.watch = outline_.add_watch(
          phase == Phase::Step ? steps_watched(schedule_) : Moment{.after = true}, counts);
      outline_.kinks.push_back(std::move(watch));
    }
  }

  plan::Planner& planner_;
  const plan::Plan& plan_;
  plan::Graph& graph_;
  const problem::Structure& structure_;
  const plan::Schedule& schedule_;
  const Options& options_;
  const bool extras_;
  std::vector<Question> questions_;
  Outline outline_;
};

}  // namespace

Outline outline_of(plan::Planner& planner, const Options& options, bool extras) {
  return Outliner(planner, options, extras).outline();
}

}  // namespace gradstep::explain
