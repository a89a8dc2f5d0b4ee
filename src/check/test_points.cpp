#include "check/test_points.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "check/attempt.hpp"
#include "letters/points.hpp"
#include "solve/solver.hpp"

namespace gradstep::check {
namespace {

using number::Real;

constexpr std::size_t most_values_moved = 24;

/// A one-hot target, a mask or a distribution is what it is only at its own numbers.
bool is_rigid(std::span<const Real> entries) {
  double sum = 0;
  for (const Real& entry : entries) sum += entry.approximate();
  const auto is_bit = [](const Real& entry) {
    return entry.approximate() == 0 || entry.approximate() == 1;
  };
  return entries.size() > 1 && (std::abs(sum - 1) < 1e-9 || std::ranges::all_of(entries, is_bit));
}

/// Towards 0, or up from it, so that a probability stays one. Each entry moves by its own share.
Real moved(const Real& value, std::size_t place) {
  const Real share =
      Real(static_cast<std::int64_t>(311 + place % 683 * 257 % 683)) / Real(1'000'000);
  return value.approximate() == 0 ? share : value - value * share;
}

}  // namespace

std::vector<TestPoint> points_near(const problem::Problem& problem) {
  const problem::Structure& structure = *problem.structure;
  std::vector<TestPoint> points = {{problem}};
  const auto add = [&](const problem::NamedValues& values, const std::string& name = {}) {
    for (const auto& [own_name, value] : values) {
      if (value.formula || value.labels || points.size() > most_values_moved) continue;
      const std::size_t count = number::size_of(value.shape);
      const std::span<const Real> entries = std::span(problem.numbers).subspan(value.first, count);
      if (&values != &structure.parameters && is_rigid(entries)) continue;
      TestPoint& point =
          points.emplace_back(TestPoint{problem, name.empty() ? own_name.text : name});
      for (std::size_t i = value.first; i < value.first + count; ++i) {
        point.problem.numbers[i] = moved(problem.numbers[i], i);
      }
    }
  };
  add(structure.parameters);
  add(structure.given);
  add(structure.data.columns);
  if (structure.optimizer) {
    add(structure.optimizer->learning_rate, "learning_rate");
    add(structure.optimizer->settings);
  }
  return points;
}

std::vector<TestPoint> points_for_letters(const problem::Problem& problem) {
  std::vector<TestPoint> points;
  for (letters::SamplePoints& set : letters::sample_points(problem)) {
    std::map<std::string, std::size_t> sizes;
    for (const problem::Letter& letter : set.structure->letters) {
      if (letter.use != problem::Letter::Use::Size) continue;
      const problem::NamedValue* size = problem::find(set.structure->given, letter.name.text);
      sizes[letter.name.text] =
          static_cast<std::size_t>(as_whole(size->value.formula->text).value_or(0));
    }
    for (letters::Point& numbers : set.numbers) {
      points.push_back({{set.structure, std::move(numbers)}, {}, sizes});
    }
  }
  return points;
}

PointValues values_at(std::span<const TestPoint> points, const problem::Ask& ask) {
  solution::Options options = solution::without_working({});
  options.edits = {{.structure = [&](problem::Structure& structure) {
    structure.asks = {ask};
    structure.carry = false;
    structure.rounding = {};
  }}};
  PointValues values(points.size());
  std::optional<solve::Solver> solver;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const problem::Problem& problem = points[i].problem;
    try {
      if (i > 0 && problem.structure != points[i - 1].problem.structure) solver.reset();
      if (!solver) solver.emplace(problem.structure, options);
      values[i] = std::move(solver->solve(problem).answers[0]);
    } catch (const Error&) {
      continue;  // The point is outside the formula's domain.
    }
  }
  return values;
}

Values values_of(const solution::Answer& answer) {
  Values values;
  for (const solution::Entry& entry : answer.entries) {
    const double nearest = entry.number.approximate();
    const bool is_best = entry.is_label || entry.number.margin() > 0 ||
                         (entry.number.is_exact() && std::isnormal(nearest));
    values.push_back(is_best ? nearest : WideFloat::parse(entry.in_full));
  }
  return values;
}

std::vector<Typed> as_typed(const solution::Answer& answer) {
  const Values values = values_of(answer);
  std::vector<Typed> entries;
  for (const solution::Entry& entry : answer.entries) {
    const auto digits =
        static_cast<int>(entry.is_label ? 0 : number::places_of(entry.in_full).significant);
    entries.push_back({entry.printed.text, entry.number, values[entries.size()], 0, digits, true});
  }
  return entries;
}

bool agree(const Values& a, const Values& b, double margin) {
  const WideFloat floor = 1e-12 * largest_size(b) + margin;
  return std::ranges::equal(a, b, [&](const WideFloat& x, const WideFloat& y) {
    return abs(x - y) <= 2e-8 * abs(y) + floor;
  });
}

bool have_same_shape(const solution::Answer& a, const solution::Answer& b) {
  return number::without_ones(a.shape) == number::without_ones(b.shape);
}

bool agree(const solution::Answer& a, const solution::Answer& b) {
  return have_same_shape(a, b) && agree(values_of(a), values_of(b));
}

bool agree(const PointValues& a, const PointValues& b, std::size_t least) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < a.size() && i < b.size(); ++i) {
    const std::optional<solution::Answer>& one = a[i];
    const std::optional<solution::Answer>& other = b[i];
    if (!one || !other) continue;
    if (!agree(*one, *other)) return false;
    ++count;
  }
  return count >= least;
}

}  // namespace gradstep::check
