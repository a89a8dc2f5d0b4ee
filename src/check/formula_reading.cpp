#include "check/formula_reading.hpp"

#include <algorithm>
#include <set>

#include "check/rewriting.hpp"
#include "check/run_together.hpp"
#include "formula/print.hpp"
#include "formula/search.hpp"

namespace gradstep::check {
namespace {

using plan::EquationId;
using plan::Question;

problem::Ask at_right_moment(const Reruns& reruns, AskId answered, const Expr& formula) {
  const problem::Structure& structure = *reruns.structure();
  problem::Ask ask{{formula::print(formula)}, formula};
  if (!structure.optimizer) return ask;
  const plan::Moment& moment = reruns.plan().questions[answered].moment;
  const bool is_after = moment.after && !reruns.is_updated(answered) && !structure.is_stand_in;
  ask.ending = is_after ? problem::Ask::Ending::After : problem::Ask::Ending::In;
  if (structure.is_stand_in) {
    ask.step = structure.steps_done + 1;
  } else if (moment.every > 0) {
    ask.every = moment.every;
  } else if (!moment.is_last()) {
    ask.step = moment.step;
  }
  return ask;
}

bool any_part(const Expr& formula, const std::function<bool(const Expr&)>& holds) {
  return holds(formula) ||
         std::ranges::any_of(formula->args, [&](const Expr& arg) { return any_part(arg, holds); });
}

bool takes_derivative(const Expr& formula) {
  return formula::calls(formula, "derivative") || formula::calls(formula, "hessian");
}

/// Compares a planned formula with the question that it answers.
class FlawFinder {
 public:
  FlawFinder(const problem::Structure& structure, const plan::Plan& plan, AskId answered,
             const Question& given)
      : structure_(structure),
        plan_(plan),
        equations_(plan.graph.equations),
        asked_(plan.questions[answered]),
        given_(given) {}

  bool restates() const {
    const auto is_the_ask = [text = formula::print(asked_.formula)](const Expr& part) {
      return formula::print(part) == text;
    };
    const bool is_same_moment =
        given_.moment.after == asked_.moment.after &&
        given_.moment.latest_step(plan_.schedule) == asked_.moment.latest_step(plan_.schedule);
    if (is_same_moment && any_part(given_.formula, is_the_ask)) return true;
    const std::set<EquationId> unknown = asked_and_later(is_same_moment);
    return std::ranges::any_of(uses(given_), [&](EquationId id) { return unknown.contains(id); });
  }

  bool is_unfinished() const {
    const auto is_a_query = [&](const Expr& part) {
      return part->kind == Kind::Call && catalog::find_function(part->text) == nullptr &&
             structure_.own_function(part->text) == nullptr && !part->text.ends_with('\'') &&
             (structure_.architecture || (part->text != "grad" && part->text != "delta" &&
                                          formula::calls(asked_.formula, part->text)));
    };
    return takes_derivative(given_.formula) || any_part(given_.formula, is_a_query) ||
           std::ranges::any_of(uses(given_), [&](EquationId id) { return is_left_to_do(id); });
  }

 private:
  const std::vector<EquationId>& uses(const Question& question) const {
    return equations_[question.equation].uses;
  }

  /// The values that the question asks for, and all that are worked out from them.
  std::set<EquationId> asked_and_later(bool is_same_moment) const {
    std::set<EquationId> unknown;
    if (const std::optional<plan::Origin> origin = plan::origin_of(plan_, asked_)) {
      unknown.insert(origin->equation);
    }
    // A derivative or a solution that has no name of its own is in terms of the values it names.
    const auto is_query = [](const Expr& part) {
      return part->kind == Kind::Call && catalog::find_function(part->text) == nullptr;
    };
    for (const EquationId id : uses(asked_)) {
      const Equation& used = equations_[id];
      const bool is_updated = used.role == Role::Parameter && asked_.moment.after && is_same_moment;
      const bool is_worked_out =
          used.role >= Role::Lookahead && !used.is_supplied &&
          (used.role >= Role::Gradient || !any_part(asked_.formula, is_query));
      if (is_updated || is_worked_out) unknown.insert(id);
    }
    for (EquationId id = 0; id < static_cast<EquationId>(equations_.size()); ++id) {
      const auto is_unknown = [&](EquationId used) { return unknown.contains(used); };
      if (std::ranges::any_of(equations_[id].uses, is_unknown)) unknown.insert(id);
    }
    return unknown;
  }

  /// A gradient or a value of the optimizer may be named if it is stated, if it is a layer's δ, or
  /// if it is the answer to another ask.
  bool is_left_to_do(EquationId id) const {
    const Equation& used = equations_[id];
    if (used.role < Role::Gradient || used.role > Role::Update || used.role == Role::Rate ||
        used.is_supplied) {
      return false;
    }
    if (used.role == Role::Gradient && !formula::calls(given_.formula, "grad")) return false;
    return std::ranges::none_of(plan_.questions, [&](const Question& other) {
      return &other != &asked_ && uses(other) == std::vector{id};
    });
  }

  const problem::Structure& structure_;
  const plan::Plan& plan_;
  const std::deque<Equation>& equations_;
  const Question& asked_;
  const Question& given_;
};

class FormulaReader {
 public:
  FormulaReader(const Reruns& reruns, AskId answered)
      : reruns_(reruns),
        structure_(*reruns.structure()),
        answered_(answered),
        planner_(structure_) {}

  FormulaAsk read(std::string_view text) {
    Expr formula = formula::parse(text);
    try {
      return planned(formula);
    } catch (const Error&) {
      formula = formula::parse(with_names_parted(
          text, [&](std::string_view word, bool is_called) { return kind_of(word, is_called); }));
    }
    try {
      return planned(formula);
    } catch (const Error& error) {
      if (has_unknown_name(formula)) throw;
      return {at_right_moment(reruns_, answered_, formula), FormulaAsk::Flaw::Invalid,
              error.what()};
    }
  }

 private:
  FormulaAsk planned(const Expr& formula) {
    FormulaAsk read{at_right_moment(reruns_, answered_, formula)};
    const Question given = planner_.ask(read.ask);
    const Graph& graph = planner_.plan.graph;
    for (const EquationId id : graph.equations[given.equation].uses) {
      const Equation& used = graph.equations[id];
      if (used.role < Role::Lookahead || used.role == Role::Rate) {
        read.inputs.push_back(used.name);
      } else {
        read.names_computed_values = true;
      }
    }
    const FlawFinder finder(structure_, planner_.plan, answered_, given);
    using enum FormulaAsk::Flaw;
    read.flaw = finder.restates() ? Restates : finder.is_unfinished() ? Unfinished : None;
    return read;
  }

  bool is_function(const std::string& name) const {
    return catalog::find_function(name) != nullptr || structure_.own_function(name) != nullptr ||
           name.ends_with('\'') || name == "grad" || name == "derivative";
  }

  /// The name as the planner reads it, which is a call for δ₂ and for velocity; empty if unknown.
  Expr meaning_of(const Expr& name) {
    try {
      return planner_.ask({{name->text}, name}).formula;
    } catch (const Error&) {
      return {};
    }
  }

  bool is_value(const Expr& name) { return static_cast<bool>(meaning_of(name)); }

  /// A value may carry an index, as x_i does.
  WordKind kind_of(std::string_view word, bool is_called) {
    try {
      if (is_called && is_function(formula::parse(std::string(word) + "(0)")->text)) {
        return WordKind::FunctionName;
      }
      if (const Expr meaning = meaning_of(formula::unindexed(formula::parse(word)))) {
        const bool takes_parameter = meaning->kind == Kind::Call && meaning->text != "delta";
        return is_called && takes_parameter ? WordKind::FunctionName : WordKind::ValueName;
      }
    } catch (const Error&) {
      return WordKind::Unknown;
    }
    const std::size_t mark = word.find('_');
    return mark != std::string_view::npos && word.size() == mark + 2
               ? kind_of(word.substr(0, mark), false)
               : WordKind::Unknown;
  }

  /// Indices are left aside, since a sum may bind them.
  bool has_unknown_name(const Expr& formula) {
    if (formula->kind == Kind::Name) return !is_value(formula);
    const bool is_call = formula->kind == Kind::Call;
    if (is_call && !is_function(formula->text) && !is_value(formula::name(formula->text)))
      return true;
    if (formula->kind == Kind::Keyword) return false;
    if (formula->kind == Kind::Index || (formula->text == "sum" && !formula->args.empty())) {
      return has_unknown_name(formula[0]);
    }
    return std::ranges::any_of(formula->args,
                               [&](const Expr& arg) { return has_unknown_name(arg); });
  }

  const Reruns& reruns_;
  const problem::Structure& structure_;
  const AskId answered_;
  plan::Planner planner_;
};

}  // namespace

FormulaAsk read_formula(const Reruns& reruns, AskId answered, std::string_view text) {
  return FormulaReader(reruns, answered).read(text);
}

}  // namespace gradstep::check
