// The value of each equation in letters alone, step after step.
//
// An equation's value is its definition with the values of what it uses put in. A parameter's value
// in step k is what step k - 1 left for it, so asking for one unrolls the steps before it, and only
// as far as they are needed.
#pragma once

#include <map>
#include <vector>

#include "letters/derivatives.hpp"

namespace gradstep::letters {

class Unroller {
 public:
  /// An equation of the optimizer in one step.
  struct Line {
    plan::EquationId equation;
    std::int64_t step;
    algebra::Tensor definition;
    algebra::Tensor value;
  };

  Unroller(SymbolicPlan& symbols, Derivatives& derivatives)
      : symbols_(symbols), derivatives_(derivatives), facts_(symbols.facts()) {}

  /// What a quantity is during a step. What is read after step k is read as during step k + 1.
  const algebra::Tensor& value(const Quantity& quantity, std::int64_t step);
  /// A term with such values in place of its symbols, simplified.
  algebra::Term in_letters(algebra::Term term, std::int64_t step);
  /// The same, but the values that the model computes keep their names.
  algebra::Term in_named_values(algebra::Term term, std::int64_t step);
  /// An equation's right side, or the finished formula of a derivative.
  algebra::Tensor definition(plan::EquationId id);

  std::vector<Line> lines;  ///< Each after those that it uses.

 private:
  algebra::Tensor worked_out(const Quantity& quantity, std::int64_t step);
  bool keeps_its_name(const Quantity& quantity) const;

  SymbolicPlan& symbols_;
  Derivatives& derivatives_;
  algebra::Names facts_;
  algebra::Simplifier simplified_{facts_};
  std::map<std::pair<const Quantity*, std::int64_t>, algebra::Tensor> values_;
};

}  // namespace gradstep::letters
