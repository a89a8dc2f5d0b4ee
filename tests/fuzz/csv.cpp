// Any bytes as the data set of a problem, and as a table whose every cell is read.
#include "base/csv.hpp"

#include "api/memory_host.hpp"
#include "fuzzing.hpp"
#include "problem/load.hpp"

using namespace gradstep;

namespace {

void read_every_cell(const Source& source) {
  const CsvTable table(std::make_shared<const Source>(source), {{"species"}}, CsvTable::Keep::All);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (std::size_t column = 0; column < table.header().size(); ++column) {
      if (!table.is_missing(row, column) && !table.decimal(row, column)) table.text(row, column);
    }
  }
}

void load_as_dataset(const Source& source) {
  api::MemoryHost host;
  host.files["data.csv"] = source.text;
  const Source problem{"problem", R"({"dataset": {"csv": "data.csv",
      "x": ["bill_length_mm", "flipper_length_mm"], "y": "species", "missing": "drop"}})"};
  try {
    problem::load(problem, {&host});
  } catch (const Error& error) {
    fuzzing::check_error(error, problem);
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const Source source = fuzzing::source_from(data, size);
  try {
    read_every_cell(source);
  } catch (const Error& error) {
    fuzzing::check_error(error, source);
  }
  load_as_dataset(source);
  return 0;
}
