// A scene's equations, in stages.
#include <fmt/format.h>

#include <algorithm>

#include "explain/stage_words.hpp"
#include "solution/values.hpp"

namespace gradstep::explain {
namespace {

using document::Section;
using plan::Equation;
using plan::EquationId;
using plan::Phase;
using plan::Role;

bool same_stage(const Equation& a, const Equation& b) {
  return a.phase == b.phase && a.role == b.role && a.of == b.of;
}

void write_heading(const Context& context, const Frame& frame) {
  const plan::Schedule& schedule = context.plan.schedule;
  if (frame.time.after) {
    context.add_section(Section::Kind::Part, frame.time.step == schedule.start ? "At the start"
                                             : schedule.steps() == 1
                                                 ? "After the update"
                                                 : fmt::format("After step {}", frame.time.step));
    return;
  }
  const bool follows_scaling = context.structure.dataset && context.structure.dataset->standardize;
  if (schedule.steps() == 1 && schedule.batches() == 1 && schedule.samples != 1 && !follows_scaling)
    return;
  document::Prose batch;
  if (schedule.batches() > 1) {
    const std::size_t first = schedule.first_sample(frame.time.step) + 1;
    const std::size_t count = schedule.samples_in(frame.time.step);
    batch = {count == 1 ? fmt::format("It takes sample {}.", first)
                        : fmt::format("It takes samples {} to {}.", first, first + count - 1)};
  }
  Section& section =
      context.add_section(Section::Kind::Part, fmt::format("Step {}", frame.time.step), batch);
  if (frame.count(plan::Samples::Batch) != 1) return;
  // A lone sample needs no table.
  document::Facts sample{"Sample"};
  const plan::Graph& graph = context.plan.graph;
  for (EquationId id = 0; id < static_cast<EquationId>(graph.equations.size()); ++id) {
    const plan::NodeId value = graph.equations[id].reference;
    if (graph.equations[id].role != Role::Sample || graph[value].samples != plan::Samples::Batch ||
        !frame.has(value))
      continue;
    sample.items.push_back(
        {context.notation.symbol(id, {}),
         {solution::given_term(frame.values(value), graph[value].shape, context.rounding)}});
  }
  section.blocks.emplace_back(std::move(sample));
}

/// Classes are read off a table, not calculated; only the share that is right has working.
bool is_tabled(const Equation& equation) {
  return equation.role == Role::Classification && equation.name != "accuracy";
}

/// Says after an equation's first line what it is in an LSTM or a GRU: "forget gate".
void name_gate(const Context& context, EquationId id, document::Block& block) {
  auto* line = std::get_if<document::Calculation>(&block);
  for (const Cell& cell : context.outline.cells) {
    const std::string_view role = cell.role_of(id);
    if (line != nullptr && line->remark.empty() && !role.empty())
      line->remark = {std::string(role)};
  }
}

}  // namespace

void write_scene(const Context& context, const Scene& scene) {
  if (scene.equations.empty() || context.recording.readings[scene.watch].empty()) return;
  const Frame frame(context.plan, scene, context.recording);
  const std::deque<Equation>& equations = context.plan.graph.equations;
  bool has_heading = false;
  for (Run rest = scene.equations; !rest.empty();) {
    const Equation& first = equations[rest[0]];
    const auto end = std::ranges::find_if(
        rest, [&](EquationId id) { return !same_stage(first, equations[id]); });
    const Run run(rest.begin(), end);
    rest = Run(end, rest.end());
    if (!has_heading && first.phase != Phase::Setup) {
      write_heading(context, frame);
      has_heading = true;
    }
    Section section =
        context.working.stage(frame, run[0], [&] { return stage_for(context, frame, run); });
    section.blocks.reserve(run.size());
    if (first.phase == Phase::Setup) section.kind = Section::Kind::Part;
    // The why of each stage is told once.
    if (!frame.time.after && &scene != context.outline.scenes.data()) section.why.clear();
    const bool is_first_scene = &scene == context.outline.scenes.data();
    if (is_first_scene && first.role == Role::Forward && first.phase == Phase::Step)
      section.id = Section::Id::FirstForwardPass;
    for (const EquationId id : run) {
      if (is_tabled(equations[id])) continue;
      const std::size_t place = section.blocks.size();
      context.working.write(id, frame, section, context.solution.lines);
      if (place < section.blocks.size()) name_gate(context, id, section.blocks[place]);
    }
    if (!context.options.document) continue;
    if (first.role == Role::Forward) write_outputs(context, frame, first.phase, section);
    if (!section.blocks.empty()) context.solution.document.sections.push_back(std::move(section));
  }
}

}  // namespace gradstep::explain
