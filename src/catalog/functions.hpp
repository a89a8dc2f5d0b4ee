// The functions of the formula language, each with its derivative.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "number/operation.hpp"

namespace gradstep::catalog {

struct Function {
  enum class Kind {
    Elementwise,
    Activation,
    Tensor,    ///< Its value comes from plan/builtins.cpp.
    Internal,  ///< Only the catalog's own formulas may call it.
  };

  std::string_view signature;  ///< "leaky_relu(z, slope=0.01)"; "none" marks an optional argument.
  Kind kind = Kind::Elementwise;
  std::string_view description;
  /// What a solution writes out. It is also what is computed, unless one of the next two is set.
  std::string_view definition;
  std::optional<number::Operation> operation;
  /// An equal formula that neither overflows nor cancels.
  std::string_view stable;
  /// The derivative by each argument, where `a` is the function's own output. Without slopes or
  /// an adjoint, the definition is differentiated.
  std::array<std::string_view, 2> slopes;
  /// For a function that mixes entries: the first argument's gradient, from the output's, `g`.
  std::string_view adjoint;
  /// If set, solutions write the slope as f′(z), and explain it with these words.
  std::string_view slope_in_words;
  /// The condition under which the function is at a corner or a jump, and what is done there.
  std::string_view kink;
  std::string_view kink_note;

  std::string_view name() const { return signature.substr(0, signature.find('(')); }
  bool is_named(std::string_view text) const {
    return signature.size() > text.size() && signature[text.size()] == '(' &&
           signature.starts_with(text);
  }
};

std::span<const Function> functions();

/// The row with exactly this name, or null.
const Function* find_function(std::string_view name);

/// The activation that a user means by "ReLU", "leaky-relu" or "linear", or null.
const Function* find_activation(std::string_view typed);

}  // namespace gradstep::catalog
