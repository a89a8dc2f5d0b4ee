// Checking with someone there to ask: one value at a time, with a hint before the answer.
#include <fmt/core.h>

#include <algorithm>

#include "api/requests/check_job.hpp"
#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "check/report.hpp"
#include "export/data.hpp"

namespace gradstep::api {
namespace {

using check::Finding;
using check::Verdict;
using document::Paragraph;
using document::Section;

class Tutor {
 public:
  Tutor(const CheckJob& job, const problem::Problem& problem)
      : job_(job),
        problem_(problem),
        checker_(problem, {}, job.solving, job.tolerance),
        answers_(checker_.asks()) {}

  Status run() {
    const check::Findings quantities = checker_.mark(problem_, answers_);
    pose_problem();
    std::size_t right = 0;
    for (const Finding& quantity : quantities) {
      const std::optional<bool> is_right = ask_for(quantity);
      if (!is_right) break;
      right += *is_right ? 1 : 0;
    }
    job_.output.write(fmt::format("\nYou got {} of {} right.\n", right, quantities.size()));
    job_.output.commit();
    return right == quantities.size() ? Done : WrongAnswer;
  }

 private:
  void show(const document::Document& document) const {
    std::string out;
    render::write_document(out, document, job_.style);
    job_.output.write(out);
  }

  void say(std::string text, document::Tone tone = document::Tone::Plain) const {
    show({{}, {Section{.blocks = {Paragraph{{std::move(text)}, tone}}}}});
  }

  void pose_problem() const {
    solution::Options options = job_.solving;
    options.question = true;
    show(solve::Solver(problem_.structure, options).solve(problem_).question);
    job_.output.write("\n");
    say("Type each value. An empty line skips one, and q stops.");
  }

  /// Nothing once the student stops.
  std::optional<std::string> prompt(const solution::Answer& wanted) {
    job_.output.write(
        fmt::format("\n{}{} = ", harmless(wanted.ask),
                    wanted.shape.empty() ? "" : ", " + number::describe(wanted.shape)));
    const std::optional<std::string> line = job_.host.read_line();
    return line && trim(*line) == "q" ? std::nullopt : line;
  }

  /// A wrong answer gets a hint and a second try. Nothing once the student stops.
  std::optional<bool> ask_for(const Finding& quantity) {
    for (bool is_first_try = true;;) {
      const std::optional<std::string> line = prompt(quantity.expected);
      if (!line) return std::nullopt;
      answers_[quantity.ask] = *line;
      const check::Findings findings = checker_.mark(problem_, answers_);
      const Finding& finding = *std::ranges::find(findings, quantity.ask, &Finding::ask);
      if (finding.verdict == Verdict::Unreadable) {
        say(fmt::format("Try again: {}.", finding.remark));
      } else if (is_accepted(finding.verdict)) {
        say(std::string(trim("Right. " + finding.remark)), document::Tone::Good);
        return true;
      } else if (finding.verdict != Verdict::Blank && std::exchange(is_first_try, false)) {
        show({{}, {check::account_of(checker_, problem_, finding, true)}});
      } else {
        give_up(finding);
        return false;
      }
    }
  }

  void give_up(const Finding& finding) const {
    if (finding.verdict != Verdict::Blank) {
      show({{}, {check::account_of(checker_, problem_, finding, job_.hint)}});
    }
    if (job_.hint) return;
    std::string value;
    exporting::write_solution(value, "", {.answers = {finding.expected}}, {render::Format::Value},
                              false);
    say(fmt::format("Go on from {} = {}.", finding.expected.ask, trim(value)));
  }

  const CheckJob& job_;
  const problem::Problem& problem_;
  check::Checker checker_;
  std::vector<std::string> answers_;
};

}  // namespace

Status tutor(const CheckJob& job, const problem::Problem& problem) {
  return Tutor(job, problem).run();
}

}  // namespace gradstep::api
