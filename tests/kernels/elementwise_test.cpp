// The element-wise kernels: layouts, each operation, and the elementary functions against MPFR.
#include <mpfr.h>

#include <algorithm>
#include <limits>

#include "kernels/support.hpp"

using namespace gradstep::kernels;
using namespace gradstep::kernels::testing;
using enum Operation;

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

Call shared(Operation operation, const Values& a, const Values& b = {}) {
  return {{.operation = operation, .entries = a.size()}, {}, a, b};
}

std::size_t place_in(Layout layout, std::size_t entry, std::size_t lane, std::size_t lanes) {
  const std::size_t place = layout.by_entry ? entry : 0;
  return layout.by_sample ? place * lanes + lane : place;
}

using Reference = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);

int reference_logistic(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding) {
  mpfr_neg(out, x, rounding);
  mpfr_exp(out, out, rounding);
  mpfr_add_ui(out, out, 1, rounding);
  return mpfr_ui_div(out, 1, out, rounding);
}

/// How far `found` is from reference(x), in units in the last place.
double ulps(double found, Reference reference, double x) {
  MPFR_DECL_INIT(truth, 120);
  mpfr_set_d(truth, x, MPFR_RNDN);
  reference(truth, truth, MPFR_RNDN);
  const double nearest = mpfr_get_d(truth, MPFR_RNDN);
  if (std::isnan(nearest)) return std::isnan(found) ? 0 : infinity;
  if (found == nearest) return 0;
  if (!std::isfinite(found) || !std::isfinite(nearest)) return infinity;
  mpfr_sub_d(truth, truth, found, MPFR_RNDN);
  mpfr_div_d(truth, truth, std::abs(nearest - std::nextafter(nearest, infinity)), MPFR_RNDN);
  return std::abs(mpfr_get_d(truth, MPFR_RNDN));
}

/// Both signs of: the edges of the range, every scale, and the stretches where most values lie.
Values arguments() {
  Values values{0,      1,      5e-324, 0x1p-1022, 1e-17,    19.1,     709.78,
                709.79, 745.13, 745.14, 746,       1.79e308, infinity, NAN};
  std::mt19937_64 random(6);
  const auto unit = [&] { return std::ldexp(static_cast<double>(random() >> 11), -53); };
  for (int i = 0; i < 1000; ++i) {
    values.push_back(std::ldexp(unit(), static_cast<int>(random() % 2098) - 1074));
    const double small = std::ldexp(unit(), -static_cast<int>(random() % 54));
    values.insert(values.end(),
                  {small, 1 + small, 1 - small, 2 * unit(), 20 * unit(), 750 * unit()});
  }
  for (std::size_t i = values.size(); i-- > 0;) values.push_back(-values[i]);
  return values;
}

void check_accuracy(Operation operation, Reference reference, double limit) {
  const Values x = arguments();
  for (const InstructionSet set : instruction_sets()) {
    const Values found = shared(operation, x).on_doubles(set, x.size());
    Values errors(x.size());
    for (std::size_t i = 0; i < x.size(); ++i) errors[i] = ulps(found[i], reference, x[i]);
    const auto worst = std::max_element(errors.begin(), errors.end());
    INFO("operation ", static_cast<int>(operation), " at ", x[worst - errors.begin()]);
    CHECK(*worst <= limit);
  }
}

}  // namespace

TEST_CASE("element-wise kernels read every layout and write from the first entry on") {
  std::mt19937 random(7);
  for (const std::size_t lanes : {1, 2, 3, 4, 8, 13}) {
    for (int layouts = 0; layouts < 16; ++layouts) {
      Task task{.operation = Subtract,
                .a = {(layouts & 1) != 0, (layouts & 2) != 0},
                .b = {(layouts & 4) != 0, (layouts & 8) != 0},
                .entries = 1 + random() % 11,
                .first_entry = random() % 3};
      const auto operand = [&](Layout layout) {
        return whole_numbers(place_in(layout, task.entries - 1, lanes - 1, lanes) + 1, random);
      };
      const Values a = operand(task.a);
      const Values b = operand(task.b);
      Values differences(task.first_entry * lanes, untouched);
      Values copies = differences;
      for (std::size_t i = 0; i < task.entries * lanes; ++i) {
        copies.push_back(a[place_in(task.a, i / lanes, i % lanes, lanes)]);
        differences.push_back(copies.back() - b[place_in(task.b, i / lanes, i % lanes, lanes)]);
      }
      expect({task, {lanes}, a, b}, differences);
      task.operation = Identity;
      expect({task, {lanes}, a}, copies);
    }
  }
}

TEST_CASE("operations of one operand") {
  const Values x{-2.5, 0, 0.5, 3};
  expect(shared(Negate, x), {2.5, 0, -0.5, -3});
  expect(shared(Square, x), {6.25, 0, 0.25, 9});
  expect(shared(Abs, x), {2.5, 0, 0.5, 3});
  expect(shared(Sign, x), {-1, 0, 1, 1});
  expect(shared(Floor, x), {-3, 0, 0, 3});
  expect(shared(Round, x), {-3, 0, 1, 3});
  const Values positive{0.25, 1, 2.5, 8, 10};
  for (const auto operation :
       {Exp, Ln, Ln1p, Log2, Log10, Sqrt, Sin, Cos, Tan, Erfc, Tanh, Logistic}) {
    Values certified;
    for (const Real& value : reals(positive)) {
      certified.push_back(apply(operation, value).approximate());
    }
    expect(shared(operation, positive), certified);
  }
}

TEST_CASE("operations of two operands") {
  const Values a{-3, 2, 0.5};
  const Values b{2, 2, -1};
  expect(shared(Add, a, b), {-1, 4, -0.5});
  expect(shared(Multiply, a, b), {-6, 4, -0.5});
  expect(shared(Divide, a, b), {-1.5, 1, -0.5});
  expect(shared(Power, a, b), {9, 4, 2});
  expect(shared(Max, a, b), {2, 2, 0.5});
  expect(shared(Min, a, b), {-3, 2, -1});
  expect(shared(Less, a, b), {1, 0, 0});
  expect(shared(LessEqual, a, b), {1, 1, 0});
  expect(shared(Equal, a, b), {0, 1, 0});
  expect(shared(NotEqual, a, b), {1, 0, 1});
  expect(shared(Ratio, {0, 0, 3}, {0, 5, 2}), {0, 0, 1.5});
  expect(shared(TimesLn, {0, 0, 3}, {0, 5, 2}), {0, 0, std::log(8)});
  expect(shared(RoundDecimals, {0.125, -0.125, 1250, 0.375}, {2, 2, -2, 0}),
         {0.13, -0.13, 1300, 0});
  expect(shared(RoundSignificant, {0.03125, -1250, 0, 99.75}, {3, 2, 3, 3}),
         {0.0313, -1300, 0, 99.8});
}

TEST_CASE("doubles round a decimal half away from zero, though it is stored a little short") {
  expect_of_doubles(
      shared(RoundDecimals, {1.005, -0.285, 1.00499999, 1e300, 0}, {2, 2, 2, 20, 400}),
      {1.01, -0.29, 1, 1e300, 0});
}

TEST_CASE("no operation swallows a NaN") {
  for (int code = 0; code <= static_cast<int>(RoundSignificant); ++code) {
    const auto operation = static_cast<Operation>(code);
    CAPTURE(code);
    expect_of_doubles(shared(operation, {NAN, NAN, NAN}, {0, 1, 2}), {NAN, NAN, NAN});
    if (takes_two(operation)) expect_of_doubles(shared(operation, {1, -2}, {NAN, NAN}), {NAN, NAN});
  }
}

TEST_CASE("the elementary functions are within a few units in the last place everywhere") {
  check_accuracy(Exp, mpfr_exp, 1.5);
  check_accuracy(Ln, mpfr_log, 1.5);
  check_accuracy(Ln1p, mpfr_log1p, 2);
  check_accuracy(Logistic, reference_logistic, 3);
  check_accuracy(Tanh, mpfr_tanh, 3);
}

TEST_CASE("equal arguments give equal bits wherever they lie, so ties survive") {
  for (const InstructionSet set : instruction_sets()) {
    for (const auto operation : {Exp, Ln, Ln1p, Logistic, Tanh}) {
      const Values found = shared(operation, Values(19, 0.37)).on_doubles(set, 19);
      CHECK(found == Values(19, found[0]));
    }
  }
}
