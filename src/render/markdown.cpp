// A document as Markdown, with the $ mathematics that GitHub, Jupyter and Obsidian all read.
#include <fmt/format.h>

#include "base/text.hpp"
#include "formula/characters.hpp"
#include "render/aligned.hpp"
#include "render/drawing.hpp"
#include "render/embed.hpp"
#include "render/escape.hpp"
#include "render/table.hpp"
#include "render/writers.hpp"

namespace gradstep::render {
namespace {

using document::Calculation;
using document::Prose;

using formula::is_alphanumeric;

/// MathJax 3 gives up on a formula of more than 5 KB, so rows beyond this go in another display.
constexpr std::size_t longest_display = 4000;

/// Some renderers read Markdown before the mathematics. Spaces, which TeX ignores, keep them from
/// seeing emphasis in "}_{" or a link in "](". They would also take the backslash off an escaped
/// sign, so its full-width form stands in. GitHub refuses \phantom, which only pads digits.
std::string shielded(std::string latex) {
  constexpr std::pair<std::string_view, std::string_view> signs[] = {
      {"\\%", "\\text{％}"}, {"\\&", "\\text{＆}"}, {"\\#", "\\text{＃}"}, {"\\$", "\\text{＄}"}};
  for (const auto& [escaped, wide] : signs) replace_all(latex, escaped, wide);
  for (std::size_t at = 0; (at = latex.find("\\phantom{", at)) != std::string::npos;)
    latex.erase(at, latex.find('}', at) + 1 - at);
  std::string out;
  for (const char c : latex) {
    const char last = out.empty() ? ' ' : out.back();
    if (c == '_' && !is_alphanumeric(last)) {
      out += " _ ";
      continue;
    }
    if (c == '(' && last == ']') out += ' ';
    out += c;
  }
  return out;
}

/// A remark as part of a formula.
std::string remark_as_latex(const Prose& remark) {
  std::string latex;
  for (const auto& piece : remark) {
    if (const auto* text = std::get_if<std::string>(&piece)) {
      append_web_latex(latex, *text);
    } else {
      latex += formula_as_latex(std::get<formula::Expr>(piece));
    }
  }
  return " \\qquad (" + latex + ")";
}

class MarkdownWriter {
 public:
  MarkdownWriter(std::string& out, const Style& style, std::size_t number)
      : out_(out), style_(style), number_(number) {}

  void write(const document::Document& document) {
    heading(1, title_of(document, number_));
    Headings headings;
    for (const auto& section : document.sections) {
      const std::string text = headings.next(section);
      heading(headings.level(), text);
      write(document::Paragraph{section.why});
      is_answer_ = section.kind == document::Section::Kind::Answers;
      for (const auto& block : section.blocks)
        std::visit([&](const auto& item) { write(item); }, block);
      end_display();
    }
  }

  void prose(const Prose& pieces) {
    for (const auto& piece : pieces) {
      if (const auto* text = std::get_if<std::string>(&piece)) {
        if (out_.ends_with('$') && is_alphanumeric((*text)[0])) out_ += ' ';
        append_markdown(out_, *text);
      } else if (const auto* stressed = std::get_if<document::Emphasis>(&piece)) {
        // Stars count as emphasis only where no space or dollar touches them; tags always do.
        spell(out_, stressed->is_strong ? "<strong>#</strong>" : "<em>#</em>",
              [&] { append_markdown(out_, stressed->words); });
      } else {
        inline_math(formula_as_latex(std::get<formula::Expr>(piece)));
      }
    }
  }

 private:
  /// Starts a paragraph, after an empty line unless it is the first.
  void begin() {
    end_display();
    if (started_) out_ += '\n';
    started_ = true;
  }

  void heading(int level, std::string_view text) {
    if (text.empty()) return;
    begin();
    out_.append(level, '#') += ' ';
    append_markdown(out_, text);
    out_ += '\n';
  }

  /// GitHub sees no formula where a letter, a digit or another formula touches its dollar sign.
  void inline_math(const std::string& latex) {
    if (latex.empty()) return;
    if (!out_.empty() && std::string_view(" (\n").find(out_.back()) == std::string_view::npos)
      out_ += ' ';
    ((out_ += '$') += shielded(latex)) += '$';
  }

  void remark(const Prose& text) {
    if (text.empty()) return;
    spell(out_, out_.ends_with('\n') ? "(#)" : " (#)", [&] { prose(text); });
  }

  void write(const document::Paragraph& paragraph) {
    if (paragraph.text.empty()) return;
    begin();
    if (paragraph.tone == document::Tone::Note) out_ += "> ";
    prose(paragraph.text);
    out_ += '\n';
  }

  void end_display() {
    if (display_.empty()) return;
    const std::vector<AlignedRow> rows = std::exchange(display_, {});
    const auto size_of = [](const AlignedRow& row) {
      return shielded(row.left + row.right + " & \\cr ").size();
    };
    for (auto first = rows.begin(), last = first; first != rows.end(); first = last) {
      std::size_t size = size_of(*last++);
      while (last != rows.end() && (size += size_of(*last)) <= longest_display) ++last;
      begin();
      spell(out_, "$$\n#\n$$\n", [&] {
        out_ += shielded(join_rows({first, last}, Notation::WebLatex, is_answer_));
      });
    }
  }

  /// Calculations that follow one another share a display, and so line up.
  void write(const Calculation& calculation) {
    auto rows = aligned_rows(calculation, Notation::WebLatex, typeset_room);
    const bool is_inline = is_answer_ && rows.size() == 1;
    if (is_inline || !calculation.letter.empty()) begin();
    if (!calculation.letter.empty())
      out_ += "**" + calculation.letter + (is_inline ? "**" : "**\n");
    if (is_inline) {
      inline_math("\\displaystyle " + join_rows(rows, Notation::WebLatex, true));
      remark(calculation.remark);
      out_ += '\n';
      return;
    }
    const std::string words = calculation.remark.empty() ? "" : remark_as_latex(calculation.remark);
    const bool has_room =
        !is_answer_ && rows.size() == 1 &&
        rows[0].width + words.size() <= typeset_room + remark_as_latex({""}).size();
    if (has_room) rows[0].right += words;
    display_.insert(display_.end(), rows.begin(), rows.end());
    if (is_answer_) end_display();
    if (has_room || words.empty()) return;
    begin();
    remark(calculation.remark);
    out_ += '\n';
  }

  void write(const document::Facts& facts) {
    begin();
    if (const auto label = trim(facts.label); !label.empty()) {
      spell(out_, "**#**", [&] { append_markdown(out_, label); });
    }
    for (const Calculation& item : facts.items) {
      const auto rows = aligned_rows(item, Notation::WebLatex, typeset_room);
      if (rows.size() > 1) {
        if (!out_.ends_with('\n')) out_ += '\n';
        display_ = rows;
        end_display();
        out_ += '\n';
      } else {
        if (!out_.empty() && !out_.ends_with('\n')) out_ += " &emsp; ";
        inline_math(join_rows(rows, Notation::WebLatex, is_answer_));
      }
      remark(item.remark);
    }
    if (facts.items.empty() && !facts.label.empty()) out_ += " &emsp; ";
    facts.items.empty() ? prose(facts.remark) : remark(facts.remark);
    out_ += '\n';
  }

  void write(const document::Table& table) {
    write(document::Paragraph{table.caption});
    const TableLayout layout(table, Notation::Unicode, typeset_room);
    if (layout.columns.empty()) return;
    begin();
    for (std::size_t row = 0; row < layout.rows(); ++row) {
      for (std::size_t column = 0; column < layout.columns.size(); ++column) {
        spell(out_, "| # ", [&] { cell(layout, row, column); });
      }
      out_ += "|\n";
      if (row > 0) continue;
      for (const TableColumn& column : layout.columns) out_ += column.numeric ? "|--:" : "|:--";
      out_ += "|\n";
    }
  }

  /// GitHub shows neither inline SVG nor a data address, so a picture is a file of its own.
  void write(const document::Figure& figure) {
    if (!style_.save_picture) return;
    std::string svg;
    write_svg(svg, figure, true);
    const std::string name =
        fmt::format("{}-{}.svg", std::max<std::size_t>(number_, 1), ++figures_);
    begin();
    spell(
        out_, "![#](#)\n", [&] { append_markdown(out_, figure.description); },
        [&] { out_ += style_.save_picture(name, svg); });
    write(document::Paragraph{figure.caption});
  }

  /// Decimals stay plain text, since a long table of formulas is slow to typeset.
  void cell(const TableLayout& layout, std::size_t row, std::size_t column) {
    const auto decimal = layout.decimal(row, column);
    if (decimal.empty()) return prose(layout.cell(row, column));
    out_ += with_true_minus(decimal);
  }

  std::string& out_;
  const Style& style_;
  std::size_t number_;
  std::size_t figures_ = 0;
  std::vector<AlignedRow> display_;  ///< The rows that wait for the end of their display.
  bool started_ = false;
  bool is_answer_ = false;
};

}  // namespace

void write_markdown(std::string& out, const document::Document& document, const Style& style,
                    std::size_t number) {
  MarkdownWriter(out, style, number).write(document);
}

void write_markdown_prose(std::string& out, const Prose& prose) {
  MarkdownWriter(out, {}, 0).prose(prose);
}

}  // namespace gradstep::render
