#include "unknowns/math/closed_forms.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "number/digits.hpp"
#include "number/enclosure.hpp"

namespace gradstep::unknowns {

using formula::combine;
using formula::Expr;
using formula::Kind;

namespace {

/// vertex ± √square as (u ± k√n)/d in whole numbers. Empty if those would be long.
Expr surd(const Real& vertex, int sign, const Real& square) {
  constexpr std::int64_t largest_divisor = 1000, largest_radicand = 100'000'000;
  for (std::int64_t d = 1; d <= largest_divisor; ++d) {
    const std::optional<std::int64_t> u = (vertex * Real(d)).whole();
    const std::optional<std::int64_t> radicand = u ? (square * Real(d * d)).whole() : std::nullopt;
    if (!u || !radicand) continue;
    std::int64_t k = 1, n = *radicand;
    if (n > largest_radicand) break;
    for (std::int64_t factor = 2; factor * factor <= n; ++factor) {
      for (; n % (factor * factor) == 0; k *= factor) n /= factor * factor;
    }
    Expr top = formula::call("sqrt", {formula::numeral(n)});
    if (k > 1) top = combine(Kind::Multiply, {formula::numeral(k), top});
    if (*u != 0) {
      top = combine(sign < 0 ? Kind::Subtract : Kind::Add, {exact_number(Real(*u)), top});
    } else if (sign < 0) {
      top = combine(Kind::Negate, {top});
    }
    return d == 1 ? top : combine(Kind::Divide, {top, formula::numeral(d)});
  }
  return {};
}

}  // namespace

Expr exact_fraction(const Real& value) {
  if (!value.is_exact()) throw Error("a number here has too many digits to write in a formula");
  if (sign_of(value) < 0) return combine(Kind::Negate, {exact_fraction(-value)});
  const std::string text = number::fraction_text(value);
  const std::size_t bar = text.find('/');
  if (bar == std::string::npos) return formula::numeral(text);
  return combine(Kind::Divide,
                 {formula::numeral(text.substr(0, bar)), formula::numeral(text.substr(bar + 1))});
}

Expr exact_number(const Real& value) {
  if (value.is_exact() && sign_of(value) < 0) return combine(Kind::Negate, {exact_number(-value)});
  const number::Printed decimal = value.is_exact() ? print(value, {}) : number::Printed{};
  return decimal.exact ? formula::numeral(decimal.text) : exact_fraction(value);
}

void ClosedForms::note_surds(const std::vector<Root>& roots) {
  const auto is_fraction = [](const Root& root) { return root.value.is_exact(); };
  const auto first = std::ranges::find_if_not(roots, is_fraction);
  if (first == roots.end() || !std::ranges::all_of(first->polynomial, &Real::is_exact)) return;
  Coefficients rest = first->polynomial;
  for (const Root& root : roots) {
    if (is_fraction(root)) rest = exact_quotient(rest, {-root.value, Real(1)});
  }
  if (rest.size() != 3) return;
  const Real vertex = -rest[1] / (Real(2) * rest[2]);
  for (const Root& root : roots) {
    if (is_fraction(root)) continue;
    note(root.value, surd(vertex, &root == &*first ? -1 : 1, vertex * vertex - rest[0] / rest[2]));
  }
}

Expr ClosedForms::of(const Real& value) const {
  if (value.is_exact()) return exact_number(value);
  for (const auto& [known, form] : known_) {
    if (number::sign_if_proved(known - value) == 0) return form;
  }
  return {};
}

}  // namespace gradstep::unknowns
