// SplitMix64 (Steele, Lea and Flood, 2014). Exams are reprinted from a seed years later, so these
// draws must never change; the standard library's distributions differ between platforms.
#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>

namespace gradstep::generate {

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

  /// Uniform from 0 to `count` - 1. The lowest 2^64 mod `count` draws are thrown away.
  template <std::integral Count>
  Count below(Count count) {
    const auto range = static_cast<std::uint64_t>(count);
    const std::uint64_t spare = -range % range;
    for (;;) {
      if (const std::uint64_t bits = next(); bits >= spare) return static_cast<Count>(bits % range);
    }
  }

  /// A stream of its own for each `label`, which leaves this one as it is.
  Random branch(std::uint64_t label) const {
    return Random(Random(Random(*this).next() + label).next());
  }
  Random branch_by(std::string_view label) const {
    Random stream = *this;
    for (const unsigned char byte : label) stream = stream.branch(byte);
    return stream;
  }

 private:
  std::uint64_t state_;
};

}  // namespace gradstep::generate
