#include "base/csv.hpp"

#include <doctest/doctest.h>

#include "support/failure.hpp"

using namespace gradstep;

namespace {

CsvTable table_of(const std::string& text, CsvTable::Keep keep = CsvTable::Keep::Wanted) {
  return {std::make_shared<const Source>(Source{"", text}), {{"leaf_size"}, {"kind"}}, keep};
}

/// "size kind;" for each row, or the error.
std::string read(const std::string& text) {
  std::string rows;
  const std::string failure = testing::failure_of({}, [&] {
    const CsvTable table = table_of(text);
    for (std::size_t row = 0; row < table.rows(); ++row) {
      rows += table.decimal(row, 0).value_or("?") + " " + table.text(row, 1) + ";";
    }
  });
  return failure == "no error" ? rows : failure;
}

}  // namespace

TEST_CASE("a table reads the same however it was saved") {
  for (const char* text : {
           "kind,leaf_size\noak,1.5\nelm,-2.125\n",
           "\xEF\xBB\xBFKind,Leaf Size\r\noak,1.5\r\nelm,-2.125",
           "kind\tleaf_size\roak\t1.5\relm\t−2.125\r",
           "kind;leaf_size\noak;1,5\nelm;-2,125\n",
           "kind\tleaf_size\noak\t1,5\nelm\t-2,125\n",
           "kind,leaf_size\noak,\"1,5\"\nelm,\"-2,125\"\n",
           "sep=|\nkind|leaf_size\noak|1.5\nelm|-2.125\n",
           "Trees; by kind, 5\" leaves\n\"open\n,\nkind,leaf_size\n\noak,1.5\n , \nelm,-2.125\n,\n",
           " \"kind\" , leaf_size,\n\" oak\",\u00A01.5 ,\n elm , \"-2.125\",,\n",
           "kind,note,leaf_size\noak,\"a, \"\"b\"\"\nc\",1.5\nelm,caf\xE9,-2.125\n",
       }) {
    CAPTURE(text);
    CHECK(read(text) == "1.5 oak;-2.125 elm;");
  }
}

TEST_CASE("a mark that may group thousands is refused") {
  const std::string hint = " | save the file with one decimal mark and no thousands separators";
  CHECK(read("kind,leaf_size\noak,\"1,250\"\n") ==
        R"(2:6: row 1, column "leaf_size": 1,250 could mean 1.250 or 1250)" + hint);
  CHECK(read("kind;leaf_size\noak;2,5\nelm;1.250\n") ==
        R"(3:5: row 2, column "leaf_size": 1.250 could mean 1.250 or 1250)" + hint);
  CHECK(read("kind;leaf_size\noak;1,250\n") == "1.250 oak;");
  CHECK(read("kind\tleaf_size\noak\t0,250\n") == "0.250 oak;");
}

TEST_CASE("a broken table gets the cause, row and column") {
  CHECK(read("kind,leaf_size\noak,1,5\n") ==
        "2:7: row 1 has 3 cells, but the header has 2 | a comma inside a cell splits it: write "
        "decimals with a point, and put text in quotes");
  CHECK(read("kind,leaf_size\noak,1\n\nelm\n") ==
        "4:1: row 2 has 1 cell, but the header has 2 | give every column a cell, even an empty "
        "one, and remove notes below the table");
  CHECK(
      read("kind,leaf_size\noak,\"1\n") ==
      R"(2:5: row 1, column 2: the quote that opens this cell does not close at its end | close the quote, and write "" for a quote inside a cell)");
  CHECK(read("kind,leaf_sise\n") ==
        R"(1:1: "" has no column "leaf_size" | did you mean "leaf_sise"?)");
  CHECK(read("kind,leaf_size,kind\n") ==
        R"(1:16: columns 1 and 3 are both named "kind" | rename one of them)");
  CHECK(
      read("kind,leaf_size\ncaf\xE9,1\n") ==
      R"(2:1: row 1, column "kind": the file is not UTF-8 text | save it again with the encoding UTF-8)");
  CHECK(read("\xFF\xFEk") ==
        "1:1: the file is not UTF-8 text | save it again with the encoding UTF-8");
  CHECK(read("\n") == "1:1: the file has no header row");
}

TEST_CASE("the other columns can be kept") {
  const CsvTable table =
      table_of("a,Kind,,leaf_size,b\n\"x\"\"y\",oak,,NA,\n", CsvTable::Keep::All);
  REQUIRE(table.header().size() == 4);
  CHECK(table.header()[1].text == "Kind");
  CHECK(table.text(0, 2) == "x\"y");
  CHECK(table.is_missing(0, 0));
  CHECK_FALSE(table.is_missing(0, 1));
  CHECK(table.is_missing(0, 3));
}
