// A problem file after loading: its structure, which decides the plan, and its numbers, which
// don't.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "formula/expr.hpp"
#include "formula/parse.hpp"
#include "number/digits.hpp"
#include "number/real.hpp"
#include "number/shape.hpp"
#include "number/task.hpp"
#include "problem/architecture.hpp"

namespace gradstep::problem {

/// A tensor from the file. Plain numbers are `Problem::numbers` from `first` on, row by row.
/// If any entry is a formula ("1/3", "zeros(3, 2)"), `formula` holds the whole value instead.
struct Value {
  number::Shape shape;
  std::size_t first = 0;
  formula::Expr formula;
  /// The entries are class labels, stored as their places in `Structure::classes`, from 1.
  bool labels = false;
  Span span;
};

struct NamedValue {
  Text name;
  Value value;
};

using NamedValues = std::vector<NamedValue>;

/// Samples as columns, each with the sample as its first axis.
struct Samples {
  std::size_t count = 0;
  NamedValues columns;
};

/// What a solution says about samples that came from a CSV file.
struct Dataset {
  std::string file;
  std::vector<std::string> features;
  std::string target;
  std::size_t dropped = 0;
  std::vector<std::size_t> train_rows;  ///< Each sample's row in the file, from 1.
  std::vector<std::size_t> test_rows;
  bool standardize = false;
};

/// A name without a value.
struct Letter {
  enum class Use {
    Value,
    Size,       ///< Of other letters.
    Parameter,  ///< It is the starting value of the parameter with its name.
    Sample,     ///< Its first axis is the sample.
    Function,
  };

  Text name;
  std::vector<formula::Expr> sizes;  ///< Each a name or a whole number.
  Use use = Use::Value;
};

struct UserFunction {
  Text name;
  std::vector<std::string> parameters;
  formula::Expr body;
};

/// Something set for all parameters at once (one entry, with an empty name) or by their names.
using PerParameter = NamedValues;

struct StartingState {
  Text name;
  PerParameter values;
};

struct Optimizer {
  Span span;
  Text name;  ///< As typed; empty where `rule` is given.
  Text convention;
  std::vector<formula::Definition> rule;
  /// Each a number, a formula in t and epoch, or a vector with one rate a step. Empty if not given.
  PerParameter learning_rate;
  bool line_search = false;
  /// Every other number: beta, epsilon, weight_decay, clip_norm, a custom rule's own.
  NamedValues settings;
  std::vector<StartingState> state;
  Text shared_state;
  bool maximize = false;
  /// An empty name is a formula in theta for every parameter.
  std::vector<formula::Definition> project;
};

struct Ask {
  enum class Ending { None, In, After };

  Text typed;
  formula::Expr formula;
  Ending ending = Ending::None;
  std::optional<std::int64_t> step;  ///< Missing: the last step, unless `every` is set.
  std::int64_t every = 0;
};

struct Kinks {
  formula::Expr relu_slope = formula::numeral("0");
  formula::Expr step_at_zero = formula::numeral("1");
  formula::Expr sign_at_zero = formula::numeral("0");
  formula::Expr abs_slope = formula::numeral("0");
  number::Ties ties = number::Ties::First;
};

struct Symbol {
  Text name;
  std::string look;
};

/// What the values of a neuron, or of one layer, are called.
struct LayerNames {
  std::string weights;
  std::string bias;
  std::string sum;
  std::string output;
};

struct Wording;

struct Structure {
  enum class Model { None, Neuron, Layers, Equations };

  Model model = Model::None;
  Span model_span;
  std::vector<Text> activations;  ///< The neuron's one, or one a layer.
  std::int64_t first_layer = 1;
  bool column_layout = false;
  std::vector<formula::Definition> equations;  ///< With each `repeat` unrolled.
  std::vector<UserFunction> functions;
  std::optional<Architecture> architecture;

  std::vector<Letter> letters;
  /// Each letter has been given a value as well, so that the problem can be planned and run.
  bool is_stand_in = false;
  /// Givens and parameters that are there to be solved for. Their values are arbitrary.
  std::vector<std::string> unknowns;
  NamedValues parameters;
  NamedValues given;
  NamedValues assume;
  Samples data;
  Samples test;
  std::optional<Dataset> dataset;
  std::vector<std::string> classes;
  bool classes_are_numbers = false;

  /// As typed, since a loss's name may hold spaces and hyphens; `span` starts at its first letter.
  Text loss;
  bool sum_samples = false;
  formula::Expr penalty;
  /// One set for every step, or with `gradients_by_step` one set a step, all with the same names.
  std::vector<NamedValues> gradients;
  bool gradients_by_step = false;
  bool delta_descends = false;  ///< A layer's δ is minus the gradient at its weighted sums.

  std::optional<Optimizer> optimizer;
  std::optional<std::int64_t> steps;
  std::optional<std::int64_t> epochs;
  Span steps_span;  ///< Of `steps` or `epochs`.
  std::int64_t steps_done = 0;
  std::optional<std::size_t> batch_size;
  std::optional<Ask> until;

  Kinks kinks;
  number::Rounding rounding;
  bool carry = false;
  std::vector<Symbol> symbols;
  std::vector<Ask> asks;                   ///< With `parts`, those of the parts that set nothing.
  std::shared_ptr<const Wording> wording;  ///< Null without `text` and `parts`.

  /// Whether its answers are formulas. Only a stand-in of such a problem can be planned.
  bool has_letters() const { return !letters.empty() && !is_stand_in; }
  /// The one of `letters` with this name, or null.
  const Letter* letter(std::string_view name) const;
  /// Of a stand-in: the size letter that has this value, or "".
  std::string size_letter(std::size_t value) const;
  /// The one of `functions` with this name, or null.
  const UserFunction* own_function(std::string_view name) const;
  /// Whether a given only names a size of the architecture, whose layers then show its value.
  bool is_only_a_size(const std::string& name) const;
  bool is_unknown(std::string_view name) const;
  /// For `activations[layer]`.
  LayerNames names_in(std::size_t layer) const;
  /// The class at a place, from 1, that a run has worked out.
  const std::string& label_at(const number::Real& place) const {
    if (place.margin() != 0) throw number::Doubted();
    return classes[static_cast<std::size_t>(place.whole().value_or(1) - 1)];
  }
};

struct Problem {
  std::shared_ptr<const Structure> structure;
  std::vector<number::Real> numbers;
  std::string title;
  std::string note;
};

/// The entry with this name, or null.
const NamedValue* find(const NamedValues& values, std::string_view name);

}  // namespace gradstep::problem
