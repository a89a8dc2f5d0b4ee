// Optimizers and the conventions that courses write them in, as tables of equations.
//
// Equations run in order, entry by entry, in `theta`, its gradient `g`, the step's number `t`,
// `learning_rate`, the settings and the state. A state's name means its newest value.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "formula/parse.hpp"

namespace gradstep::catalog {

/// What stands for `g` in an optimizer's equations.
enum class Direction {
  Gradient,
  Newton,      ///< H⁻¹ times the gradient.
  Perceptron,  ///< The equation `error` times each weight's input.
  Hebb,        ///< The formula of `activity` times each weight's input.
};

/// What is known of one name in an optimizer's equations.
struct Quantity {
  enum class Kind {
    Setting,  ///< A key of the problem's "optimizer".
    State,    ///< Carried from step to step; a key of "state".
    Value,    ///< Worked out anew in each step.
  };
  /// The values that a setting may have.
  enum class Range { Any, NotNegative, ZeroToOne, ZeroToBelowOne };

  std::string_view name;
  Kind kind = Kind::Setting;
  std::string_view description;  ///< Of its key, for the JSON Schema.
  Range range = Range::Any;
  std::string_view letter;  ///< How solutions write it, if not by its name.
  std::string_view noun;    ///< How a question asks for it: "the velocity".
  /// For state that each convention scales differently: how to name one. A starting value other
  /// than 0 is refused without.
  std::string_view convention_hint;
};

/// Everything that the program knows of one optimizer.
struct Optimizer {
  std::string_view name;
  std::string_view other_names;
  std::string_view title;
  std::string_view long_title;  ///< After "Take one step of", if the title will not do.
  std::string_view idea;        ///< One sentence on what the update does.
  /// The heading of the working for its equations before the update, if it has any.
  std::string_view heading;
  /// The sentence above the update, where `idea` stands under `heading`.
  std::string_view update_idea = "Each parameter takes its step.";
  /// D(s) stands for sqrt(s) + epsilon, or for sqrt(s + epsilon) where a convention says so.
  /// The last equation sets theta.
  std::string_view equations;
  std::string_view defaults;  ///< Of settings and of the state: "beta = 0.9; m = 0".
  std::array<Quantity, 8> quantities;
  std::string_view default_convention;  ///< Empty if every source writes it alike.
  Direction direction = Direction::Gradient;
  /// It takes one sample a step, and the problem must say for how long.
  bool is_online = false;
  /// Weight decay is subtracted from the weight, and not added to its gradient.
  bool decouples_decay = false;
};

/// A source, or a form that several sources share.
struct Convention {
  std::string_view name;
  std::string_view title;
  bool decouples_decay = false;  ///< As for an Optimizer, but with any that follows the gradient.
};

/// An optimizer under one convention, ready to be planned.
struct Rule {
  const Optimizer* optimizer = nullptr;  ///< Null for a problem's own rule.
  const Convention* convention = nullptr;
  std::vector<formula::Definition> equations;
  std::vector<formula::Definition> defaults;
  /// `weight_decay` is in the equations instead of being added to the gradient.
  bool decoupled_decay = false;
  /// The letter for `velocity`, and how far its subscript trails the parameters'.
  std::string_view velocity_letter = "v";
  int state_lag = 0;

  bool is(std::string_view name) const { return optimizer != nullptr && optimizer->name == name; }
  Direction direction() const {
    return optimizer != nullptr ? optimizer->direction : Direction::Gradient;
  }
  /// What a setting or a piece of state is unless the problem says; empty if it must say.
  formula::Expr default_of(std::string_view name) const;
  /// Null for an unknown name. A problem's own rule borrows from the catalog's optimizers.
  const Quantity* quantity(std::string_view name) const;
};

/// The letter with which solutions write a setting or a value: "eta" for learning_rate, and else
/// the name itself. `rule` may be null.
std::string_view usual_letter(const Rule* rule, std::string_view name);

std::span<const Optimizer> optimizers();
std::span<const Convention> conventions();

/// The settings or the state of all optimizers, each name once.
std::vector<const Quantity*> quantities_of_kind(Quantity::Kind kind);

/// Null if there is none of this name.
const Optimizer* find_optimizer(std::string_view name);
/// Throws an Error that lists the optimizers if there is none of this name.
const Optimizer& optimizer_named(const Text& name);

/// The conventions that have this optimizer.
std::vector<const Convention*> conventions_of(const Optimizer& optimizer);

/// `given` names the settings and state that the problem sets; some equations appear only then.
/// An empty convention is the default one. Throws Error for one that lacks the optimizer.
Rule rule_for(const Optimizer& optimizer, const Text& convention,
              const std::vector<std::string>& given = {});

}  // namespace gradstep::catalog
