// Loading a problem from text, and writing its parts so that a test can compare them.
#pragma once

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <vector>

#include "formula/print.hpp"
#include "problem/load.hpp"
#include "support/failure.hpp"

namespace gradstep::problem {

inline Problem loaded(const std::string& text, const Overrides& overrides = {}) {
  return load({"", text}, {}, overrides);
}

inline std::string refusal(const std::string& text, const Overrides& overrides = {}) {
  return testing::failure_of({"", text}, [&] { loaded(text, overrides); });
}

/// "w[2] 0.5 1; y labels[] 2; b = 1/3"
inline std::string shown(const Problem& problem, const NamedValues& values) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : values) {
    std::string& part = parts.emplace_back(name.text);
    if (value.formula) {
      part += " = " + formula::print(value.formula);
      continue;
    }
    part += fmt::format("{}[{}]", value.labels ? " labels" : "", fmt::join(value.shape, ","));
    for (std::size_t i = 0; i < number::size_of(value.shape); ++i) {
      part += fmt::format(" {}", problem.numbers.at(value.first + i).approximate());
    }
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

inline std::string shown(const std::vector<formula::Definition>& equations) {
  std::vector<std::string> parts;
  parts.reserve(equations.size());
  for (const auto& each : equations)
    parts.push_back(each.name.text + " = " + formula::print(each.formula));
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace gradstep::problem
