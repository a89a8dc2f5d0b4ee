#include "letters/verifier.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formula/print.hpp"
#include "letters/points.hpp"

namespace gradstep::letters {
namespace {

using number::Real;

Error failed_claim(const Claim& claim) {
  constexpr std::size_t most_quoted = 200;
  return Error(fmt::format("no formula was found for {} that passes the numerical check",
                           formula::print(claim.subject)),
               {},
               "please report this, with the problem; what failed was " +
                   formula::print(claim.formula).substr(0, most_quoted));
}

/// Agreement to 9 digits of the largest entry. The comparison is certified, so that cancellation
/// calls for more precision and not for a false alarm.
bool agree(std::span<const Real> truth, std::span<const Real> claimed) {
  Real tolerance = Real::parse("1e-6");
  const auto largest =
      std::ranges::max_element(truth, {}, [](const Real& x) { return std::abs(x.approximate()); });
  tolerance = (tolerance + apply(number::Operation::Abs, *largest)) / Real(1'000'000'000);
  return std::ranges::equal(truth, claimed, [&](const Real& a, const Real& b) {
    return compare(a - b, tolerance) < 0 && compare(b - a, tolerance) < 0;
  });
}

/// False if the problem has no value at any point of these sizes.
bool verify_at(StandIn& stand_in, const std::vector<Claim>& claims, std::size_t points) {
  plan::Planner& planner = *stand_in.planner;
  const plan::Graph& graph = planner.plan.graph;
  // One watch for each moment, and for each side of each claim its place in that watch's reading.
  struct Place {
    std::size_t watch, first, count;
  };
  std::vector<engine::Watch> watches;
  std::vector<std::size_t> filled;
  std::vector<Place> places;
  const auto watch = [&](const Claim& claim, const formula::Expr& value,
                         const plan::Moment& moment) {
    const std::optional<plan::Question> question = planner.query(value, moment);
    if (!question) throw failed_claim(claim);
    const plan::NodeId node = graph.equations[question->equation].reference;
    const auto same = std::ranges::find_if(watches, [&](const engine::Watch& other) {
      return other.moment.after == question->moment.after &&
             other.moment.step == question->moment.step;
    });
    const auto number = static_cast<std::size_t>(same - watches.begin());
    if (number == watches.size()) watches.push_back({question->moment});
    filled.resize(watches.size());
    watches[number].nodes.push_back(node);
    places.push_back({number, filled[number], graph.size(node)});
    filled[number] += graph.size(node);
    return number::without_ones(graph[node].shape);
  };
  for (const Claim& claim : claims) {
    const number::Shape shape = watch(claim, claim.subject, claim.moment);
    if (watch(claim, claim.formula, claim.formula_moment) != shape) throw failed_claim(claim);
  }
  const Claim* failed = nullptr;
  const auto judge = [&](const Point&, const engine::Recording& run) {
    const auto values = [&](const Place& place) {
      return run.values_of(run.readings[place.watch][0]).subspan(place.first, place.count);
    };
    for (std::size_t i = 0; i < claims.size() && failed == nullptr; ++i) {
      if (!agree(values(places[2 * i]), values(places[2 * i + 1]))) failed = &claims[i];
    }
  };
  const std::size_t found = run_at_points(stand_in, watches, points, judge);
  if (failed != nullptr) throw failed_claim(*failed);
  return found > 0;
}

}  // namespace

void verify(const problem::Problem& problem, StandIn& first, const std::vector<Claim>& claims) {
  const std::vector<problem::Letter>& letters = problem.structure->letters;
  const bool has_second_set = std::ranges::any_of(letters, [](const problem::Letter& letter) {
    return letter.use == problem::Letter::Use::Size || letter.use == problem::Letter::Use::Function;
  });
  int passed = verify_at(first, claims, letters.empty() ? 1 : has_second_set ? 2 : 4) ? 1 : 0;
  for (int set = 1; has_second_set && set < size_sets && passed < sets_wanted; ++set) {
    StandIn other(problem, set);
    if (verify_at(other, claims, 2)) ++passed;
  }
  if (passed == 0) throw without_any_point();
}

}  // namespace gradstep::letters
