// Marks a student's answers or a class's, and says where they went wrong.
#pragma once

#include "api/formula_options.hpp"
#include "api/output_options.hpp"
#include "api/problem_options.hpp"
#include "api/session.hpp"

namespace gradstep::api {

class CheckRequest final : public Request {
 public:
  std::string path;
  FormulaOptions formula;  ///< In place of a path.
  ProblemOptions changes;
  OutputOptions output{{"text", "markdown", "latex", "html", "json", "csv"}};
  std::vector<std::string> answers;  ///< "ASK=VALUE"
  std::string answers_path;
  bool hint = false;
  std::string tolerance;
  std::optional<std::int64_t> variant;
  std::string class_path;
  std::vector<std::string> columns;  ///< "HEADER=PART"
  std::string follow_through;

  OptionList options() override;

 private:
  Status carry_out(Host& host) const override;
  problem::Overrides overrides() const override { return changes.overrides(); }
  Status mark_class(Host& host) const;  ///< In check_class.cpp.
  void refuse_clashes(Host& host) const;
  Source chosen_variant(Host& host, const Input& input) const;
};

}  // namespace gradstep::api
