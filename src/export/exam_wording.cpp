#include "export/exam_wording.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formula/print.hpp"
#include "render/embed.hpp"
#include "render/escape.hpp"
#include "render/writers.hpp"
#include "solution/entries.hpp"
#include "solution/values.hpp"

namespace gradstep::exporting {

std::string letter_of_option(std::size_t place) {
  return {static_cast<char>('A' + place)};
}

std::string letter_of_right(std::span<const generate::Option> options) {
  return letter_of_option(std::ranges::find(options, true, &generate::Option::is_right) -
                          options.begin());
}

document::Prose value_of(const generate::Option& option, const number::Shape& shape) {
  if (!option.entries[0].is_label) {
    const auto printed = [&](std::size_t i) { return option.entries[i].printed; };
    return {solution::tensor_term(shape, printed, SIZE_MAX).expr};
  }
  std::string labels;
  for (const solution::Entry& entry : option.entries)
    labels += (labels.empty() ? "" : ", ") + entry.printed.text;
  return {labels};
}

document::Prose value_of(const solution::Answer& answer) {
  return !answer.entries.empty() ? value_of({answer.entries}, answer.shape)
         : answer.formula        ? document::Prose{answer.formula}
                                 : document::Prose{};
}

std::string as_typed(const std::vector<solution::Entry>& entries, const solution::Answer& answer) {
  if (entries.empty() && answer.formula) return formula::print(answer.formula);
  return solution::nested(answer.shape, [&](std::size_t i) { return entries[i].printed.text; });
}

std::string question_title(const std::string& title, std::size_t number) {
  return "Question " + std::to_string(number) + (title.empty() ? "" : ": ") + title;
}

std::string statement_html(const generate::Item& item, const std::string& label) {
  std::string html = "<p><small>" + label + "</small></p>\n";
  render::write_html_with_latex(html, document::Document{{}, {{.blocks = item.statement}}});
  return html;
}

std::string part_html(const generate::Part& part) {
  document::Prose opening = part.opening;
  if (!part.letter.empty()) opening.insert(opening.begin(), part.letter + " ");
  std::string html;
  render::write_html_with_latex(html,
                                document::Document{{}, {{.why = opening, .blocks = part.further}}});
  return html;
}

std::string key_html(const generate::Item& item, bool answers_only) {
  document::Document key{{}, item.key.sections};
  std::erase_if(key.sections, [&](const document::Section& section) {
    return answers_only && section.kind != document::Section::Kind::Answers;
  });
  std::string html;
  render::write_html_with_latex(html, key);
  return html;
}

std::string explanation_html(const generate::Item& item, const document::Prose& explanation) {
  if (explanation.empty() || item.key.sections.empty()) return {};
  return "A known slip gives this value. " + prose_html(explanation);
}

std::string prose_html(const document::Prose& prose) {
  std::string html;
  render::write_html_with_latex(html, prose);
  return html;
}

std::string xml_text(std::string_view text) {
  std::string xml;
  render::append_html(xml, text);
  for (const char* forbidden : {"\uFFFE", "\uFFFF"}) replace_all(xml, forbidden, "\uFFFD");
  return xml;
}

std::string problem_name(const generate::Exam& exam, std::size_t problem) {
  const std::string& title = exam.problems()[problem].title();
  if (exam.settings.is_exam_file) return question_title(title, problem + 1);
  const bool is_numbered = exam.problems().size() > 1 || title.empty();
  return render::title_of({title}, is_numbered ? problem + 1 : 0);
}

}  // namespace gradstep::exporting
