// Naming the slip behind a wrong answer. A false diagnosis is worse than none, so a slip is named
// only if a stray number would seldom have hit any of the slips' values that lie about as far off.
#include <algorithm>

#include "check/script.hpp"

namespace gradstep::check {
namespace {

constexpr double most_chance_for_one = 0.06;
/// Also for a slip that another of the student's answers speaks against.
constexpr double most_chance_for_pair = 0.01;
/// After an answer that nothing explains, a pair of slips is too far-fetched to look for. After
/// this many, so is a slip on top of the student's own values.
constexpr std::size_t most_unexplained = 3;

class Diagnostician {
 public:
  Diagnostician(Script& script, std::size_t ask, const Attempt& attempt)
      : script_(script),
        mistakes_(script.reruns.mistakes()),
        ask_(ask),
        attempt_(attempt),
        afresh_(script.holding(ask, Held::Computed, Held::Computed)),
        holdings_{afresh_, script.holding(ask, Held::Computed, Held::Unrounded),
                  script.holding(ask, Held::Typed, Held::Typed)} {
    holdings_.erase(std::unique(holdings_.begin(), holdings_.end()), holdings_.end());
    if (script.unexplained >= most_unexplained) holdings_.resize(1);
  }

  std::vector<Route> diagnose() {
    std::vector<Match> matches = single_slips();
    if (matches.empty()) return pair();
    std::erase_if(matches, [&](const Match& match) { return !is_convincing(match); });
    if (!std::ranges::all_of(matches, &Match::is_contradicted)) {
      std::erase_if(matches, [](const Match& match) { return match.is_contradicted; });
    }
    std::ranges::stable_sort(matches, std::greater<>(), &Match::support);
    std::vector<Route> found;
    for (const Match& match : matches) {
      const auto is_same_slip = [&](const Route& known) {
        return mistakes_[known.first].slip == mistakes_[match.route.first].slip;
      };
      if (std::ranges::none_of(found, is_same_slip)) found.push_back(match.route);
    }
    return found;
  }

 private:
  struct Match {
    Route route;
    double chance = 1;
    int support = 0;               ///< The other wrong answers that it gives too.
    bool is_contradicted = false;  ///< It would have spoilt an answer that is right.
  };

  std::vector<Route> singles_under(const Holding& holding) const {
    std::vector<Route> singles;
    for (std::size_t mistake = 0; mistake < mistakes_.size(); ++mistake)
      singles.push_back({holding, mistake});
    return singles;
  }

  const Figures& value(const Route& run) { return script_.values(run)[ask_]; }

  bool has_effect(const Route& run) {
    return value(run).size() == attempt_.entries().size() &&
           !are_same(value(run), value({run.holding}));
  }

  bool gives_answer(const Route& run) {
    return attempt_.fit(value(run)) <= Fit::CutOff && has_effect(run);
  }

  /// How many different values among these runs' are about as far off as the answer is.
  double rivals(const std::vector<Route>& runs) {
    std::vector<const Figures*> near;
    for (const Route& run : runs) {
      const Figures& found = value(run);
      const auto is_known = [&](const Figures* known) { return are_same(*known, found); };
      if (has_effect(run) &&
          attempt_.distance(found) <= 2 * attempt_.distance(value({run.holding})) &&
          std::ranges::none_of(near, is_known)) {
        near.push_back(&found);
      }
    }
    return static_cast<double>(std::max<std::size_t>(near.size(), 1));
  }

  double chance_of(const Route& run, const std::vector<Route>& tried) {
    const double leeway = attempt_.fit(value(run)) == Fit::CutOff ? 2 : 1;
    return leeway * attempt_.chance_of_hit(value({run.holding})) * rivals(tried);
  }

  /// The student's other answers speak for or against a slip too.
  Match weighed(const Route& run) {
    const std::vector<Route> tried = singles_under(run.holding);
    Match match{run, chance_of(run, tried)};
    const std::vector<Figures>& slipped = script_.values({afresh_, run.first});
    for (std::size_t other = 0; other < slipped.size(); ++other) {
      const Script::Line& line = script_.lines[other];
      if (other == ask_ || !line.attempt || slipped[other].size() != line.right.size()) continue;
      const Fit fit = line.attempt->fit(slipped[other]);
      if (line.attempt->fit(line.right) <= Fit::CutOff) {
        match.is_contradicted = match.is_contradicted || fit == Fit::None;
      } else if (fit <= Fit::CutOff) {
        ++match.support;
        match.chance = std::min(match.chance, line.attempt->chance_of_hit(line.right) *
                                                  static_cast<double>(tried.size()));
      }
    }
    return match;
  }

  bool is_convincing(const Match& match) {
    if (attempt_.is_zero()) {
      return mistakes_[match.route.first].slip->explains_zero && !match.is_contradicted &&
             attempt_.equals(value(match.route));
    }
    if (match.is_contradicted) return match.chance <= most_chance_for_pair;
    // A value that is exactly 0.6 has no more digits to give.
    return attempt_.equals(value(match.route)) || match.chance <= most_chance_for_one;
  }

  /// The student's own earlier values are brought in only if no slip gives the answer without them.
  std::vector<Match> single_slips() {
    std::vector<Match> matches;
    for (const Holding& holding : holdings_) {
      const std::vector<Route> singles = singles_under(holding);
      script_.foresee(singles);
      for (const Route& run : singles) {
        const auto is_this = [&](const Match& known) { return known.route.first == run.first; };
        if (std::ranges::none_of(matches, is_this) && gives_answer(run))
          matches.push_back(weighed(run));
      }
      const auto is_sound = [&](const Match& match) {
        return !match.is_contradicted && is_convincing(match);
      };
      if (std::ranges::any_of(matches, is_sound)) break;
    }
    std::ranges::sort(matches, {}, [](const Match& match) { return match.route.first; });
    return matches;
  }

  std::vector<Route> pairs_under(const Holding& holding) {
    std::vector<std::size_t> felt;
    for (std::size_t mistake = 0; mistake < mistakes_.size(); ++mistake) {
      // Of the ways that give one value, the likeliest stands for all.
      const auto is_alike = [&](std::size_t known) {
        return are_same(value({holding, known}), value({holding, mistake}));
      };
      if (felt.size() < script_.reruns.most_slips_paired() && has_effect({holding, mistake}) &&
          std::ranges::none_of(felt, is_alike)) {
        felt.push_back(mistake);
      }
    }
    std::vector<Route> pairs;
    for (const std::size_t second : felt) {
      for (const std::size_t first : felt) {
        if (first < second && mistakes_[first].slip != mistakes_[second].slip) {
          pairs.push_back({holding, first, second});
        }
      }
    }
    return pairs;
  }

  std::vector<Route> pair() {
    if (script_.unexplained > 0 || attempt_.is_zero()) return {};
    std::vector<std::vector<Route>> by_holding;
    std::vector<Route> all;
    for (const Holding& holding : holdings_) {
      if (attempt_.chance_of_hit(value({holding})) > most_chance_for_pair) continue;
      std::ranges::copy(by_holding.emplace_back(pairs_under(holding)), std::back_inserter(all));
    }
    script_.foresee(all);
    for (const std::vector<Route>& pairs : by_holding) {
      for (const Route& run : pairs) {
        if (gives_answer(run) && chance_of(run, pairs) <= most_chance_for_pair) return {run};
      }
    }
    return {};
  }

  Script& script_;
  const std::vector<Mistake>& mistakes_;
  const std::size_t ask_;
  const Attempt& attempt_;
  const Holding afresh_;
  std::vector<Holding> holdings_;
};

}  // namespace

std::vector<Route> diagnose(Script& script, std::size_t ask) {
  const std::optional<Attempt>& attempt = script.lines[ask].attempt;
  return attempt ? Diagnostician(script, ask, *attempt).diagnose() : std::vector<Route>{};
}

}  // namespace gradstep::check
