#include "unknowns/math/variables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "catalog/functions.hpp"
#include "number/enclosure.hpp"
#include "unknowns/limits.hpp"

namespace gradstep::unknowns {

using formula::combine;
using formula::Expr;
using formula::Kind;

bool is_switch(Operation operation) {
  using enum Operation;
  return operation == Abs || operation == Sign || (operation >= Max && operation <= NotEqual);
}

Polynomial Variables::add_letter(Expr letter) {
  letters_inside_.push_back({size()});
  meanings_.push_back({std::move(letter)});
  return Polynomial::variable(size() - 1);
}

Polynomial Variables::pi() {
  if (!keeps_calls_) return Real::pi();
  if (!pi_) pi_ = add_letter(formula::name("pi")).variables()[0];
  return Polynomial::variable(*pi_);
}

Polynomial Variables::call(Operation operation, const Polynomial& a, const Polynomial& b) {
  for (VariableId id = 0; id < size(); ++id) {
    const Meaning& known = meanings_[id];
    if (known.operation == operation && known.a.is_same(a) && known.b.is_same(b)) {
      return Polynomial::variable(id);
    }
  }
  if (size() >= max_calls) {
    throw Error(fmt::format("this is too large: the limit is {} calls of functions", max_calls));
  }
  std::set<VariableId> letters;
  for (const Polynomial* operand : {&a, &b}) {
    for (const VariableId id : operand->variables()) {
      letters.insert(letters_inside_[id].begin(), letters_inside_[id].end());
    }
  }
  letters_inside_.emplace_back(letters.begin(), letters.end());
  meanings_.push_back({{}, operation, a, b});
  return Polynomial::variable(size() - 1);
}

Polynomial Variables::power(const Polynomial& base, const Polynomial& exponent) {
  const std::optional<std::int64_t> count =
      exponent.is_constant() ? exponent.coefficient().whole() : std::nullopt;
  if (!count) return call(Operation::Power, base, exponent);
  const auto most = static_cast<std::int64_t>(max_degree) + 1;
  const auto times = static_cast<std::size_t>(std::abs(std::clamp(*count, -most, most)));
  return raised(*count < 0 ? apply(Operation::Divide, Real(1), base) : base, times);
}

Polynomial Variables::apply(Operation operation, const Polynomial& a, const Polynomial& b) {
  if (a.is_constant() && b.is_constant()) {
    const Real value = number::apply(operation, a.coefficient(), b.coefficient());
    if (value.is_exact() || !keeps_calls_) return value;
  }
  switch (operation) {
    // Rounding along the way is a matter of how numbers are written, and an unknown has no digits.
    case Operation::RoundDecimals:
    case Operation::RoundSignificant:
    case Operation::Identity: return a;
    case Operation::Negate: return -a;
    case Operation::Square: return a * a;
    case Operation::Add: return a + b;
    case Operation::Subtract: return a - b;
    case Operation::Multiply: return a * b;
    case Operation::Ratio: return a.is_zero() ? a : apply(Operation::Divide, a, b);
    case Operation::Divide:
      return a * (b.is_constant() ? Real(1) / b.coefficient() : call(Operation::Divide, b));
    case Operation::TimesLn: return a.is_zero() ? a : a * apply(Operation::Ln, b);
    case Operation::Ln1p: return apply(Operation::Ln, a + Real(1));
    case Operation::Power: return power(a, b);
    default: return call(operation, a, b);
  }
}

/// `known` also gathers what each call has become, so that none is worked out twice.
Polynomial Variables::replace_in(const Polynomial& p, Replacements& known) {
  for (const VariableId id : p.variables()) {
    if (known.contains(id)) continue;
    const Meaning& meaning = meanings_[id];
    if (meaning.letter) {
      known[id] = Polynomial::variable(id);
      continue;
    }
    const Polynomial a = replace_in(meaning.a, known);
    const Polynomial b = replace_in(meaning.b, known);
    known[id] = meaning.operation == Operation::Divide ? apply(Operation::Divide, Real(1), a)
                                                       : apply(meaning.operation, a, b);
  }
  Polynomial sum;
  for (const auto& [monomial, factor] : p.terms()) {
    Polynomial term = factor;
    for (const VariableId id : monomial) term = term * known[id];
    sum += term;
  }
  return sum;
}

Polynomial Variables::replaced(const Polynomial& p, Replacements replacements) {
  return replace_in(p, replacements);
}

Real Variables::value(const Polynomial& p, VariableId x, const Real& at) {
  return replaced(p, {{x, at}}).coefficient();
}

bool Variables::depends(const Polynomial& p, VariableId x) const {
  return std::ranges::any_of(p.variables(), [&](VariableId id) {
    return std::ranges::binary_search(letters_inside_[id], x);
  });
}

bool Variables::has_calls(const Polynomial& p) const {
  return std::ranges::any_of(p.variables(), [&](VariableId id) { return is_call(id); });
}

/// The chain rule. At a corner or a jump the result means nothing, so callers stay clear of those.
Polynomial Variables::derivative_of_call(VariableId id, VariableId x) {
  using enum Operation;
  const Polynomial self = Polynomial::variable(id);
  if (!depends(self, x)) return {};
  const auto& [letter, operation, a, b] = meanings_[id];
  const Polynomial one = Real(1);
  const Polynomial inner = derivative(a, x);
  const auto over = [&](const Polynomial& divisor) { return apply(Divide, inner, divisor); };
  switch (operation) {
    case Divide: return -(self * self * inner);
    case Exp: return self * inner;
    case Ln: return over(a);
    case Log2: return over(a * apply(Ln, Real(2)));
    case Log10: return over(a * apply(Ln, Real(10)));
    case Sqrt: return over(self + self);
    case Sin: return apply(Cos, a) * inner;
    case Cos: return -(apply(Sin, a) * inner);
    case Tan: return (one + self * self) * inner;
    case Tanh: return (one - self * self) * inner;
    case Logistic: return self * (one - self) * inner;
    case Erfc: return Real(-2) * apply(Exp, -(a * a)) * over(apply(Sqrt, pi()));
    case Abs: return apply(Sign, a) * inner;
    case Power:
      return self * (b * over(a) + (depends(b, x) ? apply(Ln, a) * derivative(b, x) : Real()));
    case Max:
    case Min: {
      const Polynomial takes_b = operation == Max ? apply(Less, a, b) : apply(Less, b, a);
      return (one - takes_b) * inner + takes_b * derivative(b, x);
    }
    default: return {};
  }
}

Polynomial Variables::derivative(const Polynomial& p, VariableId x) {
  Polynomial sum;
  for (const VariableId id : p.variables()) {
    if (id != x && !is_call(id)) continue;
    Polynomial partial;
    for (const auto& [monomial, factor] : p.terms()) {
      const auto [first, last] = std::equal_range(monomial.begin(), monomial.end(), id);
      if (first == last) continue;
      Monomial rest(monomial.begin(), first);
      rest.insert(rest.end(), first + 1, monomial.end());
      partial.add(rest, Real(last - first) * factor);
    }
    sum += id == x ? partial : partial * derivative_of_call(id, x);
  }
  return sum;
}

Expr Variables::written_call(VariableId id, const NumberWriter& number) const {
  const Meaning& meaning = meanings_[id];
  if (meaning.letter) return meaning.letter;
  std::vector<Expr> args = {written(meaning.a, number)};
  if (meaning.operation == Operation::Divide) return args[0];
  if (takes_two(meaning.operation)) args.push_back(written(meaning.b, number));
  switch (meaning.operation) {
    case Operation::Power: return combine(Kind::Power, std::move(args));
    case Operation::Less: return {Kind::Compare, "<", std::move(args)};
    case Operation::LessEqual: return {Kind::Compare, "<=", std::move(args)};
    case Operation::Equal: return {Kind::Compare, "==", std::move(args)};
    case Operation::NotEqual: return {Kind::Compare, "!=", std::move(args)};
    default: break;
  }
  if (meaning.operation == Operation::Exp && meaning.a.is_same(Real(1))) return formula::name("e");
  const auto functions = catalog::functions();
  const auto row = std::ranges::find_if(functions, [&](const catalog::Function& each) {
    return each.operation == meaning.operation;
  });
  return formula::call(std::string(row->name()), std::move(args));
}

Expr Variables::written(const Polynomial& p, const NumberWriter& number) const {
  const auto times = [](const Expr& product, const Expr& factor) {
    return product ? combine(Kind::Multiply, {product, factor}) : factor;
  };
  // 1 - 2x reads better than -2x + 1.
  std::vector<std::pair<Monomial, Real>> terms(p.terms().begin(), p.terms().end());
  const auto is_positive = [](const auto& term) {
    return number::sign_if_proved(term.second) == 1;
  };
  const auto first_positive = std::ranges::find_if(terms, is_positive);
  if (terms.size() <= 3 && first_positive != terms.end() && (first_positive + 1 == terms.end()))
    std::rotate(terms.begin(), first_positive, first_positive + 1);
  Expr sum;
  for (auto& [monomial, factor] : terms) {
    const auto others = std::ranges::lower_bound(monomial, unknowns);
    std::rotate(monomial.begin(), others,
                std::find_if(others, monomial.end(), [&](VariableId id) { return is_call(id); }));
    const bool is_negative = number::sign_if_proved(factor) == -1;
    const Real size = is_negative ? -factor : factor;
    Expr above = number::sign_if_proved(size - Real(1)) == 0 ? Expr() : number(size);
    if (above && is_negative && !sum) above = combine(Kind::Negate, {above});
    const bool has_sign = above && !sum;
    Expr below;
    for (auto at = monomial.begin(); at != monomial.end();) {
      const auto end = at + std::count(at, monomial.end(), *at);
      Expr base = written_call(*at, number);
      if (end - at > 1) base = combine(Kind::Power, {base, formula::numeral(end - at)});
      Expr& side = meanings_[*at].operation == Operation::Divide ? below : above;
      side = times(side, base);
      at = end;
    }
    Expr term = above ? above : formula::numeral(1);
    if (below) term = combine(Kind::Divide, {term, below});
    if (sum) {
      sum = combine(is_negative ? Kind::Subtract : Kind::Add, {sum, term});
    } else {
      sum = is_negative && !has_sign ? combine(Kind::Negate, {term}) : term;
    }
  }
  return sum ? sum : formula::numeral(0);
}

}  // namespace gradstep::unknowns
