#include "letters/symbolic_plan.hpp"

#include "algebra/read.hpp"
#include "formula/parse.hpp"
#include "formula/search.hpp"
#include "letters/node_reader.hpp"
#include "plan/graph/tensors.hpp"

namespace gradstep::letters {

using algebra::Tensor;
using algebra::Term;
using algebra::Terms;
using formula::Expr;
using plan::Equation;
using plan::EquationId;
using plan::Role;

SymbolicPlan::SymbolicPlan(const StandIn& planned)
    : stand_in(planned),
      plan(planned.planner->plan),
      graph(plan.graph),
      structure(*planned.numeric.structure),
      notation(plan, structure),
      reader_(std::make_unique<NodeReader>(*this)) {
  for (const Equation& equation : graph.equations) style.taken.insert(equation.name);
  style.halves = structure.letters.empty();
  const problem::Kinks& kinks = structure.kinks;
  const bool splits = kinks.ties == number::Ties::Split;
  const std::pair<const char*, Expr> settings[] = {
      {"relu_at_zero", kinks.relu_slope},
      {"step_at_zero", kinks.step_at_zero},
      {"abs_at_zero", kinks.abs_slope},
      {"first_at_tie", formula::numeral(splits ? "0.5" : "1")},
      {"second_at_tie", formula::numeral(splits                            ? "0.5"
                                         : kinks.ties == number::Ties::All ? "1"
                                                                           : "0")}};
  for (const auto& [name, value] : settings) {
    algebra.kinks[name] =
        algebra::read(algebra, value, [&](const Expr&) { return algebra.number(0); });
  }
  const catalog::Loss* loss = plan.landmarks.named_loss;
  target_sums_to_one = loss != nullptr && loss->target == catalog::Loss::Target::Distribution &&
                       structure.letter("y") != nullptr;
  for (const plan::Samples samples : {plan::Samples::Batch, plan::Samples::Train}) {
    if (plan.count(samples) > 1) style.indexed_sizes.push_back(size(plan.count(samples)));
  }
}

SymbolicPlan::~SymbolicPlan() = default;

const Quantity& SymbolicPlan::declare(Quantity quantity, Terms shape) {
  quantity.is_row = !quantity.by_sample && shape.size() == 2 && shape[0].is(1) && !shape[1].is(1);
  quantity.name = algebra.declare({quantity.written, std::move(shape)});
  const std::size_t id = quantity.name.entry->id;
  return quantities_[id] = std::move(quantity);
}

std::string SymbolicPlan::free_name(const std::string& preferred) {
  constexpr std::string_view letters = "uvrqp";
  std::string name = preferred;
  for (std::size_t i = 0; !style.taken.insert(name).second; ++i) {
    name = i < letters.size() ? std::string(1, letters[i])
                              : preferred + std::to_string(i - letters.size() + 1);
  }
  return name;
}

Expr SymbolicPlan::look_of(EquationId id) const {
  const Equation& equation = graph.equations[id];
  if (equation.role == Role::Lookahead) return look_of(equation.subject);
  if (equation.role == Role::Gradient && !equation.is_descent_delta()) {
    const Expr top = equation.of != plan::none ? look_of(equation.of) : notation.loss();
    return formula::combine(
        formula::Kind::Partial,
        {explain::as_symbol(top), explain::as_symbol(look_of(equation.subject))});
  }
  return notation.symbol(id, std::nullopt)[0];
}

const Quantity* SymbolicPlan::letter_at(std::size_t first) {
  if (const auto known = letters_.find(first); known != letters_.end()) return known->second;
  for (const problem::Letter& letter : structure.letters) {
    const problem::Value* value = stand_in.value_of(letter);
    if (value == nullptr || value->first != first) continue;
    Terms shape;
    for (const std::size_t length : value->shape) shape.push_back(size(length));
    const EquationId id = find(letter.name.text, plan::Phase::Step);
    const bool is_start = letter.use == problem::Letter::Use::Parameter && plan.rule;
    const Expr look =
        is_start ? notation.symbol(id, explain::Time{plan.schedule.start + 1})[0] : look_of(id);
    const bool by_sample = letter.use == problem::Letter::Use::Sample && !shape[0].is(1);
    return letters_[first] = &declare({.written = formula::name(letter.name.text),
                                       .look = look,
                                       .is_letter = true,
                                       .by_sample = by_sample},
                                      std::move(shape));
  }
  return nullptr;
}

/// The letter that an equation is throughout: a given, a parameter that never moves, or all
/// samples.
const Quantity* SymbolicPlan::letter_behind(const Equation& equation) {
  const bool is_fixed = equation.role == Role::Given ||
                        (equation.role == Role::Parameter && !plan.rule) ||
                        (equation.role == Role::Sample && plan.schedule.batches() == 1);
  const problem::Letter* letter = is_fixed ? structure.letter(equation.name) : nullptr;
  const problem::Value* value = letter != nullptr ? stand_in.value_of(*letter) : nullptr;
  return value != nullptr ? letter_at(value->first) : nullptr;
}

const Quantity& SymbolicPlan::quantity(EquationId id) {
  const Quantity*& known = by_equation_[id];
  const Equation& equation = graph.equations[id];
  if (known == nullptr) known = letter_behind(equation);
  if (known != nullptr) return *known;
  const plan::Node& node = graph[equation.reference];
  const bool is_yhat = equation.is_output() && equation.role == Role::Forward;
  Quantity made{.written = equation.role == Role::Lookahead
                               ? formula::parse(equation.name)
                               : formula::name(is_yhat ? "yhat" : equation.name),
                .look = look_of(id),
                .equation = id,
                .is_letter = equation.role == Role::Given && stand_in.sizes.contains(equation.name),
                .by_sample = plan.count(node.samples) > 1};
  if (equation.role == Role::Gradient && equation.of != plan::none) {
    made.upper_axes = quantity(equation.of).name.axes.size();
  }
  Terms shape;
  if (made.by_sample) shape.push_back(size(plan.count(node.samples)));
  const bool is_squeezed = made.by_sample || node.size() == 1;
  for (const std::size_t length : is_squeezed ? plan::squeezed(node.shape) : node.shape) {
    shape.push_back(size(length));
  }
  return *(known = &declare(std::move(made), std::move(shape)));
}

const Quantity& SymbolicPlan::batch_start() {
  if (batch_start_ == nullptr)
    batch_start_ = &declare({.written = formula::name("k"), .look = formula::name("k")}, {});
  return *batch_start_;
}

Tensor SymbolicPlan::read(plan::NodeId node) {
  return reader_->tensor(node);
}

Term SymbolicPlan::size(std::size_t length) {
  const std::string name = structure.size_letter(length);
  if (name.empty()) return algebra.number(static_cast<unsigned>(length));
  return quantity(find(name, plan::Phase::Setup)).name.entry;
}

EquationId SymbolicPlan::find(std::string_view name, plan::Phase phase) const {
  for (const plan::Phase where : {phase, plan::Phase::Setup}) {
    for (EquationId id = 0; id < std::ssize(graph.equations); ++id) {
      const Equation& equation = graph.equations[id];
      const bool is_value = equation.role <= Role::Loss && equation.role != Role::Setting;
      if (is_value && equation.phase == where && equation.name == name) return id;
    }
  }
  return plan::none;
}

bool SymbolicPlan::is_computed(const Quantity& quantity) const {
  if (quantity.equation == plan::none) return quantity.is_inner;
  const Role role = graph.equations[quantity.equation].role;
  return role == Role::Forward || role == Role::Loss;
}

algebra::Names SymbolicPlan::facts() {
  algebra::Names names;
  if (target_sums_to_one) {
    const Tensor y = letter_at(stand_in.value_of(*structure.letter("y"))->first)->name;
    names.assume({algebra::total(y.axes.back(), y.entry), algebra.number(1)});
  }
  return names;
}

}  // namespace gradstep::letters
