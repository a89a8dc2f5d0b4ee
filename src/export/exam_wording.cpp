#include "export/exam_wording.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "render/embed.hpp"
#include "render/escape.hpp"
#include "render/writers.hpp"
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
  return answer.entries.empty() ? document::Prose{} : value_of({answer.entries}, answer.shape);
}

std::string question_title(const std::string& title, std::size_t number) {
  return "Question " + std::to_string(number) + (title.empty() ? "" : ": ") + title;
}

std::string statement_html(const generate::Item& item) {
  std::string html;
  render::write_html_with_latex(
      html, document::Document{{}, {item.question.at(document::Section::Id::Statement)}});
  return html;
}

std::string key_html(const generate::Item& item) {
  std::string html;
  render::write_html_with_latex(html, document::Document{{}, item.key.sections});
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

std::string problem_name(generate::Exam& exam, std::size_t problem) {
  const std::string& title = exam.problems()[problem].title();
  const bool is_numbered = exam.problems().size() > 1 || title.empty();
  return render::title_of({title}, is_numbered ? problem + 1 : 0);
}

}  // namespace gradstep::exporting
