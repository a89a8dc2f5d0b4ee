// Notes on choices that shaped the numbers.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/spelling.hpp"
#include "explain/context.hpp"

namespace gradstep::explain {
namespace {

using document::Paragraph;
using document::Section;

void add_note(Section& section, document::Prose text) {
  section.blocks.emplace_back(Paragraph{std::move(text), document::Tone::Note});
}

void write_kinks(const Context& context, const KinkWatch& watch, Section& section) {
  std::map<std::pair<std::string, std::string>, std::set<std::int64_t>> steps_by_kink;
  for (const engine::Reading& reading : context.recording.readings[watch.watch]) {
    for (std::size_t i = 0; i < watch.kinks.size(); ++i) {
      if (context.recording.values_of(reading)[i].whole() == 0) continue;
      steps_by_kink[{watch.kinks[i]->equation, watch.kinks[i]->note}].insert(reading.step);
    }
  }
  for (const auto& [kink, steps] : steps_by_kink) {
    std::vector<std::string> numbers;
    for (const std::int64_t step : steps) numbers.push_back(std::to_string(step));
    const std::string when =
        context.outline.watches[watch.watch].moment.after ? "After the last step, the"
        : context.plan.schedule.steps() == 1
            ? "The"
            : fmt::format("In step{} {}, the", steps.size() > 1 ? "s" : "", list_few(numbers, 6));
    add_note(section, {when + " formula for ", as_symbol(context.notation.letter(kink.first)),
                       fmt::format(" {}.", kink.second)});
  }
}

/// One of the optimizer's values that carrying rounds to 0, as it does Adam's small v; or "".
std::string lost_by_carrying(const Context& context) {
  const Frame frame(context.plan, context.outline.scenes[0], context.recording);
  for (const plan::EquationId id : frame.scene.equations) {
    const plan::Equation& equation = context.plan.graph.equations[id];
    if (equation.role != plan::Role::Rule || !frame.has(equation.definition)) continue;
    const auto carried = frame.values(equation.reference);
    for (std::size_t i = 0; i < carried.size(); ++i) {
      if (carried[i].whole() == 0 && frame.values(equation.definition)[i].whole() != 0)
        return equation.name;
    }
  }
  return {};
}

bool uses_euler(const plan::Graph& graph) {
  for (plan::NodeId id = 0; id < static_cast<plan::NodeId>(graph.size()); ++id) {
    if (graph[id].op == plan::Op::Call && graph.call_of(id).style == plan::Call::Style::Euler)
      return true;
  }
  return false;
}

}  // namespace

void write_notes(const Context& context, Section& section) {
  if (const auto& until = context.plan.until) {
    const std::int64_t last = context.recording.last_step;
    const formula::Expr condition = subject_of(context, *until, std::nullopt);
    add_note(section,
             {context.recording.met_until
                  ? fmt::format("The run stops at step {}, the first at which ", last)
                  : fmt::format("The run ends at its cap, step {}, without reaching ", last),
              condition->kind == formula::Kind::Bracketed ? condition[0] : condition, "."});
  }
  const std::size_t before_kinks = section.blocks.size();
  for (const KinkWatch& watch : context.outline.kinks) write_kinks(context, watch, section);
  if (section.blocks.size() > before_kinks) {
    std::get<Paragraph>(section.blocks.back())
        .text.emplace_back(" Courses differ here; \"kinks\" in the problem file sets yours.");
  }
  if (uses_euler(context.plan.graph)) add_note(section, {"Here e is Euler's number, 2.71828..."});
  if (context.structure.carry) {
    add_note(section, {"Each value is rounded before later lines use it, as on paper."});
    if (const std::string lost = lost_by_carrying(context); !lost.empty()) {
      add_note(section,
               {fmt::format("That makes {} 0, which it is not; significant digits in place "
                            "of decimals would keep it.",
                            lost)});
    }
  }
}

}  // namespace gradstep::explain
