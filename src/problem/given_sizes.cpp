// Givens that decide a shape, such as the n of eye(n). Planning reads no numbers, so such a given
// moves from the problem's numbers into its structure.
#include <set>

#include "base/spelling.hpp"
#include "formula/search.hpp"
#include "problem/sections.hpp"

namespace gradstep::problem {
namespace {

bool is_size_argument(const formula::Expr& call, std::size_t i) {
  if (call->kind != formula::Kind::Call) return false;
  if (call[i]->kind == formula::Kind::Keyword)
    return !lists("x K bias per epsilon mask slope", call[i]->text);
  const bool is_convolution = call->text == "conv" || call->text == "conv_transpose";
  return is_filler(call) || (is_convolution && i >= 2) || (call->text.ends_with("pool") && i >= 1);
}

void collect_sizes(const formula::Expr& expr, bool is_size, std::set<std::string>& names) {
  if (!expr) return;
  if (is_size && expr->kind == formula::Kind::Name) names.insert(expr->text);
  for (std::size_t i = 0; i < expr->args.size(); ++i) {
    collect_sizes(expr[i], is_size || is_size_argument(expr, i), names);
  }
}

}  // namespace

Bindings whole_givens(const Structure& structure, const Numbers& numbers) {
  Bindings wholes;
  for (const auto& [name, value] : structure.given) {
    if (value.formula || value.labels || !value.shape.empty()) continue;
    const std::optional<std::int64_t> size = numbers.values[value.first].whole();
    if (size && *size >= 0) wholes.push_back({name.text, *size});
  }
  return wholes;
}

void fix_sizes(Structure& structure, Numbers& numbers) {
  std::set<std::string> names;
  const auto collect = [&names](const formula::Expr& expr) { collect_sizes(expr, false, names); };
  for (const formula::Definition& each : structure.equations) collect(each.formula);
  for (const UserFunction& each : structure.functions) collect(each.body);
  for (const Ask& each : structure.asks) collect(each.formula);
  for (const NamedValue& each : structure.given) collect(each.value.formula);
  for (const NamedValue& each : structure.parameters) collect(each.value.formula);
  collect(structure.penalty);
  if (structure.loss.text.find('(') != std::string::npos) {
    collect(formula::parse_definition(structure.loss.text, structure.loss.span).formula);
  }
  const Bindings wholes = whole_givens(structure, numbers);
  for (NamedValue& given : structure.given) {
    Value& value = given.value;
    const auto size = std::ranges::find(wholes, given.name.text, &Binding::name);
    if (size == wholes.end() || !(names.contains(size->name) || structure.architecture)) continue;
    value.formula = formula::numeral(size->value);
    std::erase_if(numbers.tokens,
                  [&](const NumberToken& token) { return token.index == value.first; });
  }
}

}  // namespace gradstep::problem
