#include "generate/exam_selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "generate/margins.hpp"
#include "generate/targets.hpp"
#include "problem/fields.hpp"

namespace gradstep::generate {
namespace {

// The weight of each flaw. An unfair variant is taken only where all are.
constexpr std::size_t unfair = 1'000'000, answer_of_zero = 4, answer_on_tie = 2, other_flaw = 1;

/// Every named value of the first step, and the parameters after it and at the end.
std::vector<std::string> askable(const problem::Structure& structure) {
  std::vector<std::string> asks;
  for (std::size_t i = 1; structure.architecture && i <= structure.architecture->layers.size(); ++i)
    asks.insert(asks.end(), {fmt::format("shape({})", i), fmt::format("parameter_count({})", i)});
  const std::int64_t first = structure.steps_done + 1;
  const std::string during = structure.optimizer ? fmt::format(" in {}", first) : "";
  for (const formula::Definition& equation : structure.equations)
    asks.push_back(equation.name.text + during);
  for (std::size_t i = 0; i < structure.activations.size(); ++i) {
    const problem::LayerNames names = structure.names_in(i);
    asks.insert(asks.end(), {names.sum + during, names.output + during});
  }
  asks.push_back("loss" + during);
  for (const problem::NamedValue& parameter : structure.parameters) {
    const std::string& name = parameter.name.text;
    asks.push_back(fmt::format("grad({}){}", name, during));
    if (structure.optimizer)
      asks.insert(asks.end(), {fmt::format("{} after {}", name, first), name});
  }
  plan::Planner planner(structure);
  std::erase_if(asks, [&](const std::string& ask) {
    try {
      planner.ask(problem::parse_ask(ask));
      return false;
    } catch (const Error&) {
      return true;
    }
  });
  return asks;
}

/// The family with `askable` for its asks; null where the problem has nothing but its own.
std::unique_ptr<Family> without_parts(const Family& family) {
  if (family.original().structure->has_letters()) return nullptr;
  try {
    Json tree = family.tree();
    for (const char* key : {"text", "parts", "title", "note"}) tree.erase(key);
    Json& asks = tree.set("ask", {Json::Type::Array});
    for (std::string& ask : askable(*family.original().structure))
      asks.items.push_back({Json::Type::String, std::move(ask)});
    if (asks.items.empty()) return nullptr;
    auto bare = std::make_unique<Family>(std::move(tree), family.folder());
    const plan::Planner planned(*bare->original().structure);
    return bare;
  } catch (const Error&) {
    return nullptr;
  }
}

/// How many of the values that vary hide a slip, as x = 1, x = [1, 0] and x = [2, 2] do.
std::size_t trivial_inputs(Space& space) {
  std::map<std::string_view, std::vector<double>> values;
  for (const Space::Slot& slot : space.slots()) {
    for (const Json* entry : slot.is_method ? std::vector<Json*>() : entries_of(*slot.value)) {
      if (entry->is_number())
        values[slot.name.text].push_back(number::Real::parse(entry->text).approximate());
    }
  }
  return std::ranges::count_if(values, [](const auto& named) {
    const std::vector<double>& entries = named.second;
    const auto is_plain = [](double entry) { return entry == 0 || std::abs(entry) == 1; };
    return std::ranges::all_of(entries, is_plain) ||
           (entries.size() > 1 && std::ranges::count(entries, entries[0]) == std::ssize(entries));
  });
}

bool is_unfair(const Findings& findings, const Allowances& allowed) {
  return (findings.on_kink && !allowed.kinks) || (findings.has_no_gradient && !allowed.no_gradient);
}

struct Candidate {
  Draw draw;
  std::size_t flaws = 0;
  std::vector<std::string> values;  ///< One for each ask.
  std::size_t repeats = 0;          ///< Of those, how many an earlier version has.

  std::pair<std::size_t, std::size_t> score() const { return {flaws, repeats}; }
};

class ExamSelector {
 public:
  ExamSelector(Family& family, Random random, const Allowances& allowed)
      : bare_(without_parts(family)),
        family_(bare_ ? *bare_ : family),
        random_(random),
        allowed_(allowed) {}

  /// The best of those that have been drawn and not taken; nothing once none is left.
  std::optional<Draw> next() {
    // The first search learns what good is. Later ones stop when they match the last version.
    constexpr std::size_t first_search = 200, for_flaws = 400, for_repeats = 8, patience = 20'000;
    for (std::size_t tries = 0; seen_.size() < family_.space().size(); ++tries) {
      const auto best = std::ranges::min_element(waiting_, {}, &Candidate::score);
      const std::size_t enough = best == waiting_.end()          ? patience
                                 : !last_                        ? first_search
                                 : best->flaws > last_->first    ? for_flaws
                                 : best->repeats > last_->second ? for_repeats
                                                                 : 0;
      if (tries >= enough) break;
      draw_another();
    }
    const auto best = std::ranges::min_element(waiting_, {}, &Candidate::score);
    if (best == waiting_.end() || (best->flaws >= unfair && has_fair_)) return std::nullopt;
    has_fair_ = has_fair_ || best->flaws < unfair;
    last_ = best->score();
    const Candidate chosen = std::move(*best);
    waiting_.erase(best);
    taken_.resize(std::max(taken_.size(), chosen.values.size()));
    for (std::size_t ask = 0; ask < chosen.values.size(); ++ask) {
      if (!taken_[ask].insert(chosen.values[ask]).second) continue;
      for (Candidate& other : waiting_)
        other.repeats += ask < other.values.size() && other.values[ask] == chosen.values[ask];
    }
    return chosen.draw;
  }

 private:
  void draw_another() {
    auto drawn = seen_.insert(family_.space().draw(random_));
    while (!drawn.second) drawn = seen_.insert(family_.space().draw(random_));
    Candidate candidate{*drawn.first};
    if (family_.is_among(candidate.draw, allowed_.excluded)) return;
    const std::optional<Variant> variant = family_.variant_if_sound(candidate.draw);
    if (!variant) return;
    candidate.flaws = other_flaw * trivial_inputs(family_.space());
    try {
      const Findings findings = variant->plans->examine(variant->problem);
      if (findings.unmet != nullptr) return;
      if (is_unfair(findings, allowed_)) candidate.flaws += unfair;
      for (const solution::Answer& answer : variant->plans->answers.solve(variant->problem).answers)
        judge(answer, variant->plans->structure->rounding, candidate);
    } catch (const Error&) {
      candidate.flaws += 2 * unfair;
    }
    waiting_.push_back(std::move(candidate));
  }

  void judge(const solution::Answer& answer, const number::Rounding& rounding,
             Candidate& candidate) const {
    std::string value;
    std::size_t zeros = 0;
    bool has_tie = false, is_coarse = false;  // The latter rounds to next to nothing, as 0.002.
    for (const solution::Entry& entry : answer.entries) {
      (value += entry.printed.text) += ' ';
      zeros += !entry.is_label && entry.printed.text.find_first_not_of("0.") == std::string::npos;
      is_coarse = is_coarse ||
                  (!entry.printed.exact && number::places_of(entry.printed.text).significant < 2 &&
                   entry.printed.text.starts_with("0.00"));
      has_tie =
          has_tie || (!allowed_.ties && entry.number.is_exact() && is_on_tie(entry, rounding));
    }
    // A dead unit shows as a zero among other entries.
    if (zeros > 0) candidate.flaws += zeros == answer.entries.size() ? answer_of_zero : other_flaw;
    if (is_coarse) candidate.flaws += other_flaw;
    if (has_tie) candidate.flaws += answer_on_tie;
    const std::size_t ask = candidate.values.size();
    candidate.repeats += ask < taken_.size() && taken_[ask].contains(value);
    candidate.values.push_back(std::move(value));
  }

  std::unique_ptr<Family> bare_;
  Family& family_;
  Random random_;
  const Allowances& allowed_;
  std::set<Draw> seen_;
  std::vector<Candidate> waiting_;
  std::vector<std::set<std::string>> taken_;  ///< By ask, the values of the versions so far.
  std::optional<std::pair<std::size_t, std::size_t>> last_;
  bool has_fair_ = false;
};

/// The answers to all the parts, unless some part is unfair or cannot be solved.
std::optional<std::string> fair_answers(ExamProblem& problem, const Draw& draw,
                                        const Allowances& allowed) {
  if (!problem.varies()) return "";
  const Variant variant = problem.family.variant(draw);
  try {
    if (is_unfair(variant.plans->examine(variant.problem), allowed) ||
        variant.plans->has_part_on_kink(variant.problem) > allowed.kinks)
      return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
  return answers_of(variant);
}

/// Gives a version the first variant of a stream of its own whose answers are `is_good`.
bool draw_again(ExamProblem& problem, std::size_t version, const ExamSettings& settings,
                const std::function<bool(const std::string&)>& is_good) {
  constexpr int most_tries = 300;
  ExamSelector selector(problem.family, Random(settings.seed).branch(version), settings.allowed);
  for (int tries = 0; tries < most_tries; ++tries) {
    const std::optional<Draw> draw = selector.next();
    if (!draw) break;
    const std::optional<std::string> answers = fair_answers(problem, *draw, settings.allowed);
    if (!answers || !is_good(*answers)) continue;
    problem.selection.draws[version - 1] = *draw;
    problem.selection.drawn_again.push_back(version);
    return true;
  }
  return false;
}

std::string fair_answers_in(ExamProblem& problem, std::size_t version,
                            const ExamSettings& settings) {
  std::optional<std::string> answers =
      fair_answers(problem, problem.draw(version), settings.allowed);
  const auto take = [&](const std::string& other) { return (answers = other).has_value(); };
  if (answers || draw_again(problem, version, settings, take)) return *answers;
  // These two say why, unless the trouble is a kink in a part that sets values.
  select(problem.family, 1, settings.seed, settings.allowed);
  const Variant variant = problem.family.variant(problem.draw(version));
  variant.plans->answers.solve(variant.problem);
  throw Error("in every variant that was tried, a part meets a kink", problem.family.space().span(),
              R"(give "vary" other values, or add "allow": "kinks" to the exam)");
}

}  // namespace

Selection select_for_exam(Family& family, std::size_t count, std::uint64_t seed,
                          const Allowances& allowed) {
  ExamSelector selector(family, Random(seed), allowed);
  Selection selection;
  while (selection.draws.size() < count) {
    std::optional<Draw> draw = selector.next();
    if (!draw) break;
    selection.draws.push_back(std::move(*draw));
  }
  // The plain selection says why there is none.
  if (selection.draws.empty()) selection.draws = select(family, 1, seed, allowed).draws;
  const std::size_t distinct = selection.draws.size();
  selection.repeated = count - distinct;
  selection.draws.resize(count);
  for (std::size_t i = distinct; i < count; ++i) selection.draws[i] = selection.draws[i % distinct];
  return selection;
}

void mend_versions(Exam& exam) {
  std::deque<ExamProblem>& problems = exam.problems();
  std::map<std::vector<std::string>, std::size_t> versions;  // By their answers.
  for (std::size_t version = 1; version <= exam.versions(); ++version) {
    std::vector<std::string> answers;
    answers.reserve(problems.size());
    for (ExamProblem& problem : problems) {
      answers.push_back(in_source(
          problem.source, [&] { return fair_answers_in(problem, version, exam.settings); }));
    }
    for (std::size_t i = 0; i < problems.size() && versions.contains(answers); ++i) {
      if (!problems[i].varies()) continue;
      std::vector<std::string> changed = answers;
      const auto is_new = [&](const std::string& other) {
        changed[i] = other;
        return !versions.contains(changed);
      };
      if (in_source(problems[i].source,
                    [&] { return draw_again(problems[i], version, exam.settings, is_new); }))
        answers = std::move(changed);
    }
    if (const auto [same, is_new] = versions.emplace(answers, version); !is_new) {
      throw Error(fmt::format("only {} with different answers could be found, and {} are wanted",
                              count_of(version - 1, "version"), exam.versions()),
                  {}, "give \"vary\" more names or more values");
    }
  }
}

}  // namespace gradstep::generate
