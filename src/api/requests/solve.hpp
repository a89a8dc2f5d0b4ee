// Problems in, worked solutions out.
#pragma once

#include "api/formula_options.hpp"
#include "api/output_options.hpp"
#include "api/problem_options.hpp"
#include "api/session.hpp"

namespace gradstep::api {

class SolveRequest final : public Request {
 public:
  std::vector<std::string> paths;
  FormulaOptions formula;  ///< In place of paths.
  ProblemOptions changes;
  OutputOptions output{{"text", "markdown", "latex", "html", "json", "csv", "value"}};
  bool answers_only = false;
  bool question_only = false;
  bool no_figures = false;
  bool in_letters = false;
  bool expand = false;
  bool exact = false;
  std::string detail;
  std::string mistake;
  std::string title;
  std::optional<std::int64_t> every;
  std::optional<std::int64_t> jobs;

  OptionList options() override;
  /// Solves these problems, whatever `paths` and `formula` hold.
  Status solve(Host& host, std::vector<Input> inputs) const;

 private:
  Status carry_out(Host& host) const override;
  problem::Overrides overrides() const override { return changes.overrides(); }
  solution::Options solving(Host& host, const render::Style& style) const;
};

}  // namespace gradstep::api
