// Working out a substitution from its printed digits alone.
#include "explain/calculator.hpp"

#include <algorithm>

#include "catalog/formulas.hpp"
#include "catalog/functions.hpp"
#include "number/digits.hpp"

namespace gradstep::explain {
namespace {

using formula::Expr;
using formula::Kind;
using number::Operation;
using number::Real;

/// The arguments of the catalog function whose definition is being worked out.
struct Arguments {
  Expr signature;
  std::vector<Real> values;
};

Real value_of(const Expr& expr, const Arguments& arguments);

Real named(const std::string& name, const Arguments& arguments) {
  for (std::size_t i = 0; i < arguments.values.size(); ++i) {
    if (arguments.signature[i]->text == name) return arguments.values[i];
  }
  if (name == "pi") return Real::pi();
  if (name == "e") return apply(Operation::Exp, Real(1));
  if (name == "step_at_zero") return Real(1);
  throw number::MathError(name + " has no value");
}

Real called(const Expr& call, const Arguments& outer) {
  const bool takes_list = call[0]->kind == Kind::List;
  std::vector<Real> values;
  for (const Expr& arg : takes_list ? call[0]->args : call->args)
    values.push_back(value_of(arg, outer));
  if (call->text == "above") {
    const int order = compare(values[0], values[1]);
    return order == 0 ? values[2] : Real(order > 0 ? 1 : 0);
  }
  const catalog::Function& function = *catalog::find_function(call->text);
  if (!function.operation) {
    const std::string_view formula =
        function.stable.empty() ? function.definition : function.stable;
    return value_of(catalog::formula_of(formula),
                    {catalog::formula_of(function.signature), values});
  }
  if (!takes_two(*function.operation)) return apply(*function.operation, values[0]);
  Real result = values[0];
  for (std::size_t i = 1; i < values.size(); ++i)
    result = apply(*function.operation, result, values[i]);
  return result;
}

Real value_of(const Expr& expr, const Arguments& arguments) {
  const auto operand = [&](std::size_t i) { return value_of(expr[i], arguments); };
  switch (expr->kind) {
    case Kind::Number: return number::read_printed(expr->text);
    case Kind::Name: return named(expr->text, arguments);
    case Kind::Negate: return -operand(0);
    case Kind::Add: return operand(0) + operand(1);
    case Kind::Subtract: return operand(0) - operand(1);
    case Kind::Multiply: return operand(0) * operand(1);
    case Kind::Divide: return operand(0) / operand(1);
    case Kind::Power: return apply(Operation::Power, operand(0), operand(1));
    case Kind::Call: return called(expr, arguments);
    case Kind::Compare: {
      const int order = compare(operand(0), operand(1));
      const std::string& sign = expr->text;
      const bool holds = sign == "!=" ? order != 0
                                      : sign.find(order < 0   ? '<'
                                                  : order > 0 ? '>'
                                                              : '=') != sign.npos;
      return Real(holds ? 1 : 0);
    }
    default: throw number::MathError("this is not one number");
  }
}

}  // namespace

Real calculate(const Expr& expr) {
  return value_of(expr, {});
}

}  // namespace gradstep::explain
