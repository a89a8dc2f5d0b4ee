// The exam question that a problem stands for. It is written from the problem alone, never from a
// run, so it cannot give an answer away.
#pragma once

#include "explain/context.hpp"
#include "problem/markup.hpp"

namespace gradstep::question {

/// Draws the model without any computed value, if it has a picture.
using DrawModel = std::function<std::optional<document::Figure>()>;

/// Fills `Solution::question`, and the wordings of its asks and parts.
void write_question(const explain::Context& context, const problem::Problem& problem,
                    const DrawModel& draw = {});

/// Puts the question in front of the worked solution, as one document to hand out.
void open_with_question(solution::Solution& solution);

/// The question as it grows: sentences that run on into paragraphs, and displays between them.
class Statement {
 public:
  Statement(const explain::Context& written, std::span<const number::Real> numbers)
      : context(written), structure(written.structure), numbers_(numbers) {}

  /// An empty one about the same problem.
  Statement fresh() const { return {context, numbers_}; }

  /// Adds a sentence to the open paragraph.
  void say(document::Prose sentence);
  /// Closes the paragraph, and sets off these equations below it.
  void show(std::vector<document::Calculation> equations);
  void show(document::Table table);
  /// Ends a sentence with these values: in the line if they are few and short, else set off.
  void tell(std::string opening, std::vector<document::Calculation> values);

  /// A value as the file gives it, in full. With `sample`, that entry of its first axis.
  formula::Expr typed(const problem::Value& value, std::optional<std::size_t> sample = {}) const;
  /// A formula of the file, with its names in the course's symbols.
  formula::Expr in_symbols(const formula::Expr& formula) const;
  /// The symbol of the first value with this name; with `at_start`, marked with its step.
  formula::Expr symbol(const std::string& name, bool at_start = false) const;

  const explain::Context& context;
  const problem::Structure& structure;
  document::Section section;

 private:
  std::span<const number::Real> numbers_;
  bool is_open_ = false;
};

/// question_model.cpp: the model with its functions, and the loss.
void state_model(Statement& statement);
void state_loss(Statement& statement);
/// "ReLU" for relu, and "linear" for identity.
std::string activation_in_words(const Text& typed);
/// The catalog's functions that the model, the loss and the asks name.
std::vector<const catalog::Function*> called_functions(const plan::Graph& graph);
/// letters.cpp: what each letter is.
void state_letters(Statement& statement);
/// values.cpp: the samples; then the givens, the parameters and what is supplied.
void state_samples(Statement& statement);
void state_values(Statement& statement);
/// question_rule.cpp: the optimizer and how long it runs; then kinks and rounding.
void state_training(Statement& statement);
void state_conventions(Statement& statement);
void state_rounding(Statement& statement);
/// question_asks.cpp: the list of what to find. It also fills `Solution::ask_wordings`.
document::Section list_asks(const explain::Context& context);

/// own_text.cpp: the instructor's text, with its values and blocks filled in.
std::vector<document::Block> filled_in(const problem::Markup& markup, const Statement& statement,
                                       const DrawModel& draw);
/// own_text.cpp: a text that is about no problem, such as an exam's instructions.
std::vector<document::Block> as_blocks(const problem::Markup& markup);

}  // namespace gradstep::question
