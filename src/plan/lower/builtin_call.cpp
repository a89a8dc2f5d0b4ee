// Reading and checking the arguments of a tensor function.
#include "plan/lower/builtin_call.hpp"

#include <fmt/format.h>

#include "base/spelling.hpp"
#include "plan/graph/tensors.hpp"

namespace gradstep::plan {
namespace {

using formula::Expr;
using formula::Kind;

constexpr const char* batch_hint =
    "write the formula for one sample, and \"reduction\" combines the samples; for batch "
    "statistics, put the batch in \"given\" as one matrix";

}  // namespace

BuiltinCall::BuiltinCall(Lowering& lowering, const Expr& call, const catalog::Function& row)
    : lower(lowering), graph(lowering.graph), function(row), typed_(call->args) {
  const bool takes_any_number =
      row.signature.ends_with("(parts)") || row.signature.ends_with("(sizes)");
  args = takes_any_number && !call->args.empty() ? call->args : arguments_of(call, row);
}

NodeId BuiltinCall::tensor(std::size_t i, bool repeated) {
  if (!args[i]) return none;
  const NodeId value = repeated ? lower.short_operand(lower(args[i])) : lower(args[i]);
  const Expr place = placeholder(written.args.size());
  for (Expr& typed : typed_) {
    const bool named = typed->kind == Kind::Keyword;
    if ((named ? typed[0] : typed).operator->() != args[i].operator->()) continue;
    typed = named ? Expr(Kind::Keyword, typed->text, {place}) : place;
  }
  written.args.push_back(value);
  return value;
}

std::size_t BuiltinCall::whole(const Expr& expr, std::int64_t least) {
  const Scope no_names;
  const auto of_given = [&](const Expr& name) {
    if (name->kind != Kind::Name) return none;
    const problem::NamedValue* given = problem::find(lower.builder.structure.given, name->text);
    const NodeId in_scope = lower.find_value(name->text);
    const EquationId named = in_scope != none ? graph.equation_of(in_scope) : none;
    const bool is_hidden =
        in_scope != none && (named == none || graph.equations[named].name != name->text);
    if (given == nullptr || !given->value.formula || is_hidden) {
      throw Error(fmt::format("{} decides a shape here, so it must be a whole number in \"given\"",
                              name->text),
                  expr->span, "or write the number itself");
    }
    return Lowering(lower.builder, no_names, {.tidy = true})(given->value.formula);
  };
  const Scope givens{.special = of_given};
  const number::Real* value =
      graph.literal_of(Lowering(lower.builder, givens, {.tidy = true})(expr));
  const std::int64_t size = value != nullptr ? value->whole().value_or(-1) : -1;
  if (size < least || size > static_cast<std::int64_t>(number::max_entries)) {
    throw Error(fmt::format("{} needs a whole number from {} to {} here", function.name(), least,
                            number::max_entries),
                expr->span);
  }
  return static_cast<std::size_t>(size);
}

Pair BuiltinCall::pair(const Expr& expr, std::int64_t least) {
  const bool both = expr->kind == Kind::List && expr->args.size() == 2;
  return {whole(both ? expr[0] : expr, least), whole(both ? expr[1] : expr, least)};
}

Pattern BuiltinCall::per(NodeId x) const {
  const Expr& word = args[1];
  if (!word) return Pattern::Whole;
  const bool row = lists("row rows", word->text);
  if (word->kind != Kind::Name || (!row && !lists("column columns", word->text))) {
    throw Error("per is either row or column", word->span);
  }
  if (graph[x].shape.size() != 2) {
    refuse_one_number(x);
    throw Error(fmt::format("per needs a matrix, and this is {}", describe(graph, x)), word->span,
                graph[x].samples == Samples::None ? "leave per out" : batch_hint);
  }
  return row ? Pattern::PerRow : Pattern::PerColumn;
}

void BuiltinCall::refuse_one_number(NodeId x) const {
  if (lower.dialect.internal || graph[x].samples == Samples::None || graph.size(x) > 1) return;
  throw Error(
      fmt::format("{} sees one sample's single number here, not the whole batch", function.name()),
      graph.here, batch_hint);
}

NodeId BuiltinCall::finish(NodeId result) {
  written.look = formula::call(std::string(function.name()), typed_);
  return graph.call(result, written);
}

}  // namespace gradstep::plan
