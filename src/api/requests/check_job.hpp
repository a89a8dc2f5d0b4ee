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

/// check_tutor.cpp: asks for each answer in turn.
Status tutor(const CheckJob& job, const problem::Problem& problem);

}  // namespace gradstep::api
