// The one rule by which a run's digits are trusted; docs/digits.md states it for users.
//
// A short run is proved. A long one is made in doubles under the guard, and is proved if the guard
// has a doubt. Where that proof is past the budget, the doubles give the digits that still hold.
#pragma once

#include <functional>
#include <optional>

#include "solution/options.hpp"
#include "solve/prover.hpp"

namespace gradstep::solve {

/// A run under a slip is one of hundreds, so its proof gets a small share of the usual budget.
inline constexpr double budget_for_slip = 5e7;

/// What a run's values rest on.
enum class Basis {
  Proof,
  ProofButForTie,  ///< See number::Certainty::AssumedTie.
  Guard,           ///< Doubles, in which the guard found nothing to doubt.
  Estimate,        ///< Doubles that are sensitive to rounding: some digits may be missing.
};

/// How many of the digits that a caller needs of a run in doubles hold.
enum class Held { TooFew, Some, All };

/// Rounding decides the run, and proving it would take too long.
class BeyondProof : public Error {
 public:
  using Error::Error;
};

class Evaluator {
 public:
  /// The plan and the options must outlive this. Errors about the whole run point at `steps`.
  /// Throws Error for a run past the limit on work, unless `until` may stop it within that.
  Evaluator(const plan::Plan& plan, std::vector<engine::Watch> watches, Span steps,
            const solution::Options& options);

  /// Reads a certified run inside number::certify, and so perhaps several times.
  using Reader = std::function<void(const engine::Recording&)>;
  using Judge = std::function<Held(const engine::Recording&)>;

  /// Under a proof `read` has had the values; otherwise `doubles()` has them. Throws BeyondProof,
  /// or an Error where the mathematics fails.
  Basis evaluate(std::span<const number::Real> numbers, const Reader& read, const Judge& judge);

  const engine::Recording& doubles() const { return guard_->recording(); }
  /// Whether even all the steps that the schedule allows make a short run.
  bool is_short() const { return is_short_; }

 private:
  using Numbers = std::span<const number::Real>;

  Prover& prover();
  std::optional<Basis> prove(Numbers numbers, std::int64_t likely_steps, const Reader& read);
  engine::Doubts add_pair(Numbers numbers, engine::Guard::Pair pair);
  std::optional<engine::Checkpoint> proved_start(Numbers numbers, std::int64_t steps,
                                                 double& budget);
  /// `coarse` is what the first look found.
  Basis estimate(Numbers numbers, engine::Doubts coarse, const Judge& judge);
  BeyondProof refusal(std::optional<std::int64_t> tie = {}) const;

  const plan::Plan& plan_;
  std::vector<engine::Watch> watches_;
  Span span_;
  const solution::Options& options_;
  engine::RunWork work_;
  std::int64_t most_steps_;  ///< Within the limit on work.
  bool is_short_;
  std::optional<Prover> prover_;
  std::optional<engine::Guard> guard_;
  std::optional<std::int64_t>
      parting_;  ///< The step at which the runs of the last estimate parted.
};

}  // namespace gradstep::solve
