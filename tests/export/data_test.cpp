#include <doctest/doctest.h>

#include "export/data.hpp"
#include "formula/parse.hpp"

using namespace gradstep;
using namespace gradstep::exporting;
using namespace gradstep::render;

namespace {

solution::Entry entry(const char* text, const char* in_full) {
  return {.printed = {text}, .in_full = in_full, .is_label = *in_full == 0};
}

std::string written(Format format, bool with_lines = false) {
  const solution::Solution solved{
      .title = "=1+1, \"A\"",
      .certified = true,
      .answers = {{"W",
                   {2, 1, 2},
                   {entry("1", "1"), entry("-0.3333", "-0.333333333333"), entry("3", "3"),
                    entry("4", "4")}},
                  {"-b", {}, {entry("@cat", "")}}},
      .lines = {{2, "Update", "w", formula::parse("w - η*g"), formula::parse("1 - 0.5*2"), "0"}}};
  std::string out;
  write_solutions_opening(out, {format}, "");
  write_solution(out, "a.json", solved, {format}, with_lines);
  write_closing(out, {format});
  return out;
}

}  // namespace

TEST_CASE("JSON nests entries by their shape") {
  const std::string answers =
      R"({"source": "a.json", "title": "=1+1, \"A\"", "certified": true, "answers": [)"
      R"({"ask": "W", "value": [[[1, -0.333333333333]], [[3, 4]]], )"
      R"("text": [[["1", "-0.3333"]], [["3", "4"]]]}, )"
      R"({"ask": "-b", "value": "@cat", "text": "@cat"}])";
  CHECK(written(Format::Json) == answers + "}\n");
  CHECK(written(Format::Json, true) ==
        answers + R"(, "lines": [{"step": 2, "section": "Update", "name": "w", )"
                  R"("formula": "w - eta*g", "substitution": "1 - 0.5*2", "text": "0"}]})"
                  "\n");
}

TEST_CASE("an error is one line of JSON") {
  std::string out;
  write_error_json(
      out, "a.json",
      Error("no \"w\"", {8, 1}, "", std::make_shared<Source>(Source{"a.json", "\n\n{\"x\": w}"})));
  CHECK(out == R"({"source": "a.json", "error": {"message": "no \"w\"", "line": 3, "column": 7}})"
               "\n");
}

TEST_CASE("CSV disarms formulas and leaves numbers alone") {
  CHECK(written(Format::Csv) == R"(source,title,ask,index,value,text
a.json,"'=1+1, ""A""",W,"[1,1,1]",1,1
a.json,"'=1+1, ""A""",W,"[1,1,2]",-0.333333333333,-0.3333
a.json,"'=1+1, ""A""",W,"[2,1,1]",3,3
a.json,"'=1+1, ""A""",W,"[2,1,2]",4,4
a.json,"'=1+1, ""A""",'-b,,'@cat,'@cat
)");
}

TEST_CASE("bare values take a line for each ask") {
  CHECK(written(Format::Value) == "1 -0.3333 3 4\n@cat\n");
}
