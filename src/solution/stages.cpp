// A scene's equations in stages, each under a heading with a sentence on why.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "plan/rule.hpp"
#include "solution/sheet.hpp"
#include "solution/values.hpp"

namespace gradstep::solution {
namespace {

using plan::Equation;
using plan::EquationId;
using plan::Phase;
using plan::Role;
using Run = std::span<const EquationId>;

bool same_stage(const Equation& a, const Equation& b) {
  return a.phase == b.phase && a.role == b.role && a.of == b.of;
}

bool any(const Sheet& sheet, Run run, const std::function<bool(const Equation&)>& holds) {
  return std::ranges::any_of(run,
                             [&](EquationId id) { return holds(sheet.plan.graph.equations[id]); });
}

/// The catalog functions whose slopes a stage writes as f′.
std::set<const catalog::Function*> primed_in(const plan::Graph& graph, Run run) {
  std::set<const catalog::Function*> functions;
  for (const EquationId id : run) {
    for (const plan::NodeId node : operands_shown(graph, id)) {
      if (graph[node].op == plan::Op::Call &&
          graph.call_of(node).style == plan::Call::Style::Slope) {
        functions.insert(graph.call_of(node).function);
      }
    }
  }
  return functions;
}

Section gradient_stage(const Sheet& sheet, Run run) {
  const plan::Graph& graph = sheet.plan.graph;
  if (!any(sheet, run, [](const Equation& e) { return !e.is_supplied; })) {
    return {Section::Kind::Stage, "Gradient", {"The question supplies it."}};
  }
  const EquationId of = graph.equations[run[0]].of;
  if (sheet.plan.landmarks.output == plan::none && of == plan::none) {
    return {Section::Kind::Stage, "Gradient", {"Differentiate, then put in the current values."}};
  }
  Prose why = {"The chain rule carries the gradient back from "};
  if (of != plan::none) {
    why.emplace_back(sheet.notation.symbol(of, {}));
    why.emplace_back(".");
  } else {
    why.emplace_back(sheet.structure.gradients.empty() ? "the loss." : "where it is given.");
  }
  const auto skips_output = [&](const Equation& e) {
    return e.of == plan::none && e.via != plan::none &&
           graph.equations[e.via].role == Role::Forward &&
           std::ranges::none_of(e.uses, [&](EquationId used) {
             return graph.equations[used].role == Role::Gradient;
           });
  };
  if (any(sheet, run, skips_output)) {
    why.emplace_back(
        " The output's slope cancels against the logarithm's, which leaves the plain error.");
  }
  if (any(sheet, run, [](const Equation& e) { return e.is_share; })) {
    why.emplace_back(" A value that is used more than once gets the sum of its paths.");
  }
  for (const catalog::Function* function : primed_in(graph, run)) {
    why.emplace_back(" ");
    why.emplace_back(as_symbol(slope_of(function->name(), {})));
    why.emplace_back(fmt::format(" {}.", function->slope_in_words));
  }
  return {Section::Kind::Stage, "Backward pass", why};
}

Section rule_stage(const Sheet& sheet) {
  const catalog::Rule& rule = *sheet.plan.rule;
  if (rule.optimizer == nullptr)
    return {Section::Kind::Stage, "Optimizer", {"The rule's own values."}};
  const char* heading = plan::sets(rule, "velocity") ? "Velocity"
                        : plan::sets(rule, "error")  ? "Error"
                        : plan::sets(rule, "m")      ? "Moments"
                                                     : "Accumulate";
  return {Section::Kind::Stage, heading, {std::string(rule.optimizer->idea)}};
}

Section update_stage(const Sheet& sheet) {
  const catalog::Rule& rule = *sheet.plan.rule;
  const problem::Optimizer& optimizer = *sheet.structure.optimizer;
  const bool is_plain = rule.optimizer != nullptr && rule.equations.size() == 1;
  std::string why = optimizer.maximize && is_plain ? "Each parameter moves up the slope."
                    : is_plain                     ? std::string(rule.optimizer->idea)
                                                   : "Each parameter takes its step.";
  if (!optimizer.project.empty()) why += " It is then brought back into the allowed set.";
  return {Section::Kind::Stage, "Update", {why}};
}

Section stage_for(const Sheet& sheet, const Frame& frame, Run run) {
  const Equation& first = sheet.plan.graph.equations[run[0]];
  const auto stage = [](const char* heading, Prose why) {
    return Section{Section::Kind::Stage, heading, std::move(why)};
  };
  switch (first.role) {
    case Role::Scaling:
      return stage("Scale the features",
                   {"Each has the training rows' mean taken off and is divided by "
                    "their standard deviation; x is scaled from here on."});
    case Role::Lookahead:
      return stage("Look ahead", {"The gradient is taken here, not at ",
                                  sheet.notation.symbol(first.subject, frame.time), "."});
    case Role::Forward:
      if (first.phase == Phase::Test)
        return stage("Test samples", {"The same model, on samples it never trained on."});
      if (first.phase == Phase::After) {
        return stage("Forward pass", {frame.time.step == sheet.plan.schedule.start
                                          ? "At the starting parameters."
                                          : "The same model, with the new parameters."});
      }
      return stage("Forward pass", {"Each value follows from those before it."});
    case Role::Loss:
      return stage(
          first.phase == Phase::Test ? "Test loss" : "Loss",
          {sheet.plan.landmarks.target != plan::none ? "How far the output is from the target."
                                                     : "Its value at this point."});
    case Role::Gradient: return gradient_stage(sheet, run);
    case Role::Curvature:
      return stage(
          "Curvature",
          {any(sheet, run, [](auto& e) { return e.name == "newton_step"; })
               ? "The Hessian H holds the second derivatives, and the step d solves H d = g."
               : "The Hessian H holds the second derivatives."});
    case Role::Adjustment:
      return stage("Adjust the gradient", {"The rule then uses this in its place."});
    case Role::Rate:
      return stage("Learning rate",
                   {sheet.structure.optimizer->line_search
                        ? "The rate that reaches the lowest point along the gradient."
                        : "It depends on the step."});
    case Role::Rule: return rule_stage(sheet);
    case Role::Update: return update_stage(sheet);
    case Role::Classification:
      return stage(first.phase == Phase::Test ? "Classify the test samples" : "Classify",
                   {"The class is that of the largest output; a single output is rounded."});
    default: return stage("What is asked", {});
  }
}

void write_heading(const Sheet& sheet, const Frame& frame) {
  const plan::Schedule& schedule = sheet.plan.schedule;
  if (frame.time.after) {
    sheet.add_section(Section::Kind::Part, frame.time.step == schedule.start ? "At the start"
                                           : schedule.steps() == 1
                                               ? "After the update"
                                               : fmt::format("After step {}", frame.time.step));
    return;
  }
  if (schedule.steps() == 1 && schedule.batches() == 1) return;
  Prose batch;
  if (schedule.batches() > 1) {
    const std::size_t first = schedule.first_sample(frame.time.step) + 1;
    const std::size_t count = schedule.samples_in(frame.time.step);
    batch = {count == 1 ? fmt::format("It takes sample {}.", first)
                        : fmt::format("It takes samples {} to {}.", first, first + count - 1)};
  }
  sheet.add_section(Section::Kind::Part, fmt::format("Step {}", frame.time.step), batch);
}

/// Classes are read off a table, not calculated; only the share that is right has working.
bool is_tabled(const Equation& equation) {
  return equation.role == Role::Classification && equation.name != "accuracy";
}

}  // namespace

void write_scene(const Sheet& sheet, const Scene& scene) {
  if (scene.equations.empty() || sheet.recording.readings[scene.watch].empty()) return;
  const Frame frame(sheet.plan, scene, sheet.recording);
  const std::deque<Equation>& equations = sheet.plan.graph.equations;
  bool has_heading = false;
  for (Run rest = scene.equations; !rest.empty();) {
    const Equation& first = equations[rest[0]];
    const auto end = std::ranges::find_if(
        rest, [&](EquationId id) { return !same_stage(first, equations[id]); });
    const Run run(rest.begin(), end);
    rest = Run(end, rest.end());
    if (!has_heading && first.phase != Phase::Setup) {
      write_heading(sheet, frame);
      has_heading = true;
    }
    Section section = stage_for(sheet, frame, run);
    if (first.phase == Phase::Setup) section.kind = Section::Kind::Plain;
    // The why of each stage is told once.
    if (!frame.time.after && &scene != sheet.outline.scenes.data()) section.why.clear();
    for (const EquationId id : run) {
      if (!is_tabled(equations[id])) sheet.working.write(id, frame, section, sheet.solution.lines);
    }
    if (!sheet.options.document) continue;
    if (first.role == Role::Forward) write_outputs(sheet, frame, first.phase, section);
    if (!section.blocks.empty()) sheet.solution.document.sections.push_back(std::move(section));
  }
}

}  // namespace gradstep::solution
