#include "letters/derivation.hpp"

#include <fmt/format.h>

#include "figures/findings.hpp"
#include "formula/print.hpp"
#include "letters/limits.hpp"
#include "letters/points.hpp"
#include "letters/unknowns.hpp"
#include "letters/working.hpp"
#include "question/question.hpp"
#include "question/unknown_answers.hpp"

namespace gradstep::letters {
namespace {

using algebra::Tensor;
using algebra::Term;
using document::Section;
using formula::Expr;
using solution::Solution;

void refuse_beyond_letters(const problem::Structure& structure, const plan::Schedule& schedule) {
  if (structure.until) {
    throw Error("a formula cannot tell when a run stops", structure.until->typed.span,
                "give \"steps\" instead");
  }
  if (structure.carry) throw Error("a formula has no digits to carry", {}, "leave out carrying");
  if (schedule.steps() > max_steps) {
    throw Error(fmt::format("formulas are worked out for at most {} steps", max_steps),
                structure.steps_span);
  }
  if (structure.equations.size() + 2 * structure.activations.size() > max_equations) {
    throw Error(fmt::format("formulas are worked out for at most {} equations", max_equations),
                structure.model_span);
  }
  const bool counts_by_letter =
      std::ranges::any_of(structure.letters, [](const problem::Letter& letter) {
        return letter.use == problem::Letter::Use::Sample &&
               letter.sizes[0]->kind == formula::Kind::Name;
      });
  if (schedule.short_batch() > 0 ||
      (counts_by_letter && (structure.batch_size || schedule.batches() > 1))) {
    throw Error("batches in letters need a number of samples that the batch size divides",
                structure.steps_span,
                R"(leave out "batch_size", or declare the samples like "x[4,d]")");
  }
}

/// The steps at which an ask is read.
std::vector<std::int64_t> steps_of(const plan::Moment& moment, const plan::Schedule& schedule) {
  if (moment.every == 0) return {moment.latest_step(schedule)};
  std::vector<std::int64_t> steps;
  for (std::int64_t step = schedule.start + (moment.after ? 0 : 1); step <= schedule.last; ++step) {
    if (step % moment.every == 0) steps.push_back(step);
  }
  return steps;
}

/// How deeply sums over an index lie inside one another.
std::size_t depth_of_sums(Term term, algebra::TermMap<std::size_t>& known) {
  if (const auto found = known.find(term); found != known.end()) return found->second;
  std::size_t depth = 0;
  for (const Term arg : term->args) depth = std::max(depth, depth_of_sums(arg, known));
  return known[term] = depth + (term.is(algebra::Kind::Total) ? 1 : 0);
}

/// What an ask comes to at one step.
struct Result {
  std::int64_t step = 0;
  Term asked;  ///< In the symbols of the plan.
  Term value;
  Layout layout;
  Expr formula;
  /// For an entry of a long formula: the indices to put after `value`, which then is all of it.
  algebra::Terms entry;
};

class Derivation {
 public:
  Derivation(const problem::Problem& problem, const solution::Options& options)
      : problem_(problem),
        options_(options),
        stand_in_(problem, 0),
        symbols_(stand_in_),
        plan_(symbols_.plan),
        derivatives_(symbols_, options.expand),
        unroller_(symbols_, derivatives_),
        display_(symbols_),
        working_(symbols_, display_, options, solution),
        numeric_working_(plan_, symbols_.notation, options, rounding_),
        context_{plan_,    symbols_.structure, options,          rounding_, symbols_.notation,
                 outline_, recording_,         numeric_working_, solution} {
    refuse_beyond_letters(symbols_.structure, plan_.schedule);
    if (!options.edits.empty())
      throw Error("a slip is made on purpose only in a problem with numbers");
  }

  /// Empty for an ask that is not wanted.
  std::vector<std::vector<Result>> results;
  Solution solution;

  void answer(const std::function<bool(std::size_t)>& is_wanted) {
    for (const plan::Question& question : plan_.questions) {
      std::vector<Result>& each = results.emplace_back();
      if (question.searches || !is_wanted(results.size() - 1)) continue;
      for (const std::int64_t step : steps_of(question.moment, plan_.schedule)) {
        guarded(question.typed, [&] { each.push_back(result_of(question, step)); });
      }
    }
  }

  void write() {
    solution.title = solution.document.title = problem_.title;
    find_unknowns();
    solution.certified = !unknowns_.assumes_tie();
    for (std::size_t i = 0; i < results.size(); ++i) {
      solution.answers.push_back({.ask = plan_.questions[i].typed.text, .formula = formula_of(i)});
    }
    unknowns_.after_answers_read(solution);
    if (options_.question || (options_.document && options_.working)) write_statement();
    guarded(plan_.questions[0].typed, [&] {
      if (options_.working) write_working();
      if (options_.document) write_answers();
    });
    if (!options_.document) solution.document = {};
  }

  void verify() { letters::verify(problem_, stand_in_, working_.claims); }

  std::size_t readings(std::size_t ask) const {
    return steps_of(plan_.questions[ask].moment, plan_.schedule).size();
  }

  /// A list, where the ask is read at several steps.
  Expr formula_of(std::size_t ask) const {
    if (plan_.questions[ask].searches) return {};
    std::vector<Expr> formulas;
    for (const Result& result : results[ask]) formulas.push_back(result.formula);
    return plan_.questions[ask].moment.every == 0 ? formulas[0]
                                                  : formula::combine(formula::Kind::List, formulas);
  }

 private:
  static void guarded(const Text& ask, const std::function<void()>& work) {
    try {
      work();
    } catch (const algebra::TooLarge&) {
      throw Error(fmt::format("the formula for {} would be too long to write out", ask.text),
                  ask.span, "take fewer steps, or name more of the model's values");
    } catch (const algebra::NoMatrixForm&) {
      throw Error(
          fmt::format("{} cannot be written as one vector or matrix", ask.text), ask.span,
          "ask for one entry, as in derivative(z[i], W[j,k]), and list the indices in \"letters\"");
    } catch (const std::domain_error& failure) {
      throw Error(fmt::format("{} has no value: {}", ask.text, failure.what()), ask.span);
    }
  }

  void find_unknowns() {
    question::UnknownAnswers::Finder finder;
    if (has_open_sizes(*problem_.structure)) {
      finder = [&](std::size_t ask, unknowns::Working& written) {
        return find_with_open_sizes(problem_, problem_.structure->asks[ask], plan_,
                                    plan_.questions[ask], written);
      };
    }
    unknowns_ = question::UnknownAnswers(context_, stand_in_.numeric.numbers, finder);
  }

  bool mentions_derivative(Term term) const {
    return any_part(term, [&](Term part) {
      const plan::EquationId id =
          part.is(algebra::Kind::Symbol) ? symbols_.quantity(part).equation : plan::none;
      const plan::Role role = id != plan::none ? plan_.graph.equations[id].role : plan::Role::Given;
      return role == plan::Role::Gradient || role == plan::Role::Curvature;
    });
  }

  Expr with_entry(const Expr& all, const Result& result) const {
    if (result.entry.empty()) return all;
    std::vector<Expr> args = {all};
    for (const Term index : result.entry) args.push_back(display_.plain(index, {}));
    return formula::combine(formula::Kind::Index, std::move(args));
  }

  Expr value_shown(const Result& result) {
    return with_entry(display_.shown(result.value, result.layout), result);
  }

  Result result_of(const plan::Question& question, std::int64_t step) {
    const plan::NodeId node = plan_.graph.equations[question.equation].definition;
    const number::Shape& shape = plan_.graph[node].shape;
    const Tensor asked = symbols_.read(node);
    const bool keeps_names = !options_.expand && !symbols_.structure.letters.empty() &&
                             !question.moment.after && plan_.schedule.steps() == 1 &&
                             plan_.schedule.batches() == 1 && mentions_derivative(asked.entry);
    const auto value_of = [&](Term term) {
      return keeps_names ? unroller_.in_named_values(term, step)
                         : unroller_.in_letters(term, question.moment.after ? step + 1 : step);
    };
    Result result{step, asked.entry};
    result.layout = {.axes = asked.axes, .is_row = shape.size() == 2 && shape[0] == 1};
    if (asked.axes.empty() && asked.entry.is(algebra::Kind::Symbol) && !asked.entry->args.empty()) {
      // One entry is written in sums over indices, unless those would nest too deeply to read.
      constexpr std::size_t deepest = 2;
      const Quantity& all = symbols_.quantity(asked.entry);
      algebra::TermMap<std::size_t> depths;
      result.value = value_of(all.name.entry);
      result.layout.indexes_sums =
          depth_of_sums(result.value, depths) <= deepest || all.name.axes.size() > 2;
      if (!result.layout.indexes_sums) {
        result.layout = {all.name.axes};
        result.entry = asked.entry->args;
      }
    }
    if (result.entry.empty()) result.value = value_of(asked.entry);
    result.formula = with_entry(display_.plain(result.value, result.layout), result);
    const plan::Moment at_start{true, plan_.schedule.start};
    working_.claims.push_back({question.formula,
                               {question.moment.after, step},
                               result.formula,
                               keeps_names ? moment_of_formulas(plan_.schedule) : at_start});
    return result;
  }

  /// The question asks for ∂L/∂wⱼ, as the answer names it, and not for (∂L/∂w)[j].
  void name_entry(std::size_t ask) {
    const auto* old = std::get_if<Expr>(&solution.ask_names[ask].back());
    if (old == nullptr || (*old)->kind != formula::Kind::Index || results[ask].size() != 1) return;
    const Expr before = *old, after = subject_of(ask, results[ask][0]);
    const auto rename = [&](document::Prose& text) {
      for (auto& piece : text) {
        auto* expr = std::get_if<Expr>(&piece);
        if (expr != nullptr && expr->operator->() == before.operator->()) *expr = after;
      }
    };
    rename(solution.ask_names[ask]);
    rename(solution.ask_wordings[ask]);
    for (document::Block& block : solution.question.at(Section::Id::Asks).blocks) {
      if (auto* item = std::get_if<document::Facts>(&block)) rename(item->remark);
      if (auto* sentence = std::get_if<document::Paragraph>(&block)) rename(sentence->text);
    }
  }

  /// The question's statement also opens a solution that is handed out without the question.
  void write_statement() {
    question::write_question(context_, stand_in_.numeric);
    for (std::size_t i = 0; i < results.size(); ++i) name_entry(i);
    if (options_.question) return;
    Section& givens = solution.document.sections.emplace_back(
        std::move(solution.question.at(Section::Id::Statement)));
    givens.id = Section::Id::Givens;
    solution.question = {};
  }

  Expr subject_of(std::size_t ask, const Result& result) {
    const explain::Time time{result.step, plan_.questions[ask].moment.after};
    return display_.shown(result.asked, result.entry.empty() ? result.layout : Layout{},
                          [&](const Quantity& quantity) {
                            const bool has_step = plan_.rule && quantity.equation != plan::none &&
                                                  !quantity.is_derivative();
                            return has_step ? symbols_.notation.symbol(quantity.equation, time)
                                            : Expr();
                          });
  }

  /// A derivative that is too long for one line, in the derivatives of the lines above it.
  Expr in_stages(const Result& result) {
    const bool is_long =
        result.value->cost > longest_answer_shown && options_.detail != solution::Detail::Full;
    if (!is_long || !options_.working || plan_.rule || options_.expand ||
        !result.asked.is(algebra::Kind::Symbol))
      return {};
    const std::string name = formula::print(symbols_.quantity(result.asked).written);
    for (BackwardPass& pass : derivatives_.passes) {
      for (const BackwardPass::Line& line : pass.lines) {
        if (formula::print(line.derivative->written) != name) continue;
        const Tensor staged{pass.without_inner_names(line.staged), line.derivative->name.axes};
        return display_.shown(staged.at(result.asked->args),
                              result.entry.empty() ? result.layout : Layout{.indexes_sums = true});
      }
    }
    return {};
  }

  /// What is left after the derivatives: picking an entry, putting in values, and simplifying.
  void write_last_steps() {
    bool is_open = false;
    for (std::size_t i = 0; i < results.size() && !plan_.rule; ++i) {
      if (results[i].empty()) continue;
      const Result& result = results[i][0];
      if (in_stages(result) || !result.entry.empty()) continue;
      const Expr subject = subject_of(i, result),
                 value = display_.shown(result.value, result.layout);
      if (working_.has_shown(subject, value)) continue;
      const Term before = substituted(result.asked, [&](Term entry) {
        const Quantity& quantity = symbols_.quantity(entry);
        const bool is_defined =
            quantity.equation != plan::none &&
            plan_.graph.equations[quantity.equation].role >= plan::Role::Forward;
        return is_defined ? unroller_.definition(quantity.equation).at(entry->args) : Term();
      });
      const bool is_entry = result.asked.is(algebra::Kind::Symbol) &&
                            result.asked->args.size() > result.layout.axes.size();
      if (before == result.value && !is_entry && mentions_derivative(result.asked) &&
          result.asked.is(algebra::Kind::Symbol))
        continue;
      if (!std::exchange(is_open, true))
        working_.open(derivatives_.passes.empty() ? "Put in and simplify" : "Finish");
      working_.add(subject, {display_.shown(before, result.layout), value},
                   {is_entry                 ? "one entry of it"
                    : before == result.value ? "by its definition"
                                             : "with the values put in"});
    }
  }

  void write_working() {
    for (BackwardPass& pass : derivatives_.passes) working_.write(pass);
    working_.write(unroller_);
    write_last_steps();
    unknowns_.after_working(solution);
    figures::draw_findings(context_, problem_, unknowns_);
  }

  void write_answers() {
    Section answers{Section::Kind::Answers, results.size() == 1 ? "Answer" : "Answers"};
    answers.id = Section::Id::Answers;
    const bool is_lettered = (options_.question || options_.letters) && results.size() > 1;
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (plan_.questions[i].searches) {
        document::Calculation line = unknowns_.closing(i);
        if (is_lettered) line.letter = solution::letter_of_ask(i);
        answers.blocks.emplace_back(std::move(line));
      }
      for (const Result& result : results[i]) {
        const Expr staged = in_stages(result);
        std::string remark = explain::moment_in_words(context_, plan_.questions[i], result.step);
        if (staged) remark = "with the lines above";
        document::Calculation line{subject_of(i, result),
                                   {{staged ? staged : value_shown(result)}}};
        if (!remark.empty()) line.remark = {std::move(remark)};
        if (is_lettered && &result == results[i].data()) line.letter = solution::letter_of_ask(i);
        answers.blocks.emplace_back(std::move(line));
      }
    }
    if (document::Prose legend = display_.legend(); !legend.empty() && options_.working) {
      solution.document.sections.push_back({.blocks = {document::Paragraph{std::move(legend)}}});
    }
    solution.document.sections.push_back(std::move(answers));
  }

  const problem::Problem& problem_;
  const solution::Options& options_;
  StandIn stand_in_;
  SymbolicPlan symbols_;
  const plan::Plan& plan_;
  Derivatives derivatives_;
  Unroller unroller_;
  Display display_;
  Working working_;
  // The question is worded as a numeric one is, from a run that is never made.
  number::Rounding rounding_;
  explain::Outline outline_;
  engine::Recording recording_;
  explain::Working numeric_working_;
  explain::Context context_;
  question::UnknownAnswers unknowns_;
};

}  // namespace

Solution solve(const problem::Problem& problem, const solution::Options& options) {
  Derivation derivation(problem, options);
  derivation.answer([](std::size_t) { return true; });
  derivation.write();
  derivation.verify();
  return std::move(derivation.solution);
}

Expr formula_for(const problem::Problem& problem, const problem::Ask& ask, bool expand) {
  auto structure = std::make_shared<problem::Structure>(*problem.structure);
  structure->asks = {ask};
  solution::Options options = solution::without_working({});
  options.expand = expand;
  return solve({structure, problem.numbers}, options).answers[0].formula;
}

void add_closed_forms(const problem::Problem& problem, Solution& solution) {
  const auto is_rounded = [&](std::size_t ask) {
    return std::ranges::any_of(solution.answers[ask].entries,
                               [](const solution::Entry& entry) { return !entry.printed.exact; });
  };
  if (!std::ranges::any_of(solution.answers, [&](auto& answer) {
        return is_rounded(&answer - solution.answers.data());
      }))
    return;
  const solution::Options options = solution::without_working({});
  Derivation derivation(problem, options);
  derivation.answer(is_rounded);
  derivation.verify();
  Section* section = solution.document.find(Section::Id::Answers);
  std::size_t line = 0;
  for (std::size_t i = 0; i < solution.answers.size(); ++i) {
    const std::vector<Result>& results = derivation.results[i];
    if (!results.empty()) solution.answers[i].formula = derivation.formula_of(i);
    for (std::size_t k = 0; section != nullptr && k < results.size(); ++k) {
      auto& terms = std::get<document::Calculation>(section->blocks.at(line + k)).terms;
      terms.insert(terms.begin(), {results[k].formula});
    }
    line += derivation.readings(i);
  }
}

}  // namespace gradstep::letters
