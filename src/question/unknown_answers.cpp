#include "question/unknown_answers.hpp"

#include <algorithm>

#include "formula/print.hpp"
#include "number/certify.hpp"
#include "question/question.hpp"
#include "question/unknowns.hpp"
#include "solution/values.hpp"

namespace gradstep::question {
namespace {

bool is_rounded(const solution::Answer& answer) {
  return std::ranges::any_of(answer.entries,
                             [](const auto& entry) { return !entry.printed.exact; });
}

solution::Answer answer_from(const explain::Context& context, const plan::Question& question,
                             const unknowns::Finding& finding) {
  solution::Answer answer{question.typed.text, finding.shape, {}, finding.formula};
  for (const number::Real& value : finding.values) {
    answer.entries.push_back({value, print(value, context.rounding),
                              context.options.in_full ? print_in_full(value) : ""});
  }
  if (context.options.exact && is_rounded(answer)) answer.formula = finding.closed_form;
  return answer;
}

document::Calculation closing_line(const solution::Answer& answer, const unknowns::Finding& finding,
                                   const unknowns::Style& style, const std::string& moment) {
  document::Calculation line{finding.subject, {}, finding.remark};
  if (finding.infinite != 0) {
    line.terms = {{unknowns::infinity_of(finding.infinite)}};
  } else if (finding.formula) {
    line.terms = {{style.in_symbols(finding.formula)}};
  } else if (answer.entries.empty()) {
    line.terms = {{formula::word("none")}};
  } else {
    line.terms = {solution::tensor_term(
        answer.shape, [&](std::size_t i) { return answer.entries[i].printed; }, SIZE_MAX)};
    constexpr std::size_t longest_form = 24;
    const formula::Expr& form = finding.closed_form;
    const bool is_short =
        form && formula::print(form).size() <= longest_form * answer.entries.size();
    if (answer.formula || (is_short && is_rounded(answer))) {
      line.terms.insert(line.terms.begin(), {style.in_symbols(form)});
    }
  }
  if (!moment.empty())
    line.remark.insert(line.remark.begin(), moment + (line.remark.empty() ? "" : "; "));
  return line;
}

/// A run's working has a table of the samples, and so has a question. Here there may be neither.
bool shows_samples(const explain::Context& context) {
  constexpr std::size_t most_samples = 12;
  const std::size_t count = context.structure.data.count;
  return count > 0 && count <= most_samples && !context.options.question &&
         has_only_searches(context.plan) && !context.structure.is_stand_in;
}

}  // namespace

UnknownAnswers::UnknownAnswers(const explain::Context& context,
                               std::span<const number::Real> numbers, const Finder& finder) {
  const std::vector<plan::Question>& questions = context.plan.questions;
  const auto is_search = [](const plan::Question& question) {
    return question.searches != nullptr;
  };
  const auto first = std::ranges::find_if(questions, is_search);
  if (first == questions.end()) return;
  const unknowns::Style style = style_of(context);
  // A run under edits is one that `check` compares by its numbers, so it gives no formula.
  const auto find_all = [&](const unknowns::Style* wanted) {
    unknowns::Working working(wanted);
    if (wanted != nullptr && shows_samples(context)) {
      Statement samples(context, numbers);
      state_samples(samples);
      working.sections.push_back(std::move(samples.section));
    }
    for (std::size_t i = 0; i < questions.size(); ++i) {
      if (!is_search(questions[i])) continue;
      const plan::Search& search = questions[i].searches->calls[0];
      const std::size_t before = working.sections.size();
      unknowns::Finding finding;
      try {
        finding = finder ? finder(i, working)
                         : find(context.plan, questions[i], numbers, working,
                                context.options.edits.empty());
      } catch (Error& error) {
        if (!error.span.known()) error.span = questions[i].typed.span;
        throw;
      }
      if (context.structure.is_stand_in && !finding.formula && finding.values.empty() &&
          !context.options.edits.empty()) {
        throw Error("a formula is compared only where there is a solution",
                    questions[i].typed.span);
      }
      if (questions.size() > 1 && working.sections.size() > before) {
        working.sections.insert(
            working.sections.begin() + static_cast<std::ptrdiff_t>(before),
            {document::Section::Kind::Part, std::string(search.function->title)});
      }
      solution::Answer answer = answer_from(context, questions[i], finding);
      document::Calculation closing =
          closing_line(answer, finding, style, moment_of_search(context, questions[i]));
      found_[i] = {std::move(answer), std::move(closing), std::move(finding.plot)};
    }
    if (context.options.working) working_ = std::move(working.sections);
  };
  const auto settled = [&](const unknowns::Style* wanted) {
    const number::Certainty certainty =
        number::certify([&] { find_all(wanted); }, unknowns::max_bits);
    if (certainty != number::Certainty::Unsettled) return certainty;
    throw Error("the digits of an unknown could not be settled", first->typed.span);
  };
  const bool has_text = context.options.document;
  assumes_tie_ = settled(has_text ? &style : nullptr) == number::Certainty::AssumedTie;
  // A tie that only the working meets leaves the answers proved.
  if (!assumes_tie_ || !has_text) return;
  const plan::ScopedValue keep_found(found_, {});
  const plan::ScopedValue keep_working(working_, {});
  assumes_tie_ = settled(nullptr) == number::Certainty::AssumedTie;
}

std::vector<unknowns::Plot> UnknownAnswers::plots() const {
  std::vector<unknowns::Plot> all;
  all.reserve(found_.size());
  for (const auto& entry : found_) all.push_back(entry.second.plot);
  return all;
}

void UnknownAnswers::after_answers_read(solution::Solution& solution) const {
  for (const auto& [place, found] : found_) solution.answers[place] = found.answer;
}

void UnknownAnswers::after_working(solution::Solution& solution) const {
  std::vector<document::Section>& sections = solution.document.sections;
  sections.insert(sections.end(), working_.begin(), working_.end());
}

void UnknownAnswers::after_answers_written(const explain::Context& context) const {
  if (found_.empty()) return;
  std::vector<document::Block>& lines =
      context.solution.document.at(document::Section::Id::Answers).blocks;
  for (std::size_t ask = 0, line = 0; ask < context.plan.questions.size(); ++ask) {
    if (const auto found = found_.find(ask); found != found_.end()) {
      auto& closing = std::get<document::Calculation>(lines[line]);
      std::string letter = std::move(closing.letter);
      closing = found->second.closing;
      closing.letter = std::move(letter);
    }
    line += context.recording.readings[ask].size();
  }
}

}  // namespace gradstep::question
