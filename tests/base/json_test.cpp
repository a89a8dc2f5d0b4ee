#include "base/json.hpp"

#include <doctest/doctest.h>

#include "support/failure.hpp"

using namespace gradstep;
using namespace std::string_literals;

namespace {

std::string slip(const std::string& text) {
  return testing::failure_of({"", text}, [&] { parse_json(text); });
}

}  // namespace

TEST_CASE("every value knows its place, and numbers stay as typed") {
  const std::string text = "\xEF\xBB\xBF{ // a\r\n \"a\\\"\": [-1.50E+2,0/*b*/, \"\\\\\", true]}";
  const auto typed = [&](Span span) { return text.substr(span.offset, span.length); };
  const Json json = parse_json(text);
  const Json& list = json.items.at(0);
  CHECK(list.key.text == "a\"");
  CHECK(typed(list.key.span) == "a\\\"");
  CHECK(typed(list.span) == R"([-1.50E+2,0/*b*/, "\\", true])");
  CHECK(typed(list.items.at(0).span) == "-1.50E+2");
  CHECK(typed(list.items.at(1).span) == "0");
  CHECK(typed(list.items.at(2).span) == R"("\\")");
  CHECK(typed(list.items.at(3).span) == "true");
  CHECK(write_json(json) == R"({"a\"": [-1.50E+2, 0, "\\", true]})");
  CHECK(parse_json("123456789012345678901234567890").text == "123456789012345678901234567890");
}

TEST_CASE("an edited tree keeps its order") {
  Json json = parse_json(R"({"a": 1, "b": null, "c": {}})");
  json.set("a", parse_json("[]"));
  json.set("d", {Json::Type::String, "θ\n\x1B\xC2\x9B\xFF"});
  json.erase("c");
  CHECK(write_json(json) == R"({"a": [], "b": null, "d": "θ\n\u001b\u009b�"})");
}

TEST_CASE("slips of punctuation are named") {
  CHECK(slip("[1,\n2, // x\n]") == "2:2: a comma follows the last entry | remove this comma");
  CHECK(slip("{\"a\": 1\n\"b\": 2}") ==
        "1:7: a comma is missing after this entry | put a comma between entries");
  CHECK(slip("[1 2; 3 4]") ==
        "1:2: a comma is missing after this entry | put a comma between entries");
  CHECK(slip("[1,,2]") == "1:4: there are two commas in a row | remove one");
  CHECK(slip(R"({"a" 1})") == R"(1:2: a colon is missing after this key | write "key": value)");
  CHECK(slip(R"({"a": [[1], 2)") == "1:7: this [ is never closed | add the missing ]");
  CHECK(slip(R"({"a": [1})") ==
        "1:9: this } does not match the [ that is still open | close that with ] first");
  CHECK(slip("{}}") == "1:3: this } closes nothing | remove it");
  CHECK(slip("{}\n{}") ==
        "2:1: there is more text after the end of the JSON | put several problems in a .jsonl "
        "file, one a line");
  CHECK(slip("# a\n{}") == "1:1: a comment starts with //, not with #");
  CHECK(slip("{} /* a") == "1:4: this comment is never closed | end it with */");
}

TEST_CASE("slips of quoting are named") {
  const std::string curly =
      R"(JSON needs straight double quotes, not curly quotes | retype each as " in a plain-text editor)";
  CHECK(slip("{'a': 1}") ==
        R"(1:2: JSON needs double quotes, not single quotes | change each ' to ")");
  CHECK(slip("{“a”: 1}") == "1:2: " + curly);
  CHECK(slip(R"({"a": "b”, "c": 1})") == "1:9: " + curly);
  CHECK(slip("{steps: 1}") == R"(1:2: a key needs double quotes | write "steps")");
  CHECK(slip("[1/3]") == R"(1:2: a formula or a word needs double quotes | write "1/3")");
  CHECK(slip("[zeros(2, 3)]") ==
        R"x(1:2: a formula or a word needs double quotes | write "zeros(2, 3)")x");
  CHECK(slip("[\"a\n]") == R"(1:2: this quote is not closed on its line | add the missing ")");
  CHECK(slip(R"(["\eta"])") ==
        R"(1:3: a backslash in quotes must be doubled | write \\, or / in a path)");
}

TEST_CASE("slips in values are named") {
  CHECK(slip("[-.5]") == "1:2: a JSON number needs a digit before its decimal point | write -0.5");
  CHECK(slip("[2.]") == "1:2: a JSON number needs a digit after its decimal point | write 2");
  CHECK(slip("[05]") == "1:2: a JSON number has no leading zero | write 5");
  CHECK(slip("[−1]") == "1:2: a JSON number needs the keyboard's minus sign | write -1");
  CHECK(slip("[1e400]") == R"(1:2: this number is too large for JSON | put it in quotes: "1e400")");
  CHECK(slip(R"({"a": 0,5})") ==
        "1:8: a number needs a decimal point, not a comma | write 0.5 for a half, and [1, 2] for a "
        "list");
  CHECK(slip("[True]") == "1:2: JSON writes True in lower case | write true");
  CHECK(slip("[None]") == "1:2: None is not a JSON value | leave this entry out");
  CHECK(slip(R"({"a": 1, "b": 2, "a": 3})") ==
        R"(1:19: the key "a" appears twice | keep one of them)");
}

TEST_CASE("what is not a JSON text is refused") {
  const std::string encoding = "the file is not UTF-8 text | save it again with the encoding UTF-8";
  CHECK(slip("") == "1:1: the file is empty | `gradstep new` prints a problem to start from");
  CHECK(slip("\xFF\xFE{\0}\0"s) == "1:1: " + encoding);
  CHECK(slip("[\"caf\xE9\"]") == "1:6: " + encoding);
  CHECK(slip("{}\0x"s) == "1:3: " + encoding);
  CHECK(slip(std::string(100000, '[')) == "1:65: brackets may be nested at most 64 deep");
}
