// The tries, in order: balls of one double, balls of two, and then intervals of ever more bits.
// Nearly every problem is settled by the first, which is why the cheap ones come first.
#include "number/certify.hpp"

#include <algorithm>

#include "number/precision.hpp"

namespace gradstep::number {
namespace {

using detail::precision;
using detail::Precision;

constexpr int first_interval_bits = 128;
constexpr int bits_for_ties = 4096;

/// 128, 768, 4096, then four times more each try. A true zero fails every try below 4096 bits,
/// so there are few of them.
int bits_after(int bits, int most_bits) {
  if (bits < bits_for_ties) return std::min({6 * bits, bits_for_ties, most_bits});
  return bits > most_bits / 4 ? most_bits : 4 * bits;
}

Precision interval_precision(int bits, int most_bits) {
  return {.bits = bits,
          .fraction_bits = 4096 + 4 * static_cast<std::size_t>(bits),
          .certifying = true,
          .last_try = bits == most_bits,
          .ties_allowed = bits >= std::min(bits_for_ties, most_bits)};
}

bool settles(const std::function<void()>& attempt, const Precision& chosen) {
  precision = chosen;
  try {
    attempt();
    return true;
  } catch (const Undecided&) {
    return false;
  }
}

struct RestorePrecision {
  Precision earlier = precision;
  ~RestorePrecision() { precision = earlier; }
};

}  // namespace

void detail::undecided() {
  throw Undecided();
}

void detail::assume_tie() {
  if (!precision.ties_allowed) undecided();
  precision.tie_assumed = true;
}

SharedTry::~SharedTry() {
  if (tie_assumed_) precision.tie_assumed = true;
}

void SharedTry::run(const std::function<void()>& work) {
  const RestorePrecision restore;
  precision = precision_;
  // Also where `work` throws: an error that rests on a tie may be none at a higher precision.
  struct Report {
    std::atomic<bool>& tie_assumed;
    ~Report() {
      if (precision.tie_assumed) tie_assumed = true;
    }
  } const report{tie_assumed_};
  work();
}

int interval_bits() {
  return precision.balls == detail::Balls::None ? precision.bits : 0;
}

bool has_assumed_tie() {
  return precision.tie_assumed;
}

Certainty certify(const std::function<void()>& attempt, int most_bits) {
  if (precision.certifying) {
    attempt();
    return Certainty::Certified;
  }
  const RestorePrecision restore;
  if (settles(attempt, {.bits = 64, .certifying = true, .balls = detail::Balls::OneDouble}) ||
      settles(attempt, {.bits = 128, .certifying = true, .balls = detail::Balls::TwoDoubles})) {
    return Certainty::Certified;
  }
  most_bits = std::max(most_bits, first_interval_bits);
  for (int bits = first_interval_bits;; bits = bits_after(bits, most_bits)) {
    if (settles(attempt, interval_precision(bits, most_bits))) {
      return precision.tie_assumed ? Certainty::AssumedTie : Certainty::Certified;
    }
    if (bits == most_bits) return Certainty::Unsettled;
  }
}

}  // namespace gradstep::number
