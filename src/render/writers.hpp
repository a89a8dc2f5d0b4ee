// The writer of each format, and the wording and numbering that they share.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "render/render.hpp"
#include "render/spellings.hpp"

namespace gradstep::render {

void write_text(std::string& out, const document::Document& document, const Style& style,
                std::size_t number);

void write_markdown(std::string& out, const document::Document& document, const Style& style,
                    std::size_t number);

void write_markdown_prose(std::string& out, const document::Prose& prose);

void write_latex_opening(std::string& out, const Style& style);
void write_latex_macros(std::string& out);
void write_latex(std::string& out, const document::Document& document, std::size_t number);
void write_latex_prose(std::string& out, const document::Prose& prose);
void write_latex_closing(std::string& out);

void write_html_opening(std::string& out, std::string_view title);
void write_html(std::string& out, const document::Document& document, std::size_t number);
void write_html_prose(std::string& out, const document::Prose& prose);
void write_html_closing(std::string& out);

/// The title, after "Problem 2: " in a collection.
std::string title_of(const document::Document& document, std::size_t number);

/// Gives the sections their headings in turn, with the stages numbered: "1. Look ahead".
class Headings {
 public:
  std::string next(const document::Section& section);

  /// Of the last heading: 2 below the title, and 3 for a stage in a Part.
  int level() const { return level_; }

 private:
  int stage_ = 0;
  int level_ = 2;
  bool in_part_ = false;
};

/// "=" or "≈" before a term; nothing before the first where there is no subject.
const Spelling& relation_before(const document::Calculation& calculation, std::size_t term);

}  // namespace gradstep::render
