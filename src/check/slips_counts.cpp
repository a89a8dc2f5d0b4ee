// Slips in the shapes and counts of an architecture. Each rewrites the formulas that are printed.
#include <algorithm>

#include "check/rewriting.hpp"

namespace gradstep::check {
namespace {

using problem::Count;

/// Rewrites each part of the formulas on one topic.
Ways recounting(const StatedProblem& stated, Count::Topic topic, Expr (*change)(const Expr&),
                std::string detail = {}) {
  const auto recount = [=](problem::Structure& structure) {
    if (!structure.architecture) return;
    structure.architecture =
        problem::recounted(*structure.architecture, [=](Count::Topic about, const Expr& formula) {
          return about == topic ? change(formula) : formula;
        });
  };
  return only_if(stated.structure.architecture.has_value(),
                 {{{.structure = recount}, std::move(detail)}});
}

Expr with_value(const Expr& formula, std::string_view name, int value) {
  return changed(formula, [&](const Expr& part) {
    return part->kind == Kind::Name && part->text == name ? formula::numeral(value) : part;
  });
}

std::size_t sizes_in(const Expr& term) {
  std::size_t count = term->kind == Kind::Name ? 1 : 0;
  for (const Expr& arg : term->args) count += sizes_in(arg);
  return term->kind == Kind::Power ? 2 * count : count;
}

/// A matrix of weights is a product of sizes, and a vector of biases has just one.
Expr without_biases(const Expr& formula) {
  if (formula->kind == Kind::Name) return formula::numeral(0);
  return changed(formula, [](const Expr& part) {
    const bool adds_biases =
        part->kind == Kind::Add && sizes_in(part[0]) > 1 && sizes_in(part[1]) == 1;
    return adds_biases ? part[0] : part;
  });
}

Ways no_bias_count(const StatedProblem& stated) {
  return recounting(stated, Count::Topic::Parameters, without_biases);
}

Ways no_input_channels(const StatedProblem& stated) {
  return recounting(stated, Count::Topic::Parameters,
                    [](const Expr& formula) { return with_value(formula, "C_in", 1); });
}

Ways no_padding(const StatedProblem& stated) {
  const auto on_one_side = [](const Expr& formula) {
    return changed(formula, [](const Expr& part) {
      return part->kind == Kind::Multiply && part[1]->text == "P" ? part[1] : part;
    });
  };
  return recounting(stated, Count::Topic::Shape,
                    [](const Expr& formula) { return with_value(formula, "P", 0); }) +
         recounting(stated, Count::Topic::Shape, on_one_side, "It was added on one side only.");
}

Ways no_stride(const StatedProblem& stated) {
  return recounting(stated, Count::Topic::Shape,
                    [](const Expr& formula) { return with_value(formula, "S", 1); });
}

Ways no_first_window(const StatedProblem& stated) {
  return recounting(stated, Count::Topic::Shape, [](const Expr& formula) {
    const bool adds_one = formula->kind == Kind::Add && formula[1]->text == "1";
    return adds_one ? formula[0] : formula;
  });
}

Ways channels_last(const StatedProblem& stated) {
  const auto turn = [](problem::Structure& structure) {
    if (!structure.architecture) return;
    for (problem::CountedLayer& layer : structure.architecture->layers) {
      if (layer.receptive_field == 0) continue;
      std::rotate(layer.shape.begin(), layer.shape.begin() + 1, layer.shape.end());
    }
  };
  return only_if(stated.structure.architecture.has_value(), {{{.structure = turn}}});
}

constexpr Slip count_table[] = {
    {"no-bias-count", 87, "The biases were not counted. Each unit or filter has one.",
     "What does each unit or filter learn besides its weights?", no_bias_count},
    {"no-input-channels", 81,
     "A filter was counted for one input channel. It has weights for every one.",
     "How deep is one filter?", no_input_channels},
    {"no-padding", 80, "The padding was left out of the output's size.",
     "How large is the input once it is padded?", no_padding},
    {"channels-last", 72, "The channels were written last. In this problem they come first.",
     "In which order does the problem write the axes of its input?", channels_last},
    {"no-first-window", 61,
     "The window's moves were counted, but not its first position, which is the formula's + 1.",
     "How many outputs are there if the window cannot move at all?", no_first_window},
    {"no-stride", 53, "The window was moved by 1, not by its stride.",
     "How far does the window move each time?", no_stride},
};

}  // namespace

std::span<const Slip> counting_slips() {
  return count_table;
}

}  // namespace gradstep::check
