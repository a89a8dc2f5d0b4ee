// The symbol for each of a plan's equations, as the course writes it: w₉, ŷ⁽²⁾, ∂L/∂W₁[1,2].
#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>

#include "document/document.hpp"
#include "engine/machine.hpp"
#include "formula/expr.hpp"
#include "plan/plan.hpp"

namespace gradstep::explain {

using engine::Time;

/// Which part of a value is meant. Indices count from 0.
struct Part {
  static constexpr std::size_t any_sample = SIZE_MAX;  ///< Written with the index i.

  std::optional<std::size_t> entry;
  std::optional<std::size_t> sample;
  /// The index of a sum over a matrix's rows or columns, such as the i of Σᵢ Xᵢ; 0 for none.
  char slice = 0;

  bool operator==(const Part&) const = default;
  /// libc++ 16 has no <=> for an optional.
  bool operator<(const Part& other) const {
    if (entry != other.entry) return entry < other.entry;
    return sample != other.sample ? sample < other.sample : slice < other.slice;
  }
};

/// Keeps what it has made, which the next problem of a batch can use again.
class Notation {
 public:
  Notation(const plan::Plan& plan, const problem::Structure& structure);

  /// A Name that prints as the ask for this value in JSON, and as its symbol everywhere else.
  /// Without a time, parameters have no step marks.
  formula::Expr symbol(plan::EquationId id, std::optional<Time> time, Part part = {}) const;
  /// The ask for a part of a value: "W1[1,2]".
  std::string name(plan::EquationId id, Part part = {}) const;
  /// The course's own symbol for a name, or else the usual one: η for learning_rate.
  formula::Expr letter(std::string_view name) const;
  formula::Expr loss() const { return letter_or("loss", plan_.landmarks.loss_name); }
  /// The optimizer's equations, for a parameter with the letter that suits the model.
  const std::vector<document::Calculation>& rule() const;

  /// Whether this is the gradient at a layer's weighted sums, which has the symbol δ in the
  /// working.
  bool is_delta(const plan::Equation& equation) const;
  /// The chain rule that gives a gradient: ∂L/∂a·∂a/∂z. Empty where there is no such chain.
  formula::Expr chain_rule(plan::EquationId gradient, Part part) const;

 private:
  formula::Expr letter_or(std::string_view name, std::string_view usual) const;
  formula::Expr own_letter(const plan::Equation& equation) const;
  formula::Expr look(plan::EquationId id, std::optional<Time> time, Part part) const;
  formula::Expr part_look(plan::EquationId id, std::optional<Time> time, Part part) const;
  formula::Expr numbered_letter(plan::EquationId id, std::string_view letters) const;
  formula::Expr gradient_look(plan::EquationId id, Part part) const;
  formula::Expr optimizer_look(plan::EquationId id, std::optional<Time> time, Part part) const;
  formula::Expr parameter_look(plan::EquationId id, std::optional<std::int64_t> number, Part part,
                               bool is_new = false) const;
  formula::Expr indexed(formula::Expr look, plan::EquationId id, Part part) const;

  const plan::Plan& plan_;
  const problem::Structure& structure_;
  /// Every parameter is a plain scalar, which leaves its subscript free for the step's number.
  bool numbers_steps_ = true;
  using Key = std::tuple<plan::EquationId, std::optional<std::int64_t>, bool, Part>;
  mutable std::map<Key, formula::Expr> symbols_;
  mutable std::vector<document::Calculation> rule_;
};

/// `look` with a step's number below it, or above it in brackets where that place is taken.
formula::Expr marked(const formula::Expr& look, const formula::Expr& step);
/// Whether a look is a single letter, maybe with accents and marks, that can take a subscript.
bool has_free_subscript(const formula::Expr& look);
/// `look` with an accent on its letter.
formula::Expr accented(const formula::Expr& look, const char* accent);
/// f′(argument), for a function by its name in formulas.
formula::Expr slope_of(std::string_view function, const formula::Expr& argument);
/// A look as a formula of its own.
formula::Expr as_symbol(formula::Expr look, std::string name = {});

}  // namespace gradstep::explain
