// Declaring letters, and the points at which formulas in them are compared.
#include "letters/points.hpp"

#include <doctest/doctest.h>

#include <set>

#include "problem/load.hpp"

namespace gradstep::letters {
namespace {

std::vector<SamplePoints> points_of(const std::string& json) {
  return sample_points(problem::load({"test", json}));
}

double value_at(const SamplePoints& set, const Point& point, const char* name,
                std::size_t entry = 0) {
  return point[problem::find(set.structure->given, name)->value.first + entry].approximate();
}

TEST_CASE("each size differs from the others, and from itself in the other set") {
  const auto sets = points_of(R"x({"letters": "W[m,n], x[n]", "loss": "sum(W @ x)"})x");
  const number::Shape first = problem::find(sets[0].structure->given, "W")->value.shape;
  const number::Shape second = problem::find(sets[1].structure->given, "W")->value.shape;
  CHECK(first[0] != first[1]);
  CHECK(second[0] != second[1]);
  CHECK(first[0] != second[0]);
  CHECK(first[1] != second[1]);
}

TEST_CASE("points stay inside the domain, and take both signs where they can") {
  const SamplePoints set = points_of(R"x({"letters": "a, x", "loss": "x*ln(a - 2)"})x")[0];
  std::set<bool> signs;
  for (const Point& point : set.numbers) {
    CHECK(value_at(set, point, "a") > 2);
    signs.insert(value_at(set, point, "x") > 0);
  }
  CHECK(signs.size() == 2);
}

TEST_CASE("indices are equal at some points and different at others") {
  const SamplePoints set = points_of(R"x({"letters": "z[K], i, j", "ask": "z[i]*z[j]"})x")[0];
  std::set<bool> are_equal;
  for (const Point& point : set.numbers) {
    are_equal.insert(value_at(set, point, "i") == value_at(set, point, "j"));
  }
  CHECK(are_equal.size() == 2);
}

TEST_CASE("the target of cross-entropy sums to 1") {
  const SamplePoints set = points_of(
      R"x({"letters": "z[2], y[2]", "equations": ["yhat = softmax(z)"], "loss": "cross_entropy"})x")
      [0];
  for (const Point& point : set.numbers) {
    CHECK(value_at(set, point, "y") + value_at(set, point, "y", 1) == doctest::Approx(1));
  }
}

TEST_CASE("a shape that does not fit is told in letters") {
  CHECK_THROWS_WITH(points_of(R"x({"letters": "W[m,n], x[m]", "ask": "W @ x"})x"),
                    doctest::Contains("m x n matrix) cannot be multiplied by x (a vector of m)"));
}

}  // namespace
}  // namespace gradstep::letters
