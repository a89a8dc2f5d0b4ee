// The values that one member of `vary` offers: a list, or a range of exact decimals.
#pragma once

#include <cstdint>
#include <vector>

#include "base/json.hpp"
#include "number/real.hpp"

namespace gradstep::generate {

class Choices {
 public:
  /// Throws a located Error.
  explicit Choices(const Json& member);

  /// At least 1. No two of the values are equal.
  std::uint64_t size() const { return size_; }
  Json at(std::uint64_t place) const;
  /// Whether each value is a whole tensor, as opposed to one entry.
  bool are_tensors() const { return !listed_.empty() && listed_[0].is_array(); }

 private:
  void read_list(const Json& list);
  void read_range(const Json& range);
  void read_exceptions(const Json& except);

  std::uint64_t size_ = 0;
  std::vector<Json> listed_;
  number::Real from_;
  number::Real step_;
  std::vector<std::uint64_t> skipped_;  ///< Counted in steps from `from_`, ascending.
  Span span_;
};

}  // namespace gradstep::generate
