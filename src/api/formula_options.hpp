// A problem about one formula, given by options rather than in a file.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "api/batch/inputs.hpp"
#include "api/option.hpp"

namespace gradstep::api {

struct FormulaOptions {
  std::string loss;
  std::vector<std::string> starts;
  std::string rate;
  std::optional<std::int64_t> steps;
  std::string optimizer;
  std::string convention;

  void add_to(OptionList& options);

  /// What `paths` stand for, or else the problem that these options give. Throws Error for both
  /// or neither.
  std::vector<Input> inputs(Host& host, const std::vector<std::string>& paths) const;
  /// The same for a request that takes one problem; `path` is empty if none was given.
  Input one_input(Host& host, const std::string& path) const;

 private:
  bool updates() const;
  std::string problem_text() const;
  std::string optimizer_text() const;
};

}  // namespace gradstep::api
