#include "check/diagnosis.hpp"

#include <algorithm>

namespace gradstep::check {
namespace {

constexpr double most_chance_for_one = 0.06;
constexpr int common_likelihood = 85;
/// Also for a slip that another of the student's answers speaks against.
constexpr double most_chance_for_pair = 0.01;
/// After an answer that nothing explains, a pair of slips is too far-fetched to look for. After
/// this many, so is a slip on top of the student's own values.
constexpr std::size_t most_unexplained = 3;

class SlipSearch {
 public:
  SlipSearch(Submission& submission, AskId ask, const Attempt& attempt)
      : submission_(submission),
        mistakes_(submission.reruns.mistakes()),
        ask_(ask),
        attempt_(attempt),
        source_choices_(submission.source_choices(ask)),
        all_computed_(source_choices_.front()) {
    if (submission.unexplained >= most_unexplained) source_choices_.resize(1);
  }

  std::vector<Scenario> diagnose() {
    std::vector<Match> matches = single_slips();
    if (matches.empty()) return pair();
    std::erase_if(matches, [&](const Match& match) { return !is_convincing(match); });
    if (!std::ranges::all_of(matches, &Match::is_contradicted)) {
      std::erase_if(matches, [](const Match& match) { return match.is_contradicted; });
    }
    std::ranges::stable_sort(matches, std::greater<>(), &Match::support);
    std::vector<Scenario> found;
    for (const Match& match : matches) {
      const auto is_same_slip = [&](const Scenario& known) {
        return mistakes_[known.first].slip == mistakes_[match.scenario.first].slip;
      };
      if (std::ranges::none_of(found, is_same_slip)) found.push_back(match.scenario);
    }
    return found;
  }

 private:
  struct Match {
    Scenario scenario;
    double chance = 1;
    int support = 0;               ///< The other wrong answers that it gives too.
    bool is_contradicted = false;  ///< It would have spoilt an answer that is right.
  };

  const Values& value(const Scenario& run) { return submission_.values(run)[ask_]; }

  bool has_effect(const Scenario& run) {
    return value(run).size() == attempt_.entries().size() &&
           !are_same(value(run), value({run.sources}));
  }

  bool gives_answer(const Scenario& run) {
    return attempt_.fit(value(run)) <= Fit::CutOff && has_effect(run);
  }

  /// How many different values among these runs' are about as far off as the answer is. One of the
  /// commonest slips competes only with the others of them.
  double competing_values(const Scenario& found, const std::vector<Scenario>& runs) {
    const auto is_common = [&](const Scenario& run) {
      return run.second == no_mistake && mistakes_[run.first].slip->likelihood >= common_likelihood;
    };
    std::vector<const Values*> near;
    for (const Scenario& run : runs) {
      const Values& other = value(run);
      const auto is_known = [&](const Values* known) { return are_same(*known, other); };
      if ((is_common(run) || !is_common(found)) && has_effect(run) &&
          attempt_.distance(other) <= 2 * attempt_.distance(value({run.sources})) &&
          std::ranges::none_of(near, is_known)) {
        near.push_back(&other);
      }
    }
    return static_cast<double>(std::max<std::size_t>(near.size(), 1));
  }

  double chance_of(const Scenario& run, const std::vector<Scenario>& tried) {
    const double leeway = attempt_.fit(value(run)) == Fit::CutOff ? 2 : 1;
    return leeway * attempt_.chance_of_hit(value({run.sources})) * competing_values(run, tried);
  }

  /// The student's other answers speak for or against a slip too.
  Match weighed(const Scenario& run, const std::vector<Scenario>& tried) {
    Match match{run, chance_of(run, tried)};
    const std::vector<Values>& slipped = submission_.values({all_computed_, run.first});
    for (AskId other = 0; other < slipped.size(); ++other) {
      const Submission::Item& item = submission_.items[other];
      if (other == ask_ || !item.attempt || slipped[other].size() != item.right.size()) continue;
      const Fit fit = item.attempt->fit(slipped[other]);
      if (item.attempt->fit(item.right) <= Fit::CutOff) {
        match.is_contradicted = match.is_contradicted || fit == Fit::None;
      } else if (fit <= Fit::CutOff) {
        ++match.support;
        match.chance = std::min(match.chance, item.attempt->chance_of_hit(item.right) *
                                                  static_cast<double>(tried.size()));
      }
    }
    return match;
  }

  bool is_convincing(const Match& match) {
    const bool is_kept_value = mistakes_[match.scenario.first].slip->keeps_a_value &&
                               attempt_.equals(value(match.scenario));
    if (attempt_.is_zero()) return is_kept_value && !match.is_contradicted;
    // One parameter may be forgotten while the others are updated.
    if (is_kept_value && attempt_.equals(submission_.starting_values(ask_))) return true;
    if (match.is_contradicted) return match.chance <= most_chance_for_pair;
    // A value that is exactly 0.6 has no more digits to give.
    return attempt_.equals(value(match.scenario)) || match.chance <= most_chance_for_one;
  }

  /// The student's own earlier values are brought in only if no slip gives the answer without them.
  std::vector<Match> single_slips() {
    std::vector<Match> matches;
    for (const ValueSources& sources : source_choices_) {
      const std::vector<Scenario> singles = submission_.single_slips(sources);
      for (const Scenario& run : singles) {
        const auto is_this = [&](const Match& known) { return known.scenario.first == run.first; };
        if (std::ranges::none_of(matches, is_this) && gives_answer(run))
          matches.push_back(weighed(run, singles));
      }
      const auto is_sound = [&](const Match& match) {
        return !match.is_contradicted && is_convincing(match);
      };
      if (std::ranges::any_of(matches, is_sound)) break;
    }
    std::ranges::sort(matches, {}, [](const Match& match) { return match.scenario.first; });
    return matches;
  }

  std::vector<Scenario> pairs_under(const ValueSources& sources) {
    std::vector<MistakeId> effective;
    for (MistakeId mistake = 0; mistake < mistakes_.size(); ++mistake) {
      // Of the ways that give one value, the likeliest stands for all.
      const auto is_alike = [&](MistakeId known) {
        return are_same(value({sources, known}), value({sources, mistake}));
      };
      if (effective.size() < submission_.reruns.most_slips_paired() &&
          has_effect({sources, mistake}) && std::ranges::none_of(effective, is_alike)) {
        effective.push_back(mistake);
      }
    }
    std::vector<Scenario> pairs;
    for (const MistakeId second : effective) {
      for (const MistakeId first : effective) {
        if (first < second && mistakes_[first].slip != mistakes_[second].slip) {
          pairs.push_back({sources, first, second});
        }
      }
    }
    return pairs;
  }

  std::vector<Scenario> pair() {
    if (submission_.unexplained > 0 || attempt_.is_zero()) return {};
    std::vector<std::vector<Scenario>> by_sources;
    std::vector<Scenario> all;
    for (const ValueSources& sources : source_choices_) {
      if (attempt_.chance_of_hit(value({sources})) > most_chance_for_pair) continue;
      std::ranges::copy(by_sources.emplace_back(pairs_under(sources)), std::back_inserter(all));
    }
    submission_.precompute(all);
    for (const std::vector<Scenario>& pairs : by_sources) {
      for (const Scenario& run : pairs) {
        if (gives_answer(run) && chance_of(run, pairs) <= most_chance_for_pair) return {run};
      }
    }
    return {};
  }

  Submission& submission_;
  const std::vector<Mistake>& mistakes_;
  const AskId ask_;
  const Attempt& attempt_;
  std::vector<ValueSources> source_choices_;
  const ValueSources all_computed_;
};

}  // namespace

std::vector<Scenario> diagnose(Submission& submission, AskId ask) {
  const std::optional<Attempt>& attempt = submission.items[ask].attempt;
  return attempt ? SlipSearch(submission, ask, *attempt).diagnose() : std::vector<Scenario>{};
}

}  // namespace gradstep::check
