// Handing a document to its format's writer, and numbering its headings.
#include "render/render.hpp"

#include "render/writers.hpp"

namespace gradstep::render {

std::string title_of(const document::Document& document, std::size_t number) {
  if (number == 0) return document.title;
  return "Problem " + std::to_string(number) + (document.title.empty() ? "" : ": ") +
         document.title;
}

std::string Headings::next(const document::Section& section) {
  using Kind = document::Section::Kind;
  if (section.kind == Kind::Part) {
    stage_ = 0;
    in_part_ = true;
  }
  level_ = in_part_ && section.kind == Kind::Stage ? 3 : 2;
  if (section.kind == Kind::Stage) return std::to_string(++stage_) + ". " + section.heading;
  return section.heading;
}

const Spelling& relation_before(const document::Calculation& calculation, std::size_t term) {
  static constexpr Spelling none{};
  if (term == 0 && !calculation.subject) return none;
  return calculation.terms[term].exact ? spelling::equal : spelling::about;
}

bool draws_figures(const Style& style) {
  return style.format == Format::Latex || style.format == Format::Html ||
         (style.format == Format::Markdown && style.save_picture);
}

void write_opening(std::string& out, const Style& style, std::string_view title) {
  if (style.fragment) return;
  if (style.format == Format::Latex) write_latex_opening(out, style);
  if (style.format == Format::Html) write_html_opening(out, title);
}

void write_closing(std::string& out, const Style& style) {
  if (style.fragment) return;
  if (style.format == Format::Latex) write_latex_closing(out);
  if (style.format == Format::Html) write_html_closing(out);
}

void write_document(std::string& out, const document::Document& document, const Style& style,
                    std::size_t number) {
  if (number > 1) out += '\n';
  switch (style.format) {
    case Format::Markdown: return write_markdown(out, document, style, number);
    case Format::Html: return write_html(out, document, number);
    case Format::Latex:
      if (style.fragment && number <= 1) write_latex_macros(out);
      return write_latex(out, document, number);
    default: return write_text(out, document, style, number);
  }
}

void write_prose(std::string& out, const document::Prose& prose, Format format) {
  if (format == Format::Latex) return write_latex_prose(out, prose);
  if (format == Format::Html) return write_html_prose(out, prose);
  write_markdown_prose(out, prose);
}

}  // namespace gradstep::render
