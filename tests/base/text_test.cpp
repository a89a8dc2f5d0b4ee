#include "base/text.hpp"

#include <doctest/doctest.h>

#include "api/memory_host.hpp"
#include "base/diagnostic.hpp"
#include "base/file.hpp"
#include "base/spelling.hpp"
#include "support/failure.hpp"

using namespace gradstep;

TEST_CASE("names match apart from case and separators") {
  CHECK(same_name("Half Squared-Error", "half_squared_error"));
  CHECK(same_name("RMS prop", "rmsprop"));
  CHECK_FALSE(same_name("adam", "adamw"));
  CHECK_FALSE(same_name("", "gd"));
}

TEST_CASE("only a near name is suggested") {
  const std::vector<std::string> known{"momentum", "nesterov", "adam", "adamax", "gd"};
  CHECK(did_you_mean("nestorov", known) == R"(did you mean "nesterov"?)");
  CHECK(did_you_mean("adma", known) == R"(did you mean "adam"?)");
  CHECK(did_you_mean("mom", known) == R"(did you mean "momentum"?)");
  CHECK(did_you_mean("lion", known).empty());
  CHECK(suggest("z", {"a", "b", "c"}) == R"(choose "a", "b" or "c")");
  CHECK(list_words({"a", "b"}) == "a and b");
}

TEST_CASE("typed numbers are put in JSON's spelling") {
  CHECK(as_decimal(" +.50 ") == "0.50");
  CHECK(as_decimal("−007.") == "-7");
  CHECK(as_decimal("1,5E−3", ',') == "1.5e-3");
  for (const char* other : {"", ".", "-", "1e", "1/3", "1,5", "1 2", "e5", "--1"}) {
    CHECK_FALSE(as_decimal(other));
  }
}

TEST_CASE("columns count characters, after a byte-order mark and from the source's first line") {
  const Source source{"p.jsonl", "\xEF\xBB\xBFθθx\r\nab", 7};
  CHECK(locate(Error("", {7, 1}), source).column == 3);
  CHECK(locate(Error("", {11, 1}), source).line == 8);
  CHECK(locate(Error("", {11, 1}), source).column == 2);
  CHECK(locate(Error(""), source).line == 7);
}

TEST_CASE("a diagnostic shows the line, carets and hint") {
  const Source source{"p.json", "one\r\n\tθ = sqr(x)\r\nthree"};
  CHECK(format_diagnostic(Error("no such function", {11, 3}, "try sqrt"), source, false) ==
        "p.json:2:6: error: no such function\n 2 |  θ = sqr(x)\n   |      ^^^\nhint: try sqrt\n");
  CHECK(format_diagnostic(Error("empty"), source, false) == "p.json:1:1: error: empty\n");
  CHECK(format_diagnostic(Error("empty"), source, true) ==
        "\x1B[1mp.json:1:1:\x1B[0m \x1B[1;31merror:\x1B[0m empty\n");
}

TEST_CASE("a long line is windowed") {
  const Source source{"p", std::string(100, 'a') + "X" + std::string(100, 'b')};
  CHECK(format_diagnostic(Error("bad", {100, 1}), source, false) ==
        "p:1:101: error: bad\n 1 | ..." + std::string(30, 'a') + "X" + std::string(37, 'b') +
            "...\n   | " + std::string(33, ' ') + "^\n");
}

TEST_CASE("users' text cannot steer the terminal") {
  CHECK(harmless("a\x1B[2J\xC2\x9B\xFF\nθ") == "a\uFFFD[2J\uFFFD\uFFFD θ");
}

TEST_CASE("a file is read whole or refused with the cause") {
  api::MemoryHost host;
  const std::string bytes(8192, 'x');
  host.files = {{"set/a", bytes}, {"set/large", std::string(max_file_bytes + 1, 'x')}};
  CHECK(read_source(host, "set/a").text == bytes);
  const auto failure = [&](const std::string& path) {
    return testing::failure_of({}, [&] { read_source(host, path); });
  };
  CHECK(failure("set") == "1:1: cannot read \"set\": it is a folder");
  CHECK(failure("set/b") == "1:1: cannot read \"set/b\": there is no such file");
  CHECK(failure("set/large") == "1:1: \"set/large\" is larger than the limit of 64 MB");
}
