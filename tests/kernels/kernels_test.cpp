// The kernels that move, multiply and search, against plain index formulas.
#include <algorithm>
#include <array>

#include "kernels/support.hpp"

using namespace gradstep::kernels;
using namespace gradstep::kernels::testing;

namespace {

/// One lane, less than a register, whole registers, and more than a tile with some left over.
constexpr std::array<std::size_t, 6> lane_counts{1, 2, 3, 4, 8, 45};
constexpr Layout per_sample{.by_sample = true};

/// Entry (i, j) of lane s in a matrix operand.
double entry(const Values& values, Layout layout, std::size_t rows, std::size_t columns,
             std::size_t i, std::size_t j, std::size_t s, std::size_t lanes) {
  const std::size_t place = layout.transposed ? j * rows + i : i * columns + j;
  return values[layout.by_sample ? place * lanes + s : place];
}

void check_product(const Task& task, const Block& block, std::mt19937& random) {
  const std::size_t lanes = block.lanes;
  const bool summed = task.primitive == Primitive::MatMulSumSamples;
  Call call{task, block,
            whole_numbers(task.rows * task.inner * (task.a.by_sample ? lanes : 1), random),
            whole_numbers(task.inner * task.columns * (task.b.by_sample ? lanes : 1), random),
            whole_numbers(task.rows * task.columns * (summed ? 1 : lanes), random)};
  Values expected = summed && block.done > 0 ? call.out : Values(call.out.size());
  for (std::size_t place = 0; place < task.rows * task.columns; ++place) {
    for (std::size_t s = 0; s < lanes; ++s) {
      for (std::size_t k = 0; k < task.inner; ++k) {
        expected[summed ? place : place * lanes + s] +=
            entry(call.a, task.a, task.rows, task.inner, place / task.columns, k, s, lanes) *
            entry(call.b, task.b, task.inner, task.columns, k, place % task.columns, s, lanes);
      }
    }
  }
  expect(call, expected);
}

Task random_product(Primitive primitive, std::mt19937& random) {
  constexpr std::array<std::size_t, 8> sizes{1, 1, 2, 3, 4, 7, 9, 18};
  Task task{.primitive = primitive, .a = per_sample, .b = per_sample};
  task.a.transposed = random() % 2 == 0;
  task.b.transposed = random() % 2 == 0;
  for (std::size_t* size : {&task.rows, &task.inner, &task.columns}) *size = sizes[random() % 8];
  task.entries = task.rows * task.columns;
  return task;
}

/// Checks RowExtreme and RowWinners on three rows of five, full of ties.
void check_rows(Operation operation, Ties ties, std::size_t lanes, std::mt19937& random) {
  Call call{{.operation = operation, .ties = ties, .a = per_sample, .rows = 3, .columns = 5},
            {lanes},
            whole_numbers(15 * lanes, random, 2)};
  Values extremes(3 * lanes);
  Values shares(15 * lanes);
  for (std::size_t i = 0; i < extremes.size(); ++i) {
    const auto place = [&](std::size_t j) { return (i / lanes * 5 + j) * lanes + i % lanes; };
    Values row(5);
    for (std::size_t j = 0; j < 5; ++j) row[j] = call.a[place(j)];
    const auto first = operation == Operation::Max ? std::max_element(row.begin(), row.end())
                                                   : std::min_element(row.begin(), row.end());
    extremes[i] = *first;
    const auto tied = static_cast<double>(std::count(row.begin(), row.end(), *first));
    for (std::size_t j = 0; j < 5; ++j) {
      const bool wins = ties == Ties::First ? &row[j] == &*first : row[j] == *first;
      if (wins) shares[place(j)] = ties == Ties::Split ? 1 / tied : 1;
    }
  }
  call.task.primitive = Primitive::RowWinners;
  expect(call, shares);
  call.task.primitive = Primitive::RowExtreme;
  expect(call, extremes);
  call.task.primitive = Primitive::RowPeak;
  if (operation == Operation::Max) expect(call, extremes);
}

void check_refusal(const Call& call, std::size_t size, const char* message) {
  CHECK_THROWS_WITH_AS(call.on_reals(size), message, MathError);
  CHECK_THROWS_WITH_AS(call.on_doubles(widest_instruction_set(), size), message, MathError);
}

}  // namespace

TEST_CASE("matrix products are right in every layout") {
  std::mt19937 random(1);
  for (const std::size_t lanes : lane_counts) {
    for (int trial = 0; trial < (lanes == 1 ? 400 : 90); ++trial) {
      Task task = random_product(Primitive::MatMul, random);
      task.a.by_sample = trial % 3 != 0;
      task.b.by_sample = trial % 3 != 1;
      check_product(task, {lanes}, random);
    }
  }
}

TEST_CASE("products summed over samples start afresh in the first block and add on after it") {
  std::mt19937 random(2);
  for (const std::size_t lanes : lane_counts) {
    for (std::size_t trial = 0; trial < 60; ++trial) {
      check_product(random_product(Primitive::MatMulSumSamples, random),
                    {.lanes = lanes, .done = trial % 2}, random);
    }
  }
}

TEST_CASE("gather reads by a table and scatter-add sums by it") {
  std::mt19937 random(3);
  const std::vector<std::int32_t> table{2, -1, 0, 2, 4, 2};
  for (const std::size_t lanes : lane_counts) {
    const Values a = whole_numbers(6 * lanes, random);
    Values gathered(6 * lanes);
    Values scattered(5 * lanes);
    for (std::size_t i = 0; i < a.size(); ++i) {
      if (table[i / lanes] < 0) continue;
      gathered[i] = a[table[i / lanes] * lanes + i % lanes];
      scattered[table[i / lanes] * lanes + i % lanes] += a[i];
    }
    Task task{.primitive = Primitive::Gather, .a = per_sample, .entries = 6, .table = table};
    expect({task, {lanes}, a}, gathered);
    task.primitive = Primitive::ScatterAdd;
    task.entries = 5;
    expect({task, {lanes}, a}, scattered);
  }
}

TEST_CASE("samples are loaded, stored and summed") {
  std::mt19937 random(4);
  for (const std::size_t lanes : lane_counts) {
    const Values data = whole_numbers(3 * 50, random);
    Values block(3 * lanes);
    Values stored(6 * 3, untouched);
    Values sums(3);
    for (std::size_t i = 0; i < 3; ++i) {
      for (std::size_t s = 0; s < lanes; ++s) {
        sums[i] += block[i * lanes + s] = data[i * 50 + 5 + s];
        if (2 + s < 6) stored[(2 + s) * 3 + i] = block[i * lanes + s];
      }
    }
    Task task{.primitive = Primitive::LoadSamples, .entries = 3, .rows = 6, .columns = 50};
    expect({task, {.lanes = lanes, .first = 5}, data}, block);
    task.a = per_sample;
    task.primitive = Primitive::StoreSamples;
    expect({task, {.lanes = lanes, .done = 2}, block}, stored);
    task.primitive = Primitive::SumSamples;
    expect({task, {lanes}, block}, sums);
    expect({task, {.lanes = lanes, .done = 2}, block, {}, {1, 2, 3}},
           {sums[0] + 1, sums[1] + 2, sums[2] + 3});
  }
}

TEST_CASE("rows give their extreme, and its winners under each rule for ties") {
  std::mt19937 random(5);
  for (const std::size_t lanes : lane_counts) {
    for (const Ties ties : {Ties::First, Ties::Split, Ties::All}) {
      check_rows(Operation::Max, ties, lanes, random);
      check_rows(Operation::Min, ties, lanes, random);
    }
  }
}

TEST_CASE("a NaN anywhere in a row reaches the row's results") {
  for (const std::size_t lanes : lane_counts) {
    for (std::size_t column = 0; column < 3; ++column) {
      Call call{{.a = per_sample, .columns = 3}, {lanes}, Values(3 * lanes, 1)};
      std::fill_n(call.a.begin() + column * lanes, lanes, NAN);
      for (const auto primitive :
           {Primitive::RowExtreme, Primitive::RowPeak, Primitive::RowWinners}) {
        for (const auto operation : {Operation::Max, Operation::Min}) {
          call.task.primitive = primitive;
          call.task.operation = operation;
          expect_of_doubles(call,
                            Values((primitive == Primitive::RowWinners ? 3 : 1) * lanes, NAN));
        }
      }
    }
  }
}

TEST_CASE("the winner of a row of reals is found without deciding ties among the losers") {
  const Task task{.primitive = Primitive::RowWinners, .operation = Operation::Max, .columns = 3};
  const auto winners = [&](const std::array<Real, 3>& row) {
    std::array<Real, 3> out;
    kernel_for<Real>(task)(task, {}, out.data(), row.data(), nullptr);
    return Values{out[0].approximate(), out[1].approximate(), out[2].approximate()};
  };
  const Real root = apply(Operation::Sqrt, Real(2));
  CHECK(winners({root + Real(1), Real(1) / (root - Real(1)), Real::pi()}) == Values{0, 0, 1});
  CHECK(winners({Real(1), Real(1) + Real::parse("1e-30"), Real(1)}) == Values{0, 1, 0});
}

TEST_CASE("one-hot marks each sample's index and refuses what is no index") {
  const Task task{.primitive = Primitive::OneHot, .a = per_sample, .entries = 4};
  expect({task, {3}, {4, 1, 4}}, {0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1});
  check_refusal({task, {2}, {1, 5}}, 8, "index 5 is outside 1 to 4");
  check_refusal({task, {1}, {-2}}, 4, "index -2 is outside 1 to 4");
  check_refusal({task, {1}, {0}}, 4, "index 0 does not exist: indices count from 1");
  check_refusal({task, {1}, {1.5}}, 4, "index 1.5 is not a whole number");
}

TEST_CASE("solve recovers X from A and AX, whichever of them is shared") {
  // The first needs its rows swapped. The second is twice the first.
  const Values a{0, 2, 1, 1, 1, 0, 3, 0, 1};
  const Values both_a{0, 0, 2, 4, 1, 2, 1, 2, 1, 2, 0, 0, 3, 6, 0, 0, 1, 2};
  Task task{.primitive = Primitive::Solve, .entries = 6, .rows = 3, .columns = 2};
  expect({task, {1}, a, {11, 14, 4, 6, 8, 12}}, {1, 2, 3, 4, 5, 6});
  task.columns = 1;
  task.entries = 3;
  task.b = per_sample;
  expect({task, {2}, a, {11, 14, 4, 6, 8, 12}}, {1, 2, 3, 4, 5, 6});
  std::swap(task.a, task.b);
  expect({task, {2}, both_a, {11, 4, 8}}, {1, 0.5, 3, 1.5, 5, 2.5});
  expect({{.primitive = Primitive::Determinant, .a = per_sample, .rows = 3}, {2}, both_a},
         {-5, -40});
}

TEST_CASE("a singular matrix has determinant 0 and no inverse, despite rounding") {
  const Values singular{1, 2, 3, 4, 5, 6, 7, 8, 9};
  const Call determinant{{.primitive = Primitive::Determinant, .rows = 3}, {}, singular};
  CHECK(determinant.on_reals(1) == Values{0});
  CHECK(determinant.on_doubles(widest_instruction_set(), 1) == Values{0});
  check_refusal({{.primitive = Primitive::Solve, .rows = 3}, {}, singular, {1, 1, 1}}, 3,
                "the matrix is singular, so it has no inverse");
}

TEST_CASE("a badly scaled matrix is not singular, and a failed one stays failed") {
  expect_of_doubles({{.primitive = Primitive::Solve, .rows = 2}, {}, {1e20, 0, 0, 1}, {1e20, 3}},
                    {1, 3});
  expect_of_doubles({{.primitive = Primitive::Determinant, .rows = 2}, {}, {0, NAN, 0, 1}}, {NAN});
}
