#include "unknowns/expansion.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/kernels.hpp"
#include "unknowns/limits.hpp"
#include "unknowns/math/matrices.hpp"

namespace gradstep::unknowns {
namespace {

using number::Primitive;
using plan::NodeId;
using plan::Op;
using plan::Samples;
using Entries = std::span<const Polynomial>;

bool are_constant(Entries entries) {
  return std::ranges::all_of(entries, &Polynomial::is_constant);
}

/// By the engine's own loop, for operands that hold no unknown.
Tensor of_numbers(const plan::Node& node, Entries a, Entries b) {
  std::vector<Real> first, second, out(node.size());
  for (const Polynomial& entry : a) first.push_back(entry.coefficient());
  for (const Polynomial& entry : b) second.push_back(entry.coefficient());
  number::Task task = node.task;
  task.a.by_sample = task.b.by_sample = false;
  kernels::kernel_for<Real>(task)(task, {}, out.data(), first.data(), second.data());
  return {out.begin(), out.end()};
}

PolynomialMatrix square_of(Entries entries, std::size_t size) {
  PolynomialMatrix rows;
  for (std::size_t row = 0; row < size; ++row) {
    const Entries part = entries.subspan(row * size, size);
    rows.emplace_back(part.begin(), part.end());
  }
  return rows;
}

}  // namespace

Expansion::Expansion(const plan::Plan& plan, std::span<const Real> numbers, Variables& variables)
    : plan_(plan),
      graph_(plan.graph),
      numbers_(numbers),
      variables_(variables),
      step_(plan.schedule.start + 1) {}

void Expansion::leave_open(const plan::Unknown& unknown, const Polynomial& formula) {
  const plan::Equation& equation = graph_.equations[unknown.equation];
  const plan::Node& definition = graph_[equation.definition];
  const NodeId id = definition.op == Op::Variable ? plan_.variables[definition.index].current
                                                  : equation.reference;
  open_[id][unknown.entry] = formula;
}

Tensor Expansion::answer(const plan::Question& question) {
  const NodeId root = graph_.equations[question.equation].reference;
  const std::vector<const plan::Variable*> carried = plan_.variables_behind({root});
  const std::int64_t asked = question.moment.latest_step(plan_.schedule);
  const std::int64_t steps_done = question.moment.after ? asked : asked - 1;
  values_.clear();
  is_asked_moment_ = false;
  for (step_ = plan_.schedule.start + 1; step_ <= steps_done && !carried.empty(); ++step_) {
    std::map<NodeId, Tensor> next;
    for (const plan::Variable* variable : carried) {
      next[variable->current] =
          value(variable->next != plan::none ? variable->next : variable->current);
    }
    values_ = std::move(next);
  }
  step_ = steps_done + 1;
  is_asked_moment_ = true;
  return value(root);
}

/// A variable that has not been set is at its start. A call is read as it is written, rather than
/// in the stable form that the engine computes, which may have corners of its own.
std::vector<NodeId> Expansion::inputs_of(NodeId id) const {
  const plan::Node& node = graph_[id];
  if (node.op == Op::Variable) return {plan_.variables[node.index].start};
  if (node.op == Op::Call) {
    const plan::Call& call = graph_.call_of(id);
    const bool is_primitive = call.function != nullptr && call.function->operation;
    if (!is_primitive) return {call.shown};
  }
  return {node.inputs.begin(), node.inputs.end()};
}

std::size_t Expansion::lanes(NodeId id) const {
  const Samples samples = graph_[id].samples;
  return samples == Samples::Batch ? plan_.schedule.samples_in(step_) : plan_.count(samples);
}

const Tensor& Expansion::value(NodeId root) {
  for (std::vector<NodeId> pending = {root}; !pending.empty();) {
    const NodeId id = pending.back();
    if (values_.contains(id)) {
      pending.pop_back();
      continue;
    }
    const plan::Node& node = graph_[id];
    const bool is_input =
        node.op == Op::Variable ||
        (node.op == Op::Reference && graph_.equations[node.index].phase == plan::Phase::Setup);
    const auto open = is_input || is_asked_moment_ ? open_.find(id) : open_.end();
    const bool is_all_open = open != open_.end() && open->second.size() == node.size();
    const std::size_t waiting = pending.size();
    for (const NodeId input : inputs_of(id)) {
      if (!is_all_open && !values_.contains(input)) pending.push_back(input);
    }
    if (pending.size() > waiting) continue;
    Tensor& result = values_[id] = is_all_open ? Tensor(lanes(id) * node.size()) : computed(id);
    for (std::size_t first = 0; open != open_.end() && first < result.size();
         first += node.size()) {
      for (const auto& [entry, formula] : open->second) result[first + entry] = formula;
    }
  }
  return values_.at(root);
}

void Expansion::count_work(const Polynomial& a, const Polynomial& b) {
  work_ += 1 + static_cast<double>(a.terms().size() * std::max<std::size_t>(b.terms().size(), 1));
  if (work_ > max_work) {
    throw Error(
        fmt::format("writing this in its unknowns takes more than {:.0f} operations", max_work), {},
        "use fewer steps or samples");
  }
}

Tensor Expansion::computed(NodeId id) {
  const plan::Node& node = graph_[id];
  const auto copied = [&](std::span<const Real> all) {
    const std::span<const Real> own = all.subspan(node.index, node.size());
    return Tensor(own.begin(), own.end());
  };
  if (node.op == Op::Literal) return copied(graph_.literals);
  if (node.op == Op::Numbers) return copied(numbers_);
  if (node.op == Op::Pi) return {variables_.pi()};
  if (node.op == Op::Kernel) return of_kernel(id);
  // All that is left passes its inputs' entries on.
  Tensor out;
  for (std::size_t lane = 0; lane < lanes(id); ++lane) {
    for (const NodeId input : inputs_of(id)) {
      const std::size_t size = graph_.size(input);
      const Entries own = Entries(values_.at(input)).subspan(lane % lanes(input) * size, size);
      out.insert(out.end(), own.begin(), own.end());
    }
  }
  return out;
}

Tensor Expansion::of_kernel(NodeId id) {
  const plan::Node& node = graph_[id];
  const auto operand = [&](std::size_t which, std::size_t lane) {
    if (which >= node.inputs.size()) return Entries();
    const NodeId input = node.inputs[which];
    const std::size_t size = graph_.size(input);
    return Entries(values_.at(input)).subspan(lane % lanes(input) * size, size);
  };
  Tensor out;
  if (node.is(Primitive::LoadSamples)) {
    const std::size_t first =
        node.samples == Samples::Batch ? plan_.schedule.first_sample(step_) : 0;
    for (std::size_t lane = 0; lane < lanes(id); ++lane) {
      for (std::size_t i = 0; i < node.size(); ++i) {
        out.push_back(operand(0, 0)[i * node.task.columns + first + lane]);
      }
    }
  } else if (node.is(Primitive::StoreSamples)) {
    out = values_.at(node.inputs[0]);
    out.resize(node.size());
  } else if (node.is(Primitive::SumSamples)) {
    out.resize(node.size());
    const Tensor& all = values_.at(node.inputs[0]);
    for (std::size_t i = 0; i < all.size(); ++i) out[i % out.size()] += all[i];
  } else {
    for (std::size_t lane = 0; lane < lanes(id); ++lane) {
      std::ranges::move(of_one_sample(node, operand(0, lane), operand(1, lane)),
                        std::back_inserter(out));
    }
  }
  return out;
}

Tensor Expansion::of_one_sample(const plan::Node& node, Entries a, Entries b) {
  const number::Task& task = node.task;
  Tensor out(node.size());
  const Polynomial zero;
  switch (task.primitive) {
    case Primitive::Elementwise:
      for (std::size_t i = 0; i < out.size(); ++i) {
        const Polynomial& second = b.empty() ? zero : b[i % b.size()];
        count_work(a[i % a.size()], task.operation == Operation::Multiply ? second : zero);
        out[i] = variables_.apply(task.operation, a[i % a.size()], second);
      }
      return out;
    case Primitive::MatMul:
      for (std::size_t i = 0; i < out.size() * task.inner; ++i) {
        const std::size_t entry = i / task.inner, k = i % task.inner;
        const Polynomial& left = a[entry / task.columns * task.inner + k];
        const Polynomial& right = b[k * task.columns + entry % task.columns];
        count_work(left, right);
        out[entry] += left * right;
      }
      return out;
    case Primitive::Gather:
    case Primitive::ScatterAdd:
      for (std::size_t i = 0; i < task.table.size(); ++i) {
        if (task.table[i] < 0) continue;
        const bool gathers = task.primitive == Primitive::Gather;
        const auto place = static_cast<std::size_t>(task.table[i]);
        count_work(a[gathers ? place : i], zero);
        out[gathers ? i : place] += a[gathers ? place : i];
      }
      return out;
    case Primitive::RowExtreme:
      for (std::size_t i = 0; i < a.size(); ++i) {
        Polynomial& extreme = out[i / task.columns];
        extreme = i % task.columns == 0 ? a[i] : variables_.apply(task.operation, extreme, a[i]);
      }
      return out;
    // It is subtracted only to keep exponentials small, and cancels.
    case Primitive::RowPeak: return out;
    default: break;
  }
  if (are_constant(a) && are_constant(b)) return of_numbers(node, a, b);
  if (task.primitive == Primitive::Determinant) return {determinant(square_of(a, task.rows))};
  if (task.primitive != Primitive::Solve) {
    throw Error(
        "the unknown decides which entry is picked here, so there is no formula to work with");
  }
  // Cramer's rule.
  const Polynomial divisor = determinant(square_of(a, task.rows));
  for (std::size_t i = 0; i < out.size(); ++i) {
    PolynomialMatrix replaced = square_of(a, task.rows);
    for (std::size_t row = 0; row < task.rows; ++row) {
      replaced[row][i / task.columns] = b[row * task.columns + i % task.columns];
    }
    out[i] = variables_.apply(Operation::Divide, determinant(replaced), divisor);
  }
  return out;
}

}  // namespace gradstep::unknowns
