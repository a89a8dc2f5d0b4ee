#include "engine/machine.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "engine/failure.hpp"

namespace gradstep::engine {
namespace {

using number::Real;
using plan::Samples;

template <class Number>
constexpr bool is_floating = std::is_same_v<Number, double>;

template <class Number>
Number from_real(const Real& value) {
  if constexpr (is_floating<Number>) {
    return value.approximate();
  } else {
    return value;
  }
}

bool all_finite(const double* values, std::size_t count) {
  bool finite = true;
  for (std::size_t i = 0; i < count; ++i) finite &= std::isfinite(values[i]);
  return finite;
}

}  // namespace

template <class Number>
std::size_t Machine<Number>::prepare(const std::vector<plan::NodeId>& targets) {
  Loaded& loaded = programs_.emplace_back(Loaded{compiler_.compile(targets)});
  const auto choose = [&](const std::vector<Instruction>& instructions) {
    for (const Instruction& instruction : instructions) {
      loaded.kernels.push_back(number::kernel_for<Number>(instruction.task));
    }
  };
  choose(loaded.program.constants);
  for (const Stage& stage : loaded.program.stages) choose(stage.instructions);
  for (const plan::NodeId target : targets) {
    loaded.targets.emplace_back(compiler_.place_of(target), plan_.graph.size(target));
  }
  memory_.resize(compiler_.memory_size());
  computed_in_.resize(plan_.graph.size());
  return programs_.size() - 1;
}

template <class Number>
std::size_t Machine<Number>::place_of(plan::NodeId node) {
  const std::size_t place = compiler_.place_of(node);
  memory_.resize(compiler_.memory_size());
  return place;
}

template <class Number>
void Machine<Number>::reset(std::span<const Real> numbers) {
  numbers_ = numbers;
  ++run_;
}

template <class Number>
void Machine<Number>::load_input(plan::NodeId id) {
  const plan::Node& node = plan_.graph[id];
  const bool is_literal = node.op == plan::Op::Literal;
  if (computed_in_[id] == run_ || (is_literal && computed_in_[id] != 0)) return;
  computed_in_[id] = run_;
  Number* out = memory_.data() + compiler_.place_of(id);
  if (node.op == plan::Op::Pi) {
    *out = from_real<Number>(Real::pi());
    return;
  }
  const Real* first = (is_literal ? plan_.graph.literals.data() : numbers_.data()) + node.index;
  std::transform(first, first + node.size(), out, from_real<Number>);
}

template <class Number>
template <bool Careful>
void Machine<Number>::perform(const Instruction& instruction, number::Kernel<Number> kernel,
                              const number::Block& block) {
  current_ = &instruction;
  Number* memory = memory_.data();
  kernel(instruction.task, block, memory + instruction.out, memory + instruction.a,
         memory + instruction.b);
  if constexpr (Careful && is_floating<Number>) {
    const plan::Node& node = plan_.graph[instruction.node];
    const std::size_t lanes = node.samples == Samples::None ? 1 : block.lanes;
    const std::size_t first = instruction.out + instruction.task.first_entry * lanes;
    if (!all_finite(memory + first, instruction.task.entries * lanes)) {
      const std::size_t divisors =
          node.inputs.empty()
              ? 0
              : plan_.graph.size(node.inputs.back()) * (instruction.task.b.by_sample ? lanes : 1);
      throw floating_failure(
          instruction.task,
          {memory + instruction.b, node.is(number::Primitive::Elementwise) ? divisors : 0});
    }
  }
}

template <class Number>
void Machine<Number>::compute_constants(Loaded& loaded) {
  for (const plan::NodeId input : loaded.program.inputs) load_input(input);
  const std::vector<Instruction>& constants = loaded.program.constants;
  for (std::size_t i = 0; i < constants.size(); ++i) {
    if (computed_in_[constants[i].node] != run_)
      perform<false>(constants[i], loaded.kernels[i], {});
  }
  for (const Instruction& constant : constants) computed_in_[constant.node] = run_;
  loaded.run = run_;
}

template <class Number>
template <bool Careful>
void Machine<Number>::run_stages(const Loaded& loaded, Time time) {
  const plan::Schedule& schedule = plan_.schedule;
  const number::Kernel<Number>* kernels = loaded.kernels.data();
  if constexpr (Careful) {
    for (const Instruction& constant : loaded.program.constants)
      perform<true>(constant, *kernels++, {});
  } else {
    kernels += loaded.program.constants.size();
  }
  for (const Stage& stage : loaded.program.stages) {
    const bool is_batch = stage.samples == Samples::Batch;
    const std::size_t first = is_batch ? schedule.first_sample(time.step) : 0;
    const std::size_t count =
        is_batch ? schedule.samples_in(time.step) : count_of(schedule, stage.samples);
    for (std::size_t done = 0; done < count; done += compiler_.block_size()) {
      const number::Block block{std::min(compiler_.block_size(), count - done), first + done, done};
      const number::Kernel<Number>* kernel = kernels;
      for (const Instruction& instruction : stage.instructions) {
        perform<Careful>(instruction, *kernel++, block);
      }
    }
    kernels += stage.instructions.size();
  }
}

template <class Number>
void Machine<Number>::execute(std::size_t program, Time time) {
  Loaded& loaded = programs_[program];
  try {
    if (loaded.run != run_) compute_constants(loaded);
    run_stages<false>(loaded, time);
    if constexpr (is_floating<Number>) {
      // An infinity on the way may be harmless, as in 1/(1 + exp(800)). Only one that reaches a
      // result is traced to its source, by running again with a look after each instruction.
      for (const auto& [place, size] : loaded.targets) {
        if (all_finite(memory_.data() + place, size)) continue;
        run_stages<true>(loaded, time);
        throw Error("a number is too large for floating-point arithmetic", {}, "add --certify");
      }
    }
  } catch (const number::MathError& failure) {
    throw located_failure(plan_, current_->node, time, failure.what());
  }
}

template class Machine<double>;
template class Machine<Real>;

}  // namespace gradstep::engine
