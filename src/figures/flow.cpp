// The layered drawing of a graph, after Sugiyama: an arrow that skips layers gets a place of its
// own in each, and every layer is sorted by where its neighbours are.
#include "figures/flow.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace gradstep::figures {
namespace {

using document::Box;
using document::Ink;
using document::Point;
using document::Shape;

constexpr double layer_gap = 24, card_gap = 9, widest = 520, tallest = 680, row_width = 420;

/// A card, or the place where an arrow passes through a layer. `box.centre.x` runs with the flow.
struct Slot {
  Box box;
  std::size_t layer = 0;
  std::vector<std::size_t> before;
  std::vector<std::size_t> after;
};

class Layout {
 public:
  Layout(const std::vector<FlowNode>& nodes, bool downwards)
      : nodes_(nodes), downwards_(downwards) {
    for (const FlowNode& node : nodes) {
      Slot slot{turned(card_box(node.lines))};
      for (const std::size_t input : node.inputs)
        slot.layer = std::max(slot.layer, slots_[input].layer + 1);
      slots_.push_back(slot);
    }
    delay_inputs();
    for (std::size_t to = 0; to < nodes.size(); ++to) {
      for (const std::size_t from : nodes[to].inputs) connect(from, to);
    }
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      layers_.resize(std::max(layers_.size(), slots_[i].layer + 1));
      layers_[slots_[i].layer].push_back(i);
    }
    space_layers();
    constexpr int sweeps = 6;
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      for (auto& layer : layers_) settle(layer, &Slot::before);
      std::for_each(layers_.rbegin(), layers_.rend(),
                    [&](auto& layer) { settle(layer, &Slot::after); });
    }
  }

  bool fits() const {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (const Slot& slot : slots_) {
      low = std::min(low, slot.box.top());
      high = std::max(high, slot.box.bottom());
    }
    const Box whole = turned({{}, length_, high - low});
    return whole.width <= widest && whole.height <= tallest;
  }

  Canvas draw() const {
    Canvas canvas;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      for (const std::size_t next : slots_[i].after) draw_arrow(canvas, i, next);
    }
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      canvas.card(turned(slots_[i].box), nodes_[i].lines, nodes_[i].ink);
    }
    return canvas;
  }

 private:
  Box turned(const Box& box) const {
    return downwards_ ? Box{{box.centre.y, box.centre.x}, box.height, box.width} : box;
  }

  /// An input stands just before its first use.
  void delay_inputs() {
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      std::size_t first_use = SIZE_MAX;
      for (std::size_t user = i + 1; user < nodes_.size(); ++user) {
        if (std::ranges::count(nodes_[user].inputs, i) > 0)
          first_use = std::min(first_use, slots_[user].layer);
      }
      if (nodes_[i].inputs.empty() && first_use != SIZE_MAX) slots_[i].layer = first_use - 1;
    }
  }

  /// The arrows that leave one card share their way for as long as they can.
  void connect(std::size_t from, std::size_t to) {
    while (slots_[from].layer + 1 < slots_[to].layer) {
      const std::vector<std::size_t>& after = slots_[from].after;
      const auto way =
          std::ranges::find_if(after, [&](auto slot) { return slot >= nodes_.size(); });
      if (way != after.end()) {
        from = *way;
        continue;
      }
      slots_.push_back({{}, slots_[from].layer + 1, {from}});
      slots_[from].after.push_back(slots_.size() - 1);
      from = slots_.size() - 1;
    }
    slots_[from].after.push_back(to);
    slots_[to].before.push_back(from);
  }

  void space_layers() {
    for (const std::vector<std::size_t>& layer : layers_) {
      double depth = 0;
      for (const std::size_t slot : layer) depth = std::max(depth, slots_[slot].box.width);
      for (const std::size_t slot : layer) {
        slots_[slot].box.centre.x = length_ + depth / 2;
        slots_[slot].box.width = depth;
      }
      length_ += depth + layer_gap;
    }
    length_ -= layer_gap;
  }

  /// Moves each slot towards the middle of its neighbours, as far as the others leave it room.
  void settle(std::vector<std::size_t>& layer, std::vector<std::size_t> Slot::*neighbours) {
    const auto y = [&](std::size_t slot) -> double& { return slots_[slot].box.centre.y; };
    for (const std::size_t slot : layer) {
      const std::vector<std::size_t>& others = slots_[slot].*neighbours;
      if (others.empty()) continue;
      y(slot) = std::transform_reduce(others.begin(), others.end(), 0.0, std::plus(), y) /
                static_cast<double>(others.size());
    }
    std::ranges::stable_sort(layer, {}, y);
    double pushed = 0;
    for (std::size_t i = 1; i < layer.size(); ++i) {
      const double overlap =
          slots_[layer[i - 1]].box.bottom() + card_gap - slots_[layer[i]].box.top();
      y(layer[i]) += std::max(0.0, overlap);
      pushed += std::max(0.0, overlap);
    }
    for (const std::size_t slot : layer) y(slot) -= pushed / static_cast<double>(layer.size());
  }

  void draw_arrow(Canvas& canvas, std::size_t from, std::size_t to) const {
    const Box& start = slots_[from].box;
    const Box& end = slots_[to].box;
    // Arrows meet a card on the side from which they come, so that their heads stay apart.
    const double lean =
        std::clamp((start.centre.y - end.centre.y) / 4, -end.height / 3, end.height / 3);
    document::Path path = {{start.right(), start.centre.y}, {end.left(), end.centre.y + lean}};
    const bool passes = to >= nodes_.size();
    if (passes) path.push_back({end.right(), end.centre.y});
    for (Point& point : path) point = turned({point}).centre;
    canvas.draw({passes ? Shape::Kind::Line : Shape::Kind::Arrow, {path}, Ink::Faint, 0.7});
    if (!passes) return;
    for (const std::size_t next : slots_[to].after) draw_arrow(canvas, to, next);
  }

  const std::vector<FlowNode>& nodes_;
  bool downwards_;
  std::vector<Slot> slots_;  ///< The nodes' own come first.
  std::vector<std::vector<std::size_t>> layers_;
  double length_ = 0;
};

}  // namespace

std::optional<Canvas> draw_flow(const std::vector<FlowNode>& nodes) {
  for (const bool downwards : {false, true}) {
    if (const Layout layout(nodes, downwards); layout.fits()) return layout.draw();
  }
  return std::nullopt;
}

Canvas draw_chain(const std::vector<FlowNode>& nodes) {
  constexpr double gap = 16;
  Box size;
  for (const FlowNode& node : nodes) size = larger_of(size, card_box(node.lines));
  const auto in_row =
      static_cast<std::size_t>(std::max(1.0, (row_width + gap) / (size.width + gap)));
  Canvas canvas;
  Box box = size;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const std::size_t row = i / in_row;
    const std::size_t column = row % 2 == 0 ? i % in_row : in_row - 1 - i % in_row;
    const Point last = std::exchange(box.centre, {static_cast<double>(column) * (size.width + gap),
                                                  static_cast<double>(row) * (size.height + gap)});
    canvas.card(box, nodes[i].lines, nodes[i].ink);
    if (i == 0) continue;
    const double inside = (1 - gap / distance(last, box.centre)) / 2;
    canvas.draw({Shape::Kind::Arrow,
                 {{between(last, box.centre, inside), between(last, box.centre, 1 - inside)}},
                 Ink::Faint,
                 0.7});
  }
  return canvas;
}

}  // namespace gradstep::figures
