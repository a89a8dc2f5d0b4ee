// The optimizer's part of a step: the look-ahead before the model, and the update after it.
#pragma once

#include <deque>
#include <map>
#include <string>

#include "plan/lower/model.hpp"

namespace gradstep::plan {

class Update {
 public:
  /// Adds the settings, the state and the look-ahead point.
  Update(PlanBuilder& builder, Inputs& inputs);
  Update(const Update&) = delete;
  Update& operator=(const Update&) = delete;
  ~Update() = default;

  /// Where the gradient is taken.
  const Scope& gradient_point() const { return gradient_point_; }
  /// Adds everything from the model's gradients to the new parameters.
  void finish(Model& model);

  /// One of the step's values for a parameter, such as "velocity" or "change", or none.
  NodeId value(std::string_view name, EquationId parameter) const;
  /// The names for which `value` has an answer.
  std::vector<std::string> value_names() const;
  /// The same value between steps, as the last step left it.
  NodeId left_by_last_step(NodeId value);
  const Scope& settings() const { return settings_; }

 private:
  /// The rule as it runs for one parameter.
  struct Track {
    EquationId parameter = none;
    NodeId old = none;
    Scope scope;
    std::map<std::string, NodeId> state;
    std::map<std::string, NodeId, std::less<>> values;
  };

  // In update.cpp.
  void run_rule(std::size_t from, std::size_t to);
  NodeId define(Track& track, const std::string& name, Role role, NodeId value);
  NodeId projected(Track& track, NodeId value);
  bool follows(const Track& track) const { return leader_ != nullptr && leader_ != &track; }
  // In settings.cpp.
  void add_settings();
  void add_rates();
  void add_state();
  NodeId starting_state(const std::string& name, const Track& track);
  NodeId rate(const problem::Value& value, EquationId parameter);
  // In directions.cpp.
  void adjust_gradients(Model& model);
  void take_newton_steps(Model& model);
  void search_line(Model& model);
  void take_local_steps(Model& model);
  NodeId all_gradients();

  PlanBuilder& builder_;
  Graph& graph_;
  Inputs& inputs_;
  const problem::Optimizer& optimizer_;
  const catalog::Rule& rule_;
  Scope settings_;
  Scope gradient_point_;
  std::deque<Track> tracks_;
  /// Under `shared_state`, the parameter whose step all take.
  Track* leader_ = nullptr;
  /// The first of the rule's equations that needs the gradient.
  std::size_t after_lookahead_ = 0;
  std::map<NodeId, NodeId> remembered_;
};

}  // namespace gradstep::plan
