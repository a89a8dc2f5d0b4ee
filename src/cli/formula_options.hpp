// A problem about one formula, given by options rather than in a file.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/inputs.hpp"

namespace gradstep::cli {

class FormulaOptions {
 public:
  void add_to(OptionList& options);

  /// What `paths` stand for, or else the problem that these options give. Throws Error for both
  /// or neither.
  std::vector<Input> inputs(const std::vector<std::string>& paths) const;
  /// The same for a command that takes one problem; `path` is empty if none was given.
  Input one_input(const std::string& path) const;

 private:
  bool updates() const;
  std::string problem_text() const;
  std::string optimizer_text() const;

  std::string loss_;
  std::vector<std::string> starts_;
  std::string rate_;
  std::optional<std::int64_t> steps_;
  std::string optimizer_;
  std::string convention_;
};

}  // namespace gradstep::cli
