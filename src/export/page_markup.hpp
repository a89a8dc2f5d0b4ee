// What an exam's pages need beyond documents, in each format. A "#" is a place for text.
#pragma once

#include <string>
#include <string_view>

#include "render/render.hpp"

namespace gradstep::exporting {

struct PageMarkup {
  void (*escape)(std::string&, std::string_view);
  std::string_view definitions;  ///< Once, before the first page. It has no places.
  std::string_view new_page;
  /// Starts pages that are numbered from 1: a label, their name, how many are likely, the label.
  std::string_view first_page;
  std::string_view last_page;       ///< The same label.
  std::string_view page_name;       ///< On each later page, where there can be no footer.
  std::string_view head;            ///< The title and the version, and lines for the name.
  std::string_view cover;           ///< The same, on a page of its own.
  std::string_view question_start;  ///< Round a question, whose room may grow to fill its page.
  std::string_view question_end;
  std::string_view part;        ///< Its letter, its text with any options, and its points.
  std::string_view option;      ///< Its letter and its value.
  std::string_view options;     ///< Round them all.
  std::string_view room;        ///< To work in: the least millimetres, and its share of the rest.
  std::string_view boxes;       ///< Round a part's boxes.
  std::string_view box;         ///< A name, and the rows of the box.
  std::string_view box_row;     ///< Round its cells.
  std::string_view cell;        ///< Of so many millimetres' width and height.
  std::string_view ruled_line;  ///< For an answer in words.
  /// The table of points on a cover: its rows; and a question, its title and its points.
  std::string_view points_table;
  std::string_view points_row;
  /// A rubric: its title, its rules and its rows. A question's title; the row of a right value,
  /// with its letter, name, value, source and points; that of a slip, with the last three; and
  /// that of a part that is marked by hand, with its letter, answer and points.
  std::string_view rubric;
  std::string_view rubric_question;
  std::string_view rubric_right;
  std::string_view rubric_slip;
  std::string_view rubric_words;
};

/// For Markdown, LaTeX or HTML.
const PageMarkup& page_markup(render::Format format);

}  // namespace gradstep::exporting
