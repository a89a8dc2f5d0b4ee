// Walking an equation's nodes to write it in vectors and matrices.
#include "explain/tensor_formula.hpp"

#include <algorithm>

#include "engine/program.hpp"
#include "explain/notation.hpp"
#include "formula/print.hpp"
#include "plan/builder.hpp"

namespace gradstep::explain {
namespace {

using formula::Expr;
using formula::Kind;
using number::Operation;
using number::Primitive;
using plan::Call;
using plan::Node;
using plan::NodeId;
using plan::Op;
using plan::Pattern;

/// Empty if any argument is.
Expr formed(Kind kind, std::string text, std::vector<Expr> args) {
  if (!std::ranges::all_of(args, [](const Expr& arg) { return static_cast<bool>(arg); })) return {};
  return {kind, std::move(text), std::move(args)};
}

/// (AᵀB)ᵀ is written BᵀA.
Expr transpose_of(const Expr& matrix) {
  if (!matrix) return matrix;
  if (matrix->kind == Kind::Transpose) return matrix[0];
  const bool cancels = matrix->kind == Kind::MatMul &&
                       (matrix[0]->kind == Kind::Transpose || matrix[1]->kind == Kind::Transpose);
  return cancels
             ? formula::combine(Kind::MatMul, {transpose_of(matrix[1]), transpose_of(matrix[0])})
             : formula::combine(Kind::Transpose, {matrix});
}

/// w₁ for w[1], as the working writes its entries.
Expr with_lowered_index(const Expr& expr) {
  if (!expr || expr->kind != Kind::Index) return expr;
  const auto is_digit = [](const Expr& index) {
    return index->kind == Kind::Number && index->text.size() == 1;
  };
  const Expr& base = expr[0];
  const bool lowers = base->kind == Kind::Name && !base->args.empty() &&
                      has_free_subscript(base[0]) &&
                      std::all_of(expr->args.begin() + 1, expr->args.end(), is_digit);
  return lowers ? as_symbol(formula::combine(Kind::Subscript, expr->args), formula::print(expr))
                : expr;
}

class TensorWalk {
 public:
  explicit TensorWalk(const TensorWriter& writer) : writer_(writer), graph_(writer.plan.graph) {}

  Expr of(NodeId id) {
    const Node& node = graph_[id];
    if (--budget_ < 0 || levels_left_ == 0) return {};
    const plan::ScopedValue deeper(levels_left_, levels_left_ - 1);
    if (slice_ != 0 && !is_entrywise(id)) return slice_of(id);
    switch (node.op) {
      case Op::Literal:
        return node.text.empty() ? Expr() : formula::numeral(std::string(node.text));
      case Op::Pi: return formula::name("pi");
      case Op::Reference:
        return writer_.named(graph_.equation_of(id), {.sample = Part::any_sample, .slice = slice_});
      case Op::View: return of(node.inputs[0]);
      case Op::Call: return call(graph_.call_of(id));
      case Op::Kernel: return kernel(node);
      case Op::Concat: {
        const auto is_named = [&](NodeId part) { return graph_.equation_of(part) != plan::none; };
        return node.shape.size() == 1 && std::ranges::all_of(node.inputs, is_named)
                   ? formed(Kind::List, {}, all(node.inputs))
                   : Expr();
      }
      default: return {};
    }
  }

 private:
  /// Whether each row or column of a node is made from the same row or column of its operands.
  bool is_entrywise(NodeId id) const {
    const Node& node = graph_[id];
    if (node.size() == 1) return false;
    if (node.op != Op::Call) return node.op == Op::Reference || node.is(Primitive::Elementwise);
    const Call& called = graph_.call_of(id);
    return !called.look || (called.function != nullptr && called.function->adjoint.empty());
  }

  /// Inside Σᵢ over a matrix's rows, row i of a node; and likewise for columns.
  Expr slice_of(NodeId id) {
    const Node& node = graph_[id];
    const bool is_repeated = node.is(Primitive::Gather) && node.pattern != Pattern::Other &&
                             node.pattern != Pattern::Transpose;
    const bool is_shared =
        node.size() == 1 ||
        (is_repeated && (node.pattern == summed_ || node.pattern == Pattern::Whole));
    if (is_repeated && !is_shared) return of(node.inputs[0]);
    const Expr index = formula::name({slice_});
    const plan::ScopedValue whole(slice_, '\0');
    if (is_shared) return of(id);
    return formed(Kind::Subscript, {}, {formed(Kind::Bracketed, "(", {of(id)}), index});
  }

  Expr sum_along(const Node& node) {
    const plan::ScopedValue index(slice_, index_of_sum(node));
    const plan::ScopedValue direction(summed_, node.pattern);
    return formed(Kind::Sum, {}, {of(node.inputs[0]), formula::name({slice_})});
  }

  std::vector<Expr> all(plan::NodeIds nodes) {
    std::vector<Expr> found;
    found.reserve(nodes.size());
    for (const NodeId node : nodes) found.push_back(of(node));
    return found;
  }

  Expr call(const Call& call) {
    if (call.style == Call::Style::Slope) {
      const Expr argument = of(call.args[0]);
      return argument ? slope_of(call.function->name(), argument) : argument;
    }
    const bool is_internal =
        call.function != nullptr && call.function->kind == catalog::Function::Kind::Internal;
    if (!call.look || (is_internal && !call.function->definition.empty())) return of(call.shown);
    const bool is_sum_along = call.look->text == "mean" && call.look->args.size() > 1;
    if (is_sum_along) return of(call.shown);
    return with_lowered_index(
        plan::filled_in(call.look, [&](std::size_t i) { return of(call.args[i]); }));
  }

  bool is_left_out(NodeId id) const {
    if (graph_[id].pattern == Pattern::PerRow) id = graph_[id].inputs[0];
    return graph_[id].op == Op::Call && graph_.call_of(id).style == Call::Style::Unless1 &&
           writer_.is_one && writer_.is_one(id);
  }

  Expr elementwise(const Node& node) {
    if (node.is(Operation::Identity)) return of(node.inputs[0]);
    if (node.is(Operation::Multiply)) {
      if (is_left_out(node.inputs[0])) return of(node.inputs[1]);
      const bool tensors = graph_.size(node.inputs[0]) > 1 && graph_.size(node.inputs[1]) > 1;
      return formed(tensors ? Kind::Hadamard : Kind::Multiply, {}, all(node.inputs));
    }
    const Expr spelling = spelling_of(node.task.operation);
    return spelling ? formed(spelling->kind, spelling->text, all(node.inputs)) : spelling;
  }

  Expr product(const Node& node) {
    const auto is_flat = [&](NodeId x) { return graph_[x].shape.size() < 2; };
    if (is_flat(node.inputs[0]) && graph_.size(node.inputs[1]) == 1) {
      return formed(Kind::Multiply, {}, all(node.inputs));
    }
    if (!is_flat(node.inputs[0]) || !is_flat(node.inputs[1])) {
      return formed(Kind::MatMul, {}, all(node.inputs));
    }
    return formed(Kind::Call, node.size() > 1 ? "outer" : "dot", all(node.inputs));
  }

  Expr kernel(const Node& node) {
    const NodeId x = node.inputs[0];
    switch (node.task.primitive) {
      case Primitive::Elementwise: return elementwise(node);
      case Primitive::MatMul: return product(node);
      case Primitive::Gather:
        if (node.pattern == Pattern::Transpose) return transpose_of(of(x));
        return node.pattern == Pattern::Other ? Expr() : of(x);
      case Primitive::ScatterAdd: {
        if (node.pattern == Pattern::Other) return {};
        if (node.pattern == Pattern::Whole) return formed(Kind::Sum, {}, {of(x)});
        return sum_along(node);
      }
      case Primitive::SumSamples:
        if (writer_.plan.count(graph_[x].samples) == 1) return of(x);
        return formed(Kind::Sum, {}, {of(x), formula::name("i")});
      case Primitive::StoreSamples:
        return graph_.equation_of(x) == plan::none ? Expr()
                                                   : writer_.named(graph_.equation_of(x), {});
      default: return {};
    }
  }

  const TensorWriter& writer_;
  const plan::Graph& graph_;
  int budget_ = 600;
  int levels_left_ = 250;  ///< So that the walk fits a small stack.
  char slice_ = 0;         ///< The index of the sum over rows or columns that is being written.
  Pattern summed_ = Pattern::Other;
};

}  // namespace

Expr TensorWriter::operator()(NodeId root) const {
  return as_term(TensorWalk(*this).of(root));
}

char index_of_sum(const Node& node) {
  if (!node.is(Primitive::ScatterAdd)) return 0;
  if (node.pattern == Pattern::PerColumn) return node.samples == plan::Samples::None ? 'i' : 'k';
  return node.pattern == Pattern::PerRow ? 'j' : '\0';
}

Expr as_term(const Expr& expr) {
  return expr && expr->kind == Kind::Compare ? Expr(Kind::Bracketed, "(", {expr}) : expr;
}

Expr spelling_of(Operation operation) {
  switch (operation) {
    case Operation::Negate: return {Kind::Negate, {}};
    case Operation::Add: return {Kind::Add, {}};
    case Operation::Subtract: return {Kind::Subtract, {}};
    case Operation::Multiply: return {Kind::Multiply, {}};
    case Operation::Divide:
    case Operation::Ratio: return {Kind::Divide, {}};
    case Operation::Power: return {Kind::Power, {}};
    case Operation::Equal: return {Kind::Compare, "=="};
    default: break;
  }
  for (const catalog::Function& row : catalog::functions()) {
    if (row.operation == operation) return {Kind::Call, std::string(row.name())};
  }
  return {};
}

}  // namespace gradstep::explain
