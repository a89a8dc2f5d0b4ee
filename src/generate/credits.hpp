// What an answer that is not right still earns, as a share of its points.
#pragma once

#include <map>
#include <string>

#include "base/json.hpp"

namespace gradstep::generate {

struct Credits {
  double follow_through = 0.5;
  double too_few_digits = 0;
  /// By the slip's name, with "other" for those not named.
  std::map<std::string, double, std::less<>> slips;

  double of_slip(std::string_view name) const;
};

/// From the members of an exam file or of its record. Throws a located Error.
Credits read_credits(const Json& root);

/// The share that a vector or a matrix earns: all of it for each right entry, `credit` for the
/// rest.
inline double share_by_entry(std::size_t right, std::size_t entries, double credit) {
  return credit + (1 - credit) * static_cast<double>(right) / static_cast<double>(entries);
}

/// To two decimals, without zeros at the end.
std::string points_text(double points);

}  // namespace gradstep::generate
