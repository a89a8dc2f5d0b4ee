#include "plan/asks/notation.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/spelling.hpp"
#include "plan/graph/tensors.hpp"

namespace gradstep::plan {
namespace {

using formula::Expr;
using formula::Kind;

/// The q of a "dq" that is no name of its own, with any index after it; else empty.
Expr differential(const Expr& expr, const AskNames& names) {
  const bool is_variance = expr->kind == Kind::Power && expr[0]->text.starts_with("dsigma") &&
                           !names.is_defined("sigma") && !names.is_defined(expr[0]->text.substr(1));
  if (expr->kind == Kind::Index || expr->kind == Kind::Superscript || is_variance) {
    std::vector<Expr> args = expr->args;
    args[0] = differential(expr[0], names);
    return args[0] ? Expr(expr->kind, {}, args, expr->span) : Expr();
  }
  const std::string& name = expr->text;
  if (expr->kind != Kind::Name || name.size() < 2 || name[0] != 'd' || names.is_defined(name)) {
    return {};
  }
  return {Kind::Name, name.substr(1), {}, expr->span};
}

/// "dp" at the right end of a product, read together with the "/dq" after it; else empty.
Expr leibniz(const Expr& left, const Expr& q, const AskNames& names) {
  if (const Expr p = differential(left, names)) {
    return {Kind::Call, "derivative", {p, q}, left->span};
  }
  if (left->kind != Kind::Multiply && left->kind != Kind::Negate) return {};
  std::vector<Expr> args = left->args;
  args.back() = leibniz(args.back(), q, names);
  return args.back() ? Expr(left->kind, left->text, args, left->span) : Expr();
}

std::string standard_spelling(const std::string& function) {
  if (const problem::CountAsk* count = problem::find_count_ask(function))
    return std::string(count->function);
  for (const char* known : {"grad", "derivative", "hessian"}) {
    if (same_name(function, known)) return known;
  }
  return function;
}

/// Takes the indices off a name, and returns them.
std::vector<Expr> take_indices(Expr& arg) {
  if (arg->kind != Kind::Index) return {};
  const Expr whole = std::exchange(arg, Expr(arg[0]));
  std::vector<Expr> indices = take_indices(arg);
  indices.insert(indices.end(), whole->args.begin() + 1, whole->args.end());
  return indices;
}

/// L is the usual name for a loss, also where only its gradients are supplied.
bool means_loss(const std::string& name, const AskNames& names) {
  return names.is_loss(name) || (name == "L" && !names.is_defined(name));
}

/// How many of the axes of derivative(p, q) are p's, the sample's included. Empty if p is unknown.
std::optional<std::size_t> leading_axes(const std::string& p, const AskNames& names) {
  if (means_loss(p, names)) return 0;
  NodeId value = names.step.find(p);
  if (value == none && p == "sample_loss") value = names.step.sample_loss();
  if (value == none) return std::nullopt;
  const Node& node = names.graph[value];
  return squeezed(node.shape).size() + (node.samples != Samples::None ? 1 : 0);
}

/// derivative(p, q) has p's axes and then q's, so q's indices can only follow a full set of p's.
/// A column or a single entry loses its axes of length 1 there, and their indices go too.
std::vector<Expr> take_derivative_indices(Expr& p, Expr& q, const AskNames& names) {
  const Span p_span = p->span;
  const Span q_span = q->span;
  std::vector<Expr> indices = take_indices(p);
  const std::vector<Expr> of_q = take_indices(q);
  const std::size_t axes = leading_axes(p->text, names).value_or(indices.size());
  for (; indices.size() > axes; indices.pop_back()) {
    if (indices.back()->text != "1") {
      throw Error(fmt::format("{} has no such entry", p->text), p_span);
    }
  }
  if (!of_q.empty() && indices.size() < axes) {
    throw Error("this derivative has further axes before that index", q_span,
                "ask for derivative(p, q) and index the result");
  }
  indices.insert(indices.end(), of_q.begin(), of_q.end());
  return indices;
}

Expr standard_call(const Expr& call, std::vector<Expr> args, const AskNames& names) {
  std::string function = standard_spelling(call->text);
  std::vector<Expr> indices;
  if (function == "derivative" && args.size() == 2) {
    indices = take_derivative_indices(args[0], args[1], names);
    if (means_loss(args[0]->text, names)) {
      function = "grad";
      args.erase(args.begin());
    }
  } else if (args.size() == 1 && (function == "grad" || names.is_optimizer_value(function))) {
    indices = take_indices(args[0]);
  }
  Expr result(Kind::Call, function, std::move(args), call->span);
  if (indices.empty()) return result;
  indices.insert(indices.begin(), result);
  return {Kind::Index, {}, indices, call->span};
}

}  // namespace

Expr in_standard_notation(const Expr& ask, const AskNames& names, PrintedNames* printed) {
  if (ask->kind == Kind::Divide) {
    const Expr q = differential(ask[1], names);
    const Expr read = q ? leibniz(ask[0], q, names) : Expr();
    if (read) return in_standard_notation(read, names, printed);
  }
  const Expr meant = printed != nullptr ? printed->resolve(ask) : ask;
  // Of what a printed name stands for, only a call's argument is still as it was typed.
  const bool is_as_typed = meant.operator->() == ask.operator->() || ask->kind == Kind::Call;
  std::vector<Expr> args;
  args.reserve(meant->args.size());
  for (const Expr& arg : meant->args) {
    // The e of e^z stays Euler's number, though a perceptron's error is printed as e.
    if (meant->kind == Kind::Power && args.empty() && arg->text == "e") {
      args.push_back(arg);
      continue;
    }
    args.push_back(in_standard_notation(
        arg, names, is_as_typed && meant->kind != Kind::Keyword ? printed : nullptr));
  }
  if (meant->kind == Kind::Call && names.structure.own_function(meant->text) == nullptr) {
    return standard_call(meant, std::move(args), names);
  }
  return {meant->kind, meant->text, std::move(args), meant->span};
}

}  // namespace gradstep::plan
