// The nodes of a plan as terms in index notation.
//
// A node's term has index variable 0 for the sample, and 1, 2, ... for those of its axes that are
// longer than 1. What only moves entries about by a table, as a convolution does, is written out
// entry by entry, which needs sizes that are numbers.
#pragma once

#include <map>

#include "letters/symbolic_plan.hpp"

namespace gradstep::letters {

class NodeReader {
 public:
  explicit NodeReader(SymbolicPlan& symbols)
      : symbols_(symbols), graph_(symbols.graph), algebra_(symbols.algebra) {}

  algebra::Tensor tensor(plan::NodeId id);

 private:
  // In node_reader.cpp.
  algebra::Term read(plan::NodeId id);
  algebra::Term unread(plan::NodeId id);
  algebra::Term reference(plan::NodeId id);
  algebra::Term numbers(const plan::Node& node);
  algebra::Term call(plan::NodeId id);
  algebra::Term written_call(plan::NodeId id, const std::string& function);
  algebra::Term indexed(const plan::Call& call);
  algebra::Term whole(plan::NodeId id);
  /// An index for an axis of this length; empty if that is 1.
  algebra::Term axis(std::size_t variable, std::size_t length);
  algebra::Terms axes_of(const number::Shape& shape, std::size_t first_variable = 1);
  algebra::Term sample_of(plan::NodeId id);
  /// A node's entry, at those of `indices` that are not empty.
  algebra::Term at(plan::NodeId id, algebra::Terms indices);

  // In node_kernels.cpp.
  algebra::Term kernel(plan::NodeId id);
  algebra::Term elementwise(const plan::Node& node);
  algebra::Term gathered(plan::NodeId id);
  algebra::Term scattered(plan::NodeId id);
  algebra::Term extreme(plan::NodeId id);
  algebra::Term loaded(plan::NodeId id);
  /// A node's entry at the indices of another shape with as many entries.
  algebra::Term reshaped(plan::NodeId id, const number::Shape& shape, algebra::Terms indices);
  algebra::Terms entries_of(plan::NodeId id);
  algebra::Term from_entries(const algebra::Terms& entries, plan::NodeId like);
  algebra::Term from_entries(const algebra::Terms& entries, const number::Shape& shape, Span span);
  void require_listable(const number::Shape& shape, Span span) const;

  /// Index variables from here on are summed over at once; those of sum(term, i) come after them.
  static constexpr std::size_t first_inner = 10, first_named = 20;

  SymbolicPlan& symbols_;
  const plan::Graph& graph_;
  algebra::Algebra& algebra_;
  std::map<plan::NodeId, algebra::Term> terms_;
  std::size_t open_sums_ = 0;
};

}  // namespace gradstep::letters
