// Lowering of calls: matching arguments, and expanding the problem's and the catalog's functions.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "catalog/formulas.hpp"
#include "plan/graph/tensors.hpp"
#include "plan/limits.hpp"
#include "plan/lower/builtins.hpp"
#include "plan/lower/lower.hpp"

namespace gradstep::plan {
namespace {

using catalog::Function;
using formula::Expr;
using formula::Kind;

/// The row for a call. max and min have two: of two arguments, and over one tensor's entries.
const Function* row_for(const Expr& call, bool internal) {
  const auto positional =
      std::ranges::count_if(call->args, [](const Expr& arg) { return arg->kind != Kind::Keyword; });
  const Function* found = nullptr;
  for (const Function& row : catalog::functions()) {
    if (!row.is_named(call->text) || (row.kind == Function::Kind::Internal && !internal)) continue;
    if (found == nullptr || positional == 1) found = &row;
  }
  return found != nullptr ? found : catalog::find_activation(call->text);
}

[[noreturn]] void refuse_unknown(const Expr& call, const PlanBuilder& builder, bool is_value) {
  std::vector<std::string> known;
  for (const Function& row : catalog::functions()) {
    if (row.kind != Function::Kind::Internal) known.emplace_back(row.name());
  }
  for (const problem::UserFunction& own : builder.structure.functions) {
    known.push_back(own.name.text);
  }
  for (const problem::CountAsk& count : problem::count_asks()) {
    if (builder.structure.architecture) known.emplace_back(count.function);
  }
  // Near in spelling is not always near in meaning: flops is no slip for floor.
  static constexpr std::pair<std::string_view, std::string_view> other_words[] = {
      {"flops flop macs mac operations",
       R"(ask an "architecture" for multiplications(); with the additions, FLOPs are about twice that)"},
      {"params parameters num_parameters count_params",
       R"(ask an "architecture" for parameter_count())"},
      {"memory activations",
       R"(ask an "architecture" for activation_count(), times the bytes of one number)"},
      {"xavier glorot he kaiming",
       R"(ask an "architecture" for xavier_variance(layer) or he_variance(layer))"},
      {"updates iterations steps", "write update_count(samples, batch_size, epochs)"},
      {"variance std", "write var(x), or sqrt(var(x))"},
      {"argmax", "ask for prediction, or write hardmax(z) for its one-hot vector"}};
  for (const auto& [words, advice] : other_words) {
    if (is_value || !lists(words, call->text)) continue;
    throw Error(fmt::format("there is no function {}", call->text), builder.graph.here,
                std::string(advice));
  }
  const std::string hint =
      is_value ? fmt::format("for a product write {}*(...)", call->text)
               : did_you_mean(call->text, known,
                              "define it in \"functions\", or see gradstep list functions");
  throw Error(fmt::format("there is no function {}", call->text), builder.graph.here, hint);
}

Expr written_call(std::string_view name, std::size_t arguments) {
  std::vector<Expr> places;
  for (std::size_t i = 0; i < arguments; ++i) places.push_back(placeholder(i));
  return formula::call(std::string(name), std::move(places));
}

}  // namespace

std::vector<Expr> arguments_of(const Expr& call, const Function& function) {
  const std::vector<Expr>& parameters = catalog::formula_of(function.signature)->args;
  const auto refuse = [&](const std::string& problem) {
    throw Error(fmt::format("{} {}", function.name(), problem), call->span,
                fmt::format("it is written {}", function.signature));
  };
  std::vector<Expr> args(parameters.size());
  for (std::size_t i = 0; i < call->args.size(); ++i) {
    const Expr& arg = call[i];
    const bool named = arg->kind == Kind::Keyword;
    const auto match = [&](const Expr& parameter) { return parameter->text == arg->text; };
    const auto place = named ? std::ranges::find_if(parameters, match) - parameters.begin() : i;
    if (place >= args.size())
      refuse(named ? "has no argument " + arg->text : "has too many arguments");
    if (args[place]) refuse("is given " + parameters[place]->text + " twice");
    args[place] = named ? arg[0] : arg;
  }
  for (std::size_t i = 0; i < args.size(); ++i) {
    if (args[i]) continue;
    if (parameters[i]->kind != Kind::Keyword) refuse("needs its argument " + parameters[i]->text);
    if (parameters[i][0]->text != "none") args[i] = parameters[i][0];
  }
  return args;
}

Scope scope_of(const Function& function, const std::vector<NodeId>& args) {
  Scope scope;
  const Expr& signature = catalog::formula_of(function.signature);
  for (std::size_t i = 0; i < args.size(); ++i) scope.names[signature[i]->text] = args[i];
  return scope;
}

NodeId Lowering::call(const Expr& expr) {
  const problem::UserFunction* own = builder.structure.own_function(expr->text);
  if (own != nullptr && !dialect.internal) return user_function(expr, *own);
  if (const NodeId found = special(expr); found != none) return found;
  if (is_indexed_sum(expr)) return indexed_sum(expr);
  if (expr->text.ends_with('\'')) return primed(expr);
  if (is_bracket_factor(expr)) {
    return side_by_side({Kind::Multiply, " ", {formula::name(expr->text), expr[0]}, expr->span});
  }
  for (const auto& [written, meant] :
       {std::pair{"Sigma", "sum"}, {"tr", "trace"}, {"Tr", "trace"}}) {
    if (expr->text == written && find_value(written) == none)
      return call({Kind::Call, meant, expr->args, expr->span});
  }
  const Function* function = row_for(expr, dialect.internal);
  if (function == nullptr) refuse_unknown(expr, builder, find_value(expr->text) != none);
  const bool has_formula =
      function->operation || !function->definition.empty() || !function->stable.empty();
  return has_formula ? elementwise_function(expr, builder.row_of(*function))
                     : builtin(*this, expr, *function);
}

NodeId Lowering::user_function(const Expr& expr, const problem::UserFunction& function) {
  if (expr->args.size() != function.parameters.size()) {
    throw Error(fmt::format("{} is written {}({})", expr->text, expr->text,
                            fmt::join(function.parameters, ", ")),
                graph.here);
  }
  Scope inner{.parent = scope_.holds_arguments ? scope_.parent : &scope_, .holds_arguments = true};
  Call written{written_call(expr->text, expr->args.size())};
  for (std::size_t i = 0; i < expr->args.size(); ++i) {
    written.args.push_back(short_operand((*this)(expr[i])));
    inner.names[function.parameters[i]] = written.args.back();
  }
  // A function of one argument is an activation: z*sigmoid(z) works on each unit alone.
  Dialect rules = dialect;
  rules.entrywise = dialect.entrywise || function.parameters.size() == 1;
  const std::size_t size_before = graph.size();
  const NodeId body = Lowering(builder, inner, rules, depth_)(function.body);
  if (graph.size() - size_before > max_expansion) {
    throw Error(fmt::format("{} expands to more than the limit of {} operations", expr->text,
                            max_expansion),
                graph.here, "name the values that it repeats in \"equations\"");
  }
  return graph.call(body, std::move(written));
}

NodeId Lowering::elementwise_function(const Expr& expr, const Function& function) {
  std::vector<NodeId> args;
  for (const Expr& arg : arguments_of(expr, function)) args.push_back((*this)(arg));
  for (std::size_t i = 1; i < args.size(); ++i) {
    std::tie(args[0], args[i]) = aligned(graph, args[0], args[i]);
  }
  const Scope inner = scope_of(function, args);
  Lowering expand(builder, inner, catalog_dialect, depth_);

  Call written{written_call(function.name(), args.size()), args, none, &function};
  if (!function.definition.empty())
    written.shown = expand(catalog::formula_of(function.definition));
  NodeId computed = written.shown;
  if (function.operation) {
    computed = graph.elementwise(*function.operation, args[0], args.size() > 1 ? args[1] : none);
  } else if (!function.stable.empty()) {
    computed = expand(catalog::formula_of(function.stable));
  }
  // The catalog's own formulas, such as the slope of abs, keep sign(0) = 0.
  if (function.operation == Operation::Sign && !dialect.internal &&
      builder.structure.kinks.sign_at_zero->text != "0") {
    computed = expand(catalog::formula_of("sign(z) + sign_at_zero*(z == 0)"));
  }
  if (!function.kink.empty() && !dialect.owner.empty()) {
    watch_kink(expand(catalog::formula_of(function.kink)), function.kink_note,
               function.slopes[0] == "0");
  }
  return graph.call(computed, std::move(written));
}

}  // namespace gradstep::plan
