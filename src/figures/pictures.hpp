// The kinds of picture, one file each. Any is left out where it would not help or not fit.
#pragma once

#include <optional>

#include "explain/recurrence.hpp"
#include "figures/probe.hpp"
#include "figures/readout.hpp"

namespace gradstep::figures {

/// network.cpp: a neuron or its layers, unit by unit if small and otherwise in blocks.
std::optional<document::Figure> draw_network(const Readout& values);
std::optional<document::Figure> draw_architecture(const problem::Architecture& network);

/// computation_graph.cpp: a model's named values, each with its gradient.
std::optional<document::Figure> draw_computation_graph(const Readout& values);

/// recurrent.cpp: a column for each of the states, and the inside of one cell.
std::optional<document::Figure> draw_unrolled(const Readout& values,
                                              const std::vector<plan::EquationId>& states);
document::Figure draw_cell(const Readout& values, const explain::Cell& cell);

/// function.cpp: the output against the one input x, for each set of the parameters' entries.
bool has_one_input(const plan::Plan& plan, const problem::Structure& structure);
std::optional<document::Figure> draw_function(const explain::Context& context,
                                              const problem::Problem& problem,
                                              const std::vector<std::vector<double>>& parameters);

struct Route {
  std::string name;  ///< For the key, where there are several.
  document::Trail trail;
};

/// descent.cpp: paths on the curve of the loss, or on its contours.
std::optional<document::Figure> draw_descent(const plan::Plan& plan,
                                             const explain::Notation& notation, Probe& loss,
                                             const std::vector<Route>& routes);

/// loss_curve.cpp: each point is a step and the loss after it.
std::optional<document::Figure> draw_loss_curve(const document::Path& losses,
                                                const formula::Expr& symbol);
std::optional<document::Figure> sketch_loss_curve(const document::Path& losses);

/// regions.cpp: the class that the model gives to each point of the plane, at these parameters.
bool is_plane_classifier(const plan::Plan& plan, const problem::Structure& structure);
std::optional<document::Figure> draw_regions(const problem::Problem& problem,
                                             const explain::Notation& notation,
                                             std::span<const double> parameters);

}  // namespace gradstep::figures
