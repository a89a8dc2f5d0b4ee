// Cards joined by arrows, laid out so that none meets another.
#pragma once

#include <optional>

#include "figures/canvas.hpp"

namespace gradstep::figures {

struct FlowNode {
  TextLines lines;
  std::vector<std::size_t> inputs;  ///< Nodes before this one.
  document::Ink ink = document::Ink::Forward;
};

/// In layers from left to right, or downwards if that is too wide; nothing if that is too.
std::optional<Canvas> draw_flow(const std::vector<FlowNode>& nodes);

/// Each card leads to the next, in rows that turn at the edge of the page. `inputs` are not read.
Canvas draw_chain(const std::vector<FlowNode>& nodes);

}  // namespace gradstep::figures
