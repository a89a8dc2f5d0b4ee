#include "unknowns/math/curve.hpp"

#include <algorithm>

#include "algebra/formulas.hpp"
#include "base/error.hpp"
#include "number/certify.hpp"
#include "number/enclosure.hpp"

namespace gradstep::unknowns {
namespace {

/// A piece while it is being cut, with the formula that each switch has taken on it so far.
struct Branch {
  Range range;
  Replacements switches;
  bool is_defined = true;
};

/// What a switch is on a piece that has this point inside.
Polynomial switched(Variables& variables, Operation operation, const Polynomial& a,
                    const Polynomial& b, VariableId x, const Real& point) {
  const Real difference = variables.value(a - b, x, point);
  switch (operation) {
    case Operation::Abs: return sign_of(difference) < 0 ? -a : a;
    case Operation::Max: return sign_of(difference) < 0 ? b : a;
    case Operation::Min: return sign_of(difference) < 0 ? a : b;
    default: return number::apply(operation, difference);
  }
}

[[noreturn]] void refuse_unproved(bool has_range) {
  if (has_range) {
    throw Error("the solutions in this range cannot all be told apart", {},
                "the curve may only touch 0, or be undefined at an end; try another range");
  }
  throw Error("this equation has no formula for its solutions, so a list could miss some", {},
              "solve and minimizer take a range to search as their last argument, such as [-5, 5]");
}

/// The x at which a call of a·x + b equals `target`, as a formula such as ln(5)/2. Else empty.
formula::Expr closed_inverse(Variables scratch, VariableId call, VariableId x, const Real& target) {
  const formula::Expr written =
      target.is_exact() ? exact_fraction(target) : scratch.closed_forms.of(target);
  const auto inversion =
      written ? inverted(scratch, call, x, scratch.add_letter(written)) : std::nullopt;
  if (!inversion || inversion->operand.degree() != 1 || scratch.has_calls(inversion->operand))
    return {};
  const Polynomial& line = inversion->operand;
  try {
    const Polynomial root =
        (inversion->value - line.coefficient()) * (Real(1) / line.coefficient({x}));
    return algebra::simplified(scratch.written(root, exact_fraction));
  } catch (const Error&) {
    return {};  // A coefficient is no fraction.
  }
}

/// The sign that a function has throughout a range, or 0 if that cannot be seen at once.
int sign_throughout(const RealFunction& function, const Real& low, const Real& high) {
  try {
    return number::sign_if_proved(function(number::between(low, high))).value_or(0);
  } catch (const number::Undecided&) {
    return 0;
  } catch (const number::MathError&) {
    return 0;
  }
}

}  // namespace

bool is_restricted(Operation operation) {
  using enum Operation;
  return operation == Divide || operation == Ln || operation == Log2 || operation == Log10 ||
         operation == Sqrt || operation == Power;
}

void put_in_order(std::vector<Real>& values) {
  std::ranges::sort(values, [](const Real& a, const Real& b) { return compare(a, b) < 0; });
  const auto is_equal = [](const Real& a, const Real& b) { return compare(a, b) == 0; };
  values.erase(std::unique(values.begin(), values.end(), is_equal), values.end());
}

Real Range::sample() const {
  if (low && high) return (*low + *high) / Real(2);
  if (low) return *low + Real(1);
  return high ? *high - Real(1) : Real();
}

std::optional<Inversion> inverted(Variables& variables, VariableId call, VariableId x,
                                  const Polynomial& target) {
  using enum Operation;
  const auto& [letter, operation, a, b] = variables[call];
  const Polynomial one = Real(1);
  const auto ln = [&](const Polynomial& p) { return variables.apply(Ln, p); };
  const auto over = [&](const Polynomial& p, const Polynomial& q) {
    return variables.apply(Divide, p, q);
  };
  const bool is_root = operation == Sqrt || operation == Power;
  if (is_root && target.is_constant() && sign_of(target.coefficient()) < 0) {
    throw number::MathError("a root is never negative");
  }
  switch (operation) {
    case Divide: return Inversion{a, over(one, target)};
    case Exp: return Inversion{a, ln(target)};
    case Ln: return Inversion{a, variables.apply(Exp, target)};
    case Log2: return Inversion{a, variables.apply(Power, Real(2), target)};
    case Log10: return Inversion{a, variables.apply(Power, Real(10), target)};
    case Sqrt: return Inversion{a, target * target};
    case Logistic: return Inversion{a, ln(over(target, one - target))};
    case Tanh: return Inversion{a, over(ln(over(one + target, one - target)), Real(2))};
    case Power:
      if (!variables.depends(b, x))
        return Inversion{a, variables.apply(Power, target, over(one, b))};
      if (variables.depends(a, x) || a.is_same(one)) return std::nullopt;
      // Logarithms to these two bases are exact on their powers.
      return Inversion{b, a.is_same(Real(2))    ? variables.apply(Log2, target)
                          : a.is_same(Real(10)) ? variables.apply(Log10, target)
                                                : over(ln(target), ln(a))};
    default: return std::nullopt;
  }
}

Curve::Curve(Variables& variables, VariableId x, Polynomial function, const Range& range)
    : variables_(variables), x_(x), function_(std::move(function)) {
  std::vector<Branch> branches = {{range}};
  // A call's operands hold only earlier variables, so they are smooth on each piece by its turn.
  for (VariableId id = 0, count = variables.size(); id < count; ++id) {
    const Operation operation = variables[id].operation;
    if (!variables.is_call(id) || !variables.depends(Polynomial::variable(id), x)) continue;
    if (operation == Operation::Floor || operation == Operation::Round ||
        operation == Operation::Tan) {
      throw Error(
          "floor, round and tan have endlessly many jumps, so the unknown cannot be inside them");
    }
    if (is_restricted(operation)) restricted_.push_back(id);
    if (!is_restricted(operation) && !is_switch(operation)) continue;
    std::vector<Branch> parts;
    for (const Branch& branch : branches) {
      if (!branch.is_defined) {
        parts.push_back(branch);
        continue;
      }
      const Polynomial a = variables.replaced(variables[id].a, branch.switches);
      const Polynomial b = variables.replaced(variables[id].b, branch.switches);
      const Polynomial decider = (is_switch(operation) ? a - b : a).trimmed();
      const std::vector<Real> cuts =
          decider.is_constant() ? std::vector<Real>() : zeros(decider, branch.range);
      for (std::size_t i = 0; i <= cuts.size(); ++i) {
        Branch& part = parts.emplace_back(branch);
        if (i > 0) part.range.low = cuts[i - 1];
        if (i < cuts.size()) part.range.high = cuts[i];
        const Real point = part.range.sample();
        try {
          if (is_switch(operation))
            part.switches[id] = switched(variables, operation, a, b, x, point);
          variables.value(variables.replaced(Polynomial::variable(id), part.switches), x, point);
        } catch (const number::MathError&) {
          part.is_defined = false;
        }
      }
    }
    branches = std::move(parts);
  }
  for (const Branch& branch : branches) {
    Piece& piece = pieces_.emplace_back(Piece{branch.range});
    if (branch.is_defined) piece.formula = variables.replaced(function_, branch.switches).trimmed();
  }
}

std::vector<Real> Curve::ends() const {
  std::vector<Real> found;
  if (const std::optional<Real>& first = pieces_[0].range.low) found.push_back(*first);
  for (const Piece& piece : pieces_) {
    if (piece.range.high) found.push_back(*piece.range.high);
  }
  return found;
}

std::optional<Real> Curve::value(const Real& at) const {
  try {
    // A call may have cancelled, as in ln(x) - ln(x), and still limits the domain.
    for (const VariableId id : restricted_) variables_.value(Polynomial::variable(id), x_, at);
    return variables_.value(function_, x_, at);
  } catch (const number::MathError&) {
    return std::nullopt;
  }
}

std::optional<std::vector<Real>> Curve::where_equal(VariableId id, const Real& target,
                                                    std::vector<Reduction>& steps) const {
  if (id == x_) return std::vector{target};
  std::optional<Inversion> inversion;
  try {
    inversion = inverted(variables_, id, x_, target);
  } catch (const number::MathError&) {
    return std::vector<Real>();
  }
  if (!inversion) return std::nullopt;
  if (!inversion->operand.is_same(Polynomial::variable(x_))) {
    steps.push_back({inversion->operand, {inversion->value.coefficient()}});
  }
  auto found = zeros_by_algebra(inversion->operand - inversion->value, steps);
  if (found && found->size() == 1 && !found->front().is_exact()) {
    variables_.closed_forms.note(found->front(), closed_inverse(variables_, id, x_, target));
  }
  return found;
}

/// These may include points at which the formula is not defined.
std::optional<std::vector<Real>> Curve::zeros_by_algebra(const Polynomial& formula,
                                                         std::vector<Reduction>& steps) const {
  const std::vector<VariableId> present = formula.variables();
  std::vector<Real> found;
  const auto gather = [&](const std::optional<std::vector<Real>>& more) {
    if (more) found.insert(found.end(), more->begin(), more->end());
    return more.has_value();
  };
  if (formula.is_zero()) return std::nullopt;
  if (present.empty()) return found;
  // A polynomial in one variable: find its values, and then where the variable takes them.
  if (present.size() == 1) {
    const Coefficients p = coefficients_of(formula, present[0]);
    if (p.empty()) return std::nullopt;
    Reduction values{Polynomial::variable(present[0])};
    const std::vector<Root> roots = real_roots(p);
    variables_.closed_forms.note_surds(roots);
    for (const Root& root : roots) values.right.push_back(root.value);
    if (present[0] != x_ && p.size() > 2) steps.push_back(values);
    for (const Real& target : values.right) {
      if (!gather(where_equal(present[0], target, steps))) return std::nullopt;
    }
    return found;
  }
  // The latest first, since an outer call comes after those inside it.
  for (auto id = present.rbegin(); id != present.rend(); ++id) {
    const std::vector<Polynomial> powers = formula.in_powers_of(*id);
    const bool is_divisor = variables_[*id].operation == Operation::Divide;
    if (!is_divisor && !powers[0].is_zero()) continue;
    Polynomial rest;
    if (is_divisor) {
      // Multiply through by the divisor.
      for (const Polynomial& power : powers) rest = rest * variables_[*id].a + power;
    } else {
      // A product is 0 where one of its factors is.
      if (!gather(where_equal(*id, Real(), steps))) return std::nullopt;
      for (std::size_t i = powers.size(); i-- > 1;)
        rest = rest * Polynomial::variable(*id) + powers[i];
    }
    steps.push_back({rest, {Real()}});
    return gather(zeros_by_algebra(rest.trimmed(), steps)) ? std::optional(found) : std::nullopt;
  }
  return std::nullopt;
}

/// A stretch has no zero if the formula keeps its sign there, and at most one if its slope does.
std::vector<Real> Curve::zeros_by_halving(const Polynomial& formula, const Range& range) const {
  constexpr int most_stretches = 4000, most_depth = 60;
  if (!range.low || !range.high) refuse_unproved(false);
  const Polynomial derivative = variables_.derivative(formula, x_);
  const RealFunction function = [&](const Real& at) { return variables_.value(formula, x_, at); };
  const RealFunction slope = [&](const Real& at) { return variables_.value(derivative, x_, at); };
  std::vector<Real> found;
  std::vector<std::tuple<Real, Real, int>> pending = {{*range.low, *range.high, 0}};
  for (int stretches = 0; !pending.empty(); ++stretches) {
    const auto [low, high, depth] = pending.back();
    pending.pop_back();
    if (sign_throughout(function, low, high) != 0) continue;
    if (sign_throughout(slope, low, high) != 0) {
      const int at_high = sign_of(function(high));
      if (at_high == 0) found.push_back(high);
      if (sign_of(function(low)) * at_high < 0)
        found.push_back(root_between(function, slope, low, high));
      continue;
    }
    if (stretches > most_stretches || depth == most_depth) refuse_unproved(true);
    const Real middle = (low + high) / Real(2);
    pending.emplace_back(middle, high, depth + 1);
    pending.emplace_back(low, middle, depth + 1);
  }
  return found;
}

std::vector<Real> Curve::zeros(const Polynomial& formula, const Range& range,
                               std::vector<Reduction>* steps) const {
  std::vector<Reduction> taken;
  const std::optional<std::vector<Real>> by_algebra = zeros_by_algebra(formula, taken);
  if (by_algebra && steps != nullptr) *steps = std::move(taken);
  std::vector<Real> found = by_algebra ? *by_algebra : zeros_by_halving(formula, range);
  std::erase_if(found, [&](const Real& at) { return !range.has_inside(at); });
  put_in_order(found);
  return found;
}

}  // namespace gradstep::unknowns
