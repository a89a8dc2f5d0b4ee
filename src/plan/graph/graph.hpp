// A problem's calculation as a graph. A node is one tensor operation, and an equation gives a node
// a name and a role. The same nodes are computed, differentiated and printed.
//
// A node's shape is that of one sample. A node that depends on the samples has one more, hidden
// axis for them, until it is summed over them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory_resource>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "catalog/functions.hpp"
#include "formula/expr.hpp"
#include "number/real.hpp"
#include "number/shape.hpp"
#include "number/task.hpp"

namespace gradstep::plan {

using number::Operation;
using number::Primitive;
using number::Shape;

/// A node's inputs always have smaller ids than the node, and likewise an equation's uses.
using NodeId = std::int32_t;
using EquationId = std::int32_t;
using NodeIds = std::span<const NodeId>;
inline constexpr std::int32_t none = -1;

/// The samples over which a node has its hidden axis.
enum class Samples : std::uint8_t { None, Batch, Train, Test };

enum class Op : std::uint8_t {
  Literal,    ///< `Graph::literals` from `index` on.
  Pi,         ///< No literal, since its digits depend on the working precision.
  Numbers,    ///< The problem's numbers from `index` on.
  Variable,   ///< Carried from step to step.
  Reference,  ///< The value of equation `index`, which is its input.
  Call,       ///< Its input, printed as `Graph::calls[index]` says.
  View,       ///< Its input in another shape.
  Concat,     ///< Its inputs' entries end to end.
  Kernel,     ///< `task` on its inputs.
};

/// What a Gather or ScatterAdd table means, where a formula can say it. Gather repeats a value
/// over these groups of entries, and ScatterAdd sums each group.
enum class Pattern : std::uint8_t { Other, Whole, PerColumn, PerRow, Transpose };

/// Its shape, inputs and text belong to the graph.
struct Node {
  Op op = Op::Kernel;
  const Shape& shape;  ///< For one sample.
  NodeIds inputs;
  number::Task task;
  Pattern pattern = Pattern::Other;
  std::size_t index = 0;
  std::string_view text;  ///< A scalar literal as typed.
  Samples samples = Samples::None;
  bool constant = true;  ///< The same at every step, and for every sample.
  Span span;
  NodeId holder = none;     ///< See `Graph::holder_of`.
  EquationId owner = none;  ///< The equation to name if computing this fails.
  std::size_t entries = 1;

  std::size_t size() const { return entries; }
  bool is(Primitive primitive) const { return op == Op::Kernel && task.primitive == primitive; }
  bool is(Operation operation) const {
    return is(Primitive::Elementwise) && task.operation == operation;
  }
  bool divides() const { return is(Operation::Divide) || is(Operation::Ratio); }
  /// Whether it makes one shared value of all samples' values.
  bool leaves_samples() const { return is(Primitive::SumSamples) || is(Primitive::StoreSamples); }
};

struct Call {
  enum class Style : std::uint8_t {
    Plain,
    Slope,    ///< f′(z), whose value a substitution takes whole.
    Unless1,  ///< A factor that is left out of formulas while it is 1.
    Euler,    ///< The constant e, or a power of it.
  };

  /// How the call is written, with placeholder(i) for args[i]. Empty: as `shown` is written.
  formula::Expr look;
  std::vector<NodeId> args;
  /// The expansion that is printed and differentiated. What is computed, the node's input, may be
  /// an equal formula that does not overflow.
  NodeId shown = none;
  const catalog::Function* function = nullptr;
  Style style = Style::Plain;

  /// Whether the catalog gives the derivative, so that `shown` is not differentiated.
  bool has_own_derivative() const {
    return style != Style::Slope && function != nullptr &&
           !(function->slopes[0].empty() && function->adjoint.empty());
  }
};

formula::Expr placeholder(std::size_t argument);
/// The argument that a node of a look stands for, if it is a placeholder.
std::optional<std::size_t> placeholder_in(const formula::Expr& look);

/// A look with each placeholder replaced by `fill(argument)`; empty if any of those is.
template <class Fill>
formula::Expr filled_in(const formula::Expr& look, const Fill& fill) {
  if (look->kind == formula::Kind::Name) {
    const std::optional<std::size_t> argument = placeholder_in(look);
    return argument ? fill(*argument) : look;
  }
  if (look->args.empty()) return look;
  std::vector<formula::Expr> args;
  args.reserve(look->args.size());
  for (const formula::Expr& arg : look->args) {
    if (!args.emplace_back(filled_in(arg, fill))) return {};
  }
  return {look->kind, look->text, std::move(args)};
}

enum class Role : std::uint8_t {
  // Inputs: derivatives stop at these.
  Given,
  Setting,
  Sample,
  Parameter,
  State,
  Lookahead,
  // The working, in its usual order.
  Scaling,
  Forward,
  Loss,
  Gradient,
  Curvature,
  Adjustment,
  Rate,
  Rule,
  Update,
  Classification,
  Ask,
};

/// Where the model is evaluated.
enum class Phase : std::uint8_t {
  Setup,  ///< Nowhere: these equations belong to the whole problem.
  Step,   ///< During a step: on its batch, at its look-ahead point.
  After,  ///< Between steps, on all training samples.
  Test,   ///< Between steps, on the test samples.
};

struct Equation {
  std::string name;  ///< As an ask spells it: "z1", "grad(w)", "velocity(w)".
  Role role = Role::Forward;
  NodeId definition = none;
  Span span;
  /// The name to draw where it is not `name`: "v" for velocity(w), "yhat" for the last layer.
  std::string symbol;
  EquationId subject = none;  ///< The w of grad(w) and velocity(w).
  EquationId of = none;       ///< The p of derivative(p, q); none for the loss.
  EquationId via = none;      ///< The later value through which this gradient comes.
  bool is_share = false;      ///< One of several paths' parts of a gradient.
  bool is_part = false;       ///< Named by us, to keep a line short. Carrying never rounds it.
  bool is_supplied = false;   ///< The question states the value, so there is no working.
  NodeId assumed = none;      ///< What replaces the value in the first step.

  Phase phase = Phase::Setup;
  NodeId reference = none;       ///< How later formulas use it.
  std::vector<EquationId> uses;  ///< The equations that its printed formula names.

  const std::string& drawn_name() const { return symbol.empty() ? name : symbol; }
  /// Under "delta": "descent", minus the gradient by `subject`.
  bool is_descent_delta() const { return role == Role::Gradient && symbol == "delta"; }
  bool is_output() const { return name == "yhat" || symbol == "yhat"; }
};

/// A place where a function has a corner or a jump.
struct Kink {
  NodeId met = none;  ///< Not 0 where an entry is on it.
  std::string equation;
  std::string note;
  bool changes_value = false;  ///< Otherwise it matters to derivatives alone.
  Phase phase = Phase::Setup;
};

class Graph {
 public:
  const Node& operator[](NodeId id) const { return *nodes_[id]; }
  std::size_t size() const { return nodes_.size(); }
  std::size_t size(NodeId id) const { return nodes_[id]->size(); }
  const Call& call_of(NodeId id) const { return calls_[nodes_[id]->index]; }
  /// An equation's value, as later formulas use it.
  const Node& value_of(EquationId id) const { return *nodes_[equations[id].reference]; }
  /// Whether a node is a call that is written in this way, such as with an index.
  bool is_written(NodeId id, formula::Kind kind) const {
    return nodes_[id]->op == Op::Call && call_of(id).look && call_of(id).look->kind == kind;
  }
  /// The equation that a node refers to, through any views, or none.
  EquationId equation_of(NodeId id) const;
  /// The node that holds a node's numbers: references, calls and views only stand for one.
  NodeId holder_of(NodeId id) const { return nodes_[id]->holder; }
  /// The inputs through which a node is printed and differentiated. A Reference has none.
  NodeIds operands(NodeId id) const;
  /// The value of a scalar literal.
  const number::Real* literal_of(NodeId id) const;
  /// Marks every node that computing the targets needs.
  std::vector<bool> needed_for(const std::vector<NodeId>& targets) const;
  /// Whether some kink is a jump in a value, as those of step and sign are.
  bool has_jumps() const { return std::ranges::any_of(kinks, &Kink::changes_value); }

  NodeId literal(std::string_view decimal);
  NodeId literal(std::int64_t whole);
  NodeId literal(const Shape& shape, const std::vector<number::Real>& entries);
  /// The vector first, first + 1, ... of this length.
  NodeId counting(std::int64_t first, std::size_t length);
  NodeId input(Op op, const Shape& shape, std::size_t index = 0);
  NodeId view(NodeId x, const Shape& shape);
  NodeId concat(const std::vector<NodeId>& parts, const Shape& shape);
  NodeId call(NodeId computed, Call call);
  /// The operands have the same size, or one is a single number.
  NodeId elementwise(Operation operation, NodeId a, NodeId b = none);
  NodeId matmul(NodeId a, NodeId b, std::size_t rows, std::size_t inner, const Shape& shape);
  NodeId gather(NodeId x, std::vector<std::int32_t> table, const Shape& shape,
                Pattern pattern = Pattern::Other);
  NodeId scatter_add(NodeId x, std::vector<std::int32_t> table, const Shape& shape,
                     Pattern pattern = Pattern::Other);
  NodeId kernel(number::Task task, std::initializer_list<NodeId> inputs, const Shape& shape,
                Pattern pattern = Pattern::Other);

  /// The samples' values of a shared tensor whose first axis is the sample.
  NodeId load_samples(NodeId table, Samples samples);
  /// The first `count` samples' values as one shared tensor, with the sample as its first axis.
  NodeId stack_samples(NodeId x, std::size_t count, const Shape& shape_of_one);
  /// `x` with a value for each of these samples, repeated if it is shared.
  NodeId spread(NodeId x, Samples samples);
  NodeId sum_samples(NodeId x);

  /// The formula at `root` with each node, innermost first, replaced by what `replacement` returns
  /// for it: itself, or a node of the same size. Named values are not looked into.
  NodeId rewritten(NodeId root, const std::function<NodeId(NodeId)>& replacement);

  /// Adds an equation, whose later uses see `value`: its definition, unless rounded or assumed.
  NodeId define(Equation equation, NodeId value);
  /// 1 for each entry that lies from `least` to `most`, else 0.
  NodeId between(NodeId x, const std::string& least, const std::string& most);
  /// A node whose computation fails with `error` unless every entry of `condition` is non-zero.
  NodeId require(NodeId condition, Error error);

  std::deque<Equation> equations;
  std::vector<number::Real> literals;
  std::vector<Kink> kinks;
  /// What to report if computing a node fails, where there are better words than the kernel's.
  std::map<NodeId, Error> failures;
  /// The place in the file that new nodes come from.
  Span here;

 private:
  NodeId add(Node node);
  NodeId reindex(Primitive primitive, NodeId x, std::vector<std::int32_t> table, const Shape& shape,
                 Pattern pattern);

  NodeId scalar(number::Real value, std::string_view text);
  template <class Item>
  std::span<Item> kept(std::span<const Item> items);
  const Shape& kept(const Shape& shape);
  void claim(NodeId root, EquationId owner);
  std::vector<EquationId> named_by(NodeId root, EquationId user);

  // Nothing here moves, so references stay valid while the graph grows. `check` plans a problem
  // hundreds of times, so nodes are not allocated or freed one by one.
  std::pmr::monotonic_buffer_resource arena_{1 << 14};
  std::vector<Node*> nodes_;
  std::set<Shape> shapes_;
  std::deque<Call> calls_;
  std::deque<std::vector<std::int32_t>> tables_;
  std::vector<EquationId> last_met_by_;  ///< For each node, in `named_by`.
  std::vector<NodeId> pending_;
  std::size_t entries_ = 0;
};

/// Throws a located Error for a tensor past the limit, before anything is allocated for it.
void check_size(const Shape& shape, Span where);

}  // namespace gradstep::plan
