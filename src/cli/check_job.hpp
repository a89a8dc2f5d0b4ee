// The parts of gradstep check.
#pragma once

#include "check/checker.hpp"
#include "cli/command.hpp"
#include "cli/inputs.hpp"
#include "cli/output.hpp"
#include "problem/load.hpp"
#include "render/render.hpp"

namespace gradstep::cli {

struct CheckJob {
  Input input;
  problem::Overrides overrides;
  solution::Options solving;
  check::Tolerance tolerance;
  bool hint = false;
  render::Style style;
  Output& output;
};

/// check_class.cpp: the texts of the problems in an input, which are variants 1, 2, ...
std::vector<Source> read_variants(const Input& input);
/// check_class.cpp: marks the class whose answers are in the CSV file at `path`.
Status mark_class(const CheckJob& job, const std::string& path, double follow_through);

/// check_tutor.cpp: asks for each answer in turn on the terminal.
Status tutor(const CheckJob& job, const problem::Problem& problem);

/// "-" is standard input.
Source read_answers_file(const std::string& path);

}  // namespace gradstep::cli
