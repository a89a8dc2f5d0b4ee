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

/// "Question 2: A neuron"
std::string question_title(const std::string& title, std::size_t number);

/// HTML for a quiz site: the question without its list of what to find.
std::string statement_html(const generate::Item& item);
/// The key as feedback, or "".
std::string key_html(const generate::Item& item);
/// What to tell a student who chose or typed a slip's value, or "".
std::string explanation_html(const generate::Item& item, const document::Prose& explanation);
std::string prose_html(const document::Prose& prose);

/// Text, HTML included, as the content of an XML element or attribute.
std::string xml_text(std::string_view text);

/// The problem's title, after "Problem 2: " if the exam has several.
std::string problem_name(generate::Exam& exam, std::size_t problem);

}  // namespace gradstep::exporting
