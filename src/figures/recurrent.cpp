// A recurrent network unrolled over its time steps, and the inside of an LSTM or GRU cell.
#include <algorithm>
#include <set>

#include "explain/recurrence.hpp"
#include "figures/canvas.hpp"
#include "figures/pictures.hpp"

namespace gradstep::figures {
namespace {

using document::Box;
using document::Figure;
using document::Ink;
using document::Path;
using document::Point;
using document::Prose;
using document::Shape;
using explain::Cell;
using plan::EquationId;
using plan::none;

constexpr double widest_unrolled = 580, operator_radius = 7;

void draw_arrow(Canvas& canvas, Path path) {
  canvas.draw({Shape::Kind::Arrow, {std::move(path)}, Ink::Faint, 0.8});
}

/// A card with this centre, no smaller than `least`.
Box draw_card(Canvas& canvas, const TextLines& lines, Point centre, Ink ink,
              const Box& least = {}) {
  Box box = larger_of(card_box(lines), least);
  box.centre = centre;
  canvas.card(box, lines, ink);
  return box;
}

Box draw_operator(Canvas& canvas, const char* sign, Point centre) {
  canvas.paint({Shape::Kind::Disc, {{centre}}, Ink::Text, 0.7, 0, operator_radius});
  canvas.write({{{sign}}}, centre);
  return {centre, 2 * operator_radius, 2 * operator_radius};
}

/// A level or an upright arrow from the edge of one box to that of the next.
void join(Canvas& canvas, const Box& from, const Box& to) {
  const auto [x, y] = to.centre;
  if (from.centre.x != x) return draw_arrow(canvas, {{from.right(), y}, {to.left(), y}});
  const bool rises = from.centre.y > y;
  draw_arrow(canvas,
             {{x, rises ? from.top() : from.bottom()}, {x, rises ? to.bottom() : to.top()}});
}

/// x₂, or just "input".
Prose input_name(const Readout& values, plan::NodeId input) {
  const formula::Expr written = input != none ? values.written(input) : formula::Expr();
  return written ? Prose{written} : Prose{"input"};
}

class CellDiagram {
 public:
  CellDiagram(const Readout& values, const Cell& cell)
      : values_(values),
        cell_(cell),
        input_(input_name(values, explain::input_behind(values.context.plan.graph, cell.candidate,
                                                        cell.hidden_before))) {
    for (const EquationId id :
         {cell.forget, cell.input, cell.output, cell.reset, cell.update, cell.candidate}) {
      if (id != none) gate_size_ = larger_of(gate_size_, card_box(named_lines(id)));
    }
    pitch_ = gate_size_.width + 14;
  }

  Figure draw() && {
    cell_.is_lstm() ? draw_lstm() : draw_gru();
    const std::string kind = cell_.is_lstm() ? "LSTM" : "GRU";
    return std::move(canvas_).finish(
        {"The " + kind + " cell that gives ", values_.symbol(cell_.hidden),
         ". A gate is a sigmoid, which lets a share from 0 to 1 through; the candidate is a tanh."},
        "A diagram of the " + kind + " cell and its gates.");
  }

 private:
  // From the top: the line of the state, that of the products, the gates, and their inputs.
  static constexpr double product_level = 58, gate_level = 112, input_level = 156;

  TextLines named_lines(EquationId id) const {
    TextLines lines = values_.value_lines(id);
    if (const std::string_view role = cell_.role_of(id); !role.empty()) {
      lines.insert(lines.begin(), {{std::string(role)}, Ink::Faint});
    }
    return lines;
  }

  Box gate(EquationId id, Point centre) {
    return draw_card(canvas_, named_lines(id), centre,
                     id == cell_.candidate ? Ink::Forward : Ink::Third, gate_size_);
  }

  /// A card to the left of the first gate, or with its left edge at `left`.
  Box entering(const TextLines& lines, double y) {
    return draw_card(canvas_, lines, {-pitch_ / 2 - 8 - card_box(lines).width / 2, y}, Ink::Faint);
  }
  Box leaving(EquationId id, double left, double y) {
    const TextLines lines = named_lines(id);
    return draw_card(canvas_, lines, {left + card_box(lines).width / 2, y}, Ink::Forward);
  }

  /// The earlier hidden state and the input, with an arrow up to each of these cards.
  void feed(std::initializer_list<Box> cards) {
    Prose names = input_;
    if (cell_.hidden_before != none)
      names.insert(names.begin(), {values_.symbol(cell_.hidden_before), ", "});
    const Box source = entering({{names}}, input_level);
    canvas_.draw(
        {.paths = {{{source.right(), input_level}, {std::rbegin(cards)->centre.x, input_level}}},
         .ink = Ink::Faint,
         .weight = 0.8});
    for (const Box& card : cards) join(canvas_, {{card.centre.x, input_level}}, card);
  }

  void draw_lstm() {
    const Box forget = gate(cell_.forget, {0, gate_level});
    const Box input = gate(cell_.input, {pitch_, gate_level});
    const Box candidate = gate(cell_.candidate, {2 * pitch_, gate_level});
    const Box output = gate(cell_.output, {3 * pitch_, gate_level});
    feed({forget, input, candidate, output});

    const Box kept = draw_operator(canvas_, "×", {0, 0});
    const Box added = draw_operator(canvas_, "×", {2 * pitch_, product_level});
    const Box sum = draw_operator(canvas_, "+", {2 * pitch_, 0});
    const Box squash = draw_card(canvas_, {{{"tanh"}}}, {3 * pitch_, 26}, Ink::Faint);
    const Box shown = draw_operator(canvas_, "×", {3 * pitch_, product_level});
    join(canvas_, entering(values_.value_lines(cell_.state_before), 0), kept);
    join(canvas_, forget, kept);
    join(canvas_, kept, sum);
    draw_arrow(canvas_,
               {{pitch_, input.top()}, {pitch_, product_level}, {added.left(), product_level}});
    join(canvas_, candidate, added);
    join(canvas_, added, sum);
    join(canvas_, {{3 * pitch_, 0}}, squash);
    join(canvas_, squash, shown);
    join(canvas_, output, shown);
    join(canvas_, sum, leaving(cell_.state, output.right() + 8, 0));
    join(canvas_, shown, leaving(cell_.hidden, output.right() + 8, product_level));
  }

  void draw_gru() {
    const double last = 3 * pitch_ - 10;
    const Box reset = gate(cell_.reset, {0, gate_level});
    const Box candidate = gate(cell_.candidate, {pitch_, product_level});
    const Box update = gate(cell_.update, {2 * pitch_, gate_level});
    feed({reset, candidate, update});
    canvas_.write({{input_}}, {pitch_ + 4 + box_of({{input_}}).width / 2, gate_level});

    const Box remembered = draw_operator(canvas_, "×", {0, product_level});
    const Box kept = draw_operator(canvas_, "×", {2 * pitch_, 0});
    const Box added = draw_operator(canvas_, "×", {last, product_level});
    const Box sum = draw_operator(canvas_, "+", {last, 0});
    join(canvas_, entering(values_.value_lines(cell_.hidden_before), 0), kept);
    join(canvas_, {{0, 0}}, remembered);
    join(canvas_, reset, remembered);
    join(canvas_, remembered, candidate);
    join(canvas_, candidate, added);
    join(canvas_, update, kept);
    draw_arrow(canvas_, {{update.right(), gate_level}, {last, gate_level}, {last, added.bottom()}});
    join(canvas_, kept, sum);
    join(canvas_, added, sum);
    join(canvas_, sum, leaving(cell_.hidden, last + 26, 0));

    const auto write_share = [&](bool is_complement, Point beside) {
      const TextLines share = {{is_complement ? Prose{"1 − ", values_.symbol(cell_.update)}
                                              : Prose{values_.symbol(cell_.update)},
                                Ink::Third}};
      canvas_.write(share, {beside.x + 4 + box_of(share).width / 2, beside.y});
    };
    write_share(!cell_.update_keeps, {2 * pitch_, 26});
    write_share(cell_.update_keeps, {last, (product_level + gate_level) / 2});
  }

  const Readout& values_;
  const Cell& cell_;
  const Prose input_;
  Box gate_size_;
  double pitch_ = 0;
  Canvas canvas_;
};

/// One column of the unrolled network. Without a state, it stands for the steps left out.
struct TimeStep {
  EquationId state = none;
  plan::NodeId input = none;
  EquationId output = none;
};

/// What is worked out from a state, unless it leads on to the next state.
EquationId output_of(const plan::Graph& graph, EquationId state, EquationId next) {
  const auto uses = [&](EquationId user, EquationId used) {
    return std::ranges::count(graph.equations[user].uses, used) > 0;
  };
  std::vector<EquationId> leading_on = {next};
  for (EquationId id = next - 1; next != none && id > state; --id) {
    if (std::ranges::any_of(leading_on, [&](EquationId later) { return uses(later, id); }))
      leading_on.push_back(id);
  }
  for (EquationId id = state + 1; id < std::ssize(graph.equations); ++id) {
    const plan::Equation& user = graph.equations[id];
    const bool is_list = graph.is_written(user.definition, formula::Kind::List);
    if (user.role == plan::Role::Forward && !is_list && uses(id, state) &&
        std::ranges::count(leading_on, id) == 0)
      return id;
  }
  return none;
}

/// The one weight that multiplies `operand` on the way to `user`; none if there are several.
EquationId weight_on(const plan::Graph& graph, plan::NodeId operand, EquationId user) {
  std::set<EquationId> weights;
  for (plan::NodeId id = operand; id < graph.equations[user].reference; ++id) {
    const plan::Node& node = graph[id];
    if (!node.is(number::Operation::Multiply) && !node.is(number::Primitive::MatMul)) continue;
    for (const std::size_t side : {0U, 1U}) {
      if (graph.holder_of(node.inputs[side]) == graph.holder_of(operand))
        weights.insert(graph.equation_of(node.inputs[1 - side]));
    }
  }
  const bool is_one = weights.size() == 1 && *weights.begin() != none &&
                      graph.equations[*weights.begin()].role <= plan::Role::Lookahead;
  return is_one ? *weights.begin() : none;
}

std::vector<TimeStep> time_steps(const Readout& values, const std::vector<EquationId>& states) {
  constexpr std::size_t most_steps = 5, first_steps = 3;
  const plan::Graph& graph = values.context.plan.graph;
  std::vector<TimeStep> steps;
  const EquationId start = explain::predecessor_of(graph, states[0]);
  if (start != none) steps.push_back({start});
  for (std::size_t t = 0; t < states.size(); ++t) {
    if (states.size() > most_steps && t == first_steps) {
      steps.emplace_back();
      t = states.size() - 1;
    }
    steps.push_back({states[t],
                     explain::input_behind(graph, states[t], t > 0 ? states[t - 1] : start),
                     output_of(graph, states[t], t + 1 < states.size() ? states[t + 1] : none)});
  }
  return steps;
}

}  // namespace

Figure draw_cell(const Readout& values, const Cell& cell) {
  return CellDiagram(values, cell).draw();
}

std::optional<Figure> draw_unrolled(const Readout& values, const std::vector<EquationId>& states) {
  constexpr double gap = 34;
  const plan::Graph& graph = values.context.plan.graph;
  const std::vector<TimeStep> steps = time_steps(values, states);
  const auto lines_of = [&](EquationId id) {
    return id == none ? TextLines{{{"..."}}} : values.value_and_gradient_lines(id);
  };
  Box size;
  for (const TimeStep& step : steps) {
    size =
        larger_of(size, larger_of(card_box(lines_of(step.state)), card_box(lines_of(step.output))));
  }
  if ((size.width + gap) * static_cast<double>(steps.size()) > widest_unrolled) return std::nullopt;

  Canvas canvas;
  const auto name_weight = [&](plan::NodeId operand, EquationId user, Point place) {
    const EquationId weight = user != none ? weight_on(graph, operand, user) : none;
    if (weight != none) canvas.write({{{values.symbol(weight)}}}, place);
  };
  bool has_gradients = false;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const TimeStep& step = steps[i];
    const double x = (size.width + gap) * static_cast<double>(i);
    const Box state = draw_card(canvas, lines_of(step.state), {x, 0},
                                step.input == none ? Ink::Faint : Ink::Forward, size);
    if (i > 0) join(canvas, {{state.left() - gap, 0}}, state);
    if (i > 0 && steps[i - 1].state != none) {
      name_weight(graph.equations[steps[i - 1].state].reference, step.state,
                  {state.left() - gap / 2, -8});
    }
    if (step.input != none) {
      join(canvas,
           draw_card(canvas, {{input_name(values, step.input)}}, {x, state.bottom() + gap},
                     Ink::Faint),
           state);
      name_weight(step.input, step.state, {x + 13, state.bottom() + 13});
    }
    if (step.output != none) {
      join(canvas, state,
           draw_card(canvas, lines_of(step.output), {x, -size.height - 25}, Ink::Forward, size));
      name_weight(graph.equations[step.state].reference, step.output, {x + 13, state.top() - 12});
    }
    has_gradients = has_gradients || lines_of(step.state).back().ink == Ink::Backward;
  }
  Prose caption = {"The network, unrolled in time."};
  if (has_gradients)
    caption.insert(caption.end(), {" In orange is the derivative of ", values.differentiated(),
                                   " by each value, which flows back against the arrows."});
  caption.emplace_back(values.circumstances());
  return std::move(canvas).finish(caption,
                                  "The recurrent network, with a column for each time step.");
}

}  // namespace gradstep::figures
