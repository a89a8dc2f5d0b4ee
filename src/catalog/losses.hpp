// The named losses, as formulas for one sample's output `yhat` and target `y`.
#pragma once

#include <span>
#include <string_view>

namespace gradstep::catalog {

struct Loss {
  enum class Target {
    Any,
    Distribution,  ///< One entry a class, so at least two.
    ZeroToOne,
    PlusOrMinusOne,
  };

  std::string_view name;
  std::string_view title;
  /// The loss, after any named values that it uses: "s = ...; formula".
  std::string_view definition;
  Target target = Target::Any;
  std::string_view other_names;

  /// It then has no value for some outputs.
  bool takes_logarithm() const { return definition.find("ln(") != std::string_view::npos; }
};

/// An output activation and a loss whose derivatives cancel. `z` is the activation's input.
struct LossPair {
  std::string_view activation;
  std::string_view loss;
  std::string_view gradient;  ///< Of the loss by z.
  std::string_view stable;    ///< The loss from z, which survives an output that rounds to 0 or 1.
};

std::span<const Loss> losses();

/// The loss that a user means by "Cross-Entropy" or "mse", or null.
const Loss* find_loss(std::string_view typed);

const LossPair* find_pair(std::string_view activation, std::string_view loss);

}  // namespace gradstep::catalog
