// The kernels on doubles, compiled once for each instruction set.
#include <cmath>

#include "kernels/instruction_sets.hpp"
#include "kernels/loops/choose.hpp"
#include "kernels/loops/elementwise.hpp"
#include "kernels/vector/arithmetic.hpp"
#include "kernels/vector/perturbation.hpp"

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

template <Operation Performed, class Arithmetic, class Function>
void perturbed_loop(const Task& task, const Block& block, double* out, const double* a,
                    const double* b) {
  Perturbation<typename Arithmetic::Pack> perturbation(*block.noise);
  const auto function = [&](auto... x) __attribute__((always_inline)) {
    const typename Arithmetic::Pack operands[] = {x...};
    return perturbation.template after<Performed>(operands[0], operands[sizeof...(x) - 1],
                                                  Function{}(x...));
  };
  loops::elementwise<Arithmetic, takes_two(Performed)>(task, block, out, a, b, function);
  if constexpr (hazard_of(Performed) >= Hazard::Logarithm) perturbation.report(*block.noise);
}

template <Operation Performed, class Arithmetic, class Function>
Kernel<double> each(bool is_perturbed, Function) {
  if constexpr (hazard_of(Performed) != Hazard::None) {
    if (is_perturbed) return perturbed_loop<Performed, Arithmetic, Function>;
  }
  return [](const Task& task, const Block& block, double* out, const double* a, const double* b) {
    loops::elementwise<Arithmetic, takes_two(Performed)>(task, block, out, a, b, Function{});
  };
}

/// Picking a row's winners decides, for each entry, whether it is level with the best.
void watched_winners(const Task& task, const Block& block, double* out, const double* a,
                     const double* b) {
  loops::choose<Wide, Single>(task)(task, block, out, a, b);
  Perturbation<Doubles> perturbation(*block.noise);
  const std::size_t lanes = block.lanes;
  for (std::size_t row = 0; row < task.rows; ++row, a += task.columns * lanes) {
    loops::for_each_pack<Wide>(lanes, [&](std::size_t start, auto count) {
      const loops::Strided<double> entries{a + start, task.columns, lanes};
      const Doubles best = Wide::best_of(task.operation, entries, count);
      for (std::size_t column = 0; column < task.columns; ++column) {
        perturbation.note_decision(best - Wide::load(entries.first + column * lanes, count));
      }
    });
  }
  perturbation.report(*block.noise);
}

Kernel<double> elementwise_kernel(Operation operation, bool is_perturbed) {
  using enum Operation;
  using D = Doubles;
  switch (operation) {
    case Identity: return each<Identity, Wide>(is_perturbed, [](D a) { return a; });
    case Negate: return each<Negate, Wide>(is_perturbed, [](D a) { return -a; });
    case Square: return each<Square, Wide>(is_perturbed, [](D a) { return a * a; });
    case Exp: return each<Exp, Wide>(is_perturbed, [](D a) { return exponential(a); });
    case Ln: return each<Ln, Wide>(is_perturbed, [](D a) { return logarithm(a); });
    case Ln1p: return each<Ln1p, Wide>(is_perturbed, [](D a) { return logarithm_1p(a); });
    case Log2: return each<Log2, Single>(is_perturbed, [](double a) { return std::log2(a); });
    case Log10: return each<Log10, Single>(is_perturbed, [](double a) { return std::log10(a); });
    case Sqrt: return each<Sqrt, Wide>(is_perturbed, [](D a) { return square_root(a); });
    case Sin: return each<Sin, Single>(is_perturbed, [](double a) { return std::sin(a); });
    case Cos: return each<Cos, Single>(is_perturbed, [](double a) { return std::cos(a); });
    case Tan: return each<Tan, Single>(is_perturbed, [](double a) { return std::tan(a); });
    case Erfc: return each<Erfc, Single>(is_perturbed, [](double a) { return std::erfc(a); });
    case Tanh: return each<Tanh, Wide>(is_perturbed, [](D a) { return hyperbolic_tangent(a); });
    case Logistic: return each<Logistic, Wide>(is_perturbed, [](D a) { return logistic(a); });
    case Abs: return each<Abs, Wide>(is_perturbed, [](D a) { return magnitude(a); });
    case Sign: return each<Sign, Wide>(is_perturbed, [](D a) { return sign(a); });
    case Floor: return each<Floor, Single>(is_perturbed, [](double a) { return std::floor(a); });
    case Round: return each<Round, Single>(is_perturbed, [](double a) { return std::round(a); });
    case Add: return each<Add, Wide>(is_perturbed, [](D a, D b) { return a + b; });
    case Subtract: return each<Subtract, Wide>(is_perturbed, [](D a, D b) { return a - b; });
    case Multiply: return each<Multiply, Wide>(is_perturbed, [](D a, D b) { return a * b; });
    case Divide: return each<Divide, Wide>(is_perturbed, [](D a, D b) { return a / b; });
    case Ratio: return each<Ratio, Wide>(is_perturbed, [](D a, D b) { return ratio(a, b); });
    case TimesLn:
      return each<TimesLn, Wide>(is_perturbed, [](D a, D b) { return times_logarithm(a, b); });
    case Power:
      return each<Power, Single>(is_perturbed, [](double a, double b) { return power(a, b); });
    case Max: return each<Max, Wide>(is_perturbed, [](D a, D b) { return Wide::max(a, b); });
    case Min: return each<Min, Wide>(is_perturbed, [](D a, D b) { return Wide::min(a, b); });
    case Less:
      return each<Less, Wide>(is_perturbed, [](D a, D b) { return indicator(a, b, a < b); });
    case LessEqual:
      return each<LessEqual, Wide>(is_perturbed, [](D a, D b) { return indicator(a, b, a <= b); });
    case Equal:
      return each<Equal, Wide>(is_perturbed, [](D a, D b) { return indicator(a, b, a == b); });
    case NotEqual:
      return each<NotEqual, Wide>(is_perturbed, [](D a, D b) { return indicator(a, b, a != b); });
    case RoundDecimals:
      return each<RoundDecimals, Single>(is_perturbed,
                                         [](double a, double b) { return round_decimals(a, b); });
    case RoundSignificant:
      return each<RoundSignificant, Single>(
          is_perturbed, [](double a, double b) { return round_significant(a, b); });
  }
  return nullptr;
}

}  // namespace

Kernel<double> vector_kernel(const Task& task, bool is_perturbed) {
  if (task.primitive == Primitive::Elementwise)
    return elementwise_kernel(task.operation, is_perturbed);
  if (task.primitive == Primitive::RowWinners && is_perturbed) return watched_winners;
  return loops::choose<Wide, Single>(task);
}

}  // namespace gradstep::kernels::INSTRUCTION_SET
