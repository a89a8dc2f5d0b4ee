// A different, fair version of an exam for each student.
#pragma once

#include "api/output_options.hpp"
#include "api/problem_options.hpp"
#include "api/session.hpp"

namespace gradstep::api {

class GenerateRequest final : public Request {
 public:
  std::vector<std::string> paths;
  ProblemOptions changes;
  OutputOptions output{{"jsonl", "markdown", "latex", "html", "moodle", "qti", "csv"}};
  std::optional<std::int64_t> count;
  std::optional<std::int64_t> seed;
  std::optional<std::int64_t> choices;
  std::string key;
  std::string key_path;
  std::string title;
  std::vector<std::string> allowed;
  std::vector<std::string> excluded;

  OptionList options() override;

 private:
  Status carry_out(Host& host) const override;
  problem::Overrides overrides() const override { return changes.overrides(); }
};

}  // namespace gradstep::api
