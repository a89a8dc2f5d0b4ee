#include "problem/size.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "algebra/formulas.hpp"
#include "base/spelling.hpp"
#include "formula/changed.hpp"
#include "formula/precedence.hpp"
#include "formula/print.hpp"
#include "formula/search.hpp"
#include "problem/fields.hpp"
#include "problem/limits.hpp"

namespace gradstep::problem {
namespace {

using formula::Expr;
using formula::Kind;

/// Letters stand for whole numbers, so floor does nothing to a formula without a division.
Expr without_needless_floor(const Expr& part, Span span) {
  if (part->kind != Kind::Call || part->text != "floor") return part;
  if (!holds(part, Kind::Name)) return formula::numeral(evaluate_whole(part, {}, span));
  const Expr inner = algebra::simplified(part[0]);
  const bool divides = formula::print(inner).find_first_of("/.") != std::string::npos;
  return divides ? formula::call("floor", {inner}) : inner;
}

void require_size_formula(const Expr& part, const SizeNames& names, Span span) {
  const bool is_arithmetic = part->kind == Kind::Add || part->kind == Kind::Subtract ||
                             part->kind == Kind::Multiply || part->kind == Kind::Divide;
  if (part->kind == Kind::Name && std::ranges::count(names.letters, part->text) == 0) {
    throw Error(fmt::format("the size {} is not defined", part->text), span,
                did_you_mean(part->text, names.letters,
                             R"(give it a whole number in "given", or list it in "letters")"));
  }
  if (!is_arithmetic && part->kind != Kind::Name && part->kind != Kind::Number) {
    throw Error("a size holds only whole numbers, names, +, -, * and /", span);
  }
  for (const Expr& arg : part->args) require_size_formula(arg, names, span);
}

}  // namespace

Size Size::of(const Expr& formula, Span span) {
  if (!holds(formula, Kind::Name)) return evaluate_whole(formula, {}, span);
  Size size = of_quotient(
      changed(formula, [&](const Expr& part) { return without_needless_floor(part, span); }));
  if (!holds(size.formula_, Kind::Name)) return evaluate_whole(size.formula_, {}, span);
  if (size.text().size() > max_size_formula) {
    throw Error(fmt::format("a count in letters may have at most {} characters", max_size_formula),
                span);
  }
  return size;
}

Size Size::of_quotient(const Expr& formula) {
  Size size;
  size.formula_ = algebra::simplified(formula);
  return size;
}

std::string Size::text() const {
  if (!formula_) return std::to_string(number_);
  const std::string printed = formula::print(formula_);
  return binding_of(formula_) < formula::Binding::Product ? "(" + printed + ")" : printed;
}

std::string join_sizes(const Sizes& sizes, std::string_view separator) {
  std::string text;
  for (const Size& size : sizes) text.append(text.empty() ? "" : separator).append(size.text());
  return text;
}

Size read_size(const Json& json, std::int64_t least, const SizeNames& names) {
  if (!json.is_string() || decimal_in(json)) return read_whole(json, least, max_size);
  const Expr formula = substitute(read_formula(json), names.givens);
  require_size_formula(formula, names, json.span);
  Size size = Size::of(formula, json.span);
  if (const auto whole = size.whole(); whole && (*whole < least || *whole > max_size)) {
    throw wrong_type(json, fmt::format("a whole number from {} to {}", least, max_size));
  }
  return size;
}

Sizes read_sizes(const Json& json, std::int64_t least, const SizeNames& names) {
  Sizes sizes;
  for (const Json& item : one_or_many(json)) sizes.push_back(read_size(item, least, names));
  if (sizes.empty()) throw wrong_type(json, "a size or a list of sizes");
  return sizes;
}

}  // namespace gradstep::problem
