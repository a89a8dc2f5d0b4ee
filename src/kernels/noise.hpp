// Rounding errors made large on purpose, so that engine/guard.hpp can see what they do to a run.
#pragma once

#include <cstdint>
#include <limits>

#include "number/operation.hpp"

namespace gradstep::kernels {

/// What rounding can do in an operation.
enum class Hazard : std::uint8_t {
  None,
  Sum,          ///< It may round, or lose an operand altogether.
  Product,      ///< It may round, underflow or overflow.
  Function,     ///< It rounds.
  Exponential,  ///< It rounds, and may underflow or overflow.
  Logarithm,    ///< It rounds, and makes a plausible number of an operand that is all noise.
  Comparison,   ///< Its result jumps where the operands meet.
  Rounding,     ///< Its result jumps at many points.
};

constexpr Hazard hazard_of(number::Operation operation) {
  using enum number::Operation;
  switch (operation) {
    case Add:
    case Subtract: return Hazard::Sum;
    case Square:
    case Sqrt:
    case Multiply:
    case Divide:
    case Ratio:
    case Power: return Hazard::Product;
    case Ln1p:
    case Sin:
    case Cos:
    case Tan:
    case Tanh:
    case TimesLn: return Hazard::Function;
    case Exp:
    case Erfc:
    case Logistic: return Hazard::Exponential;
    case Ln:
    case Log2:
    case Log10: return Hazard::Logarithm;
    case Sign:
    case Less:
    case LessEqual:
    case Equal:
    case NotEqual: return Hazard::Comparison;
    case Floor:
    case Round:
    case RoundDecimals:
    case RoundSignificant: return Hazard::Rounding;
    case Identity:
    case Negate:
    case Abs:
    case Max:
    case Min: break;
  }
  return Hazard::None;
}

/// What a perturbed kernel adds to its results, and what it reports of its decisions.
struct Noise {
  /// A result that may have been rounded is multiplied by 1 + size·r, for a pseudo-random r from
  /// -1/2 to 1/2. Two runs whose sizes have opposite signs err in opposite directions.
  double size = 0;
  /// A result that is not 0 is kept from underflowing far below `least`, and below `most`.
  double least = 0;
  double most = std::numeric_limits<double>::infinity();
  std::uint64_t key = 0;  ///< Chooses r.
  /// r goes by an entry's place. If not, it goes by the operands, and equal ones give equal
  /// results.
  bool by_place = true;
  /// No result is taken to be exact, however round it is. A weight that converges to 2 would
  /// otherwise hit 2 itself at some step, and stay there without noise.
  bool moves_all = false;
  /// The sum, over all decisions, of the sign and the logarithm of the distance to the threshold.
  std::uint64_t decisions = 0;
};

/// The bits of a double are about its logarithm. They are shifted by this to leave room for a sum.
inline constexpr int decision_shift = 16;
/// What doubling one distance adds to `Noise::decisions`.
inline constexpr std::uint64_t decision_octave = std::uint64_t{1} << (52 - decision_shift);

/// The last 22 bits of a double. Where they are 0, as in counts, labels and halves, a result is
/// taken to be exact: a rounded one ends so once in four million times.
inline constexpr std::uint64_t last_bits = (std::uint64_t{1} << 22) - 1;

/// Turns any key into one whose bits look random.
std::uint64_t scrambled(std::uint64_t key);

/// value·(1 + size·r), with r chosen by the key.
double perturbed(double value, double size, std::uint64_t key);

}  // namespace gradstep::kernels
