// Solves all the problems of a request and writes them out in order. One that fails is reported,
// and the rest go on.
#pragma once

#include "api/batch/inputs.hpp"
#include "api/session.hpp"
#include "check/slip.hpp"
#include "render/render.hpp"
#include "solution/options.hpp"

namespace gradstep::api {

/// What all threads share and none changes.
struct BatchJob {
  Host& host;
  problem::Overrides overrides;
  solution::Options solving;
  render::Style style;
  const check::Slip* slip = nullptr;  ///< To be made on purpose.
  std::size_t threads = 1;
  std::string title;  ///< Of the whole document, in place of a lone problem's own.
};

/// Commits the output, unless that would be empty.
Status solve_all(std::vector<Input> inputs, const BatchJob& job, Output& output);

}  // namespace gradstep::api
