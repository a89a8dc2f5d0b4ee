// One problem's answers under every convention.
#pragma once

#include "api/formula_options.hpp"
#include "api/output_options.hpp"
#include "api/problem_options.hpp"
#include "api/session.hpp"

namespace gradstep::api {

class CompareRequest final : public Request {
 public:
  std::string path;
  FormulaOptions formula;  ///< In place of a path.
  ProblemOptions changes;
  OutputOptions output{{"text", "markdown", "latex", "html", "json", "csv"}};

  OptionList options() override;

 private:
  Status carry_out(Host& host) const override;
  problem::Overrides overrides() const override { return changes.overrides(); }
};

}  // namespace gradstep::api
