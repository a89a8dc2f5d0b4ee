// Pieces for pages that typeset LaTeX themselves with MathJax, as Moodle and Canvas do.
#pragma once

#include <string>

#include "document/document.hpp"
#include "formula/expr.hpp"

namespace gradstep::render {

/// Without delimiters, and not yet escaped for HTML.
std::string formula_as_latex(const formula::Expr& expr);

/// Appends HTML that needs no style sheet, with its mathematics between \( and \).
void write_html_with_latex(std::string& out, const document::Document& document);
void write_html_with_latex(std::string& out, const document::Prose& prose);

}  // namespace gradstep::render
