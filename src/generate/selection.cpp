#include "generate/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "generate/margins.hpp"

namespace gradstep::generate {
namespace {

/// A variant should tell these from the right method. Adding one would change everyone's exams.
constexpr std::string_view common_slips[] = {"no-lookahead",
                                             "wrong-direction",
                                             "swapped-error",
                                             "no-learning-rate",
                                             "no-activation-derivative",
                                             "slope-of-activated",
                                             "no-input-factor",
                                             "loss-factor",
                                             "wrong-reduction",
                                             "no-bias",
                                             "weight-gradient-for-bias",
                                             "transposed-weights",
                                             "sigmoid-sign",
                                             "no-bias-correction",
                                             "state-ignored",
                                             "no-penalty-gradient",
                                             "flipped-kernel"};

/// The search for a better variant ends after this many more fair problems, or problems in all.
constexpr std::size_t fair_rivals = 16;
constexpr std::size_t all_rivals = 1000;

/// When to give up on finding any fair problem. This decides only whether the command fails.
constexpr std::size_t least_patience = 200;
constexpr std::size_t most_patience = 100'000;

/// How many unfair problems in a row take a second or two.
std::size_t patience_for(const problem::Problem& problem) {
  const problem::Structure& structure = *problem.structure;
  const auto steps =
      static_cast<std::uint64_t>(structure.steps.value_or(structure.epochs.value_or(1)));
  const std::uint64_t size = 1 + (problem.numbers.size() + structure.equations.size()) * steps / 16;
  return std::max(least_patience, static_cast<std::size_t>(most_patience / size));
}

/// How many common slips change no printed answer. Those that do not apply count alike for all.
std::size_t unnoticed_slips(const Variant& variant) {
  std::optional<check::SlipTrials>& trials = variant.plans->common_slips;
  if (!trials) trials.emplace(variant.plans->structure, solution::Options{}, common_slips);
  const std::vector<check::SlipOutcome> noticed = trials->run(variant.problem);
  return std::ranges::count_if(common_slips, [&](std::string_view slip) {
    return std::ranges::count(noticed, slip, &check::SlipOutcome::name) == 0;
  });
}

bool has_tie(const solution::Solution& solved, const number::Rounding& rounding) {
  return std::ranges::any_of(solved.answers, [&](const solution::Answer& answer) {
    return std::ranges::any_of(answer.entries,
                               [&](const auto& entry) { return is_on_tie(entry, rounding); });
  });
}

class Selector {
 public:
  Selector(Family& family, std::uint64_t seed, const Allowances& allowed)
      : family_(family),
        space_(family.space()),
        random_(seed),
        allowed_(allowed),
        patience_(patience_for(family.original())) {}

  Selection select(std::size_t count) {
    std::vector<std::size_t> scores;
    while (scores.size() < count) {
      look_for_better(scores.empty());
      for (std::size_t effort = 0; waiting_.empty(); effort += try_next()) {
        if (is_exhausted() || effort >= patience_) give_up(count);
      }
      auto best = waiting_.extract(waiting_.begin());
      scores.push_back(best.key());
      selection_.draws.push_back(*best.mapped());
    }
    selection_.second_best = scores.size() - std::ranges::count(scores, least_score_);
    if (const std::size_t worse = waiting_.size() - waiting_.count(least_score_); worse > 0)
      selection_.left_out["on which a common slip goes unnoticed"] = worse;
    return std::move(selection_);
  }

 private:
  bool is_exhausted() const { return seen_.size() == space_.size(); }

  /// Until one waits that is as good as any so far. The first search learns what good is.
  void look_for_better(bool is_first) {
    const std::size_t enough = waiting_.size() + fair_rivals;
    for (std::size_t tries = 0; tries < all_rivals && waiting_.size() < enough && !is_exhausted();
         ++tries) {
      if (waiting_.contains(least_score_) && !is_first) return;
      try_next();
    }
  }

  /// Judges a problem that has not been drawn yet. Returns the effort, in units of `patience_`.
  std::size_t try_next() {
    auto drawn = seen_.insert(space_.draw(random_));
    while (!drawn.second) drawn = seen_.insert(space_.draw(random_));
    constexpr std::size_t planning = 50;
    const std::optional<Variant> sound = family_.variant_if_sound(*drawn.first);
    if (!sound || family_.is_among(*drawn.first, allowed_.excluded)) {
      ++selection_.left_out[sound ? "that another exam has" : "whose sizes do not fit"];
      return sound ? 1 : planning;
    }
    const Variant& variant = *sound;
    std::string fault;
    try {
      fault = judge(variant, *drawn.first);
    } catch (const Error& error) {
      fault = "that cannot be solved";
      if (first_failure_.empty()) first_failure_ = error.what();
    }
    if (!fault.empty()) ++selection_.left_out[fault];
    return variant.is_newly_planned ? planning : 1;
  }

  /// Puts a fair variant among the waiting, and returns the reason for leaving any other out.
  std::string judge(const Variant& variant, const Draw& draw) {
    const Findings findings = variant.plans->examine(variant.problem);
    if (findings.unmet != nullptr) return "failing " + in_quotes(findings.unmet->typed.text);
    if (findings.on_kink && !allowed_.kinks) return on_kink;
    if (findings.has_no_gradient && !allowed_.no_gradient) return no_gradient;
    const solution::Solution solved = variant.plans->answers.solve(variant.problem);
    if (findings.is_proved && !allowed_.ties && has_tie(solved, variant.plans->structure->rounding))
      return on_tie;
    // Ranking different methods would only favour the one that has the most ways to go wrong.
    const std::size_t score = findings.is_proved && solved.certified && !space_.varies_method()
                                  ? unnoticed_slips(variant)
                                  : std::size(common_slips);
    least_score_ = std::min(least_score_, score);
    waiting_.emplace(score, &draw);
    return {};
  }

  [[noreturn]] void give_up(std::size_t count) const {
    const std::size_t found = selection_.draws.size();
    std::string message = is_exhausted()
                              ? fmt::format("only {} of the {} possible variants {} fair", found,
                                            seen_.size(), found == 1 ? "is" : "are")
                              : fmt::format("only {} of the first {} variants tried {} fair", found,
                                            seen_.size(), found == 1 ? "is" : "are");
    message +=
        fmt::format(", and `count` is {}; left out were {}", count, reasons_in_words(selection_));
    std::string hint = "give \"vary\" more or other values";
    for (const auto& [reason, word] :
         {std::pair{on_kink, "kinks"}, {on_tie, "ties"}, {no_gradient, "no-gradient"}}) {
      if (selection_.left_out.contains(reason)) hint += fmt::format(", or add `allow` {}", word);
    }
    if (!first_failure_.empty()) hint += "; the first failure was: " + first_failure_;
    throw Error(message, space_.span(), hint);
  }

  static constexpr const char* on_kink = "on a kink";
  static constexpr const char* on_tie = "on a rounding tie";
  static constexpr const char* no_gradient = "with no gradient";

  Family& family_;
  const Space& space_;
  Random random_;
  const Allowances& allowed_;
  std::size_t patience_;
  std::set<Draw> seen_;
  /// Fair problems not chosen yet, by their unnoticed slips and then in the order of drawing.
  std::multimap<std::size_t, const Draw*> waiting_;
  std::size_t least_score_ = SIZE_MAX;
  std::string first_failure_;
  Selection selection_;
};

}  // namespace

Selection select(Family& family, std::size_t count, std::uint64_t seed, const Allowances& allowed) {
  const Space& space = family.space();
  if (count > space.size()) {
    throw Error(fmt::format("\"vary\" allows only {}, and `count` is {}",
                            count_of(space.size(), "variant"), count),
                space.span(), "vary more names, or give them more values");
  }
  return Selector(family, seed, allowed).select(count);
}

std::string reasons_in_words(const Selection& selection) {
  std::vector<std::string> reasons;
  reasons.reserve(selection.left_out.size());
  for (const auto& [reason, count] : selection.left_out)
    reasons.push_back(fmt::format("{} {}", count, reason));
  return list_words(reasons);
}

}  // namespace gradstep::generate
