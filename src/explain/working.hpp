// One equation of a plan as lines of a solution: formula, substitution, result.
#pragma once

#include <functional>
#include <map>
#include "explain/worked_entry.hpp"
#include "solution/options.hpp"
#include "solution/solution.hpp"

namespace gradstep::explain {

/// How a formula can be substituted in whole matrices.
enum class Matrices { No, Entrywise, WithColumns };

/// Lays the lines out. `Wordings` has their symbols, and `WorkedEntry` their digits.
class Working {
 public:
  Working(const plan::Plan& plan, const Notation& notation, const solution::Options& options,
          const number::Rounding& rounding);

  /// Adds the equation's calculations to `section`, and its scalar lines to `lines` if wanted.
  void write(plan::EquationId id, const Frame& frame, document::Section& section,
             std::vector<solution::Line>& lines);

  /// The whole equation's formula in symbols, or an empty one.
  formula::Expr formula_of(plan::EquationId id, const Frame& frame,
                           std::optional<Time> time) const {
    return wordings_.formula_of(id, frame, time);
  }

  /// The empty section that `make` gives for the stage of a frame that starts at an equation. It is
  /// kept for the next problem of a batch.
  const document::Section& stage(const Frame& frame, plan::EquationId first,
                                 const std::function<document::Section()>& make);

 private:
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

  WorkedEntry work_entry(plan::EquationId id, Part part, const Page& page);
  void finish_line(document::Calculation& line, plan::EquationId id, const WorkedEntry& entry,
                   bool with_formula) const;
  void write_scalar(plan::EquationId id, std::optional<std::size_t> sample, const Page& page);
  Entries work_entries(plan::EquationId id, std::optional<std::size_t> sample, const Page& page,
                       bool has_formula, Matrices as_matrices);
  document::Calculation in_symbols(plan::EquationId id, const Wording& whole) const;
  void write_tensor(plan::EquationId id, std::optional<std::size_t> sample, const Page& page,
                    bool with_entries);
  void write_samples(plan::EquationId id, const Page& page);
  void write_stated(plan::EquationId id, const Page& page, const char* how);
  document::Term result(plan::EquationId id, const Frame& frame, std::size_t sample,
                        const number::Shape& shape) const;
  document::Term in_matrices(plan::EquationId id, const Frame& frame, int extra_digits,
                             bool as_columns) const;

  const plan::Plan& plan_;
  const plan::Graph& graph_;

  const Notation& notation_;
  const solution::Options& options_;
  const number::Rounding& rounding_;
  Wordings wordings_;
  /// With the step at which each was made, which `until` can change.
  std::map<std::pair<const Scene*, plan::EquationId>, std::pair<std::int64_t, document::Section>>
      stages_;
};

/// Whether the question states this equation's value at this time, so that it has no working.
bool is_stated(const plan::Plan& plan, const plan::Equation& equation, bool is_first_step);

}  // namespace gradstep::explain
