#include "explain/tensor_formula.hpp"

#include <algorithm>

#include "engine/program.hpp"
#include "explain/notation.hpp"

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

class TensorWalk {
 public:
  explicit TensorWalk(const TensorWriter& writer) : writer_(writer), graph_(writer.plan.graph) {}

  Expr of(NodeId id) {
    const Node& node = graph_[id];
    if (--budget_ < 0) return {};
    switch (node.op) {
      case Op::Literal:
        return node.text.empty() ? Expr() : formula::numeral(std::string(node.text));
      case Op::Pi: return formula::name("pi");
      case Op::Reference: return writer_.named(graph_.equation_of(id), false);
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
    return plan::filled_in(call.look, [&](std::size_t i) { return of(call.args[i]); });
  }

  bool is_left_out(NodeId id) const {
    if (graph_[id].pattern == Pattern::PerRow) id = graph_[id].inputs[0];
    return graph_[id].op == Op::Call && graph_.call_of(id).style == Call::Style::Unless1 &&
           writer_.is_one(id);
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
        if (node.pattern == Pattern::Transpose) return formed(Kind::Transpose, {}, {of(x)});
        return node.pattern == Pattern::Other ? Expr() : of(x);
      case Primitive::ScatterAdd: {
        if (node.pattern == Pattern::Other) return {};
        if (node.pattern == Pattern::Whole) return formed(Kind::Sum, {}, {of(x)});
        const Expr per = formula::word(node.pattern == Pattern::PerRow ? "row" : "column");
        return formed(Kind::Call, "sum", {of(x), Expr(Kind::Keyword, "per", {per})});
      }
      case Primitive::SumSamples:
        if (writer_.plan.count(graph_[x].samples) == 1) return of(x);
        return formed(Kind::Sum, {}, {of(x), formula::name("i")});
      case Primitive::StoreSamples:
        return graph_.equation_of(x) == plan::none ? Expr()
                                                   : writer_.named(graph_.equation_of(x), true);
      default: return {};
    }
  }

  const TensorWriter& writer_;
  const plan::Graph& graph_;
  int budget_ = 600;
};

}  // namespace

Expr TensorWriter::operator()(NodeId root) const {
  return as_term(TensorWalk(*this).of(root));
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
