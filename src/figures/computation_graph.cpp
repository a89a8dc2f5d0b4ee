// The named values of a model as a graph, with what flows forward and what flows back.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "figures/flow.hpp"
#include "figures/measure.hpp"
#include "figures/pictures.hpp"
#include "figures/readout.hpp"
#include "plan/graph/tensors.hpp"

namespace gradstep::figures {
namespace {

using document::Figure;
using document::Ink;
using document::Prose;
using explain::Context;
using explain::Frame;
using formula::Expr;
using plan::Equation;
using plan::EquationId;
using plan::Role;

constexpr std::size_t most_nodes = 18, most_entries = 3;
constexpr double widest_formula = 125;

class ComputationGraph {
 public:
  ComputationGraph(const Context& context, const Frame& frame)
      : context_(context),
        frame_(frame),
        equations_(context.plan.graph.equations),
        values_(context, frame) {}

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
    for (const EquationId id : frame_.scene.equations) {
      if (!is_computed(id) || equations_[id].phase != plan::Phase::Step) continue;
      shown.insert(id);
      for (const EquationId used : equations_[id].uses) {
        const Role role = equations_[used].role;
        if (role >= first_role && role != Role::Setting) shown.insert(used);
      }
    }
    return shown;
  }

  /// A short vector's entries in brackets; empty for a larger tensor.
  Prose entries_of(EquationId id) const {
    const number::Shape shape = plan::squeezed(values_.shape(id));
    if (shape.size() != 1 || shape[0] > most_entries || !values_.number(id, 0)) return {};
    Prose text;
    for (std::size_t i = 0; i < shape[0]; ++i) {
      text.insert(text.end(), {i == 0 ? "[" : ", ", values_.number(id, i)});
    }
    text.emplace_back("]");
    return text;
  }

  Prose value_of(EquationId id) const {
    if (id != plan::none && values_.size(id) > 1) return entries_of(id);
    const Expr number = values_.number(id, 0);
    return number ? Prose{number} : Prose{};
  }

  TextLines lines_of(EquationId id) {
    Prose name = {context_.notation.symbol(id, {}, {.sample = explain::Part::any_sample})};
    const Expr formula =
        is_computed(id) ? context_.working.formula_of(id, frame_, std::nullopt) : Expr();
    if (formula && is_flat(formula) && width_of({formula}) <= widest_formula) {
      name.insert(name.end(), {" = ", formula});
    }
    TextLines lines = {{name}};
    if (Prose value = value_of(id); !value.empty()) {
      lines.push_back({std::move(value), Ink::Forward});
    } else if (values_.size(id) > 1) {
      lines.push_back({{fmt::format("size {}", fmt::join(values_.shape(id), " × "))}, Ink::Faint});
    }
    if (Prose gradient = value_of(values_.gradient_of(id)); !gradient.empty() && lines.size() > 1) {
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

  const Context& context_;
  const Frame& frame_;
  const std::deque<Equation>& equations_;
  const Readout values_;
  bool has_gradients_ = false;
};

}  // namespace

std::optional<Figure> draw_computation_graph(const Context& context, const Frame& frame) {
  return ComputationGraph(context, frame).draw();
}

}  // namespace gradstep::figures
