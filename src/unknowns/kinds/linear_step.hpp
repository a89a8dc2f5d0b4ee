// An optimizer's step on a quadratic loss, read from the optimizer's own equations.
//
// Along an eigenvector of the Hessian, with eigenvalue λ, the gradient is λ times the distance from
// the minimum. One step of the plan on that gradient gives a linear map M of the distance and the
// optimizer's state, such as its velocity. The steps converge if both roots of z² - T z + D, where
// T is M's trace and D its determinant, are smaller than 1 in size. That is so just when
//
//   1 - T + D > 0,   1 + T + D > 0   and   1 - D > 0.
//
// The larger size is the factor ρ by which the distance shrinks in each step.
#pragma once

#include "unknowns/task.hpp"

namespace gradstep::unknowns {

inline constexpr VariableId rate_id = 0, curvature_id = 1, distance_id = 2;

[[noreturn]] void refuse_rule();

/// T and D, as polynomials in the rate and the eigenvalue; or in the rate alone, for one
/// eigenvalue.
struct Mode {
  Polynomial trace;
  Polynomial determinant;

  std::vector<Polynomial> conditions() const {
    const Polynomial one = Real(1);
    return {one - trace + determinant, one + trace + determinant, one - determinant};
  }
  Polynomial discriminant() const { return trace * trace - Real(4) * determinant; }
};

class LinearStep {
 public:
  /// Throws Error if the step is no fixed linear map.
  explicit LinearStep(Task& task);

  bool has_state() const { return moving_.size() > 1; }
  /// The problem's letters that the step holds, such as β.
  std::vector<VariableId> open_settings() const;
  Mode mode_at(const Polynomial& curvature);

  /// Adds the stage of the working that derives the map.
  void show() const;
  formula::Expr symbol(VariableId id) const { return task_.working.symbols(letters[id].letter); }
  document::Term term(const Polynomial& p) const { return task_.working.term(letters, p); }
  /// η with a word below it.
  formula::Expr marked_rate(const char* mark) const {
    return formula::combine(formula::Kind::Subscript, {symbol(rate_id), formula::word(mark)});
  }

  /// η, λ, the distance, any state, and then the task's open letters.
  Variables letters;
  Mode mode;

 private:
  Tensor stepped(std::int64_t steps_done);

  Task& task_;
  /// The first parameter, and then its piece of state if the rule has one.
  std::vector<const plan::Variable*> moving_;
  Tensor next_;  ///< What one step makes of those.
};

/// The largest or the best rate as a formula, for a loss or a step that holds letters.
Finding rate_in_letters(Task& task, LinearStep& step);

}  // namespace gradstep::unknowns
