// The shape rules of formulas, on tensors small enough to work in one's head.
#include <doctest/doctest.h>

#include "support/solving.hpp"

namespace {

const std::string tensors = R"j({"given": {"M": [[1, 2], [3, 4]], "v": [10, 20], "c": [[10], [20]],
    "X": [[[1, 2], [3, 4]], [[0, 1], [1, 0]]], "k": 2},
    "functions": {"twice(z)": "z + z", "square(z)": "z*z"}})j";

std::string value(const std::string& formula) {
  return gradstep::testing::printed(tensors, formula);
}

}  // namespace

TEST_CASE("a flat vector meets each row, and a column each column") {
  CHECK(value("M + v") == "11 22 13 24");
  CHECK(value("M + c") == "11 12 23 24");
  CHECK(value("v + c") == "20 40");
  CHECK(value("M - mean(M, per=column)") == "-1 -1 1 1");
  CHECK(value("M - max(M, per=row)") == "-1 0 -1 0");
}

TEST_CASE("products") {
  CHECK(value("M*v") == "50 110");
  CHECK(value("v*M") == "70 100");
  CHECK(value("M^T @ c") == "70 100");
  CHECK(value("M .* M") == "1 4 9 16");
  CHECK(value("c^T @ c") == "500");
  CHECK(value("outer(v, [1, 2, 3])[2]") == "20 40 60");
  CHECK(value("inverse(M) @ M") == "1 0 0 1");
  CHECK(value("det(M)") == "-2");
}

TEST_CASE("indices count from 1, and may be computed") {
  CHECK(value("M[2]") == "3 4");
  CHECK(value("M[k, 1]") == "3");
  CHECK(value("M[[2, 2, 1]]") == "3 4 3 4 1 2");
  CHECK(value("X[2, 1, 2]") == "1");
}

TEST_CASE("convolution does not flip its kernel, and sums over channels") {
  CHECK(value("conv([1, 2, 3], [1, 10])") == "21 32");
  CHECK(value("conv([1, 2, 3], [1, 10], stride=2, padding=1)") == "10 32");
  CHECK(value("conv(X, X)") == "32");
  CHECK(value("conv(M, X, bias=[100, 200])") == "130 205");
  CHECK(value("concat(flatten(maxpool(X, 2)), flatten(avgpool(X, 2)))") == "4 1 2.5 0.5");
}

TEST_CASE("softmax works row by row, and ignores what is masked however large it is") {
  CHECK(value("softmax([[5, 5], [-1000, -1000]])") == "0.5 0.5 0.5 0.5");
  CHECK(value("softmax([3, 1e300, 3], mask=[1, 0, 1])") == "0.5 0 0.5");
}

TEST_CASE("a squared norm is exact, and has a gradient at 0") {
  const std::string problem =
      R"({"parameters": {"w": [0, 0], "v": [0.1, 0.2]}, "loss": "norm(w)^2 + norm(v)^2"})";
  CHECK(gradstep::testing::printed(problem, "concat(loss, grad(w), grad(v))") ==
        "0.05 0 0 0.2 0.4");
}

TEST_CASE("a problem's own function of one argument works entry by entry") {
  CHECK(value("twice(square(v))") == "200 800");
}
