// What the parts of a worked solution are written from, and the parts themselves.
#pragma once

#include "explain/outline.hpp"
#include "explain/working.hpp"

namespace gradstep::explain {

struct Context {
  const plan::Plan& plan;
  const problem::Structure& structure;
  const solution::Options& options;
  const number::Rounding& rounding;
  const Notation& notation;
  const Outline& outline;
  const engine::Recording& recording;
  Working& working;
  solution::Solution& solution;

  document::Section& add_section(document::Section::Kind kind, std::string heading = {},
                                 document::Prose why = {}) const {
    return solution.document.sections.emplace_back(
        document::Section{kind, std::move(heading), std::move(why)});
  }
};

/// givens.cpp: the data, the model, the starting values and the rule.
void write_givens(const Context& context, document::Section& section);
document::Calculation function_defined(const problem::UserFunction& function);
/// rule_facts.cpp: an optimizer's equations in the course's symbols.
std::vector<document::Calculation> rule_equations(
    const catalog::Rule& rule, const std::function<formula::Expr(std::string_view)>& letter,
    const formula::Expr& parameter, const formula::Expr& loss);
/// rule_facts.cpp: whether the rule is run for each of several parameters in turn.
bool applies_to_each(const plan::Plan& plan);
/// rule_facts.cpp: "the optimizer's state starts at 0", or the rest of it if some was stated.
std::string zero_state_in_words(bool is_the_rest);
/// stages.cpp: one scene's equations, under headings.
void write_scene(const Context& context, const Scene& scene);
/// tables.cpp: the samples of one phase beside the model's outputs, if the frame has them.
void write_outputs(const Context& context, const Frame& frame, plan::Phase phase,
                   document::Section& section);
/// tables.cpp: the run step by step, and what became of the loss.
void write_history(const Context& context);
/// notes.cpp: kinks that were met, carried rounding, and where `until` stopped.
void write_notes(const Context& context, document::Section& section);
/// answers.cpp: fills `Solution::answers`; then, given those, the closing section.
void read_answers(const Context& context);
void write_answers(const Context& context);
/// What is asked, in symbols; and when: "after step 3", or "" where that makes no difference.
formula::Expr subject_of(const Context& context, const plan::Question& question,
                         std::optional<Time> time);
std::string moment_in_words(const Context& context, const plan::Question& question,
                            std::int64_t step);

}  // namespace gradstep::explain
