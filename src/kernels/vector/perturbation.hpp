// What a perturbed kernel does besides its arithmetic; kernels/noise.hpp has the terms.
#pragma once

#include <climits>
#include "kernels/noise.hpp"
#include "kernels/vector/elementary.hpp"

namespace gradstep::kernels::INSTRUCTION_SET {

/// Serves one kernel call, a pack at a time. `Pack` is Doubles or double.
template <class Pack>
class Perturbation {
 public:
  explicit Perturbation(const Noise& noise)
      : noise_(noise), long_bits_(noise.moves_all ? ~sign_bit : last_bits) {
    static constexpr std::uint64_t by_lane[] = {
        0x6A09E667F3BCC908, 0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B, 0xA54FF53A5F1D36F1,
        0x510E527FADE682D1, 0x9B05688C2B3E6C1F, 0x1F83D9ABFB41BD6B, 0x5BE0CD19137E2179};
    __builtin_memcpy(&place_, by_lane, sizeof place_);
    next_place_ = place_ + noise.key;
  }

  /// The result to keep of an operation on a and b. For one operand, b is a.
  template <Operation Performed>
  [[gnu::always_inline]] Pack after(Pack a, Pack b, Pack result) {
    constexpr Hazard hazard = hazard_of(Performed);
    if constexpr (hazard == Hazard::Comparison) {
      note_decision(takes_two(Performed) ? a - b : a);
      return result;
    } else if constexpr (hazard == Hazard::Rounding) {
      // Shifted so that neighbouring results count as far apart.
      const Words bits = bits_of(result + 0.0);
      decisions_ += bits + (bits << 20);
      return (bits & last_bits) != 0 ? result * factor(draw(result, result)) : result;
    } else {
      if constexpr (hazard == Hazard::Logarithm) note_decision(a);
      const Pack r = draw(a, b);
      const Pack moved = result * factor(r);
      const auto has_long_number = ((bits_of(a) | bits_of(b) | bits_of(result)) & long_bits_) != 0;
      if constexpr (hazard == Hazard::Sum) {
        const Pack term = Performed == Operation::Add ? b : -b;
        const auto is_lost = (result == a && b != 0.0) || (result == term && a != 0.0);
        return has_long_number || is_lost ? moved : result;
      } else if constexpr (hazard == Hazard::Product) {
        return a == 0.0 || b == 0.0 ? result : in_range(has_long_number ? moved : result, r);
      } else if constexpr (Performed == Operation::Logistic) {
        return a == 0.0 ? result : in_range(moved, r);
      } else if constexpr (hazard == Hazard::Exponential) {
        return in_range(moved, r);  // Even exp(0), since a softmax adds far smaller terms to it.
      } else {
        return moved;
      }
    }
  }

  /// Adding 0 turns -0 into 0.
  void note_decision(Pack distance) { decisions_ += bits_of(distance + 0.0) >> decision_shift; }

  void report(Noise& noise) const {
    std::uint64_t lanes[sizeof(Words) * CHAR_BIT / 64];
    __builtin_memcpy(lanes, &decisions_, sizeof lanes);
    for (const std::uint64_t lane : lanes) noise.decisions += lane;
  }

 private:
  using Words = decltype(bits_of(Pack{}));

  /// A number from about -1/2 to 1/2. Its mean is a little above 0, since rounding errors can pile
  /// up one way. The places count like Fibonacci's numbers, in which no short pattern of signs
  /// cancels. Operands change it only gradually, so that two close runs draw nearly the same.
  Pack draw(Pack a, Pack b) {
    constexpr std::uint64_t fraction = (std::uint64_t{1} << fraction_bits) - 1;
    Words mixed = place_ + noise_.key;
    if (!noise_.by_place) [[unlikely]] {
      mixed = ((bits_of(a) + bits_of(b)) >> 2) + noise_.key;
    }
    const Words later = place_ + next_place_;
    place_ = next_place_;
    next_place_ = later;
    return from_bits((mixed & fraction) | bits_of(1.0)) - (1.5 - 1.0 / 128);
  }

  Pack factor(Pack r) const { return 1.0 + noise_.size * r; }

  Pack in_range(Pack x, Pack r) const {
    const Words sign = bits_of(x) & sign_bit;
    const Pack size = from_bits(bits_of(x) ^ sign);
    const Pack least = noise_.least * (1.0 + r), most = all<Pack>(noise_.most);
    const Pack raised = least > size ? least : size;
    return from_bits(bits_of(most < raised ? most : raised) | sign);
  }

  const Noise noise_;
  const std::uint64_t long_bits_;
  Words place_{};
  Words next_place_{};
  Words decisions_{};
};

}  // namespace gradstep::kernels::INSTRUCTION_SET
