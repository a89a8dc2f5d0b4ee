// A document as HTML, with its mathematics in MathML or left as LaTeX for the page to typeset.
#include <fmt/format.h>

#include <algorithm>

#include "render/aligned.hpp"
#include "render/drawing.hpp"
#include "render/embed.hpp"
#include "render/escape.hpp"
#include "render/math.hpp"
#include "render/table.hpp"
#include "render/writers.hpp"

namespace gradstep::render {
namespace {

using document::Calculation;
using document::Prose;

// In the order of solution::Section::Kind and solution::Tone.
constexpr std::string_view section_classes[] = {"plain", "part", "stage", "answers"};
constexpr std::string_view paragraphs[] = {"<p>#</p>\n", "<p class=\"good\">#</p>\n",
                                           "<p class=\"bad\">#</p>\n", "<p class=\"note\">#</p>\n"};

/// Browsers do not break a line inside MathML, so a formula is cut into pieces that fit a phone.
constexpr std::size_t phone_room = 24;

class HtmlWriter {
 public:
  HtmlWriter(std::string& out, Notation notation)
      : out_(out), styled_(notation == Notation::MathML) {}

  void write(const document::Document& document, std::size_t number) {
    if (styled_) out_ += "<article>\n";
    heading(1, title_of(document, number));
    Headings headings;
    for (const auto& section : document.sections) {
      if (styled_)
        out_ += fmt::format("<section class=\"{}\">\n",
                            section_classes[static_cast<int>(section.kind)]);
      const std::string title = headings.next(section);
      heading(headings.level(), title);
      write(document::Paragraph{section.why});
      is_answer_ = section.kind == document::Section::Kind::Answers;
      for (const auto& block : section.blocks)
        std::visit([&](const auto& item) { write(item); }, block);
      if (styled_) out_ += "</section>\n";
    }
    if (styled_) out_ += "</article>\n";
  }

  void prose(const Prose& pieces) {
    for (const auto& piece : pieces) {
      if (const auto* words = std::get_if<std::string>(&piece)) {
        text(*words);
      } else if (const auto* stressed = std::get_if<document::Emphasis>(&piece)) {
        spell(out_, stressed->is_strong ? "<strong>#</strong>" : "<em>#</em>",
              [&] { text(stressed->words); });
      } else if (styled_) {
        mathml("<math>", {}, std::get<formula::Expr>(piece));
      } else {
        latex(formula_as_latex(std::get<formula::Expr>(piece)));
      }
    }
  }

 private:
  /// MathJax finds no delimiter that a tag interrupts, so users' "\(" and "$$" stay text.
  void text(std::string_view words) {
    while (!words.empty()) {
      const std::size_t plain =
          styled_ ? words.size() : std::min(words.find_first_of("\\$"), words.size());
      append_html(out_, words.substr(0, plain));
      if (plain == words.size()) return;
      spell(out_, "<span>#</span>", [&] { out_ += words[plain]; });
      words.remove_prefix(plain + 1);
    }
  }

  /// Inside another page, the headings stand below that page's own.
  void heading(int level, std::string_view title) {
    if (title.empty()) return;
    spell(out_, fmt::format("<h{0}>#</h{0}>\n", styled_ ? level : level + 2), [&] { text(title); });
  }

  void latex(std::string_view source) {
    spell(out_, "\\(#\\)", [&] { append_html(out_, source); });
  }

  void mathml(std::string_view tag, std::string_view relation, const formula::Expr& expr) {
    typeset(math_, expr, Notation::MathML, typeset_room);
    math_.text.insert(0, relation);
    for (Break& place : math_.breaks) place.offset += relation.size();
    for (const std::string_view piece : break_lines(math_, phone_room)) {
      out_ += tag;
      // With nothing before it, an operator would be spaced as a sign.
      if (piece.starts_with("<mo>")) out_ += "<mi></mi>";
      (out_ += piece) += "</math>";
    }
  }

  void remark(const Prose& words) {
    if (!words.empty()) spell(out_, " <span class=\"remark\">(#)</span>", [&] { prose(words); });
  }

  void write(const document::Paragraph& paragraph) {
    if (paragraph.text.empty()) return;
    spell(out_, paragraphs[static_cast<int>(paragraph.tone)], [&] { prose(paragraph.text); });
  }

  void equation(const Calculation& calculation) {
    if (!styled_) {
      const auto rows = aligned_rows(calculation, Notation::WebLatex, typeset_room);
      return latex("\\displaystyle " + join_rows(rows, Notation::WebLatex, is_answer_));
    }
    constexpr std::string_view display = "<math displaystyle=\"true\">";
    out_ += "<span class=\"calculation\">";
    if (calculation.subject)
      spell(out_, "<span>#</span>", [&] { mathml(display, {}, calculation.subject); });
    out_ += "<span class=\"terms\">";
    for (std::size_t i = 0; i < calculation.terms.size(); ++i) {
      spell(out_, "<span class=\"term\">#</span>", [&] {
        mathml(display, relation_before(calculation, i).mathml, calculation.terms[i].expr);
      });
    }
    out_ += "</span></span>";
  }

  void write(const Calculation& calculation) {
    const std::string_view line = !styled_             ? "<p>#</p>\n"
                                  : calculation.nested ? "<div class=\"line nested\">#</div>\n"
                                                       : "<div class=\"line\">#</div>\n";
    spell(out_, line, [&] {
      if (!calculation.letter.empty()) out_ += "<b>" + calculation.letter + "</b> ";
      equation(calculation);
      remark(calculation.remark);
    });
  }

  void write(const document::Facts& facts) {
    out_ += !styled_             ? "<p>"
            : facts.is_list_item ? "<div class=\"facts item\">"
                                 : "<div class=\"facts\">";
    if (!facts.label.empty()) spell(out_, "<b>#</b> ", [&] { text(facts.label); });
    out_ += "<span class=\"items\">";
    for (const Calculation& item : facts.items) {
      out_ += styled_ ? "\n" : "&#8195; ";
      equation(item);
      remark(item.remark);
    }
    facts.items.empty() ? spell(out_, "<span>#</span>", [&] { prose(facts.remark); })
                        : remark(facts.remark);
    out_ += styled_ ? "</span></div>\n" : "</span></p>\n";
  }

  void write(const document::Table& table) {
    write(document::Paragraph{table.caption});
    const TableLayout layout(table, Notation::Unicode, typeset_room);
    out_ += styled_ ? "<div class=\"table\"><table>\n"
                    : "<div><table border=\"1\" cellpadding=\"5\">\n";
    if (!table.header.empty()) spell(out_, "<thead>#</thead>\n", [&] { table_row(layout, 0); });
    for (std::size_t row = 1; row < layout.rows(); ++row) table_row(layout, row);
    out_ += "</table></div>\n";
  }

  void write(const document::Figure& figure) {
    spell(
        out_, "<figure><div>#</div><figcaption>#</figcaption></figure>\n",
        [&] { write_svg(out_, figure, !styled_); }, [&] { prose(figure.caption); });
  }

  void table_row(const TableLayout& layout, std::size_t row) {
    const std::string_view tag = row == 0 ? "th" : "td";
    const std::string_view to_the_right = styled_ ? " class=\"number\"" : " align=\"right\"";
    out_ += "<tr>";
    for (std::size_t column = 0; column < layout.columns.size(); ++column) {
      out_ += fmt::format("<{}{}>", tag, layout.columns[column].numeric ? to_the_right : "");
      const auto decimal = layout.decimal(row, column), padding = layout.padding(row, column);
      if (decimal.empty()) prose(layout.cell(row, column));
      out_ += with_true_minus(decimal);
      if (styled_ && !padding.empty())
        out_ += fmt::format("<span class=\"unseen\" data-digits=\"{}\"></span>", padding);
      out_ += fmt::format("</{}>", tag);
    }
    out_ += "</tr>\n";
  }

  std::string& out_;
  bool styled_;  ///< For our own page, which has a style sheet and uses MathML.
  Math math_;
  bool is_answer_ = false;
};

}  // namespace

void write_html(std::string& out, const document::Document& document, std::size_t number) {
  HtmlWriter(out, Notation::MathML).write(document, number);
}

void write_html_prose(std::string& out, const Prose& prose) {
  HtmlWriter(out, Notation::MathML).prose(prose);
}

void write_html_with_latex(std::string& out, const document::Document& document) {
  HtmlWriter(out, Notation::WebLatex).write(document, 0);
}

void write_html_with_latex(std::string& out, const Prose& prose) {
  HtmlWriter(out, Notation::WebLatex).prose(prose);
}

}  // namespace gradstep::render
