// Values as the labels of a diagram, with the digits that the working shows.
#pragma once

#include "explain/context.hpp"
#include "figures/canvas.hpp"

namespace gradstep::figures {

class Readout {
 public:
  /// The values of the first step.
  Readout(const explain::Context& solved, const explain::Frame& frame);
  /// Only the numbers that the problem states, for a picture in its question.
  Readout(const explain::Context& solved, const problem::Problem& problem);

  /// The value of this name that the step uses, or none. For a parameter that is its look-ahead.
  plan::EquationId find(const std::string& name) const;
  /// Whether the working, or the question, has this equation of the model.
  bool shows(plan::EquationId id) const;
  /// What the backward pass differentiates: the loss, or else the value that the asks start from.
  formula::Expr differentiated() const;
  /// Its derivative by a value, or none if the working does not reach it.
  plan::EquationId gradient_of(plan::EquationId id) const;
  const number::Shape& shape(plan::EquationId id) const;
  std::size_t size(plan::EquationId id) const { return number::size_of(shape(id)); }

  formula::Expr symbol(plan::EquationId id) const { return context.notation.symbol(id, {}); }
  /// A node's formula in symbols; empty if it has none.
  formula::Expr written(plan::NodeId node) const;

  formula::Expr number(const number::Real& value) const;
  /// One entry, for the step's first sample; empty if the working does not have the value.
  formula::Expr number(plan::EquationId id, std::size_t entry) const;
  /// "name = 0.5", "name ≈ 0.5424", or the name alone.
  document::Prose statement(document::Prose name, plan::EquationId id, std::size_t entry) const;
  /// A number, or a short vector in brackets; empty for anything larger or unknown.
  document::Prose value(plan::EquationId id) const;
  /// The symbol with the value below it; and with its gradient below that.
  TextLines value_lines(plan::EquationId id) const;
  TextLines value_and_gradient_lines(plan::EquationId id) const;

  /// Sentences on when the values hold, each after a space; empty where that is plain.
  std::string circumstances(bool with_gradients = true) const;

  const explain::Context& context;

 private:
  std::optional<number::Printed> printed(plan::EquationId id, std::size_t entry) const;

  const plan::Graph& graph_;
  const explain::Frame* frame_ = nullptr;  ///< Null in a question, which has `stated_` instead.
  std::span<const number::Real> stated_;
  number::Rounding rounding_;
  plan::EquationId top_ = plan::none;  ///< None for the loss.
};

}  // namespace gradstep::figures
