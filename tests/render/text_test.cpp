#include <doctest/doctest.h>

#include <algorithm>
#include <sstream>

#include "render/columns.hpp"
#include "render/samples.hpp"

using namespace gradstep::render;
using namespace gradstep::render::samples;

TEST_CASE("width counts columns, not bytes") {
  CHECK(display_width("w\u0303₉") == 2);
  CHECK(display_width("勾配") == 4);
  CHECK(display_width("\x1B[1mx\x1B[0m") == 1);
}

TEST_CASE("no line is wider than the page, or holds a control character") {
  for (const auto& document : {neuron(), network(), awkward()}) {
    for (std::size_t width = 30; width <= 120; width += 5) {
      std::istringstream lines(written(document, {.ascii = width % 10 == 5, .width = width}));
      for (std::string line; std::getline(lines, line);) {
        CAPTURE(line);
        REQUIRE(display_width(line) <= width);
        REQUIRE(std::ranges::none_of(line, [](unsigned char c) { return c < ' '; }));
        REQUIRE_FALSE(line.ends_with(' '));
      }
    }
  }
}

TEST_CASE("wrapping loses no entry of a wide matrix or table") {
  const std::string text = written(awkward(), {.width = 50});
  const auto count = [&](const char* entry) {
    int times = 0;
    for (auto at = text.find(entry); at != text.npos; at = text.find(entry, at + 1)) ++times;
    return times;
  };
  CHECK(count("−0.1234 ") == 2 * 2 * 20);
  CHECK(count("0.25") == 60);
  for (const char* heading : {"w₀", "w₇", "w₁₄"}) CHECK(count(heading) == 1);
}

TEST_CASE("colour changes nothing else") {
  for (const auto& document : {neuron(), network(), awkward()}) {
    std::string coloured = written(document, {.colour = true}), plain;
    REQUIRE(holds(coloured, "\x1B[1m"));
    for (std::size_t at = 0; at < coloured.size(); ++at) {
      if (coloured[at] == '\x1B') {
        at = coloured.find('m', at);
        continue;
      }
      while (coloured[at] == '\n' && plain.ends_with(' ')) plain.pop_back();
      plain += coloured[at];
    }
    CHECK(plain == written(document));
  }
}

TEST_CASE("ASCII output is ASCII") {
  for (const auto& document : {neuron(), network()}) {
    CHECK(std::ranges::all_of(written(document, {.ascii = true}),
                              [](unsigned char c) { return c < 128; }));
  }
}

TEST_CASE("a long calculation lines up on its relation signs") {
  CHECK(holds(written(neuron(), {.width = 40}), R"(
   ∂L/∂z = (ŷ − y)ŷ(1 − ŷ)
         ≈ (0.5424 − 1) × 0.5424
           × (1 − 0.5424)
         ≈ −0.1136
)"));
}

TEST_CASE("matrices and tables line up on the point, and a Part restarts the numbers") {
  const std::string text = written(network());
  CHECK(holds(text, R"(
1. Update

   Wⁿᵉʷ = W − ηG = ⎡  0.5  −0.25  ⎤ − 0.5 × ⎡  1  0.5  ⎤ = ⎡  0  −0.5 ⎤
                   ⎣ 12     0.125 ⎦         ⎣ −2  0.25 ⎦   ⎣ 13   0   ⎦
)"));
  CHECK(holds(text, R"(
   step        w₁      loss   verdict
   ──────────────────────────────────
      0     0.5     12.25     start
    500   −10.125    3        falling
)"));
}
