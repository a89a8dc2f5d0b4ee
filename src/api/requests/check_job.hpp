// The parts of a check request.
#pragma once

#include "api/batch/inputs.hpp"
#include "api/output_options.hpp"
#include "api/session.hpp"
#include "check/checker.hpp"
#include "problem/load.hpp"
#include "render/render.hpp"

namespace gradstep::api {

struct CheckJob {
  Host& host;
  Input input;
  problem::Overrides overrides;
  solution::Options solving;
  check::Tolerance tolerance;
  bool hint = false;
  render::Style style;
  Output& output;
};

/// check_tutor.cpp: leads through the working, asking for each value.
Status tutor_on_terminal(const CheckJob& job, const problem::Problem& problem);

}  // namespace gradstep::api
