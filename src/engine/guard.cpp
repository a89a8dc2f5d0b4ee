#include "engine/guard.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace gradstep::engine {
namespace {

using number::Real;

/// The second run's noise as a share of the first's.
constexpr double opposite_share = 0.4;
/// The product of two numbers above this is still a double, so no matrix product underflows.
constexpr double least_result = 0x1p-480;

// Gaps between the runs' parameters, as shares of their size.
constexpr double gap_of_parting = 0x1p-16;
/// Past this gap some of millions of decisions differ by chance, which is a parting and no tie.
constexpr double widest_gap_at_tie = 0x1p-33;
constexpr int most_chances_in_a_row = 2, most_chances = 64;

/// The runs meet this often, to be compared.
constexpr double work_between_meetings = 4e6;
constexpr std::int64_t most_steps_between_meetings = 1024;
constexpr double least_work_for_threads = 2e5;

kernels::Noise noise_of(std::size_t run, double size, std::uint64_t pair) {
  const std::uint64_t key = kernels::scrambled(pair + std::bit_cast<std::uint64_t>(size));
  if (run == 1) return {.size = -opposite_share * size, .key = key};
  return {size, least_result, std::numeric_limits<double>::max() / 2, key};
}

/// A perturbed runner. For runs that part, a second set of watches reads the same nodes as the
/// first, at as many steps as there is room for.
Runner<double> runner_for(const plan::Plan& plan, std::vector<Watch> watches,
                          std::optional<std::int64_t> parting) {
  constexpr std::size_t room = 2'000'000, fewest_samples = 8, most_samples = 512;
  if (parting) {
    std::vector<Watch> samplers = watches;
    std::size_t entries = 1;
    for (Watch& sampler : samplers) {
      if (sampler.moment.latest_step(plan.schedule) < *parting) sampler = {};
      for (const plan::NodeId node : sampler.nodes) entries += plan.graph.size(node);
    }
    const auto samples =
        static_cast<std::int64_t>(std::clamp(room / entries, fewest_samples, most_samples));
    for (Watch& sampler : samplers) {
      sampler.moment = {.after = sampler.moment.after,
                        .every = plan.schedule.steps() / samples | 1};
      watches.push_back(std::move(sampler));
    }
  }
  return {plan, std::move(watches), {.perturbed = true}};
}

}  // namespace

Guard::Guard(const plan::Plan& plan, const std::vector<Watch>& watches,
             std::optional<std::int64_t> parting)
    : plan_(plan),
      work_(work_by_step(plan)),
      goes_on_apart_(parting.has_value()),
      runners_{runner_for(plan, watches, parting), runner_for(plan, watches, parting)} {}

void Guard::compare_traces(const Pair& pair, Doubts& doubts) {
  std::vector<Trace>& first = runners_[0].traces();
  std::vector<Trace>& second = runners_[1].traces();
  for (std::size_t i = 0; i < std::min(first.size(), second.size()) && !doubts.any(); ++i) {
    const auto [step, after] = first[i].time;
    seen_.largest_size = std::max(seen_.largest_size, first[i].size);
    const double gap = std::abs(first[i].position - second[i].position);
    const std::uint64_t difference = first[i].decisions - second[i].decisions;
    const std::uint64_t change = difference - std::exchange(seen_.difference, difference);
    const bool is_near = std::min(change, ~change + 1) >= kernels::decision_octave / 4;
    if (gap > (is_near ? widest_gap_at_tie : gap_of_parting) * seen_.largest_size) {
      doubts.parting = step;
    } else if (is_near) {
      const bool goes_on = std::exchange(seen_.last_near, step) == step - 1;
      seen_.near_in_a_row = goes_on ? seen_.near_in_a_row + 1 : 1;
      const bool comes_back =
          seen_.near_in_a_row > most_chances_in_a_row || ++seen_.near_in_all > most_chances;
      if (after || step <= pair.chance_after || comes_back) doubts.tie = step;
    }
  }
  first.clear();
  second.clear();
}

Doubts Guard::add_pair(std::span<const Real> numbers, const Pair& pair, const Progress& progress) {
  const plan::Schedule& schedule = plan_.schedule;
  const bool is_shared = pair.threads > 1 && work_.of(schedule.steps()) > least_work_for_threads;
  if (!pool_) pool_ = std::make_unique<ThreadPool>(is_shared ? 2 : 1);
  const std::int64_t steps = work_.steps_in(work_between_meetings, most_steps_between_meetings);
  Doubts doubts;
  is_complete_ = false;
  seen_ = {};
  for (bool starts = true;; starts = false) {
    std::array<std::exception_ptr, 2> failures;
    pool_->run(2, [&](std::size_t run, std::size_t) {
      const RunSettings settings{std::max<std::size_t>(pair.threads / 2, 1),
                                 noise_of(run, pair.noise, pairs_)};
      try {
        if (starts) runners_[run].start(numbers, settings, pair.from);
        runners_[run].advance(steps);
      } catch (const Error&) {
        failures[run] = std::current_exception();
      }
    });
    compare_traces(pair, doubts);
    if (failures[0] || failures[1]) {
      // Only the second run overflows as plain doubles do. The first fails alone by its noise.
      if (!doubts.any()) doubts.failure = failures[1];
      if (!doubts.any()) doubts.tie = last_step();
      return doubts;
    }
    if (doubts.tie || (doubts.parting && !goes_on_apart_)) return doubts;
    if (runners_[0].is_finished() || runners_[1].is_finished()) break;
    if (last_step() - schedule.start >= pair.most_steps) return doubts;
    if (progress) progress(last_step() - schedule.start, schedule.steps());
  }
  const Recording& ends_like = pairs_ == 0 ? runners_[0].recording() : recording_;
  is_complete_ = std::ranges::all_of(runners_, [&](const Runner<double>& runner) {
    return runner.recording().last_step == ends_like.last_step &&
           runner.recording().met_until == ends_like.met_until;
  });
  if (is_complete_) {
    record();
  } else if (!doubts.any()) {
    doubts.tie = last_step();
  }
  return doubts;
}

void Guard::note_earlier_gaps() {
  const Recording& first = runners_[0].recording();
  const Recording& second = runners_[1].recording();
  const std::size_t watches = first.readings.size() / 2;
  for (std::size_t watch = 0; watch < watches; ++watch) {
    std::vector<double> gaps;
    std::span<const Reading> samples = first.readings[watches + watch];
    for (const Reading& reading : first.readings[watch]) {
      for (; !samples.empty() && samples[0].step <= reading.step; samples = samples.subspan(1)) {
        gaps.resize(std::max(gaps.size(), samples[0].count));
        for (std::size_t i = 0, at = samples[0].first; i < samples[0].count; ++i, ++at) {
          const double gap = first.values[at].approximate() - second.values[at].approximate();
          gaps[i] = std::max(gaps[i], std::abs(gap));
        }
      }
      for (std::size_t i = 0; i < std::min(reading.count, gaps.size()); ++i) {
        double& widest = spreads_[reading.first + i].earlier_gap;
        widest = std::max(widest, gaps[i]);
      }
    }
  }
}

/// The first pair gives the values, and later ones widen their margins. A few runs may lie close
/// together by luck, so their range counts for more than that of many.
void Guard::record() {
  const std::vector<Real>& first = runners_[0].recording().values;
  const std::vector<Real>& second = runners_[1].recording().values;
  if (pairs_ == 0) {
    recording_ = runners_[0].recording();
    spreads_.assign(first.size(), {});
  }
  if (goes_on_apart_) note_earlier_gaps();
  const double safety = pairs_ < 3 ? 4 : 2;
  for (std::size_t i = 0; i < first.size(); ++i) {
    const double a = first[i].approximate(), b = second[i].approximate();
    auto& [low, high, earlier_gap] = spreads_[i];
    low = std::min({low, a, b});
    high = std::max({high, a, b});
    const double value = pairs_ == 0 ? b + (a - b) * (opposite_share / (1 + opposite_share))
                                     : recording_.values[i].approximate();
    const bool is_exact =
        low == high && (std::bit_cast<std::uint64_t>(a) & kernels::last_bits) == 0;
    const double own_rounding = is_exact ? 0 : std::abs(value) * 0x1p-48;
    recording_.values[i] = Real::uncertified(
        value, safety * std::max(high - low, earlier_gap) + own_rounding + first[i].margin());
  }
  ++pairs_;
}

}  // namespace gradstep::engine
