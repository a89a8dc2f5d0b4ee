#include "kernels/noise.hpp"

namespace gradstep::kernels {

/// The last step of Steele, Lea and Flood's SplitMix64.
std::uint64_t scrambled(std::uint64_t key) {
  key += 0x9E3779B97F4A7C15;
  key = (key ^ (key >> 30)) * 0xBF58476D1CE4E5B9;
  key = (key ^ (key >> 27)) * 0x94D049BB133111EB;
  return key ^ (key >> 31);
}

double perturbed(double value, double size, std::uint64_t key) {
  const double draw = static_cast<double>(scrambled(key) >> 11) * 0x1p-53 - 0.5;
  return value * (1 + size * draw);
}

}  // namespace gradstep::kernels
