// Documents built by hand, for the tests of every writer.
#pragma once

#include <string>

#include "render/render.hpp"

namespace gradstep::render::samples {

/// Text that is markup in some format.
inline const std::string markup = "50% of <b> & $5_000 \\input{x} #1";

/// A parsed formula whose negated numbers are signed numerals, as in a solution.
formula::Expr with_values(const std::string& text);

/// One Nesterov step for a neuron.
document::Document neuron();

/// Matrices, sums and a table.
document::Document network();

/// Everything too wide, and awkward text in every place that takes text.
document::Document awkward();

inline bool holds(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

std::string written(const document::Document& document, const Style& style = {});

}  // namespace gradstep::render::samples
