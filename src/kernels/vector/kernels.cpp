// The kernels on doubles, compiled once for each instruction set.
#include <cmath>

#include "kernels/instruction_sets.hpp"
#include "kernels/loops/choose.hpp"
#include "kernels/loops/elementwise.hpp"
#include "kernels/vector/arithmetic.hpp"
#include "kernels/vector/elementary.hpp"

namespace gradstep::kernels::INSTRUCTION_SET {
namespace {

double power(double base, double exponent) {
  return unless_failed(base, exponent, std::pow(base, exponent));
}

/// A decimal half such as 1.005 is seldom a double, so a value a few rounding errors short of a
/// half counts as one.
double round_decimals(double value, double decimals) {
  if (decimals != std::floor(decimals)) return not_a_number;
  const double scale = std::pow(10.0, std::fabs(decimals));
  const double scaled = decimals < 0 ? value / scale : value * scale;
  if (!(std::fabs(scaled) < 0x1p52)) return value;
  const double whole = std::round(std::fabs(scaled) < 0x1p40 ? scaled * (1 + 0x1p-49) : scaled);
  if (whole == 0) return 0;
  return decimals < 0 ? whole * scale : whole / scale;
}

double round_significant(double value, double digits) {
  if (!(digits >= 1)) return not_a_number;
  if (value == 0) return 0;
  return round_decimals(value, digits - 1 - std::floor(std::log10(std::fabs(value))));
}

Doubles sign(Doubles x) {
  return x > 0.0 ? all(1) : (x < 0.0 ? all(-1) : x);
}

Doubles ratio(Doubles a, Doubles b) {
  return a == 0.0 ? Doubles{} : a / b;
}

Doubles times_logarithm(Doubles a, Doubles b) {
  const Doubles product = a * logarithm(b);
  return a == 0.0 ? Doubles{} : product;
}

template <class Arithmetic, bool Binary, class Function>
Kernel<double> each(Function) {
  return [](const Task& task, const Block& block, double* out, const double* a, const double* b) {
    loops::elementwise<Arithmetic, Binary>(task, block, out, a, b, Function{});
  };
}

Kernel<double> elementwise_kernel(Operation operation) {
  using enum Operation;
  using D = Doubles;
  const auto unary = [](auto function) { return each<Wide, false>(function); };
  const auto binary = [](auto function) { return each<Wide, true>(function); };
  const auto unary_singly = [](auto function) { return each<Single, false>(function); };
  const auto binary_singly = [](auto function) { return each<Single, true>(function); };
  switch (operation) {
    case Identity: return unary([](D a) { return a; });
    case Negate: return unary([](D a) { return -a; });
    case Square: return unary([](D a) { return a * a; });
    case Exp: return unary([](D a) { return exponential(a); });
    case Ln: return unary([](D a) { return logarithm(a); });
    case Ln1p: return unary([](D a) { return logarithm_1p(a); });
    case Log2: return unary_singly([](double a) { return std::log2(a); });
    case Log10: return unary_singly([](double a) { return std::log10(a); });
    case Sqrt: return unary([](D a) { return square_root(a); });
    case Sin: return unary_singly([](double a) { return std::sin(a); });
    case Cos: return unary_singly([](double a) { return std::cos(a); });
    case Tan: return unary_singly([](double a) { return std::tan(a); });
    case Erfc: return unary_singly([](double a) { return std::erfc(a); });
    case Tanh: return unary([](D a) { return hyperbolic_tangent(a); });
    case Logistic: return unary([](D a) { return logistic(a); });
    case Abs: return unary([](D a) { return magnitude(a); });
    case Sign: return unary([](D a) { return sign(a); });
    case Floor: return unary_singly([](double a) { return std::floor(a); });
    case Round: return unary_singly([](double a) { return std::round(a); });
    case Add: return binary([](D a, D b) { return a + b; });
    case Subtract: return binary([](D a, D b) { return a - b; });
    case Multiply: return binary([](D a, D b) { return a * b; });
    case Divide: return binary([](D a, D b) { return a / b; });
    case Ratio: return binary([](D a, D b) { return ratio(a, b); });
    case TimesLn: return binary([](D a, D b) { return times_logarithm(a, b); });
    case Power: return binary_singly([](double a, double b) { return power(a, b); });
    case Max: return binary([](D a, D b) { return Wide::max(a, b); });
    case Min: return binary([](D a, D b) { return Wide::min(a, b); });
    case Less: return binary([](D a, D b) { return indicator(a, b, a < b); });
    case LessEqual: return binary([](D a, D b) { return indicator(a, b, a <= b); });
    case Equal: return binary([](D a, D b) { return indicator(a, b, a == b); });
    case NotEqual: return binary([](D a, D b) { return indicator(a, b, a != b); });
    case RoundDecimals:
      return binary_singly([](double a, double b) { return round_decimals(a, b); });
    case RoundSignificant:
      return binary_singly([](double a, double b) { return round_significant(a, b); });
  }
  return nullptr;
}

}  // namespace

Kernel<double> vector_kernel(const Task& task) {
  if (task.primitive == Primitive::Elementwise) return elementwise_kernel(task.operation);
  return loops::choose<Wide, Single>(task);
}

}  // namespace gradstep::kernels::INSTRUCTION_SET
