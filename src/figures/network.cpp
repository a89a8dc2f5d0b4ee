// A network with its weights, activations and gradients; a big one as a row of blocks.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "figures/flow.hpp"
#include "figures/measure.hpp"
#include "figures/pictures.hpp"
#include "figures/readout.hpp"
#include "question/question.hpp"

namespace gradstep::figures {
namespace {

using document::Box;
using document::Figure;
using document::Ink;
using document::Prose;
using explain::Context;

using formula::Expr;
using plan::EquationId;
using plan::none;

constexpr std::size_t most_units = 5, most_weights_in_layer = 12, most_blocks = 36;
constexpr double widest_network = 580;

struct Layer {
  std::string activation;
  EquationId weights;
  EquationId bias;
  EquationId sum;  ///< None where there is no activation to follow it.
  EquationId output;
};

class Network {
 public:
  explicit Network(const Readout& values)
      : context_(values.context), values_(values), input_(values_.find("x")) {
    const problem::Structure& structure = context_.structure;
    for (const Text& activation : structure.activations) {
      const problem::LayerNames names = structure.names_in(layers_.size());
      layers_.push_back({shortened(question::activation_in_words(activation)),
                         values_.find(names.weights), values_.find(names.bias),
                         values_.find(names.sum), values_.find(names.output)});
    }
  }

  std::optional<Figure> draw() {
    if (input_ == none || layers_.size() >= most_blocks) return std::nullopt;
    // One arrow says nothing about a batch that its table has not said.
    const bool is_one_arrow = layers_.size() == 1 && values_.size(layers_[0].weights) == 1;
    if (is_one_arrow && context_.plan.schedule.samples > 1) return std::nullopt;
    // Labels that find no room get more of it, for as long as the page has any.
    for (int stretch = 0; is_small() && stretch < 5; ++stretch) {
      if (std::optional<Canvas> canvas = draw_units(1 + 0.25 * stretch)) {
        return std::move(*canvas).finish(caption(),
                                         "A diagram of the network's units and weights.");
      }
    }
    return draw_blocks();
  }

 private:
  bool is_small() const {
    std::size_t inputs = values_.size(input_);
    for (const Layer& layer : layers_) {
      const std::size_t units = values_.size(layer.output);
      if (std::max(inputs, units) > most_units || inputs * units > most_weights_in_layer ||
          values_.size(layer.weights) != inputs * units) {
        return false;
      }
      inputs = units;
    }
    return true;
  }

  /// From a unit to the one below it. Arrows that cross need the most room for their labels.
  double unit_pitch() const {
    for (const Layer& layer : layers_) {
      const std::size_t units = values_.size(layer.output);
      if (units > 1 && values_.size(layer.weights) > units) return 116;
    }
    return layers_.size() == 1 && values_.size(layers_[0].output) == 1 ? 62 : 72;
  }

  Expr letter(std::string_view name) const {
    return explain::as_symbol(context_.notation.letter(name));
  }

  Prose value_line(EquationId id, std::size_t unit) const {
    return values_.statement({context_.notation.symbol(id, {}, {.entry = unit})}, id, unit);
  }

  TextLines unit_lines(const Layer& layer, std::size_t unit) {
    TextLines lines;
    if (layer.bias != none) {
      lines.push_back(
          {values_.statement({letter("b")}, layer.bias, values_.size(layer.bias) > 1 ? unit : 0)});
    }
    if (values_.number(layer.sum, unit)) {
      lines.push_back({values_.statement({letter("z")}, layer.sum, unit), Ink::Forward});
    }
    lines.push_back({value_line(layer.output, unit), Ink::Forward});
    const EquationId delta = values_.gradient_of(layer.sum != none ? layer.sum : layer.output);
    if (delta != none) {
      lines.push_back({values_.statement({letter("delta")}, delta, unit), Ink::Backward});
      has_deltas_ = true;
      deltas_descend_ = context_.plan.graph.equations[delta].is_descent_delta();
    }
    return lines;
  }

  TextLines weight_lines(const Layer& layer, std::size_t from, std::size_t to) {
    const std::size_t units = values_.size(layer.output);
    const std::size_t entry = context_.structure.column_layout
                                  ? from * units + to
                                  : to * (values_.size(layer.weights) / units) + from;
    TextLines lines;
    if (const Expr weight = values_.number(layer.weights, entry)) lines.push_back({{weight}});
    if (const Expr gradient = values_.number(values_.gradient_of(layer.weights), entry)) {
      lines.push_back({{gradient}, Ink::Backward});
      has_gradients_ = true;
    }
    return lines;
  }

  /// A column of cards of one size, from `left` on and centred on the axis of the picture.
  static std::vector<Box> draw_column(Canvas& canvas, const std::vector<TextLines>& units,
                                      double left, double pitch, Ink ink) {
    Box box;
    for (const TextLines& lines : units) box = larger_of(box, card_box(lines));
    std::vector<Box> boxes;
    box.centre = {left + box.width / 2, -pitch * static_cast<double>(units.size() - 1) / 2};
    for (const TextLines& lines : units) {
      canvas.card(boxes.emplace_back(box), lines, ink);
      box.centre.y += pitch;
    }
    return boxes;
  }

  /// Each label lies on its own arrow, where it hides no other. False if one finds no place.
  static bool draw_weights(Canvas& canvas, const std::vector<Box>& from, const std::vector<Box>& to,
                           const std::vector<TextLines>& labels) {
    std::vector<document::Path> arrows;
    for (const Box& start : from) {
      for (const Box& end : to) {
        const double lean =
            std::clamp((start.centre.y - end.centre.y) / 12, -end.height / 3, end.height / 3);
        arrows.push_back({{start.right(), start.centre.y}, {end.left(), end.centre.y + lean}});
        canvas.draw({document::Shape::Kind::Arrow, {arrows.back()}, Ink::Faint, 0.7});
      }
    }
    for (std::size_t i = 0; i < arrows.size(); ++i) {
      // Arrows that cross are farthest apart near their ends.
      const double best = from.size() > 1 && to.size() > 1 ? 0.75 : 0.46;
      std::vector<document::Point> centres;
      for (int step = 0; step <= 60; ++step) {
        const double share = best + (step % 2 == 0 ? -0.01 : 0.01) * step;
        if (share > 0.1 && share < 0.82)
          centres.push_back(between(arrows[i][0], arrows[i][1], share));
      }
      if (!labels[i].empty() && !canvas.write_on_line(labels[i], centres)) return false;
    }
    return true;
  }

  std::optional<Canvas> draw_units(double stretch) {
    const double pitch = unit_pitch() * stretch;
    Canvas canvas;
    std::vector<TextLines> units;
    for (std::size_t i = 0; i < values_.size(input_); ++i)
      units.push_back({{value_line(input_, i)}});
    std::vector<Box> before = draw_column(canvas, units, 0, pitch, Ink::Faint);
    for (const Layer& layer : layers_) {
      units.clear();
      for (std::size_t i = 0; i < values_.size(layer.output); ++i)
        units.push_back(unit_lines(layer, i));
      std::vector<TextLines> labels;
      double label_width = 0;
      for (std::size_t i = 0; i < before.size() * units.size(); ++i) {
        labels.push_back(weight_lines(layer, i / units.size(), i % units.size()));
        label_width = std::max(label_width, box_of(labels.back()).width);
      }
      const bool cross = before.size() > 1 && units.size() > 1;
      const double gap = cross ? (2 * label_width + 36) * stretch : (label_width + 44) * stretch;
      std::vector<Box> boxes =
          draw_column(canvas, units, before[0].right() + gap, pitch, Ink::Forward);
      canvas.write({{{layer.activation}, Ink::Faint}},
                   {boxes[0].centre.x, boxes[0].top() - 0.7 * document::Label::line_height});
      if (boxes[0].right() > widest_network || !draw_weights(canvas, before, boxes, labels))
        return std::nullopt;
      before = std::move(boxes);
    }
    return canvas;
  }

  Prose caption() const {
    Prose words = {has_gradients_
                       ? "Each arrow has its weight and, below it, that weight's gradient."
                       : "Each arrow has its weight."};
    if (has_deltas_) {
      Expr delta =
          formula::combine(formula::Kind::Partial, {values_.differentiated(), letter("z")});
      if (deltas_descend_) delta = formula::combine(formula::Kind::Negate, {delta});
      words.insert(words.end(), {" A unit's ", letter("delta"), " is ", delta, "."});
    }
    words.emplace_back(values_.circumstances());
    return words;
  }

  Figure draw_blocks() const {
    std::vector<FlowNode> blocks = {
        {{{{context_.notation.symbol(input_, {})}}, {{count_of(values_.size(input_), "input")}}},
         {},
         Ink::Faint}};
    for (const Layer& layer : layers_) {
      const std::string sizes = fmt::format(": {}", fmt::join(values_.shape(layer.weights), " × "));
      blocks.push_back({{{{count_of(values_.size(layer.output), "unit")}},
                         {{layer.activation}, Ink::Faint},
                         {{context_.notation.symbol(layer.weights, {}), sizes}, Ink::Forward}}});
    }
    return draw_chain(blocks).finish({"The network, layer by layer."},
                                     "A block diagram of the network's layers.");
  }

  const Context& context_;
  const Readout& values_;
  const EquationId input_;
  std::vector<Layer> layers_;
  bool has_deltas_ = false;
  bool deltas_descend_ = false;
  bool has_gradients_ = false;
};

}  // namespace

std::optional<Figure> draw_network(const Readout& values) {
  return Network(values).draw();
}

std::optional<Figure> draw_architecture(const problem::Architecture& network) {
  if (network.layers.size() >= most_blocks) return std::nullopt;
  const auto sizes = [](const problem::Sizes& shape) {
    return TextLine{{problem::join_sizes(shape, " × ")}, Ink::Forward};
  };
  std::vector<FlowNode> blocks = {{{{{"input"}}, sizes(network.input)}, {}, Ink::Faint}};
  for (const problem::CountedLayer& layer : network.layers) {
    const std::string kind = shortened(layer.kind);
    blocks.push_back({{{{fmt::format("{}. {}", blocks.size(), kind)}}, sizes(layer.shape())}});
  }
  return draw_chain(blocks).finish({"Each layer with the shape of its output."},
                                   "A block diagram of the network's layers.");
}

}  // namespace gradstep::figures
