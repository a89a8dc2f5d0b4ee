// One equation of a plan as lines of a solution: formula, substitution, result.
#pragma once

#include <map>
#include <tuple>

#include "explain/entry_formula.hpp"
#include "solution/options.hpp"
#include "solution/solution.hpp"

namespace gradstep::explain {

/// How a formula can be substituted in whole matrices.
enum class Matrices { No, Entrywise, WithColumns };

/// Keeps the formulas that it has written, which the next problem of a batch can use again.
class Working {
 public:
  Working(const plan::Plan& plan, const problem::Structure& structure, const Notation& notation,
          const solution::Options& options, const number::Rounding& rounding)
      : plan_(plan),
        graph_(plan.graph),
        structure_(structure),
        notation_(notation),
        options_(options),
        rounding_(rounding) {}

  /// Adds the equation's calculations to `section`, and its scalar lines to `lines` if wanted.
  void write(plan::EquationId id, const Frame& frame, document::Section& section,
             std::vector<solution::Line>& lines);

  /// The whole equation's formula in symbols, or an empty one.
  formula::Expr formula_of(plan::EquationId id, const Frame& frame, std::optional<Time> time,
                           bool* is_particular = nullptr) const;

 private:
  /// What is written of an equation, or of one of its entries, apart from the numbers.
  struct Wording {
    formula::Expr symbol;
    formula::Expr chain;
    formula::Expr formula;
    EntryFormula entry;
    std::string name;
    bool is_particular = false;
  };
  /// Where calculations go.
  struct Page {
    const Frame& frame;
    document::Section& section;
    std::vector<solution::Line>& lines;
  };

  /// What working the first entries of a tensor gave.
  struct Entries {
    std::size_t count = 0;
    int extra_digits = 0;  ///< The most that any of their substitutions needed.
    std::vector<document::Calculation> lines;
  };

  const Wording& wording(plan::EquationId id, const Frame& frame, Part part);
  int write_entry(plan::EquationId id, Part part, const Page& page,
                  document::Calculation* calculation, bool with_formula);
  Entries work_entries(plan::EquationId id, std::optional<std::size_t> sample, const Page& page,
                       bool has_formula, Matrices as_matrices);
  document::Calculation in_symbols(plan::EquationId id, const Wording& whole) const;
  void write_tensor(plan::EquationId id, std::optional<std::size_t> sample, const Page& page,
                    bool with_entries);
  void write_samples(plan::EquationId id, const Page& page);
  void write_stated(plan::EquationId id, const Page& page, const char* how);
  document::Term result(plan::EquationId id, const Frame& frame, std::size_t sample,
                        const number::Shape& shape) const;
  number::Printed printed(plan::EquationId id, const Frame& frame, std::size_t entry,
                          std::size_t sample) const;
  document::Term in_matrices(plan::EquationId id, const Frame& frame, int extra_digits,
                             bool as_columns) const;

  const plan::Plan& plan_;
  const plan::Graph& graph_;
  const problem::Structure& structure_;
  const Notation& notation_;
  const solution::Options& options_;
  const number::Rounding& rounding_;
  using Key = std::tuple<plan::EquationId, std::int64_t, bool, std::optional<std::size_t>,
                         std::optional<std::size_t>>;
  std::map<Key, Wording> wordings_;
};

/// Whether the question states this equation's value at this time, so that it has no working.
bool is_stated(const plan::Plan& plan, const plan::Equation& equation, bool is_first_step);

}  // namespace gradstep::explain
