// Planning a whole problem, the asks that it has by default, and the refusal of values that nothing
// uses.
#include "plan/planner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/spelling.hpp"
#include "formula/print.hpp"
#include "plan/asks/asks.hpp"
#include "plan/asks/searches.hpp"
#include "plan/limits.hpp"
#include "problem/load.hpp"

namespace gradstep::plan {
namespace {

/// The biases that a neuron or its layers would use if the problem had them.
std::vector<std::string> missing_biases(const problem::Structure& structure, Model& model) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < structure.activations.size(); ++i) {
    std::string name = structure.names_in(i).bias;
    if (model.find(name) == none) names.push_back(std::move(name));
  }
  return names;
}

bool looks_like_bias(const std::string& name) {
  const bool is_numbered_b = same_name(name.substr(0, 1), "b") &&
                             name.find_first_not_of("_0123456789", 1) == std::string::npos;
  return is_numbered_b || same_name(name.substr(0, 4), "bias");
}

/// The names that the model, the loss or a gradient reads. The optimizer's reading does not count,
/// since it reads every parameter.
std::set<std::string> used_names(const Graph& graph, bool asks_count) {
  std::set<std::string> used;
  for (const Equation& user : graph.equations) {
    if (user.is_supplied && user.subject != none) used.insert(graph.equations[user.subject].name);
    const bool counts = user.role == Role::Forward || user.role == Role::Loss ||
                        user.role == Role::Gradient || (user.role == Role::Ask && asks_count);
    if (!counts) continue;
    for (const EquationId id : user.uses) {
      const Equation& input = graph.equations[id];
      used.insert(input.role == Role::Lookahead ? graph.equations[input.subject].name : input.name);
    }
  }
  return used;
}

}  // namespace

Planner::Planner(const problem::Structure& structure, Edits edits)
    : plan{.schedule = schedule_of(structure)},
      builder(structure, plan, std::move(edits)),
      inputs_(builder) {
  if (structure.optimizer) update_.emplace(builder, inputs_);
  Model& step = model(Phase::Step);
  if (step.has_loss()) {
    step.loss();
    guard_loss();
  } else if (structure.penalty && structure.gradients.empty()) {
    throw Error("a penalty needs a loss to be added to", structure.penalty->span);
  }
  if (update_) {
    update_->finish(step);
  } else if (step.has_gradient()) {
    step.parameter_gradients();
  }
  plan.landmarks = step.landmarks();

  if (structure.until) {
    problem::Ask until = *structure.until;
    if (has_search(until.formula, structure)) {
      throw Error("\"until\" cannot ask for an unknown", until.typed.span);
    }
    if (until.step || until.every > 0) {
      throw Error("\"until\" is tried at every step, so it names none", until.typed.span);
    }
    if (until.ending == problem::Ask::Ending::None) until.ending = problem::Ask::Ending::After;
    plan.until = ask(until);
    for (const EquationId condition : {plan.until->equation, plan.until->on_short_batch}) {
      if (condition == none || plan.graph.value_of(condition).size() == 1) continue;
      throw Error("\"until\" must be one condition, not one for each entry", until.typed.span,
                  "combine the entries with max(...), sum(...) or norm(...)");
    }
  }
  std::size_t entries = 0;
  for (const problem::Ask& asked : structure.asks.empty() ? default_asks() : structure.asks) {
    plan.questions.push_back(structure.asks.empty() ? read_ask(*this, asked, false) : ask(asked));
    entries += plan.answer_entries(plan.questions.back());
    if (entries > max_answer_entries) {
      throw Error(fmt::format("the answers would hold more than {} numbers", max_answer_entries),
                  asked.typed.span, "ask for fewer steps, as in \"loss after every 1000\"");
    }
  }
  if (builder.edits.empty()) refuse_unused();
}

Question Planner::ask(const problem::Ask& ask) {
  if (has_search(ask.formula, builder.structure)) return read_searches(*this, ask);
  return require_values(*this, read_ask(*this, ask, true));
}

std::optional<Question> Planner::query(const formula::Expr& value, const Moment& moment) {
  using enum problem::Ask::Ending;
  problem::Ask wanted{.typed = {formula::print(value) + (moment.after ? " after" : " in")},
                      .formula = value,
                      .ending = moment.after ? After : In,
                      .every = moment.every};
  if (moment.step != Moment::at_the_end) wanted.step = moment.step;
  try {
    return require_values(*this, read_ask(*this, wanted, false));
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::optional<NodeId> Planner::final_node(const std::string& name) {
  const std::optional<Question> question = query(formula::name(name), {.after = true});
  return question ? std::optional(plan.graph.equations[question->equation].reference)
                  : std::nullopt;
}

Model& Planner::model(Phase phase) {
  std::unique_ptr<Model>& made = models_.at(static_cast<std::size_t>(phase));
  if (!made) {
    const bool looks_ahead = phase == Phase::Step && update_;
    made = std::make_unique<Model>(builder, inputs_, phase,
                                   looks_ahead ? update_->gradient_point() : inputs_.parameters);
  }
  return *made;
}

/// ln(w) has the derivative 1/w even where w is negative. So that no run descends a loss that does
/// not exist, each step computes any loss that could fail, though its update needs only gradients.
void Planner::guard_loss() {
  const Landmarks& marks = model(Phase::Step).landmarks();
  const Graph& graph = plan.graph;
  const bool is_safe = marks.named_loss != nullptr && !builder.structure.penalty &&
                       (!marks.named_loss->takes_logarithm() ||
                        graph[graph.equations[marks.sample_loss].definition].op == Op::Call);
  if (update_ && !is_safe && builder.structure.gradients.empty()) {
    plan.step_checks.push_back(graph.equations[marks.loss].reference);
  }
}

std::vector<problem::Ask> Planner::default_asks() {
  const problem::Structure& structure = builder.structure;
  Model& step = model(Phase::Step);
  std::vector<std::string> texts;
  if (structure.architecture) {
    texts = {fmt::format("shape({})", structure.architecture->layers.size()), "parameter_count()"};
  } else if (!update_ && step.last_value() != none) {
    const Equation& last = plan.graph.equations[plan.graph.equation_of(step.last_value())];
    texts.push_back(last.drawn_name());
  }
  if (!update_ && step.has_loss()) texts = {"loss"};
  const bool is_number =
      !texts.empty() && step.last_value() != none && plan.graph.size(step.last_value()) == 1;
  for (const problem::NamedValue& parameter : structure.parameters) {
    const std::string& name = parameter.name.text;
    if (update_) {
      texts.push_back(name);
    } else if (step.has_gradient()) {
      texts.push_back(fmt::format("grad({})", name));
    } else if (is_number) {
      texts.push_back(fmt::format("derivative({}, {})", texts.front(), name));
    }
  }
  if (texts.empty()) {
    throw Error("the problem has nothing to work out", {},
                "give it a \"loss\", a model or an \"ask\"; gradstep new prints examples");
  }
  std::vector<problem::Ask> asks;
  asks.reserve(texts.size());
  for (const std::string& text : texts) asks.push_back(problem::parse_ask(text));
  return asks;
}

void Planner::refuse_unused() {
  const problem::Structure& structure = builder.structure;
  const std::set<std::string> used = used_names(plan.graph, !update_);
  const std::vector<std::string> biases = missing_biases(structure, model(Phase::Step));
  const auto refuse = [&](const Text& name) {
    throw Error(fmt::format("nothing uses {}", name.text), name.span,
                biases.empty()
                    ? "remove it, or use it in the model or the loss"
                    : fmt::format("if it is a bias, call it {}", list_words(biases, "or")));
  };
  for (const problem::NamedValue& parameter : structure.parameters) {
    if (!used.contains(parameter.name.text)) refuse(parameter.name);
  }
  for (const problem::NamedValue& given : structure.given) {
    const std::string& name = given.name.text;
    if (!biases.empty() && looks_like_bias(name) && !used.contains(name)) refuse(given.name);
  }
}

}  // namespace gradstep::plan
