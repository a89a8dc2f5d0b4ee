// A plan's values as formulas in the unknowns. This runs the same nodes as the engine does, step by
// step, but on polynomials in place of numbers.
#pragma once

#include <span>

#include "plan/asks/searches.hpp"
#include "unknowns/math/variables.hpp"

namespace gradstep::unknowns {

/// Row by row. A value that each sample has lists the samples one after another.
using Tensor = std::vector<Polynomial>;

/// The plan's nodes at one moment. Only what is asked for is worked out.
class Expansion {
 public:
  Expansion(const plan::Plan& plan, std::span<const Real> numbers, Variables& variables);

  /// Puts a formula in place of one entry of a named value. Of a parameter it is the starting
  /// value.
  void leave_open(const plan::Unknown& unknown, const Polynomial& formula);
  /// Runs from the start to the question's moment. Throws Error or MathError.
  Tensor answer(const plan::Question& question);

  /// For a step that is set up by hand: gives any node its value, and reads another.
  void set(plan::NodeId id, Tensor value) { values_[id] = std::move(value); }
  const Tensor& value(plan::NodeId root);

 private:
  std::vector<plan::NodeId> inputs_of(plan::NodeId id) const;
  std::size_t lanes(plan::NodeId id) const;
  Tensor computed(plan::NodeId id);
  Tensor of_kernel(plan::NodeId id);
  Tensor of_one_sample(const plan::Node& node, std::span<const Polynomial> a,
                       std::span<const Polynomial> b);
  void count_work(const Polynomial& a, const Polynomial& b);

  const plan::Plan& plan_;
  const plan::Graph& graph_;
  std::span<const Real> numbers_;
  Variables& variables_;
  std::map<plan::NodeId, std::map<std::size_t, Polynomial>> open_;
  std::map<plan::NodeId, Tensor> values_;
  std::int64_t step_;
  /// The steps before the question's moment see the true samples and intermediate values.
  bool is_asked_moment_ = true;
  double work_ = 0;
};

}  // namespace gradstep::unknowns
