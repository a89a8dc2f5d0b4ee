#include "tutor/lesson.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "explain/outline.hpp"
#include "explain/working.hpp"
#include "problem/load.hpp"
#include "solve/solver.hpp"

namespace gradstep::tutor {
namespace {

using document::Block;
using document::Calculation;
using document::Section;
using plan::Role;

/// Nobody works more than this by hand on the way to an answer.
constexpr std::size_t most_entries = 12;
constexpr std::size_t most_steps = 40;

struct Wanted {
  problem::Ask ask;
  std::string identity;  ///< The same for two spellings of one value at one moment.
  bool is_asked = false;
};

std::string identity_of(const plan::Question& question, const plan::Plan& plan) {
  plan::EquationId named = question.equation;
  for (;;) {
    plan::NodeId value = plan.graph.equations[named].definition;
    if (plan.graph[value].is(number::Primitive::StoreSamples)) value = plan.graph[value].inputs[0];
    const plan::EquationId other = plan.graph.equation_of(value);
    // A gradient may equal another, as that of a bias does δ, and is still a step of its own.
    if (other == plan::none || plan.graph.equations[named].role == Role::Gradient) break;
    named = other;
  }
  const plan::Moment& moment = question.moment;
  return fmt::format("{} {} {} {}", named, moment.after, moment.every,
                     moment.known_step(plan.schedule).value_or(plan::Moment::at_the_end));
}

/// Not what the question states, nor what only shortens a line.
bool is_worth_asking(const plan::Plan& plan, const plan::Equation& equation, bool is_first_step) {
  return equation.role <= Role::Update && equation.role != Role::Scaling && !equation.is_share &&
         !equation.is_part && !explain::is_stated(plan, equation, is_first_step);
}

/// The ask for an equation of a scene, with an ending only where it needs one. Nothing for a value
/// that has no ask, or too many entries.
std::optional<Wanted> ask_for(plan::Planner& planner, const plan::Equation& equation,
                              const plan::Moment& scene) {
  const std::string name = (equation.phase == plan::Phase::Test ? "test_" : "") + equation.name;
  try {
    problem::Ask ask = problem::parse_ask(name);
    const bool is_usually_after = planner.ask(ask).moment.after;
    const bool after = scene.after || (equation.role == Role::Update && is_usually_after);
    if (planner.plan.schedule.steps() > 1 || after != is_usually_after) {
      ask = problem::parse_ask(fmt::format("{} {}{}", name, after ? "after" : "in",
                                           scene.is_last() ? "" : fmt::format(" {}", scene.step)));
    }
    const plan::Question question = planner.ask(ask);
    if (planner.plan.answer_entries(question) > most_entries) return std::nullopt;
    return Wanted{std::move(ask), identity_of(question, planner.plan)};
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// The values that the solution works out, and after them the asks that are none of those.
std::vector<Wanted> values_in_order(const problem::Structure& structure) {
  plan::Planner planner(structure);
  const explain::Outline outline = explain::outline_of(planner, {}, false);
  std::vector<Wanted> values;
  const auto place_of = [&](const std::string& identity) {
    return std::ranges::find(values, identity, &Wanted::identity);
  };
  for (const explain::Scene& scene : outline.scenes) {
    // Only its results are asked of a longer run.
    if (scene.moment.after && planner.plan.schedule.steps() > 1) continue;
    for (const plan::EquationId id : scene.equations) {
      const plan::Equation& equation = planner.plan.graph.equations[id];
      if (values.size() >= most_steps ||
          !is_worth_asking(planner.plan, equation, &scene == outline.scenes.data())) {
        continue;
      }
      std::optional<Wanted> value = ask_for(planner, equation, scene.moment);
      if (value && place_of(value->identity) == values.end()) values.push_back(std::move(*value));
    }
  }
  for (const plan::Question& question : planner.plan.questions) {
    const std::string identity =
        question.searches ? question.typed.text : identity_of(question, planner.plan);
    const auto found = place_of(identity);
    (found != values.end()
         ? *found
         : values.emplace_back(Wanted{problem::parse_ask(question.typed.text), identity}))
        .is_asked = true;
  }
  return values;
}

bool has_symbols(const formula::Expr& expr) {
  using formula::Kind;
  return expr && ((expr->kind == Kind::Name && expr->text != "e" && expr->text != "pi") ||
                  std::ranges::any_of(expr->args, has_symbols));
}

Calculation formula_alone(Calculation line) {
  std::erase_if(line.terms, [](const document::Term& term) { return !has_symbols(term.expr); });
  line.remark.clear();
  return line;
}

Calculation without_result(Calculation line) {
  if (!line.terms.empty() && !has_symbols(line.terms.back().expr)) line.terms.pop_back();
  line.remark.clear();
  return line;
}

/// The stage of a solution that works out its one ask; for an architecture, that of the layer.
const Section* stage_of(const document::Document& solution, const problem::Ask& ask,
                        bool is_architecture) {
  std::vector<const Section*> stages;
  for (const Section& section : solution.sections) {
    if (section.kind == Section::Kind::Stage) stages.push_back(&section);
  }
  std::int64_t number = std::ssize(stages);
  if (is_architecture) {
    number = ask.formula->args.empty() ? 0 : as_whole(ask.formula[0]->text).value_or(0);
  }
  return number >= 1 && number <= std::ssize(stages) ? stages[static_cast<std::size_t>(number - 1)]
                                                     : nullptr;
}

Help help_from(const Section& stage, bool is_number) {
  Help help{.stage = stage.heading};
  document::Prose idea = {fmt::format("This belongs to the stage \"{}\". ", stage.heading)};
  idea.insert(idea.end(), stage.why.begin(), stage.why.end());
  help.hints.push_back({document::Paragraph{std::move(idea)}});

  std::vector<Block> formulas;
  std::vector<Block> numbers;
  bool has_numbers = false;
  for (const Block& block : stage.blocks) {
    const auto* line = std::get_if<Calculation>(&block);
    if (line == nullptr) continue;
    help.working.push_back(block);
    Calculation in_symbols = formula_alone(*line);
    Calculation in_numbers = without_result(*line);
    has_numbers = has_numbers || in_numbers.terms.size() > in_symbols.terms.size();
    if (!in_symbols.terms.empty() && (!line->nested || formulas.empty())) {
      formulas.emplace_back(std::move(in_symbols));
    }
    if (!in_numbers.terms.empty()) numbers.emplace_back(std::move(in_numbers));
  }
  // For an answer in letters, the formula is the result.
  if (is_number && !formulas.empty()) help.hints.push_back(std::move(formulas));
  if (is_number && has_numbers) help.hints.push_back(std::move(numbers));
  return help;
}

}  // namespace

Lesson::Lesson(problem::Problem stated, const solution::Options& options)
    : problem(std::move(stated)), options_(options) {
  solution::Options posing = solution::without_working(options);
  posing.question = true;
  solution::Solution posed = solve::Solver(problem.structure, posing).solve(problem);
  question = std::move(posed.question);

  std::vector<Wanted> values;
  const auto is_number = [](const solution::Answer& answer) { return !answer.entries.empty(); };
  if (std::ranges::all_of(posed.answers, is_number)) {
    values = values_in_order(*problem.structure);
  } else {
    for (const solution::Answer& answer : posed.answers) {
      values.push_back({problem::parse_ask(answer.ask), {}, true});
    }
  }
  for (Wanted& value : values) asks.push_back(std::move(value.ask));
  solution::Solution all = solved(asks, posing);
  for (std::size_t i = 0; i < asks.size(); ++i) {
    const std::string& ask = asks[i].typed.text;
    const bool has_words = i < all.ask_wordings.size();
    steps.push_back({std::move(all.answers[i]), has_words ? all.ask_names[i] : document::Prose{ask},
                     has_words ? all.ask_wordings[i] : document::Prose{"Find " + ask + "."},
                     values[i].is_asked});
  }
}

solution::Solution Lesson::solved(std::vector<problem::Ask> wanted,
                                  const solution::Options& options) const {
  auto structure = std::make_shared<problem::Structure>(*problem.structure);
  structure->asks = std::move(wanted);
  structure->wording = nullptr;
  return solve::Solver(structure, options).solve({structure, problem.numbers});
}

Help Lesson::help(std::size_t step) const {
  solution::Options options = options_;
  options.working = options.document = true;
  options.extent = solution::Extent::AnswerLines;
  const solution::Answer& answer = steps[step].answer;
  if (answer.entries.size() <= most_entries) options.detail = solution::Detail::Full;
  try {
    const solution::Solution worked = solved({asks[step]}, options);
    const Section* stage =
        stage_of(worked.document, asks[step], problem.structure->architecture.has_value());
    return stage != nullptr ? help_from(*stage, !answer.entries.empty()) : Help{};
  } catch (const Error&) {
    return {};  // Alone, an ask may leave a parameter unused, which is refused.
  }
}

}  // namespace gradstep::tutor
