#include "engine/machine.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <type_traits>

#include "engine/failure.hpp"
#include "engine/thread_pool.hpp"
#include "number/certify.hpp"

namespace gradstep::engine {
namespace {

using number::Real;
using plan::Samples;

template <class Number>
constexpr bool is_floating = std::is_same_v<Number, double>;

/// An input as a double, with noise unless that is exact. Numbers that were typed alike get the
/// same noise, so that they stay equal. Past 15 digits the double cannot show that, and `place`
/// decides.
double perturbed_input(const Real& value, const kernels::Noise& noise, std::uint64_t place) {
  const double nearest = value.approximate(), size = std::abs(nearest);
  if (!value.is_exact()) return kernels::perturbed(nearest, noise.size, noise.key + place);
  if (size < noise.least && value.whole() != 0) return std::copysign(noise.least, nearest);
  const bool fits = size < 1e6 ? (value * Real(1'000'000'000)).whole().has_value()
                               : size < 1e15 && value.whole().has_value();
  const auto bits = std::bit_cast<std::uint64_t>(nearest);
  if (fits && (bits & kernels::last_bits) == 0) return nearest;
  return kernels::perturbed(nearest, noise.size, noise.key + (fits ? bits : place));
}

/// A finite sum shows it, and the vector kernel finds a long one sooner than a look at each would.
bool all_finite(const double* values, std::size_t count) {
  constexpr std::size_t long_run = 32;
  if (count >= long_run) {
    constexpr number::Task sum{.primitive = number::Primitive::SumSamples};
    double total = 0;
    kernels::kernel_for<double>(sum)(sum, {.lanes = count}, &total, values, values);
    if (std::isfinite(total)) return true;
  }
  return std::all_of(values, values + count, [](double value) { return std::isfinite(value); });
}

/// Throws if an instruction has left an infinity or a NaN.
void check_result(const plan::Graph& graph, const Instruction& instruction, std::size_t block_lanes,
                  const double* out, const double* b) {
  const plan::Node& node = graph[instruction.node];
  const number::Task& task = instruction.task;
  const std::size_t lanes = node.samples == Samples::None ? 1 : block_lanes;
  if (all_finite(out + task.first_entry * lanes, task.entries * lanes)) return;
  const std::size_t divisors = node.is(number::Primitive::Elementwise)
                                   ? graph.size(node.inputs.back()) * (task.b.by_sample ? lanes : 1)
                                   : 0;
  throw floating_failure(task, {b, divisors});
}

/// The first program holds the data set, and later ones add little. An eighth to spare saves
/// copying it for them, where doubling could take more memory than there is.
template <class Number>
void grow(Memory<Number>& memory, std::size_t size) {
  if (memory.capacity() < size) memory.reserve(size + size / 8);
  if (memory.size() < size) memory.resize(size);
}

}  // namespace

template <class Number>
Machine<Number>::Machine(const plan::Plan& plan, bool perturbed)
    : plan_(plan),
      compiler_(plan, !is_floating<Number> ? Numbers::Certified
                      : perturbed          ? Numbers::PerturbedDoubles
                                           : Numbers::Doubles),
      blocks_(1),
      computed_in_(plan.graph.size()) {}

template <class Number>
Machine<Number>::Machine(Machine&&) noexcept = default;

template <class Number>
Machine<Number>::~Machine() = default;

template <class Number>
std::size_t Machine<Number>::prepare(const std::vector<plan::NodeId>& targets) {
  Loaded& loaded = programs_.emplace_back(Loaded{compiler_.compile(targets)});
  for (const plan::NodeId target : targets) {
    loaded.targets.emplace_back(compiler_.place_of(target), plan_.graph.size(target));
  }
  return programs_.size() - 1;
}

template <class Number>
void Machine<Number>::reset(std::span<const Real> numbers, const RunSettings& settings) {
  numbers_ = numbers;
  ++run_;
  if (settings.threads != settings_.threads) pool_.reset();
  settings_ = settings;
  decisions_ = 0;
}

template <class Number>
void Machine<Number>::load_input(plan::NodeId id) {
  const plan::Node& node = plan_.graph[id];
  const bool is_literal = node.op == plan::Op::Literal;
  const bool is_perturbed = compiler_.is_perturbed();
  if (computed_in_[id] == run_ || (is_literal && computed_in_[id] != 0 && !is_perturbed)) return;
  computed_in_[id] = run_;
  const std::size_t place = compiler_.place_of(id);
  const auto load = [&](std::size_t entry, const Real& value) {
    if constexpr (is_floating<Number>) {
      memory_[place + entry] = is_perturbed ? perturbed_input(value, settings_.noise, place + entry)
                                            : value.approximate();
    } else {
      memory_[place + entry] = value;
    }
  };
  if (node.op == plan::Op::Pi) return load(0, Real::pi());
  const Real* first = (is_literal ? plan_.graph.literals.data() : numbers_.data()) + node.index;
  for (std::size_t entry = 0; entry < node.size(); ++entry) load(entry, first[entry]);
}

template <class Number>
template <bool Careful>
std::uint64_t Machine<Number>::perform(std::span<const Instruction> instructions,
                                       const Regions& regions, kernels::Block block,
                                       Time time) const {
  const auto at = [&](Place place) {
    return regions[static_cast<std::size_t>(place.region)] + place.offset;
  };
  kernels::Noise noise = settings_.noise;
  block.noise = &noise;
  const std::uint64_t key =
      is_floating<Number>
          ? kernels::scrambled(noise.key + (static_cast<std::uint64_t>(time.step) << 32) +
                               block.first)
          : 0;
  for (const Instruction& instruction : instructions) {
    noise.key = key * instruction.key;
    noise.by_place = instruction.by_place;
    noise.moves_all = instruction.moves_all;
    try {
      std::get<kernels::Kernel<Number>>(instruction.loops)(
          instruction.task, block, at(instruction.out), at(instruction.a), at(instruction.b));
      if constexpr (Careful) {
        check_result(plan_.graph, instruction, block.lanes, at(instruction.out), at(instruction.b));
      }
    } catch (const number::MathError& failure) {
      throw located_failure(plan_, instruction.node, time, failure.what());
    }
  }
  return noise.decisions;
}

template <class Number>
void Machine<Number>::compute_constants(Loaded& loaded, Time time) {
  grow(memory_, compiler_.memory_size());
  for (const plan::NodeId input : loaded.program.inputs) load_input(input);
  const std::vector<Instruction>& constants = loaded.program.constants;
  for (const Instruction& constant : constants) {
    if (computed_in_[constant.node] == run_) continue;
    decisions_ += perform<false>({&constant, 1}, {memory_.data()}, {}, time);
  }
  for (const Instruction& constant : constants) computed_in_[constant.node] = run_;
  loaded.run = run_;
}

template <class Number>
template <bool Careful>
std::uint64_t Machine<Number>::run_part(const Stage& stage, Time time, std::size_t part,
                                        std::size_t worker) {
  const plan::Schedule& schedule = plan_.schedule;
  const bool is_batch = stage.samples == Samples::Batch && schedule.batch_size < schedule.samples;
  const std::size_t first = is_batch ? schedule.first_sample(time.step) : 0;
  const std::size_t count = is_batch ? schedule.samples_in(time.step) : plan_.count(stage.samples);
  const std::size_t size = compiler_.block_size();
  const auto start_of = [&](std::size_t nth) {
    return (count + size - 1) / size * nth / stage.parts * size;
  };
  const bool is_split = stage.parts > 1;
  const std::size_t end = is_split ? std::min(start_of(part + 1), count) : count;

  grow(blocks_[worker], stage.block_memory);
  Number* sums = sums_.data() + part * stage.sums_memory;
  std::fill_n(sums, stage.sums_memory, Number());
  std::uint64_t decisions = 0;
  for (std::size_t done = is_split ? start_of(part) : 0; done < end; done += size) {
    decisions +=
        perform<Careful>(stage.instructions, {memory_.data(), blocks_[worker].data(), sums},
                         {std::min(size, end - done), first + done, done}, time);
  }
  return decisions;
}

/// The parts lie one after another, so a row of ones times them is their sum.
template <class Number>
void Machine<Number>::add_up_parts(const Stage& stage) {
  const number::Task task{
      .primitive = number::Primitive::MatMul, .inner = stage.parts, .columns = stage.sums_memory};
  const std::vector<Number> ones(stage.parts, Number(1));
  Number* added = sums_.data() + stage.parts * stage.sums_memory;
  kernels::kernel_for<Number>(task)(task, {}, added, ones.data(), sums_.data());
  for (const Total& total : stage.totals) {
    std::copy_n(added + total.offset, total.size, memory_.data() + total.place);
  }
}

template <class Number>
template <bool Careful>
void Machine<Number>::run_stage(const Stage& stage, Time time) {
  if (stage.samples == Samples::None) {
    decisions_ += perform<Careful>(stage.instructions, {memory_.data()}, {}, time);
    return;
  }
  if (stage.parts == 1) {
    decisions_ += run_part<Careful>(stage, time, 0, 0);
    return;
  }
  if (!pool_) {
    blocks_.resize(std::min(settings_.threads, stage.parts));
    pool_ = std::make_unique<ThreadPool>(blocks_.size());
  }
  grow(sums_, (stage.parts + 1) * stage.sums_memory);
  std::atomic<std::uint64_t> decisions = 0;
  number::SharedTry shared;
  pool_->run(stage.parts, [&](std::size_t part, std::size_t worker) {
    const auto work = [&] { decisions += run_part<Careful>(stage, time, part, worker); };
    shared.run(std::ref(work));
  });
  decisions_ += decisions;
  if (!stage.totals.empty()) add_up_parts(stage);
}

template <class Number>
void Machine<Number>::execute(std::size_t program, Time time) {
  Loaded& loaded = programs_[program];
  if (loaded.run != run_) compute_constants(loaded, time);
  for (const Stage& stage : loaded.program.stages) run_stage<false>(stage, time);
  if constexpr (is_floating<Number>) {
    // An infinity on the way may be harmless, as in 1/(1 + exp(800)). Only one that reaches a
    // result is traced to its source, by running again with a look after each instruction.
    for (const auto& [place, size] : loaded.targets) {
      if (all_finite(memory_.data() + place, size)) continue;
      perform<true>(loaded.program.constants, {memory_.data()}, {}, time);
      for (const Stage& stage : loaded.program.stages) run_stage<true>(stage, time);
      throw Error("a number is too large for floating-point arithmetic");
    }
  }
}

template class Machine<double>;
template class Machine<Real>;

}  // namespace gradstep::engine
