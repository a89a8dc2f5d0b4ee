// Whole-number formulas: a repeat's subscripts, and the counts of an architecture.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "formula/expr.hpp"

namespace gradstep::problem {

struct Binding {
  std::string name;
  std::int64_t value = 0;
};

using Bindings = std::vector<Binding>;

/// The count itself, or an Error at `span` if it is past `max_count`.
std::int64_t within_limit(std::int64_t count, Span span);

/// Works out + - *, a square, a division that leaves no remainder, and floor(a/b). Throws an Error
/// at `span` for anything else, or for a result past `max_count`.
std::int64_t evaluate_whole(const formula::Expr& expr, const Bindings& bindings, Span span);

/// The formula with each bound name replaced by its number.
formula::Expr substitute(const formula::Expr& expr, const Bindings& bindings);

}  // namespace gradstep::problem
