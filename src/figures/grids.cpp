// The window for output (r, c) has its corner at (r·stride - padding, c·stride - padding) of the
// input, and its cells lie `dilation` apart.
#include "figures/grids.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "catalog/formulas.hpp"
#include "figures/measure.hpp"
#include "plan/lower/lower.hpp"

namespace gradstep::figures {
namespace {

using document::Box;
using document::Figure;
using document::Ink;
using document::Prose;
using document::Shape;
using formula::Expr;
using formula::Kind;
using plan::NodeId;
using Numbers = std::span<const number::Real>;
/// Down and across.
using Extent = std::array<std::size_t, 2>;

constexpr std::size_t most_grid_side = 12, most_grid_entries = 4096;
constexpr double widest_grids = 580;

/// The size of a tensor's first matrix. A flat vector is one row.
Extent plane_of(const number::Shape& shape) {
  return {shape.size() < 2 ? 1 : shape[shape.size() - 2], shape.empty() ? 1 : shape.back()};
}

/// Numbers in equal cells, with a border of zeros for any padding.
class NumberGrid {
 public:
  NumberGrid(const Readout& values, Numbers numbers, Extent size, Extent padding = {})
      : rows(size[0] + 2 * padding[0]),
        columns(size[1] + 2 * padding[1]),
        texts_(rows * columns, {{formula::numeral("0")}, Ink::Faint}) {
    for (std::size_t i = 0; i < size[0] * size[1]; ++i) {
      TextLine& text = texts_[(i / size[1] + padding[0]) * columns + i % size[1] + padding[1]];
      text = {{values.number(numbers[i])}};
      cell_width_ = std::max(cell_width_, width_of(text.text) + 7);
    }
  }

  /// The box round some cells. The grid is centred on the line y = 0.
  Box cells(Extent first, Extent count = {1, 1}) const {
    const auto middle = [&](std::size_t axis) {
      return static_cast<double>(first[axis]) + static_cast<double>(count[axis]) / 2;
    };
    return {
        {left + cell_width_ * middle(1), cell_height * (middle(0) - static_cast<double>(rows) / 2)},
        cell_width_ * static_cast<double>(count[1]),
        cell_height * static_cast<double>(count[0])};
  }
  Box whole() const { return cells({0, 0}, {rows, columns}); }

  void draw(Canvas& canvas) const {
    for (std::size_t i = 0; i < texts_.size(); ++i) {
      const Box cell = cells({i / columns, i % columns});
      canvas.paint(rectangle(cell, Ink::Faint, 0.3, texts_[i].ink == Ink::Faint ? 0.08 : 0));
      canvas.write({texts_[i]}, cell.centre);
    }
  }

  static Shape rectangle(const Box& box, Ink ink, double weight, double fill) {
    return {Shape::Kind::Card,
            {{{box.left(), box.top()}, {box.right(), box.bottom()}}},
            ink,
            weight,
            fill};
  }

  static constexpr double cell_height = 22;
  const std::size_t rows;
  const std::size_t columns;
  double left = 0;

 private:
  TextLines texts_;
  double cell_width_ = cell_height;
};

struct Window {
  Extent size;
  Extent stride;
  Extent padding;
  Extent dilation;
};

/// The number or the pair that a call gives for an argument; `usual` if it gives none.
std::optional<Extent> argument_named(const Expr& call, std::string_view name, Extent usual) {
  const catalog::Function& function = *catalog::find_function(call->text);
  const Expr signature = catalog::formula_of(function.signature);
  const std::vector<Expr> arguments = plan::arguments_of(call, function);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Expr& typed = arguments[i];
    if (signature[i]->text != name || !typed) continue;
    const auto down = as_whole((typed->kind == Kind::List ? typed[0] : typed)->text);
    const auto across = as_whole((typed->kind == Kind::List ? typed[1] : typed)->text);
    if (!down || !across) return std::nullopt;
    return Extent{static_cast<std::size_t>(*down), static_cast<std::size_t>(*across)};
  }
  return usual;
}

/// Nothing if a size is not typed as a number.
std::optional<Window> window_of(const plan::Graph& graph, const GridCall& shown) {
  const Expr& call = graph.call_of(shown.call).look;
  const bool pools = call->text != "conv";
  const std::optional<Extent> size =
      pools ? argument_named(call, "size", {}) : plane_of(graph[shown.nodes[1]].shape);
  if (!size) return std::nullopt;
  const auto stride = argument_named(call, "stride", pools ? *size : Extent{1, 1});
  const auto padding = argument_named(call, "padding", {0, 0});
  const auto dilation = argument_named(call, "dilation", {1, 1});
  if (!stride || !padding || !dilation) return std::nullopt;
  Window window{*size, *stride, *padding, *dilation};
  if (graph[shown.nodes[0]].shape.size() == 1) {
    window.size[0] = 1;
    window.padding[0] = 0;
  }
  return window;
}

/// Marks one entry of the output, and the window that gives it.
void mark_window(Canvas& canvas, const NumberGrid& input, const NumberGrid& output,
                 const Window& window, Extent place, bool is_first) {
  const Ink ink = is_first ? Ink::Forward : Ink::Backward;
  const Extent corner = {place[0] * window.stride[0], place[1] * window.stride[1]};
  const Extent reach = {(window.size[0] - 1) * window.dilation[0] + 1,
                        (window.size[1] - 1) * window.dilation[1] + 1};
  for (std::size_t i = 0; is_first && i < window.size[0] * window.size[1]; ++i) {
    const Extent cell = {corner[0] + i / window.size[1] * window.dilation[0],
                         corner[1] + i % window.size[1] * window.dilation[1]};
    canvas.paint(NumberGrid::rectangle(input.cells(cell), ink, 0, 0.16));
  }
  if (is_first) canvas.paint(NumberGrid::rectangle(output.cells(place), ink, 0, 0.16));
  for (Box box : {input.cells(corner, reach), output.cells(place)}) {
    // The second outline lies just inside its cells, so that both show where they overlap.
    if (!is_first) box = {box.centre, box.width - 4, box.height - 4};
    Shape outline = NumberGrid::rectangle(box, ink, is_first ? 1.3 : 1, 0);
    outline.dashed = !is_first;
    canvas.paint(std::move(outline));
  }
}

Prose window_caption(const std::string& function, const Window& window, bool has_second,
                     bool has_channels) {
  Prose words = {
      function == "conv"
          ? "The shaded window times the kernel, entry by entry, adds up to the shaded output."
      : function == "maxpool" ? "The largest entry of the shaded window is the shaded output."
                              : "The mean of the shaded window is the shaded output."};
  if (function == "conv" && has_channels)
    words = {"The shaded windows of all channels give the shaded output."};
  if (has_second) words.emplace_back(" The dashed window gives the next.");
  if (window.padding != Extent{}) words.emplace_back(" The grey zeros are padding.");
  return words;
}

/// A grid's symbol or short formula, such as X ∗ K; or else its role.
Prose title_of(const Readout& values, NodeId node, const char* role) {
  constexpr double widest_title = 75;
  Expr name = values.written(node);
  if (name && name->kind == Kind::Call && name->text == "conv")
    name = formula::call("conv", {name[0], name[1]});
  return name && is_flat(name) && width_of({name}) < widest_title ? Prose{name} : Prose{role};
}

std::optional<Figure> draw_window(const Readout& values, const GridCall& shown, Numbers numbers) {
  constexpr double gap = 34;
  const plan::Graph& graph = values.context.plan.graph;
  const std::optional<Window> window = window_of(graph, shown);
  if (!window || std::max(window->padding[0], window->padding[1]) > most_grid_side / 2)
    return std::nullopt;
  const std::string& function = graph.call_of(shown.call).look->text;

  std::vector<NumberGrid> grids;
  bool has_more_planes = false;
  for (const NodeId node : shown.nodes) {
    const Extent size = plane_of(graph[node].shape);
    const double left = grids.empty() ? 0 : grids.back().whole().right() + gap;
    grids.emplace_back(values, numbers, size, grids.empty() ? window->padding : Extent{}).left =
        left;
    has_more_planes = has_more_planes || graph.size(node) > size[0] * size[1];
    numbers = numbers.subspan(graph.size(node));
  }
  const NumberGrid& output = grids.back();
  if (output.whole().right() > widest_grids) return std::nullopt;

  Canvas canvas;
  for (const NumberGrid& grid : grids) grid.draw(canvas);
  const bool has_second = output.rows * output.columns > 1;
  mark_window(canvas, grids[0], output, *window, {0, 0}, true);
  if (has_second)
    mark_window(canvas, grids[0], output, *window, {1 / output.columns, 1 % output.columns}, false);
  for (std::size_t i = 0; i < grids.size(); ++i) {
    const Box box = grids[i].whole();

    const char* role = i == 0 ? "input" : i + 1 == grids.size() ? "output" : "kernel";
    canvas.write({{title_of(values, shown.nodes[i], role)}}, {box.centre.x, box.top() - 9});
    if (i + 2 == grids.size()) {
      canvas.draw({Shape::Kind::Arrow,
                   {{{box.right() + 6, 0}, {box.right() + gap - 6, 0}}},
                   Ink::Faint,
                   0.8});
    }
  }
  const bool has_channels =
      graph[shown.nodes[0]].shape.size() == 3 && graph[shown.nodes[0]].shape[0] > 1;
  Prose caption = window_caption(function, *window, has_second, has_channels);
  if (function == "conv" && graph.call_of(shown.call).args.size() > 2)
    caption.emplace_back(" The output includes the bias.");
  if (has_more_planes) caption.emplace_back(" Only the first channel is drawn.");
  caption.emplace_back(values.circumstances(false));
  return std::move(canvas).finish(caption,
                                  "A window on the input, beside the output that it gives.");
}

std::optional<Figure> draw_attention(const Readout& values, const GridCall& shown,
                                     Numbers numbers) {
  const NumberGrid grid(values, numbers, plane_of(values.context.plan.graph[shown.call].shape));
  if (grid.whole().width > widest_grids) return std::nullopt;
  Canvas canvas;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    // Dark text stays readable on the strongest shade.
    const double shade = std::round(50 * std::clamp(numbers[i].approximate(), 0.0, 1.0)) / 100;
    if (shade > 0)
      canvas.paint(NumberGrid::rectangle(grid.cells({i / grid.columns, i % grid.columns}),
                                         Ink::Forward, 0, shade));
  }
  grid.draw(canvas);
  const Box box = grid.whole();
  for (std::size_t row = 0; row < grid.rows; ++row) {
    const TextLines name = {{{"query ", formula::numeral(row + 1)}, Ink::Faint}};
    canvas.write(name, {box.left() - 4 - box_of(name).width / 2, grid.cells({row, 0}).centre.y});
  }
  for (std::size_t column = 0; column < grid.columns; ++column) {
    canvas.write({{{formula::numeral(column + 1)}, Ink::Faint}},
                 {grid.cells({0, column}).centre.x, box.top() - 8});
  }
  canvas.write({{{"key"}, Ink::Faint}}, {box.centre.x, box.top() - 20});
  Prose caption = {"The attention weights"};
  if (values.context.plan.graph.equation_of(shown.nodes[0]) != plan::none)
    caption.insert(caption.end(), {" ", values.written(shown.nodes[0])});
  caption.emplace_back(". The stronger the colour, the more a query takes from that key's value." +
                       values.circumstances(false));
  return std::move(canvas).finish(caption, "The attention weights as a heat map.");
}

/// Whether the forward pass multiplies a matrix of values by these weights, from the left.
bool weighs_values(const plan::Graph& graph, NodeId weights) {
  for (NodeId id = weights; id < static_cast<NodeId>(graph.size()); ++id) {
    const plan::Node& node = graph[id];
    if (node.is(number::Primitive::MatMul) &&
        graph.holder_of(node.inputs[0]) == graph.holder_of(weights) &&
        graph[node.inputs[1]].shape.size() == 2 && node.owner != plan::none &&
        graph.equations[node.owner].role == plan::Role::Forward) {
      return true;
    }
  }
  return false;
}

/// What a call's picture shows; nothing if it has none.
std::vector<NodeId> nodes_drawn(const plan::Graph& graph, NodeId id,
                                const plan::Equation& equation) {
  if (!graph.is_written(id, Kind::Call)) return {};
  const plan::Call& call = graph.call_of(id);
  const NodeId result = id == equation.definition ? equation.reference : id;
  if (call.look->text == "conv") return {call.args[0], call.args[1], result};
  if (lists("maxpool avgpool", call.look->text)) return {call.args[0], result};
  if (call.look->text == "softmax" && weighs_values(graph, result)) return {result};
  return {};
}

}  // namespace

std::vector<GridCall> grid_calls(const plan::Graph& graph, const explain::Scene& scene) {
  constexpr std::size_t most_pictures = 4;
  const auto is_small = [&](NodeId node) {
    return std::ranges::max(plane_of(graph[node].shape)) <= most_grid_side &&
           graph.size(node) <= most_grid_entries;
  };
  std::vector<GridCall> calls;
  for (const plan::EquationId id : scene.equations) {
    const plan::Equation& equation = graph.equations[id];
    if (equation.role != plan::Role::Forward || equation.phase != plan::Phase::Step) continue;
    for (std::set<NodeId> pending = {equation.definition};
         !pending.empty() && calls.size() < most_pictures;) {
      const NodeId node = pending.extract(std::prev(pending.end())).value();
      std::vector<NodeId> nodes = nodes_drawn(graph, node, equation);
      if (!nodes.empty() && std::ranges::all_of(nodes, is_small))
        calls.push_back({node, std::move(nodes)});
      pending.insert(graph.operands(node).begin(), graph.operands(node).end());
    }
  }
  std::ranges::sort(calls, {}, &GridCall::call);
  return calls;
}

std::optional<Figure> draw_grids(const Readout& values, const GridCall& shown, Numbers numbers) {
  return shown.nodes.size() == 1 ? draw_attention(values, shown, numbers)
                                 : draw_window(values, shown, numbers);
}

}  // namespace gradstep::figures
