// The model evaluated in one phase: its forward pass, and on demand its loss, derivatives and
// classes.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "plan/derive/sweep.hpp"
#include "plan/lower/inputs.hpp"

namespace gradstep::plan {

class Model {
 public:
  /// `parameters` says where the parameters stand: at their values, or at the look-ahead point.
  Model(PlanBuilder& builder, Inputs& inputs, Phase phase, const Scope& parameters);
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  ~Model() = default;

  /// A given, a parameter, a sample's column or an intermediate by name, or none.
  NodeId find(std::string_view name);
  /// The same, or an Error saying that `purpose` needs it.
  NodeId need(std::string_view name, std::string_view purpose);
  const Scope& scope() const { return scope_; }
  Samples samples() const { return samples_; }
  /// yhat, or else the last value that the model names.
  NodeId output() const;
  NodeId last_value() const { return last_value_; }

  // In loss.cpp. The first two throw Error if the problem has no loss.
  NodeId loss();
  NodeId sample_loss();
  bool has_loss() const;
  const Landmarks& landmarks() const { return landmarks_; }

  // In derivatives.cpp. `q` and `p` are references to named values.
  NodeId gradient(NodeId q);
  NodeId derivative(NodeId p, NodeId q);
  /// By all parameters together, or by one value.
  NodeId hessian();
  NodeId hessian(NodeId q);
  /// Each parameter's gradient, in the file's order, having added them from the output backwards.
  std::vector<NodeId> parameter_gradients();
  bool has_gradient() const;
  /// Starts the backward pass from the perceptron's error instead of from a loss.
  void seed_perceptron(NodeId error);
  /// Has the run refuse any target other than 1 and -1.
  void require_signs(std::string_view needer);

  // In classes.cpp.
  /// A number for each sample's class: its label if that is a number, else its place from 1.
  NodeId prediction();
  NodeId true_class();
  NodeId accuracy();

 private:
  /// The place for a named value that is added when first wanted; none until then.
  NodeId& on_demand(const std::string& name) {
    return on_demand_.try_emplace(name, none).first->second;
  }

  // In model.cpp.
  void load_columns();
  NodeId target_from_label();
  NodeId weighted_sum(std::size_t layer);
  void add_layer(std::size_t layer);
  void add_equations();
  NodeId add_value(const std::string& name, const formula::Expr& formula, Span span,
                   const std::string& symbol = {});
  NodeId add_value(Equation equation);
  NodeId for_each_sample(const problem::NamedValue& typed, NodeId value, NodeId like);
  // In loss.cpp.
  NodeId named_loss(const catalog::Loss& loss);
  NodeId formula_loss();
  NodeId penalty();
  /// Every sample's y at once, as the problem states it.
  NodeId targets();
  void check_target(const catalog::Loss& loss, NodeId yhat, NodeId y);
  // In derivatives.cpp.
  Sweep& backward_pass();
  std::vector<Sweep::Seed> supplied_seeds();
  // In classes.cpp.
  NodeId class_names(NodeId scores);
  NodeId class_of_largest(NodeId scores);
  NodeId class_of_one(NodeId output);
  bool loss_has_margin() const;

  PlanBuilder& builder_;
  Graph& graph_;
  const problem::Structure& structure_;
  Inputs& inputs_;
  const Phase phase_;
  Samples samples_ = Samples::None;
  Scope scope_;
  NodeId label_ = none;
  NodeId last_value_ = none;
  Landmarks landmarks_;
  std::map<std::string, NodeId> on_demand_;
  Sweep::Shortcut shortcut_;
  std::optional<Sweep> backward_;
  std::map<EquationId, Sweep> derivatives_;
};

}  // namespace gradstep::plan
