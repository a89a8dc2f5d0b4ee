// What the heading of one column says by itself, in a teacher's table or in a site's export.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gradstep::marking {

enum class Role {
  Unknown,
  Ignored,
  // Who the student is:
  Name,
  FirstName,
  LastName,
  Id,
  OtherId,
  Email,
  Section,
  // Which attempt this is:
  Version,
  Attempt,
  Time,
  Status,
  // What was answered, and the points that a site or a person gave for it:
  Answers,
  Score,
};

inline bool is_identity(Role role) {
  return role >= Role::Name && role <= Role::Section;
}

/// With the full-width digits, letters and brackets of East Asian keyboards as ASCII.
std::string in_plain_width(std::string_view text);

/// For the headings that say nothing of the exam, such as "Email address" and "Duration".
Role role_of(std::string_view heading);

/// How a heading such as "Q2(b) Find w", "2.b", "Question 2.2" or "(b)" starts.
struct PartHeading {
  std::size_t problem = 0;  ///< From 1; 0 if it names none.
  std::size_t part = 0;     ///< The same.
  std::string rest;
};

std::optional<PartHeading> read_part_heading(std::string_view heading);

/// What generate::quiz_label wrote.
struct QuizLabel {
  std::size_t problem = 0;
  std::size_t version = 0;
  std::size_t answer = 0;
};

std::optional<QuizLabel> find_quiz_label(std::string_view question);

/// N, if the heading is `words` and then N, as "Response 3" is; otherwise 0.
std::size_t number_after(std::string_view words, std::string_view heading);

/// The number in "3", "3.0", "v3" or "Version 3"; otherwise 0.
std::size_t version_in(std::string_view cell);

}  // namespace gradstep::marking
