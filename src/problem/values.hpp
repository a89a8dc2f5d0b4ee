// Tensors from JSON. Their plain numbers go into one list, apart from the structure.
#pragma once

#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "problem/problem.hpp"

namespace gradstep::problem {

/// A JSON number that became `Problem::numbers[index]` and decided nothing else.
struct NumberToken {
  Span span;
  std::size_t index = 0;
};

struct Numbers {
  std::vector<number::Real> values;
  std::vector<NumberToken> tokens;
  std::size_t exponent_sum = 0;

  /// Appends a decimal in JSON's spelling.
  void add(const std::string& decimal, Span span);
};

/// `name` is for messages.
Value read_value(const Json& json, std::string_view name, Numbers& numbers);

/// An object's member, with its key as the name.
NamedValue read_named_value(const Json& member, Numbers& numbers);

/// An object of name -> value.
NamedValues read_named_values(const Json& json, Numbers& numbers);

/// Refuses two keys that spell one name, as "θ" and "theta" do.
void refuse_repeated_names(const NamedValues& values);

}  // namespace gradstep::problem
