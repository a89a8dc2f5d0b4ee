// A problem from its text to its solution in every format.
#include "export/data.hpp"
#include "fuzzing.hpp"
#include "problem/load.hpp"
#include "solve/part_solver.hpp"
#include "support/examples.hpp"

using namespace gradstep;

namespace {

constexpr std::int64_t most_steps = 120;

void solve_and_write(const Source& source) {
  const problem::Problem problem = problem::load(source, testing::example_folder());
  const problem::Structure& structure = *problem.structure;
  if (structure.steps.value_or(structure.epochs.value_or(1)) > most_steps) return;
  const std::size_t choice = source.text.size();
  // As on the command line, the terminal gets its own plot and never the drawn figures.
  const bool draws = choice % 7 < 4;
  solution::Options options{.lines = true,
                            .question = choice % 2 == 0,
                            .figures = draws,
                            .detail = static_cast<solution::Detail>(choice % 3),
                            .fractions = choice % 5 == 0};
  options.sketch = !draws;
  options.in_letters = choice % 11 == 0;
  options.exact = choice % 13 == 0;
  const solution::Solution solved = solve::PartSolver(problem.structure, options).solve(problem);
  using enum render::Format;
  for (const render::Format format : {Text, Markdown, Latex, Html, Json, Csv, Value}) {
    if (draws && format == Text) continue;
    std::string out;
    exporting::write_solution(out, source.name, solved, {.format = format}, true);
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const Source source = fuzzing::source_from(data, size);
  try {
    solve_and_write(source);
  } catch (const Error& error) {
    fuzzing::check_error(error, source);
  }
  return 0;
}
