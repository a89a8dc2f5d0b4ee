// What to ask, which numbers to change, and how to round.
#pragma once

#include "api/host.hpp"
#include "api/option.hpp"
#include "problem/load.hpp"
#include "solution/options.hpp"

namespace gradstep::api {

struct ProblemOptions {
  std::vector<std::string> asks;
  std::vector<std::string> settings;
  std::vector<std::string> letters;
  std::optional<std::int64_t> decimals;
  std::optional<std::int64_t> significant;
  bool carry = false;
  bool fractions = false;
  bool certify = false;

  void add_to(OptionList& options);
  /// Throws Error where options contradict each other.
  problem::Overrides overrides() const;
  solution::Options solving(Host& host) const;
};

}  // namespace gradstep::api
