// The named values of a model as a graph, with what flows forward and what flows back.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "figures/flow.hpp"
#include "figures/measure.hpp"
#include "figures/pictures.hpp"
#include "figures/readout.hpp"

namespace gradstep::figures {
namespace {

using document::Figure;
using document::Ink;
using document::Prose;

using formula::Expr;
using plan::Equation;
using plan::EquationId;
using plan::Role;

constexpr std::size_t most_nodes = 18;
constexpr double widest_formula = 125;

class ComputationGraph {
 public:
  explicit ComputationGraph(const Readout& values)
      : equations_(values.context.plan.graph.equations), values_(values) {}

  /// The fullest graph that fits: with all inputs, with the parameters alone, or with none.
  std::optional<Figure> draw() {
    for (const Role first_role : {Role::Given, Role::Parameter, Role::Forward}) {
      const std::set<EquationId> shown = values_from(first_role);
      if (shown.size() < 3 || shown.size() > most_nodes) continue;
      has_gradients_ = false;
      if (std::optional<Canvas> canvas = draw_flow(nodes_of(shown))) {
        return std::move(*canvas).finish(caption(first_role),
                                         "The computation graph of the model.");
      }
    }
    return std::nullopt;
  }

 private:
  bool is_computed(EquationId id) const {
    return equations_[id].role == Role::Forward || equations_[id].role == Role::Loss;
  }

  std::set<EquationId> values_from(Role first_role) const {
    std::set<EquationId> shown;
    for (EquationId id = 0; id < std::ssize(equations_); ++id) {
      if (!is_computed(id) || equations_[id].phase != plan::Phase::Step ||
          equations_[id].symbol == "one_hot" || !values_.shows(id))
        continue;
      shown.insert(id);
      for (const EquationId used : equations_[id].uses) {
        const Role role = equations_[used].role;
        if (role >= first_role && role != Role::Setting) shown.insert(used);
      }
    }
    return shown;
  }

  TextLines lines_of(EquationId id) {
    Prose name = {values_.symbol(id)};
    const Expr formula = is_computed(id) ? values_.written(equations_[id].definition) : Expr();
    if (formula && is_flat(formula) && !explain::look_alike(values_.symbol(id)[0], formula) &&
        width_of({formula}) <= widest_formula) {
      name.insert(name.end(), {" = ", formula});
    }
    TextLines lines = {{name}};
    if (Prose value = values_.value(id); !value.empty()) {
      lines.push_back({std::move(value), Ink::Forward});
    } else if (values_.size(id) > 1) {
      lines.push_back({{fmt::format("size {}", fmt::join(values_.shape(id), " × "))}, Ink::Faint});
    }
    if (Prose gradient = values_.value(values_.gradient_of(id));
        !gradient.empty() && lines.size() > 1) {
      lines.push_back({std::move(gradient), Ink::Backward});
      has_gradients_ = true;
    }
    return lines;
  }

  std::vector<FlowNode> nodes_of(const std::set<EquationId>& shown) {
    std::vector<FlowNode> nodes;
    std::map<EquationId, std::size_t> places;
    for (const EquationId id : shown) {
      FlowNode node{lines_of(id), {}, is_computed(id) ? Ink::Forward : Ink::Faint};
      for (const EquationId used : equations_[id].uses) {
        if (is_computed(id) && places.contains(used)) node.inputs.push_back(places[used]);
      }
      places[id] = nodes.size();
      nodes.push_back(std::move(node));
    }
    return nodes;
  }

  Prose caption(Role first_role) const {
    Prose words = {first_role == Role::Given       ? "The computation graph."
                   : first_role == Role::Parameter ? "The computation graph, without the givens."
                                                   : "The computation graph, without its inputs."};
    if (has_gradients_) {
      words.insert(words.end(), {" Under a value, in orange, is the derivative of ",
                                 values_.differentiated(), " by it."});
    }
    words.emplace_back(values_.circumstances());
    return words;
  }

  const std::deque<Equation>& equations_;
  const Readout& values_;
  bool has_gradients_ = false;
};

}  // namespace

std::optional<Figure> draw_computation_graph(const Readout& values) {
  return ComputationGraph(values).draw();
}

}  // namespace gradstep::figures
