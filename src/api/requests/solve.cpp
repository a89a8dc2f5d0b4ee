#include "api/requests/solve.hpp"

#include "api/batch/solving.hpp"
#include "check/slips.hpp"

namespace gradstep::api {
namespace {

using render::Format;

/// What the output is to hold.
enum class Content { Solution, Answers, Question };

/// Which parts of a solution must be built for this content in this format.
void choose_parts(solution::Options& parts, Content content, const render::Style& style,
                  bool with_figures) {
  const Format format = style.format;
  const bool is_worked_page = content == Content::Solution && is_for_readers(format);
  parts.document = is_for_readers(format) && content != Content::Question;
  parts.question = content == Content::Question || (is_worked_page && format != Format::Text);
  parts.figures = is_worked_page && with_figures && render::draws_figures(style);
  parts.sketch = is_worked_page && with_figures && format == Format::Text;
  parts.in_full = format == Format::Json || format == Format::Csv;
  parts.lines = content == Content::Solution && format == Format::Json;
  parts.working = is_worked_page || parts.lines;
}

}  // namespace

OptionList SolveRequest::options() {
  OptionList options = {
      {"INPUT", "",
       "A problem file, a .jsonl file with one problem a line, a folder of these, or - for "
       "standard input",
       &paths},
      {"--answers-only", "", "Leave out the working", &answers_only},
      {"--question-only", "", "Write the exam question, without its solution", &question_only},
      {"--no-figures", "", "Leave out the pictures", &no_figures},
      {"--in-letters", "", "Derive a numeric problem's general formulas", &in_letters},
      {"--expand", "", "Write formulas in the letters alone, without named values", &expand},
      {"--exact", "", "Give numbers in closed form too, such as 1/(1 + exp(-0.17))", &exact},
      {"--title", "TEXT", "A heading for the handout", &title},
      {"--detail", "DEPTH", "How much working to show", &detail, {"brief", "normal", "full"}},
      {"--mistake", "NAME", "Make this slip on purpose; gradstep list mistakes names them",
       &mistake},
      {"--every", "N", "Give a long run's table a row every N steps", WholeNumber{&every, 1}}};
  changes.add_to(options);
  output.add_to(options);
  formula.add_to(options);
  options.push_back({.name = "--jobs",
                     .value = "N",
                     .help = "Solve N problems at once (default: one a core)",
                     .target = WholeNumber{&jobs, 1, 1024},
                     .letter = 'j'});
  return options;
}

solution::Options SolveRequest::solving(Host& host, const render::Style& style) const {
  if (question_only && answers_only)
    throw Error("give `question-only` or `answers-only`, not both");
  if (question_only && !is_for_readers(style.format)) {
    throw Error("a question is written as text, markdown, latex or html");
  }
  const Content content = question_only  ? Content::Question
                          : answers_only ? Content::Answers
                                         : Content::Solution;
  solution::Options chosen = changes.solving(host);
  choose_parts(chosen, content, style, !no_figures);
  if (detail == "brief") chosen.detail = solution::Detail::Brief;
  if (detail == "full") chosen.detail = solution::Detail::Full;
  chosen.every = every.value_or(0);
  chosen.in_letters = in_letters;
  chosen.expand = expand;
  chosen.exact = exact;
  return chosen;
}

Status SolveRequest::carry_out(Host& host) const {
  return solve(host, formula.inputs(host, paths));
}

Status SolveRequest::solve(Host& host, std::vector<Input> inputs) const {
  const std::unique_ptr<Output> file = host.create(output.path);
  const render::Style style = output.style(host, *file);
  return solve_all(std::move(inputs),
                   {host, overrides(), solving(host, style), style,
                    mistake.empty() ? nullptr : &check::slip_named(mistake),
                    jobs ? static_cast<std::size_t>(*jobs) : host.threads(), title},
                   *file);
}

}  // namespace gradstep::api
