// The wording that exams on paper and quizzes share.
#pragma once

#include <span>
#include <string>

#include "generate/exam.hpp"

namespace gradstep::exporting {

/// "A" for the first option.
std::string letter_of_option(std::size_t place);
std::string letter_of_right(std::span<const generate::Option> options);

/// An option's labels as text, or its numbers as mathematics.
document::Prose value_of(const generate::Option& option, const number::Shape& shape);
document::Prose value_of(const solution::Answer& answer);
/// Entries in the shape of `answer`, as a student would type them.
std::string as_typed(const std::vector<solution::Entry>& entries, const solution::Answer& answer);

/// Whether an ask's name is a symbol, as opposed to words.
inline bool is_symbol(const document::Prose& name) {
  return !name.empty() && std::holds_alternative<formula::Expr>(name[0]);
}

/// "Question 2: A neuron"
std::string question_title(const std::string& title, std::size_t number);
/// The problem's title, after its number if the exam has several.
std::string problem_name(const generate::Exam& exam, std::size_t problem);

// The rest is HTML for a quiz site.

/// The question without its parts, after its generate::quiz_label.
std::string statement_html(const generate::Item& item, const std::string& label);
/// A part's letter and text.
std::string part_html(const generate::Part& part);
/// The key as feedback, or "". With `answers_only`, without its working.
std::string key_html(const generate::Item& item, bool answers_only = false);
/// What to tell a student who chose or typed a slip's value, or "".
std::string explanation_html(const generate::Item& item, const document::Prose& explanation);
std::string prose_html(const document::Prose& prose);

/// Text, HTML included, as the content of an XML element or attribute.
std::string xml_text(std::string_view text);

}  // namespace gradstep::exporting
