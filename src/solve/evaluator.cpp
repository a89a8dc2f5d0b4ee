#include "solve/evaluator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace gradstep::solve {
namespace {

using engine::Doubts;
using number::Real;

// Work is in operations on single numbers. docs/digits.md and docs/limits.md state these figures.
constexpr double most_certified_work = 2e9;
constexpr double most_work = 1e12;

/// The first look has errors some thousand times those of rounding, so that it misses a tie about
/// once in as many runs. A cheap run gets a second pair.
constexpr double coarse_noise = 0x1p-40;
constexpr double most_work_for_two_pairs = 1e6;
/// An estimate has less noise, which leaves it more digits, and more pairs to make up for that.
constexpr double fine_noise = 0x1p-46;
constexpr std::uint64_t pairs_together = 2, pairs_apart = 7;
constexpr double most_work_apart = 2e10;

double limit_on_work(const solution::Options& options) {
  return options.certify ? most_certified_work : most_work;
}

Error too_much_work(double work, Span steps, const solution::Options& options) {
  return Error(
      fmt::format("this run takes about {:.0e} operations, and the limit{} is {:.0e}", work,
                  options.certify ? " for a certified run" : "", limit_on_work(options)),
      steps, "run fewer steps, or a smaller model");
}

BeyondProof unsettled(const plan::Plan& plan, Span steps, int bits) {
  return BeyondProof(fmt::format("the digits could not be settled, even with {} bits", bits), steps,
                     plan.schedule.steps() > 1
                         ? "this run magnifies the smallest rounding; run fewer steps"
                         : "a formula magnifies the smallest rounding, as sin(10^99999) does");
}

/// A proof needs more bits with each step, so more steps are allowed less work. A model with jumps,
/// such as a perceptron, mostly stays in exact fractions, and meets ties that doubles cannot
/// decide.
bool is_short_run(const plan::Plan& plan, const engine::RunWork& work, std::int64_t steps) {
  const double most = plan.graph.has_jumps() ? 2e7 : steps <= 100 ? 3e6 : steps <= 1000 ? 1e5 : 0;
  return work.of(steps) <= most;
}

}  // namespace

Evaluator::Evaluator(const plan::Plan& plan, std::vector<engine::Watch> watches, Span steps,
                     const solution::Options& options)
    : plan_(plan),
      watches_(std::move(watches)),
      span_(steps),
      options_(options),
      work_(engine::work_by_step(plan)),
      most_steps_(work_.steps_in(limit_on_work(options), plan.schedule.steps())),
      is_short_(is_short_run(plan, work_, plan.schedule.steps())) {
  const double least_work = work_.of(plan.until ? 1 : plan.schedule.steps());
  if (least_work > limit_on_work(options)) throw too_much_work(least_work, span_, options);
}

Prover& Evaluator::prover() {
  if (!prover_) prover_.emplace(plan_, watches_, work_, options_.progress);
  return *prover_;
}

std::optional<Basis> Evaluator::prove(Numbers numbers, std::int64_t likely_steps,
                                      const Reader& read) {
  double budget = options_.certify ? HUGE_VAL : options_.proof_budget;
  const auto read_whole = [&](engine::Runner<Real>& runner) {
    if (!runner.is_finished())
      throw too_much_work(work_.of(plan_.schedule.steps()), span_, options_);
    read(runner.recording());
  };
  switch (prover().prove(numbers, {most_steps_, likely_steps, options_.threads}, budget,
                         std::ref(read_whole))) {
    case number::Certainty::Certified: return Basis::Proof;
    case number::Certainty::AssumedTie: return Basis::ProofButForTie;
    default: return std::nullopt;
  }
}

Doubts Evaluator::add_pair(Numbers numbers, engine::Guard::Pair pair) {
  pair.most_steps = most_steps_;
  pair.threads = options_.threads;
  Doubts doubts = guard_->add_pair(numbers, pair, options_.progress);
  if (!doubts.any() && !guard_->is_complete()) {
    throw too_much_work(work_.of(plan_.schedule.steps()), span_, options_);
  }
  return doubts;
}

Basis Evaluator::evaluate(Numbers numbers, const Reader& read, const Judge& judge) {
  const plan::Schedule& schedule = plan_.schedule;
  const bool proves_first = options_.certify || (is_short_ && options_.proves_short_runs);
  if (proves_first) {
    if (const auto basis = prove(numbers, plan_.until ? 1 : schedule.steps(), read)) return *basis;
    if (options_.certify) throw unsettled(plan_, span_, prover().bits_reached());
  }

  if (!guard_ || parting_) guard_.emplace(plan_, watches_);
  parting_.reset();
  guard_->clear();
  Doubts doubts = add_pair(numbers, {coarse_noise});
  if (!doubts.any() && work_.of(guard_->last_step() - schedule.start) <= most_work_for_two_pairs) {
    doubts = add_pair(numbers, {coarse_noise});
  }
  const bool holds = !doubts.any() && judge(doubles()) == Held::All;
  const std::int64_t steps =
      plan_.until ? doubts.step().value_or(guard_->last_step()) - schedule.start : schedule.steps();
  if (!proves_first &&
      (!holds || (options_.proves_short_runs && is_short_run(plan_, work_, steps)))) {
    if (const auto basis = prove(numbers, steps, read)) return *basis;
  }
  if (holds) return Basis::Guard;
  if (doubts.failure && proves_first && schedule.steps() == 1)
    throw unsettled(plan_, span_, prover().bits_reached());
  return estimate(numbers, doubts, judge);
}

/// Round weights and data often put a sample exactly on a kink in the first steps, and never again.
std::optional<engine::Checkpoint> Evaluator::proved_start(Numbers numbers, std::int64_t steps,
                                                          double& budget) {
  engine::Checkpoint start;
  const auto read = [&](engine::Runner<Real>& runner) {
    start = runner.checkpoint();
    double size = 0, margin = 0;
    for (const Real& value : start.variables) {
      size = std::max(size, std::abs(value.approximate()));
      margin = std::max(margin, value.margin());
    }
    if (margin > coarse_noise * size) throw number::Undecided();
  };
  const bool is_proved = prover().prove(numbers, {steps, steps, options_.threads}, budget, read) ==
                         number::Certainty::Certified;
  return is_proved ? std::optional(std::move(start)) : std::nullopt;
}

Basis Evaluator::estimate(Numbers numbers, Doubts coarse, const Judge& judge) {
  const plan::Schedule& schedule = plan_.schedule;
  double budget = options_.proof_budget;
  std::optional<engine::Checkpoint> start;
  std::int64_t steps_proved = 0;
  Held held = Held::All;
  guard_->clear();
  while (guard_->pairs() < (parting_ ? pairs_apart : pairs_together)) {
    // A true run may rest on an unstable balance, as equal starting weights do, which all noise
    // upsets. So the last pair of those that part has none.
    const double noise = guard_->pairs() == pairs_apart - 1 ? 0 : fine_noise;
    const Doubts doubts =
        add_pair(numbers, {noise, start ? &*start : nullptr, coarse.step().value_or(INT64_MAX)});
    if (doubts.failure && !parting_) std::rethrow_exception(doubts.failure);
    if (doubts.tie) {
      steps_proved = std::max({*doubts.tie - schedule.start, 2 * steps_proved, std::int64_t{1}});
      if (steps_proved >= schedule.steps()) throw refusal(doubts.tie);
      start = proved_start(numbers, steps_proved, budget);
      if (!start) throw refusal(doubts.tie);
      guard_->clear();
      coarse = add_pair(numbers, {coarse_noise, &*start});
      guard_->clear();
    } else if (doubts.parting && !parting_) {
      parting_ = doubts.parting;
      if (plan_.until || work_.of(schedule.steps()) > most_work_apart) throw refusal();
      guard_.emplace(plan_, watches_, parting_);
    } else {
      held = guard_->is_complete() ? judge(doubles()) : Held::TooFew;
      if (held == Held::TooFew) throw refusal();
    }
  }
  return parting_ || held != Held::All ? Basis::Estimate : Basis::Guard;
}

BeyondProof Evaluator::refusal(std::optional<std::int64_t> tie) const {
  const char* rest = "and the run is too long to prove";
  if (tie) {
    return BeyondProof(
        fmt::format(
            "in step {} a value is so near a threshold that rounding decides what follows, {}",
            std::max(*tie, plan_.schedule.start + 1), rest),
        span_, "run fewer steps, or move a round starting value or rate a little");
  }
  if (parting_) {
    return BeyondProof(
        fmt::format(
            "from about step {} this run magnifies rounding until the answer's digits are lost, {}",
            *parting_, rest),
        span_, "run fewer steps, or use a smaller learning_rate");
  }
  return BeyondProof(
      fmt::format("rounding reaches the digits of an answer, {}", rest), span_,
      "ask for fewer digits, or for decimals if the answer is near 0; or run fewer steps");
}

}  // namespace gradstep::solve
