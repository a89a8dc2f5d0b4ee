#include "letters/points.hpp"

#include <random>

#include "engine/runner.hpp"
#include "number/certify.hpp"

namespace gradstep::letters {
namespace {

using number::Real;

/// Where the entries of one letter are drawn from.
enum class Range { Signed, Unit, Wide, AboveOne, Large };

class PointDrawer {
 public:
  explicit PointDrawer(const StandIn& stand_in) : stand_in_(stand_in) {
    const plan::Plan& plan = stand_in.planner->plan;
    const plan::Graph& graph = plan.graph;
    for (plan::NodeId id = 0; id < static_cast<plan::NodeId>(graph.size()); ++id) {
      if (!graph[id].is(number::Primitive::OneHot)) continue;
      plan::NodeId source = graph.holder_of(graph[id].inputs[0]);
      while (graph[source].is(number::Primitive::LoadSamples) ||
             graph[source].is(number::Primitive::Gather)) {
        source = graph.holder_of(graph[source].inputs[0]);
      }
      if (graph[source].op != plan::Op::Numbers) continue;
      std::size_t& range =
          index_ranges_.try_emplace(graph[source].index, graph.size(id)).first->second;
      range = std::min(range, graph.size(id));
    }
    if (plan.landmarks.named_loss != nullptr) target_ = plan.landmarks.named_loss->target;
    if (plan.rule && plan.rule->convention != nullptr && plan.rule->convention->name == "margin") {
      target_ = catalog::Loss::Target::PlusOrMinusOne;
    }
  }

  /// `found` points have been taken so far, in `attempt` tries.
  Point draw(std::size_t attempt, std::size_t found) {
    Point point = stand_in_.numeric.numbers;
    // An odd attempt repeats the one before it with the other signs.
    random_.seed(static_cast<std::uint32_t>(attempt / 2 * 7919 + point.size() + 1));
    sign_ = attempt % 2 == 0 ? 1 : -1;
    std::size_t indices = 0;
    for (const problem::Letter& letter : stand_in_.numeric.structure->letters) {
      const problem::Value* value = stand_in_.value_of(letter);
      if (value == nullptr) continue;
      const std::span entries =
          std::span(point).subspan(value->first, number::size_of(value->shape));
      if (const auto range = index_ranges_.find(value->first); range != index_ranges_.end()) {
        // All indices are equal at every other point.
        for (Real& entry : entries) {
          const std::size_t place = found / 2 + (found % 2 == 0 ? 0 : ++indices);
          entry = Real(static_cast<std::int64_t>(place % range->second + 1));
        }
      } else if (stand_in_.numeric.structure->architecture) {
        for (Real& entry : entries) entry = Real(2 + below(200));  // Its letters are sizes.
      } else if (letter.name.text == "y" && target_ != catalog::Loss::Target::Any) {
        draw_target(entries, value->shape);
      } else {
        const Range chosen = range_for(attempt);
        for (Real& entry : entries) entry = drawn(chosen);
      }
    }
    return point;
  }

 private:
  std::int64_t below(std::uint32_t limit) {
    return static_cast<std::int64_t>((random_() >> 8U) % limit);
  }

  Range range_for(std::size_t attempt) {
    constexpr Range first[] = {Range::Signed, Range::Signed, Range::Unit, Range::Wide};
    constexpr Range later[] = {Range::Signed, Range::Signed, Range::Unit,     Range::Unit,
                               Range::Unit,   Range::Wide,   Range::AboveOne, Range::Large};
    const Range any = later[below(8)];
    if (attempt < 4) return first[attempt];
    return attempt % 3 == 0 ? Range::Unit : any;
  }

  /// A decimal of three places that is not 0.
  Real drawn(Range range) {
    constexpr std::pair<std::int64_t, std::uint32_t> spans[] = {
        {101, 1400}, {51, 900}, {101, 6000}, {1051, 2000}, {10001, 90000}};
    const auto [least, width] = spans[static_cast<std::size_t>(range)];
    const std::int64_t size = least + below(width);
    const std::int64_t sign = below(2) == 0 ? sign_ : -sign_;
    return Real(range == Range::Signed || range == Range::Wide ? sign * size : size) / Real(1000);
  }

  void draw_target(std::span<Real> entries, const number::Shape& shape) {
    using enum catalog::Loss::Target;
    for (Real& entry : entries) {
      entry = target_ == PlusOrMinusOne ? Real(below(2) == 0 ? sign_ : -sign_) : drawn(Range::Unit);
    }
    if (target_ != Distribution || shape.empty()) return;
    const std::size_t width = shape.back() == 1 ? entries.size() : shape.back();
    for (std::size_t first = 0; first < entries.size(); first += width) {
      Real total;
      for (const Real& entry : entries.subspan(first, width)) total = total + entry;
      for (Real& entry : entries.subspan(first, width)) entry = entry / total;
    }
  }

  const StandIn& stand_in_;
  /// How far each letter that serves as an index may run, by the place of its numbers.
  std::map<std::size_t, std::size_t> index_ranges_;
  catalog::Loss::Target target_ = catalog::Loss::Target::Any;
  std::minstd_rand random_;
  std::int64_t sign_ = 1;
};

}  // namespace

plan::Moment moment_of_formulas(const plan::Schedule& schedule) {
  return {.step = schedule.start + 1};
}

Error without_any_point() {
  return Error("this problem has no value at any of the numbers that were tried for its letters",
               {}, "look for a division by 0, or a logarithm or a root of what is never positive");
}

std::size_t run_at_points(
    StandIn& stand_in, std::vector<engine::Watch> watches, std::size_t count,
    const std::function<void(const Point&, const engine::Recording&)>& visit) {
  constexpr std::size_t spare_attempts = 80;
  constexpr int most_bits = 512;
  const plan::Plan& plan = stand_in.planner->plan;
  // ln(w) has the derivative 1/w even where it does not exist itself.
  engine::Watch domain{moment_of_formulas(plan.schedule)};
  for (const plan::Equation& equation : plan.graph.equations) {
    const plan::EquationId top = equation.role == plan::Role::Gradient && equation.of != plan::none
                                     ? equation.of
                                     : plan.landmarks.loss;
    if (top == plan::none || plan.graph.equations[top].phase != plan::Phase::Step) continue;
    const plan::NodeId node = plan.graph.equations[top].reference;
    if (plan.graph[node].samples == plan::Samples::None &&
        std::ranges::count(domain.nodes, node) == 0) {
      domain.nodes.push_back(node);
    }
  }
  if (!domain.nodes.empty()) watches.push_back(std::move(domain));

  PointDrawer drawer(stand_in);
  engine::Runner<Real> runner(plan, std::move(watches));
  std::size_t found = 0;
  for (std::size_t attempt = 0; found < count && attempt < count + spare_attempts; ++attempt) {
    const Point point = drawer.draw(attempt, found);
    try {
      const auto run = [&] { visit(point, runner.run(point)); };
      if (number::certify(run, most_bits) != number::Certainty::Unsettled) ++found;
    } catch (const Error&) {
      // Without letters the one point is the problem's own, and so is its error.
      if (stand_in.numeric.structure->letters.empty()) throw;
    }
  }
  return found;
}

std::vector<SamplePoints> sample_points(const problem::Problem& problem, std::size_t count) {
  std::vector<SamplePoints> sets;
  for (int set = 0; set < size_sets && std::ssize(sets) < sets_wanted; ++set) {
    StandIn stand_in(problem, set);
    SamplePoints points{stand_in.numeric.structure, {}, stand_in.sizes_in_words()};
    run_at_points(
        stand_in, engine::watches_for_asks(stand_in.planner->plan), count,
        [&](const Point& point, const engine::Recording&) { points.numbers.push_back(point); });
    if (!points.numbers.empty()) sets.push_back(std::move(points));
  }
  if (sets.empty()) throw without_any_point();
  return sets;
}

}  // namespace gradstep::letters
