// Users' text stays text: each function appends it with all markup disarmed.
#pragma once

#include <string>
#include <string_view>

namespace gradstep::render {

/// With control characters replaced.
void append_plain(std::string& out, std::string_view text);

/// Greek letters by name, and "?" for anything else beyond ASCII.
void append_ascii(std::string& out, std::string_view text);

/// For HTML and XML, in elements and in attributes.
void append_html(std::string& out, std::string_view text);

/// One cell, quoted where it must be. What a spreadsheet would run as a formula gets a leading "'".
void append_csv(std::string& out, std::string_view text);

void append_markdown(std::string& out, std::string_view text);

/// In text mode. A character that pdflatex's fonts lack goes to the macro \gschar.
void append_latex(std::string& out, std::string_view text);

/// Upright text inside mathematics, in the LaTeX that MathJax and KaTeX share.
void append_web_latex(std::string& out, std::string_view text);

/// The command for a Greek letter's name: "\theta".
void append_latex_greek(std::string& out, std::string_view name);

}  // namespace gradstep::render
