// What is written of an equation apart from its numbers, kept for the next problem of a batch.
#pragma once

#include <map>
#include <tuple>

#include "explain/entry_formula.hpp"

namespace gradstep::explain {

/// Of a whole value, or of one of its entries.
struct Wording {
  formula::Expr symbol;
  formula::Expr chain;    ///< The chain rule that gives a whole gradient.
  formula::Expr formula;  ///< Of a whole value; empty where only its entries have one.
  EntryFormula entry;
  std::string name;  ///< Of an entry, as an ask.
  /// It depends on the frame's numbers, so it cannot be used for another problem.
  bool is_particular = false;
  bool is_gathered = false;  ///< Like terms of the whole formula have been gathered.
};

class Wordings {
 public:
  /// A sum of more than `most_terms` is cut short.
  Wordings(const plan::Plan& plan, const Notation& notation, std::size_t most_terms)
      : plan_(plan), notation_(notation), most_terms_(most_terms) {}

  /// It stays valid until another equation's wording is asked for.
  const Wording& of(plan::EquationId id, const Frame& frame, Part part);

  /// The whole equation's formula in symbols, or an empty one.
  formula::Expr formula_of(plan::EquationId id, const Frame& frame, std::optional<Time> time,
                           bool* is_particular = nullptr) const;

  /// An entry's formula without the terms that are 0 in this frame, if those crowd a sum.
  std::optional<EntryFormula> without_zeros(plan::EquationId id, const Frame& frame, Part part);

 private:
  Wording of_entry(plan::EquationId id, const Frame& frame, Part part);
  Wording of_whole(plan::EquationId id, const Frame& frame, Part part) const;

  const plan::Plan& plan_;
  const Notation& notation_;
  const std::size_t most_terms_;
  using Key = std::tuple<plan::EquationId, std::int64_t, bool, Part>;
  std::map<Key, Wording> kept_;
};

/// Whether two formulas are drawn the same.
bool look_alike(const formula::Expr& a, const formula::Expr& b);

}  // namespace gradstep::explain
