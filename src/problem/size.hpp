// A size or a count of an architecture: a whole number, or a formula where sizes are letters.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "formula/expr.hpp"
#include "problem/whole.hpp"

namespace gradstep::problem {

class Size {
 public:
  Size(std::int64_t number = 0) : number_(number) {}  // NOLINT(google-explicit-constructor)
  /// Works out a formula in whole numbers and letters. Throws an Error at `span` past the limits.
  static Size of(const formula::Expr& formula, Span span);
  /// The same for a quotient, which need not be whole.
  static Size of_quotient(const formula::Expr& formula);

  std::optional<std::int64_t> whole() const {
    return formula_ ? std::nullopt : std::optional(number_);
  }
  formula::Expr expr() const { return formula_ ? formula_ : formula::numeral(number_); }
  /// A sum is in brackets, so that it can stand in "3 x (n + 1)".
  std::string text() const;
  bool operator==(const Size& other) const { return text() == other.text(); }

 private:
  std::int64_t number_ = 0;
  formula::Expr formula_;
};

using Sizes = std::vector<Size>;

/// "3 x 32 x 32"
std::string join_sizes(const Sizes& sizes, std::string_view separator = " x ");

/// The names that a size may use.
struct SizeNames {
  Bindings givens;
  std::vector<std::string> letters;
};

/// A whole number of at least `least`, or a formula in `names`.
Size read_size(const Json& json, std::int64_t least, const SizeNames& names);
/// One size or a list of them.
Sizes read_sizes(const Json& json, std::int64_t least, const SizeNames& names);

}  // namespace gradstep::problem
