// Names, operators, indices and lists. Calls are in calls.cpp, and products in products.cpp.
#include "plan/lower/lower.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "formula/print.hpp"
#include "formula/search.hpp"
#include "formula/symbol.hpp"
#include "plan/graph/algebra.hpp"
#include "plan/graph/tensors.hpp"
#include "plan/limits.hpp"

namespace gradstep::plan {
namespace {

using formula::Expr;
using formula::Kind;

/// The formula behind a name that carries one of the problem's `kinks` to the catalog.
Expr kink_setting(const problem::Kinks& kinks, std::string_view name) {
  if (name == "relu_at_zero") return kinks.relu_slope;
  if (name == "step_at_zero") return kinks.step_at_zero;
  if (name == "sign_at_zero") return kinks.sign_at_zero;
  if (name == "abs_at_zero") return kinks.abs_slope;
  if (name != "first_at_tie" && name != "second_at_tie") return {};
  if (kinks.ties == number::Ties::Split) return formula::numeral("0.5");
  return formula::numeral(kinks.ties == number::Ties::All || name == "first_at_tie" ? "1" : "0");
}

const formula::Definition* model_equation(const problem::Structure& structure,
                                          std::string_view name) {
  const auto found = std::ranges::find_if(
      structure.equations, [&](const formula::Definition& d) { return d.name.text == name; });
  return found == structure.equations.end() ? nullptr : &*found;
}

[[noreturn]] void refuse_unknown(const Expr& expr, const Scope& scope, const PlanBuilder& builder) {
  const std::string& name = expr->text;
  if (builder.phase != Phase::Setup && model_equation(builder.structure, name) != nullptr) {
    throw Error(fmt::format("{} is used before it is defined", name), builder.graph.here,
                "equations run in order, and none may use its own result");
  }
  const std::vector<std::string> known = scope.known_names();
  std::string hint = did_you_mean(name, known);
  for (std::size_t cut = 1; cut < name.size(); ++cut) {
    if (std::ranges::count(known, name.substr(0, cut)) > 0 &&
        std::ranges::count(known, name.substr(cut)) > 0) {
      hint = fmt::format("for a product write {}*{}", name.substr(0, cut), name.substr(cut));
    }
  }
  if (catalog::find_function(name) != nullptr || name == "grad" || name == "hessian") {
    hint = fmt::format("write {}(...)", name);
  }
  if (name == "Sigma") hint = "for a sum write Σ(...), or Σᵢ with an index";
  const bool is_new_name = hint.empty();
  if (is_new_name) {
    hint = known.empty()
               ? "a value holds only numbers, pi, e and functions of them, unless \"letters\" "
                 "lists the name"
               : "give it a value in \"given\" or \"parameters\", or list it in \"letters\"";
  }
  Error error(fmt::format("{} is not defined", name), builder.graph.here, hint);
  if (is_new_name) error.kind = Error::Kind::UndefinedName;
  throw std::move(error);
}

/// Whether one entry of `x` is itself a sum or a choice over many entries.
bool mixes_entries(const Graph& graph, NodeId x, int& budget) {
  const Node& node = graph[x];
  if (--budget < 0) return true;
  if (node.op == Op::Call && graph.call_of(x).function != nullptr &&
      !graph.call_of(x).function->adjoint.empty()) {
    return true;
  }
  if (node.is(Primitive::MatMul)) return !graph[node.inputs[0]].is(Primitive::OneHot);
  if (node.is(Primitive::ScatterAdd) || node.is(Primitive::RowExtreme) ||
      node.is(Primitive::Solve)) {
    return true;
  }
  return std::ranges::any_of(graph.operands(x),
                             [&](NodeId operand) { return mixes_entries(graph, operand, budget); });
}

}  // namespace

NodeId Scope::find(std::string_view name) const {
  if (const auto found = names.find(name); found != names.end()) return found->second;
  return parent != nullptr ? parent->find(name) : none;
}

std::string Scope::respelt(std::string_view name) const {
  std::string found;
  for (const std::string& known : known_names()) {
    if (known == found || !formula::same_spelling(known, name)) continue;
    if (!found.empty()) return {};
    found = known;
  }
  return found;
}

std::vector<std::string> Scope::known_names() const {
  std::vector<std::string> known;
  for (const Scope* at = this; at != nullptr; at = at->parent) {
    for (const auto& entry : at->names) known.push_back(entry.first);
    if (at->special_names) std::ranges::move(at->special_names(), std::back_inserter(known));
  }
  return known;
}

NodeId Lowering::operator()(const Expr& expr) {
  const ScopedValue place(graph.here, expr->span.known() ? expr->span : graph.here);
  const ScopedValue deeper(depth_, depth_ + 1);
  if (depth_ > max_formula_depth) {
    throw Error("this formula nests too deeply", graph.here, "does a function call itself?");
  }
  switch (expr->kind) {
    case Kind::Number: return numeral(expr);
    case Kind::Name: return name(expr);
    case Kind::Negate: {
      const NodeId x = (*this)(expr[0]);
      return dialect.tidy ? negated(graph, x) : graph.elementwise(Operation::Negate, x);
    }
    case Kind::Power: return raise(expr);
    case Kind::Transpose: return transpose_or_power(expr, false);
    case Kind::Superscript: return marked(expr);
    case Kind::Compare: return compare(expr);
    case Kind::Call: return call(expr);
    case Kind::Index: return index(expr);
    case Kind::List: return list(expr);
    case Kind::Keyword: throw Error(fmt::format("{}= has no meaning here", expr->text), graph.here);
    default: return arithmetic(expr);
  }
}

NodeId Lowering::special(const Expr& expr) const {
  for (const Scope* at = &scope_; at != nullptr; at = at->parent) {
    if (const NodeId found = at->special ? at->special(expr) : none; found != none) return found;
    if (expr->kind == Kind::Name && at->names.contains(expr->text)) break;
  }
  return none;
}

NodeId Lowering::find_value(const std::string& name) const {
  const NodeId found = special(formula::name(name));
  return found != none ? found : scope_.find(name);
}

/// Where the problem has an e of its own, 2e-1 may be 2*e - 1; where it has an e1, 2e1 may be 2*e1.
/// Nobody writes a factor of 1, so 1e-8 is always a number.
NodeId Lowering::numeral(const Expr& expr) {
  const std::string& text = expr->text;
  const std::size_t mark = text.find_first_of("eE");
  if (mark == std::string::npos || dialect.internal || text.substr(0, mark) == "1")
    return graph.literal(text);
  const bool has_sign = text[mark + 1] == '-' || text[mark + 1] == '+';
  const std::string own = text.substr(mark, has_sign ? 1 : std::string::npos);
  if (find_value(own) == none) return graph.literal(text);
  throw Error(fmt::format("the problem has its own {}, so {} could mean two things", own, text),
              graph.here,
              fmt::format("write {0}*{1} with the problem's {2}, or {0}*10^{3} for the number",
                          text.substr(0, mark), text.substr(mark), own, text.substr(mark + 1)));
}

/// W⁽¹⁾ is the value called W1, and x⁽ⁱ⁾ is the row x[i].
NodeId Lowering::marked(const Expr& expr) {
  const Expr& mark = expr[1][0];
  if (expr[0]->kind == Kind::Name && mark->kind == Kind::Number) {
    return name({Kind::Name, expr[0]->text + mark->text, {}, expr->span});
  }
  if (expr[0]->kind != Kind::Name || graph.size((*this)(expr[0])) == 1) {
    throw Error("a mark in brackets picks a layer or a row, and this has none", graph.here,
                "write a power without them, as in x^2");
  }
  return index({Kind::Index, {}, {expr[0], mark}, expr->span});
}

bool Lowering::is_euler(const Expr& expr) const {
  return expr->kind == Kind::Name && expr->text == "e" && scope_.find("e") == none &&
         (builder.phase == Phase::Setup || model_equation(builder.structure, "e") == nullptr) &&
         special(expr) == none;
}

NodeId Lowering::name(const Expr& expr) {
  NodeId found = special(expr);
  if (found == none) found = scope_.find(expr->text);
  if (found != none) return found;
  if (expr->text == "pi") return graph.input(Op::Pi, {});
  if (is_euler(expr)) {
    const NodeId one = graph.literal(1);
    return graph.call(graph.elementwise(Operation::Exp, one),
                      {expr, {one}, none, catalog::find_function("exp"), Call::Style::Euler});
  }
  if (const Expr setting = kink_setting(builder.structure.kinks, expr->text);
      setting && dialect.internal) {
    return (*this)(setting);
  }
  if (model_equation(builder.structure, expr->text) == nullptr) {
    if (const std::string known = scope_.respelt(expr->text);
        !known.empty() && known != expr->text) {
      if (const NodeId value = find_value(known); value != none) return value;
    }
    // x_i and W_12 are entries, if x and W are tensors with as many axes.
    const Expr entry = formula::as_entry(expr);
    const NodeId tensor = entry ? find_value(entry[0]->text) : none;
    const auto is_index = [&](const Expr& each) {
      const NodeId value = each->kind == Kind::Name ? find_value(each->text) : none;
      return each->kind == Kind::Number || (value != none && graph.size(value) == 1);
    };
    if (tensor != none && squeezed(graph[tensor].shape).size() + 1 >= entry->args.size() &&
        std::all_of(entry->args.begin() + 1, entry->args.end(), is_index)) {
      return index(entry);
    }
  }
  refuse_unknown(expr, scope_, builder);
}

NodeId Lowering::arithmetic(const Expr& expr) {
  if (is_side_by_side(expr)) return side_by_side(expr);
  if (expr->kind == Kind::Divide) refuse_bracket_factor(expr[1]);
  const bool is_matrix_product = expr->kind == Kind::MatMul;
  const NodeId left = is_matrix_product ? factor(expr[0]) : (*this)(expr[0]);
  const NodeId right = is_matrix_product ? factor(expr[1]) : (*this)(expr[1]);
  if (is_matrix_product) return matrix_times(left, right);
  return expr->kind == Kind::Multiply ? multiply(expr, left, right)
                                      : arithmetic(expr->kind, left, right);
}

NodeId Lowering::arithmetic(Kind kind, NodeId left, NodeId right) {
  const auto [a, b] = aligned(graph, left, right);
  switch (kind) {
    case Kind::Add:
      return dialect.tidy ? plus(graph, a, b) : graph.elementwise(Operation::Add, a, b);
    case Kind::Subtract:
      return dialect.tidy ? minus(graph, a, b) : graph.elementwise(Operation::Subtract, a, b);
    case Kind::Divide:
      if (dialect.tidy) return over(graph, a, b);
      return graph.elementwise(dialect.update ? Operation::Ratio : Operation::Divide, a, b);
    default:
      return dialect.tidy ? times(graph, a, b) : graph.elementwise(Operation::Multiply, a, b);
  }
}

NodeId Lowering::raise(const Expr& expr) {
  for (const Expr& operand : expr->args) refuse_bracket_factor(operand);
  if (is_euler(expr[0])) {
    const NodeId exponent = (*this)(expr[1]);
    return graph.call(graph.elementwise(Operation::Exp, exponent),
                      {formula::call("exp", {placeholder(0)}),
                       {exponent},
                       none,
                       catalog::find_function("exp"),
                       Call::Style::Euler});
  }
  const NodeId base = (*this)(expr[0]);
  const bool inverts =
      is_matrix(graph[base].shape) && !dialect.entrywise && expr[1]->kind == Kind::Negate;
  if (inverts && expr[1][0]->text == "1") return inverted(graph, short_operand(base));
  if (inverts && expr[1][0]->text == "T" && find_value("T") == none)
    return transposed(graph, inverted(graph, short_operand(base)));
  const NodeId exponent = (*this)(expr[1]);
  // An L2 penalty needs no root, which would make it inexact and leave it without a slope at 0.
  if (graph[base].op == Op::Call && graph[graph.holder_of(base)].is(Operation::Sqrt) &&
      expr[0]->text == "norm" && is_literal(graph, exponent, 2)) {
    return graph.call(graph[graph.holder_of(base)].inputs[0],
                      {formula::combine(Kind::Power, {placeholder(0), expr[1]}), {base}});
  }
  if (is_matrix(graph[base].shape) && graph[exponent].is(Operation::Negate) &&
      is_literal(graph, graph[exponent].inputs[0], 1)) {
    throw Error("a matrix to the power -1 could mean two things", graph.here,
                fmt::format("write inverse({0}) for its inverse, or 1/{0} for each entry's",
                            formula::print(expr[0])));
  }
  return entrywise(graph, Operation::Power, base, exponent);
}

NodeId Lowering::compare(const Expr& expr) {
  const NodeId a = (*this)(expr[0]);
  const NodeId b = (*this)(expr[1]);
  const std::string& sign = expr->text;
  const bool reversed = sign.starts_with('>');
  const Operation operation = sign == "=="       ? Operation::Equal
                              : sign == "!="     ? Operation::NotEqual
                              : sign.size() == 1 ? Operation::Less
                                                 : Operation::LessEqual;
  const auto [left, right] = aligned(graph, a, b);
  return graph.call(graph.elementwise(operation, reversed ? right : left, reversed ? left : right),
                    {Expr(Kind::Compare, sign, {placeholder(0), placeholder(1)}), {left, right}});
}

NodeId Lowering::index(const Expr& expr) {
  refuse_bracket_factor(expr[0]);
  Call written{.args = {short_operand((*this)(expr[0]))}};
  std::vector<Expr> places = {placeholder(0)};
  NodeId result = written.args[0];
  for (std::size_t i = 1; i < expr->args.size(); ++i) {
    // Folding makes the x[3-1] of an unrolled x[{t}-1] a fixed index.
    written.args.push_back(Lowering(builder, scope_, {.tidy = true}, depth_)(expr[i]));
    places.push_back(placeholder(i));
    result = indexed(graph, result, written.args.back());
  }
  written.look = formula::combine(Kind::Index, std::move(places));
  return graph.call(result, std::move(written));
}

NodeId Lowering::list(const Expr& expr) {
  Call written;
  std::vector<Expr> places;
  for (const Expr& item : expr->args) {
    places.push_back(placeholder(written.args.size()));
    written.args.push_back((*this)(item));
  }
  written.look = formula::combine(Kind::List, std::move(places));
  const NodeId result = stacked(graph, written.args);
  return graph.call(result, std::move(written));
}

NodeId Lowering::short_operand(NodeId x) {
  int budget = 200;
  return !dialect.owner.empty() && mixes_entries(graph, x, budget) ? name_part(x, "s") : x;
}

NodeId Lowering::name_part(NodeId x, const std::string& symbol) {
  if (dialect.owner.empty()) return x;
  const std::string count = symbol == "s" && ++parts_ > 1 ? std::to_string(parts_) : "";
  return builder.define({.name = fmt::format("{}{}_{}", symbol, count, dialect.owner),
                         .definition = x,
                         .span = graph.here,
                         .symbol = symbol,
                         .is_part = true});
}

void Lowering::watch_kink(NodeId met, std::string_view note, bool changes_value) {
  const problem::Kinks& kinks = builder.structure.kinks;
  const char* ties = kinks.ties == number::Ties::First   ? "the first gets the whole gradient"
                     : kinks.ties == number::Ties::Split ? "the gradient is split evenly"
                                                         : "each gets the whole gradient";
  graph.kinks.push_back({met, dialect.owner,
                         fmt::format(fmt::runtime(note), fmt::arg("ties", ties),
                                     fmt::arg("relu_at_zero", formula::print(kinks.relu_slope)),
                                     fmt::arg("sign_at_zero", formula::print(kinks.sign_at_zero)),
                                     fmt::arg("abs_at_zero", formula::print(kinks.abs_slope)),
                                     fmt::arg("step_at_zero", formula::print(kinks.step_at_zero))),
                         changes_value, builder.phase});
}

}  // namespace gradstep::plan
