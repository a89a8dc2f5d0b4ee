// Writing documents. Every function appends to `out`.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "document/document.hpp"

namespace gradstep::render {

class DrawnFormulas;

enum class Format { Text, Markdown, Latex, Html, Json, Csv, Value };

struct Style {
  Format format = Format::Text;
  bool ascii = false;         ///< Text: mathematics in ASCII alone.
  bool colour = false;        ///< Text: with terminal colours.
  bool fragment = false;      ///< Leave out the opening and the closing.
  std::size_t width = 80;     ///< Text: the most columns in a line.
  bool letter_paper = false;  ///< LaTeX: US Letter in place of A4.
  std::string preamble;       ///< LaTeX: added to ours as it is.
  /// Markdown: keeps a picture under this file name and returns its address. Without this,
  /// figures are left out.
  std::function<std::string(const std::string& name, std::string_view svg)> save_picture;
  /// Text: saves typesetting in a batch, and changes no output. May be null.
  DrawnFormulas* drawn = nullptr;
};

/// Whether it is worth making a document's figures.
bool draws_figures(const Style& style);

/// What stands once before all documents: the LaTeX preamble or the HTML head.
void write_opening(std::string& out, const Style& style, std::string_view title);
void write_closing(std::string& out, const Style& style);

/// The body of one document; as text for the formats that hold only answers.
/// A `number` above 0 numbers it in a collection, and one above 1 sets it off from the last.
void write_document(std::string& out, const document::Document& document, const Style& style,
                    std::size_t number = 0);

/// Prose alone, to stand inside a line of Markdown, LaTeX or HTML.
void write_prose(std::string& out, const document::Prose& prose, Format format);

}  // namespace gradstep::render
