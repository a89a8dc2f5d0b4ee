// A problem file to a Problem. This checks the file's form; the plan checks its mathematics.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/json.hpp"
#include "problem/problem.hpp"

namespace gradstep::problem {

/// What a request changes in every problem.
struct Overrides {
  std::vector<std::string> asks;      ///< These replace the file's.
  std::vector<std::string> settings;  ///< "NAME=VALUE"
  std::optional<int> decimals;
  std::optional<int> significant;
  bool carry = false;
  std::vector<std::string> letters;  ///< "W[m,n], x[n]"; they replace any values.
};

/// `folder` is where a data set's path starts from. Throws Error.
Problem load(const Source& source, const Folder& folder = {}, const Overrides& overrides = {});

/// The same from a tree that `parse_json` gave, perhaps edited since.
Problem load_tree(Json root, const Folder& folder = {}, const Overrides& overrides = {});

/// Splits "grad(w) in 3" into its formula and its moment. Throws Error.
Ask parse_ask(std::string_view text, Span origin = {});

}  // namespace gradstep::problem
