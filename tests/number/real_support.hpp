// Short ways to write values and to print them in tests.
#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <string>
#include <string_view>

#include "number/certify.hpp"
#include "number/digits.hpp"

namespace gradstep::number::testing {

using Calculation = std::function<Real()>;

/// A decimal or a fraction.
inline Real real(std::string_view text) {
  return read_printed(text);
}

inline Real of(Operation operation, std::string_view a, std::string_view b = "0") {
  return apply(operation, real(a), real(b));
}

/// 0, by a route that no interval can prove.
inline Real hidden_zero() {
  return apply(Operation::Square, of(Operation::Sqrt, "2")) - Real(2);
}

inline Rounding decimals(int count) {
  return {Rounding::Kind::Decimals, count};
}

inline Rounding significant(int count) {
  return {Rounding::Kind::Significant, count};
}

/// "= 0.5" or "~ 0.3333", then " (tie)" where one was assumed; or "unsettled"; or the MathError.
inline std::string shown(const Calculation& calculate, const Rounding& rounding = {},
                         int most_bits = default_precision_limit) {
  try {
    Printed printed;
    const Certainty certainty = certify([&] { printed = print(calculate(), rounding); }, most_bits);
    if (certainty == Certainty::Unsettled) return "unsettled";
    return (printed.exact ? "= " : "~ ") + printed.text +
           (certainty == Certainty::AssumedTie ? " (tie)" : "");
  } catch (const MathError& error) {
    return error.what();
  }
}

inline std::string shown(Operation operation, std::string_view a, std::string_view b = "0") {
  return shown([&] { return of(operation, a, b); });
}

inline std::string shown(std::string_view value, const Rounding& rounding = {}) {
  return shown([&] { return real(value); }, rounding);
}

}  // namespace gradstep::number::testing
