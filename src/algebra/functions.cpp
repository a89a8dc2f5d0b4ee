// What a call comes to without any search: exp(ln x) is x, σ(ln 3) is 3/4, max(0, -2) is 0.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "algebra/read.hpp"
#include "formula/precedence.hpp"

namespace gradstep::algebra {
namespace {

/// The value of a constant in floating point; not a number for anything else.
double rough_value(Term term) {
  using Function = double (*)(double);
  static constexpr std::pair<std::string_view, Function> functions[] = {
      {"exp", std::exp},   {"ln", std::log},      {"log", std::log},
      {"log2", std::log2}, {"log10", std::log10}, {"tanh", std::tanh},
      {"sin", std::sin},   {"cos", std::cos},     {"tan", std::tan}};
  constexpr std::size_t longest = 5000;
  if (term->symbols != 0 || term->cost > longest) return NAN;
  double value = term->number.get_d();
  switch (term->kind) {
    case Kind::Number: return value;
    case Kind::Power: return std::pow(rough_value(term[0]), value);
    case Kind::Sum:
      for (const Term arg : term->args) value += rough_value(arg);
      return value;
    case Kind::Product:
      for (const Term arg : term->args) value *= rough_value(arg);
      return value;
    default: break;
  }
  if (term.calls("pi")) return std::numbers::pi;
  if (term.calls("^")) return std::pow(rough_value(term[0]), rough_value(term[1]));
  for (const auto& [name, function] : functions) {
    if (term.calls(name)) return function(rough_value(term[0]));
  }
  return NAN;
}

/// -1, 0 or 1, where the term is a constant that is plainly one of these.
std::optional<int> sign_of(Term term) {
  if (term.is(Kind::Number)) return sgn(term->number);
  const double value = rough_value(term);
  if (!(std::abs(value) > 1e-9)) return std::nullopt;
  return value > 0 ? 1 : -1;
}

bool is_logarithm(Term term) {
  return term.calls("ln") || term.calls("log");
}

/// The functions that turn on which of two constants is the larger.
Term decided(const std::string& function, const Terms& args) {
  Algebra& algebra = *args[0]->algebra;
  const bool compares = std::ranges::count(formula::relations, function) > 0;
  const bool chooses = args.size() == 2 && (function == "max" || function == "min");
  if (!compares && !chooses && function != "abs" && function != "sign") return {};
  const std::optional<int> sign = sign_of(args.size() == 2 ? args[0] - args[1] : args[0]);
  if (!sign) return {};
  if (chooses) return args[(*sign > 0) == (function == "max") ? 0 : 1];
  if (!compares) return function == "abs" ? Rational(*sign) * args[0] : algebra.number(*sign);
  const bool holds =
      function == "!=" ? *sign != 0 : function.find("<=>"[*sign + 1]) != std::string::npos;
  return algebra.number(holds ? 1 : 0);
}

/// sin(x + quarter_turns·π/2), where x is a multiple of π/6 or π/4.
Term exact_sine(Term x, int quarter_turns) {
  Algebra& algebra = *x->algebra;
  const Terms factors = factors_of(x);
  if (!x.is(0) && (factors.size() != 1 || !factors[0].calls("pi"))) return {};
  const Rational twelfths = 12 * coefficient_of(x) + 6 * quarter_turns;
  if (!is_whole(twelfths)) return {};
  const auto turn = mpz_fdiv_ui(twelfths.get_num_mpz_t(), 24);
  // The sine is √k/2 at 0, 1, ... 6 twelfths of π.
  constexpr int k[] = {0, -1, 1, 2, 3, -1, 4};
  const int square = k[std::min(turn % 12, 12 - turn % 12)];
  if (square < 0) return {};
  return Rational(turn < 12 ? 1 : -1, 2) * power(algebra.number(square), Rational(1, 2));
}

Term exact_logarithm(Term x, int base) {
  if (!x.is(Kind::Number) || x->number <= 0) return {};
  const Rational size = x->number < 1 ? Rational(1 / x->number) : x->number;
  mpz_class rest;
  const auto count = static_cast<int>(
      mpz_remove(rest.get_mpz_t(), size.get_num_mpz_t(), mpz_class(base).get_mpz_t()));
  if (rest != 1 || !is_whole(size)) return {};
  return x->algebra->number(x->number < 1 ? -count : count);
}

Term rounded_down(const Rational& value, Algebra& algebra) {
  mpz_class result;
  mpz_fdiv_q(result.get_mpz_t(), value.get_num_mpz_t(), value.get_den_mpz_t());
  return algebra.number(result);
}

Term of_one_argument(const std::string& function, Term x) {
  Algebra& algebra = *x->algebra;
  if (function == "identity") return x;
  if (function == "sqrt") return power(x, Rational(1, 2));
  if (function == "exp") {
    const Terms factors = factors_of(x);
    if (factors.size() == 1 && is_logarithm(factors[0])) {
      return power(factors[0][0], coefficient_of(x));
    }
    return x.is(0) ? algebra.number(1) : Term();
  }
  if (function == "ln" || function == "log") {
    return x.calls("exp") ? x[0] : x.is(1) ? algebra.number(0) : Term();
  }
  if (function == "log2" || function == "log10") {
    return exact_logarithm(x, function == "log2" ? 2 : 10);
  }
  if (function == "sin" || function == "cos") return exact_sine(x, function == "cos" ? 1 : 0);
  if ((function == "tanh" || function == "tan") && x.is(0)) return x;
  if (!x.is(Kind::Number)) return {};
  if (function == "floor") return rounded_down(x->number, algebra);
  if (function != "round") return {};
  return Rational(sgn(x->number)) * rounded_down(abs(x->number) + Rational(1, 2), algebra);
}

/// (cM)⁻¹ is M⁻¹/c.
Term inverse_of_multiple(const Terms& args) {
  const Term row = args[0][0], column = args[0][1][0], entry = args[0][1][1];
  Terms inside;
  for (const Term factor : factors_of(entry)) {
    if (factor.has(row) || factor.has(column)) inside.push_back(factor);
  }
  Algebra& algebra = *entry->algebra;
  const Term matrix = algebra.product(inside);
  if (matrix == entry || entry->listed != 0) return {};
  return algebra.call("inverse", {whole(row, whole(column, matrix)), args[1], args[2]}) *
         (matrix / entry);
}

Term worked_out(const std::string& function, const Terms& args) {
  if (function == "inverse") return inverse_of_multiple(args);
  if (args.empty() || args[0].is(Kind::Whole)) return {};
  Algebra& algebra = *args[0]->algebra;
  if (function == "^") {
    if (args[1].is(Kind::Number)) return power(args[0], args[1]->number);
    return args[0] == algebra.call("exp", {algebra.number(1)}) ? algebra.call("exp", {args[1]})
                                                               : Term();
  }
  if (function == "ratio") return args[0].is(0) ? args[0] : args[0] / args[1];
  if (function == "times_ln") return args[0] * algebra.call("ln", {args[1]});
  if (function == "above") {
    if (args[2].is(1)) return algebra.call(">=", {args[0], args[1]});
    return algebra.call(">", {args[0], args[1]}) + args[2] * algebra.call("==", {args[0], args[1]});
  }
  if (const Term value = args.size() == 1 ? of_one_argument(function, args[0]) : Term()) {
    return value;
  }
  if (std::ranges::any_of(args, [](Term arg) { return arg->symbols != 0 || arg->free != 0; })) {
    return {};
  }
  if (const Term value = decided(function, args)) return value;
  const catalog::Function* row = catalog::find_function(function);
  if (row == nullptr) return {};
  const std::string_view definition = function == "step" ? row->stable : row->definition;
  return definition.empty() ? Term() : read_catalog(*row, definition, args);
}

/// The entries of a Whole, if they are listed one by one.
std::optional<Terms> listed_entries(Term whole) {
  if (!whole.is(Kind::Whole) || (whole[1]->listed & whole[0]->free) == 0) return std::nullopt;
  Terms entries;
  for (Rational place = 1; place <= whole[0][0]->number; ++place) {
    entries.push_back(reindexed(whole[1], {whole[0]}, {whole->algebra->number(place)}));
  }
  return entries;
}

/// The determinant by its first row.
Term determinant(const std::vector<Terms>& rows, Algebra& algebra) {
  if (rows.empty()) return algebra.number(1);
  Terms terms;
  for (std::size_t j = 0; j < rows.size(); ++j) {
    std::vector<Terms> minor(rows.begin() + 1, rows.end());
    for (Terms& row : minor) row.erase(row.begin() + static_cast<std::ptrdiff_t>(j));
    terms.push_back(Rational(j % 2 == 0 ? 1 : -1) * rows[0][j] * determinant(minor, algebra));
  }
  return algebra.sum(terms);
}

/// A function of a whole tensor, written out because the tensor's entries are listed.
Term written_out(const std::string& function, const Terms& args) {
  const std::optional<Terms> entries = args.empty() ? std::nullopt : listed_entries(args[0]);
  if (!entries) return {};
  Algebra& algebra = *args[0]->algebra;
  if (function == "softmax") {
    Terms raised = *entries;
    for (Term& entry : raised) entry = algebra.call("exp", {entry});
    return list(args[1], raised) / algebra.sum(raised);
  }
  if (function == "max" || function == "min") {
    Term extreme;
    for (Term entry : *entries) {
      if (entry.is(Kind::Whole)) entry = algebra.call(function, {entry});
      extreme = extreme ? algebra.call(function, {extreme, entry}) : entry;
    }
    return extreme;
  }
  std::vector<Terms> rows;
  for (const Term row : *entries) {
    rows.push_back(listed_entries(row).value_or(Terms(entries->size(), row[1])));
    if (rows.back()[0].has(row[0])) return {};
  }
  const Term det = determinant(rows, algebra);
  if (function == "det") return det;
  // Cramer's rule: entry (i, j) of the inverse has the unit vector i in place of row j.
  Terms inverse;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    Terms row;
    for (std::size_t j = 0; j < rows.size(); ++j) {
      std::vector<Terms> changed = rows;
      for (std::size_t k = 0; k < rows.size(); ++k) changed[j][k] = algebra.number(k == i ? 1 : 0);
      row.push_back(determinant(changed, algebra) / det);
    }
    inverse.push_back(list(args[2], row));
  }
  return list(args[1], inverse);
}

}  // namespace

Term Algebra::call(const std::string& function, Terms args) {
  if (const Term value = worked_out(function, args)) return value;
  if (const Term value = written_out(function, args)) return value;
  return intern({.kind = Kind::Call, .args = std::move(args), .name = function});
}

}  // namespace gradstep::algebra
