// The lines of a derivation, each with the name of its rule, and what they claim.
#pragma once

#include <set>

#include "letters/display.hpp"
#include "letters/unroller.hpp"
#include "letters/verifier.hpp"
#include "solution/options.hpp"
#include "solution/solution.hpp"

namespace gradstep::letters {

/// Longer formulas are left in the named stages of the lines above them.
inline constexpr std::size_t longest_line = 110, longest_answer_shown = 260;

class Working {
 public:
  Working(SymbolicPlan& symbols, Display& display, const solution::Options& options,
          solution::Solution& solution)
      : symbols_(symbols), display_(display), options_(options), solution_(solution) {}

  /// working_chain.cpp: the inner parts, the slopes that are needed, and the chain rule.
  void write(BackwardPass& pass);
  /// working_steps.cpp: the optimizer's steps.
  void write(Unroller& unroller);

  void open(std::string heading, document::Prose why = {});
  /// Adds a line to the open section, without any term that repeats the one before it.
  void add(const formula::Expr& subject, const std::vector<formula::Expr>& terms,
           document::Prose remark = {}, std::int64_t step = 0);
  /// Whether a line has said that this subject is this formula.
  bool has_shown(const formula::Expr& subject, const formula::Expr& formula) const;

  std::vector<Claim> claims;

 private:
  void write_forward(BackwardPass& pass);
  void write_gathered(BackwardPass& pass);
  void write_slopes(const BackwardPass& pass);
  void write_line(BackwardPass& pass, const BackwardPass::Line& line);
  formula::Expr with_lines_put_in(const BackwardPass::Line& line, const Layout& layout);
  formula::Expr chain_of(const BackwardPass::Line& line, const Layout& layout,
                         bool puts_in = false);
  formula::Expr link_of(const BackwardPass::Line& above, const BackwardPass::Line& line,
                        const Layout& layout);
  document::Prose remark_for(const BackwardPass::Line& line, const Layout& layout);
  void claim(BackwardPass& pass, const BackwardPass::Line& line, algebra::Term term);
  void write_step_line(Unroller& unroller, const Unroller::Line& line);

  SymbolicPlan& symbols_;
  Display& display_;
  const solution::Options& options_;
  solution::Solution& solution_;
  std::set<std::pair<std::string, std::string>> shown_;
  std::set<std::string> slopes_shown_;
  std::set<const Quantity*> forward_shown_;
};

}  // namespace gradstep::letters
