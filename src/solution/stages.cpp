// A scene's equations, in stages.
#include <fmt/format.h>

#include <algorithm>

#include "solution/stage_words.hpp"
#include "solution/values.hpp"

namespace gradstep::solution {
namespace {

using plan::Equation;
using plan::EquationId;
using plan::Phase;
using plan::Role;

bool same_stage(const Equation& a, const Equation& b) {
  return a.phase == b.phase && a.role == b.role && a.of == b.of;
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
  const bool follows_scaling = sheet.structure.dataset && sheet.structure.dataset->standardize;
  if (schedule.steps() == 1 && schedule.batches() == 1 && schedule.samples != 1 && !follows_scaling)
    return;
  Prose batch;
  if (schedule.batches() > 1) {
    const std::size_t first = schedule.first_sample(frame.time.step) + 1;
    const std::size_t count = schedule.samples_in(frame.time.step);
    batch = {count == 1 ? fmt::format("It takes sample {}.", first)
                        : fmt::format("It takes samples {} to {}.", first, first + count - 1)};
  }
  Section& section =
      sheet.add_section(Section::Kind::Part, fmt::format("Step {}", frame.time.step), batch);
  if (frame.count(plan::Samples::Batch) != 1) return;
  // A lone sample needs no table.
  Facts sample{"Sample"};
  const plan::Graph& graph = sheet.plan.graph;
  for (EquationId id = 0; id < static_cast<EquationId>(graph.equations.size()); ++id) {
    const plan::NodeId value = graph.equations[id].reference;
    if (graph.equations[id].role != Role::Sample || graph[value].samples != plan::Samples::Batch ||
        !frame.has(value))
      continue;
    sample.items.push_back({sheet.notation.symbol(id, {}),
                            {given_term(frame.values(value), graph[value].shape, sheet.rounding)}});
  }
  section.blocks.emplace_back(std::move(sample));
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
    if (first.phase == Phase::Setup) section.kind = Section::Kind::Part;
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
