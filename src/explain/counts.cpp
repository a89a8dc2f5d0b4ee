// Shapes, parameter counts and receptive fields, layer by layer.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "explain/context.hpp"
#include "formula/search.hpp"

namespace gradstep::explain {
namespace {

using document::Calculation;
using document::Facts;
using document::Prose;
using document::Section;
using formula::Expr;
using formula::numeral;
using Topic = problem::Count::Topic;

Expr shape_of(const std::vector<std::int64_t>& sizes) {
  Expr shape = numeral(sizes[0]);
  for (std::size_t i = 1; i < sizes.size(); ++i) {
    shape = formula::combine(formula::Kind::Multiply, {shape, numeral(sizes[i])});
  }
  return shape;
}

}  // namespace

void write_counts(const Context& context) {
  const problem::Architecture& network = *context.structure.architecture;
  const auto is_asked = [&](std::string_view function) {
    return context.options.detail == solution::Detail::Full ||
           std::ranges::any_of(context.plan.questions,
                               [&](auto& ask) { return calls(ask.formula, function); });
  };
  const bool parameters = is_asked("parameter_count");
  const bool fields = is_asked("receptive_field");
  Section& opening = context.add_section(Section::Kind::Plain);
  opening.blocks.emplace_back(Facts{"Input", {}, {shape_of(network.input)}});
  if (network.input.size() > 1 &&
      std::ranges::any_of(network.layers, [](auto& layer) { return layer.receptive_field > 1; })) {
    opening.blocks.emplace_back(
        Facts{"Letters",
              {},
              {std::string("channels C, height H, width W, window K, padding P, stride S") +
               (fields ? "; receptive field R so far, and jump J between neighbours in input pixels"
                       : "")}});
  }

  document::Table summary{.header = {{"layer"}, {"kind"}, {"output"}}};
  if (parameters) summary.header.push_back({"parameters"});
  if (fields) summary.header.push_back({"receptive field"});
  Expr total;
  for (const problem::CountedLayer& layer : network.layers) {
    const auto number = static_cast<std::int64_t>(summary.rows.size() + 1);
    Section& section = context.add_section(Section::Kind::Stage, layer.description());
    if (catalog::find_activation(section.heading) != nullptr)
      section.heading.insert(0, "activation, ");
    section.heading = capitalized(section.heading);
    for (const problem::Count& count : layer.working) {
      if ((count.topic == Topic::Parameters && !parameters) ||
          (count.topic == Topic::ReceptiveField && !fields))
        continue;
      Calculation line{formula::word(count.name),
                       {{count.formula}, {count.substitution}, {numeral(count.result)}}};
      std::erase_if(line.terms, [&](const document::Term& term) {
        return &term != &line.terms.back() &&
               (!term.expr || term.expr->kind == formula::Kind::Number);
      });
      section.blocks.emplace_back(std::move(line));
      context.solution.lines.push_back({0, fmt::format("Layer {}", number), count.name,
                                        count.formula, count.substitution,
                                        std::to_string(count.result)});
    }
    section.blocks.emplace_back(Calculation{formula::word("output"), {{shape_of(layer.shape)}}});

    std::vector<Prose>& row = summary.rows.emplace_back();
    row = {{numeral(number)}, {layer.kind}, {shape_of(layer.shape)}};
    if (parameters) row.push_back({numeral(layer.parameters)});
    if (fields)
      row.push_back(layer.receptive_field > 0 ? Prose{numeral(layer.receptive_field)} : Prose{});
    if (layer.parameters == 0) continue;
    total = total ? formula::combine(formula::Kind::Add, {total, numeral(layer.parameters)})
                  : numeral(layer.parameters);
  }
  Section& closing = context.add_section(Section::Kind::Part, "The whole network");
  closing.blocks.emplace_back(std::move(summary));
  if (parameters && total && total->kind == formula::Kind::Add) {
    closing.blocks.emplace_back(
        Calculation{formula::word("parameters"), {{total}, {numeral(network.parameters)}}});
  }
}

}  // namespace gradstep::explain
