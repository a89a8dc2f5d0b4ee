// The first step's values as the labels of a diagram, with the digits that the working shows.
#pragma once

#include "explain/context.hpp"

namespace gradstep::figures {

class Readout {
 public:
  Readout(const explain::Context& context, const explain::Frame& frame);

  /// The value of this name that the step uses, or none. For a parameter that is its look-ahead.
  plan::EquationId find(const std::string& name) const;
  /// What the backward pass differentiates: the loss, or else the value that the asks start from.
  formula::Expr differentiated() const;
  /// Its derivative by a value, or none if the working does not reach it.
  plan::EquationId gradient_of(plan::EquationId id) const;
  const number::Shape& shape(plan::EquationId id) const;
  std::size_t size(plan::EquationId id) const { return number::size_of(shape(id)); }

  /// One entry, for the step's first sample; empty if the working does not have the value.
  formula::Expr number(plan::EquationId id, std::size_t entry) const;
  /// "name = 0.5", "name ≈ 0.5424", or the name alone.
  document::Prose statement(document::Prose name, plan::EquationId id, std::size_t entry) const;

  /// Sentences on when the values hold, each after a space; empty where that is plain.
  std::string circumstances() const;

 private:
  std::optional<number::Printed> printed(plan::EquationId id, std::size_t entry) const;

  const explain::Context& context_;
  const plan::Graph& graph_;
  const explain::Frame& frame_;
  number::Rounding rounding_;
  plan::EquationId top_ = plan::none;  ///< None for the loss.
};

}  // namespace gradstep::figures
