// A document as text for a terminal.
#include <algorithm>
#include <utility>

#include "base/diagnostic.hpp"
#include "render/columns.hpp"
#include "render/drawing.hpp"
#include "render/drawn_formulas.hpp"
#include "render/escape.hpp"
#include "render/page.hpp"
#include "render/table.hpp"
#include "render/writers.hpp"

namespace gradstep::render {
namespace {

using document::Calculation;
using document::Prose;
using document::Section;

namespace ink {
constexpr std::string_view plain, bold = "\x1B[1m", dim = "\x1B[2m", heading = "\x1B[1;36m",
                                  answer = "\x1B[1;32m", reset = "\x1B[0m";
/// In the order of solution::Tone.
constexpr std::string_view tones[] = {plain, "\x1B[32m", "\x1B[31m", "\x1B[33m"};
}  // namespace ink

constexpr std::size_t step = 3;  ///< One level of indentation, and the gap between facts.
constexpr std::size_t narrowest_page = 30;

class TextWriter {
 public:
  TextWriter(std::string& out, const Style& style)
      : style_(style),
        notation_(style.ascii ? Notation::Ascii : Notation::Unicode),
        width_(std::max(style.width, narrowest_page)),
        page_(out, width_),
        line_(page_.line) {}

  void write(const document::Document& document, std::size_t number) {
    title(title_of(document, number));
    label_width_ = widest_label(document);
    for (const Section& section : document.sections) {
      page_.skip_line();
      heading(section);
      is_answer_ = section.kind == Section::Kind::Answers;
      remark_column_ = is_answer_ ? widest_calculation(section) : 0;
      for (const auto& block : section.blocks)
        std::visit([&](const auto& item) { write(item); }, block);
    }
  }

 private:
  void draw_part(std::size_t part, const formula::Expr& expr, std::size_t room) {
    if (style_.drawn == nullptr) return typeset(parts_[part], expr, notation_, room);
    style_.drawn->typeset(parts_[part], expr, notation_, room);
  }

  template <class Write>
  void paint(std::string_view colour, Write write) {
    const bool painted = style_.colour && !colour.empty();
    if (painted) line_ += colour;
    write();
    if (painted) line_ += ink::reset;
  }

  void pad_to(std::size_t column) {
    if (page_.column() < column) line_.append(column - page_.column(), ' ');
  }
  void prose(const Prose& text) {
    append_prose(line_, text, notation_, room_left(width_, indent_ + 2));
  }

  void rule(std::size_t length, bool heavy = false) {
    const std::string_view stroke = style_.ascii ? (heavy ? "=" : "-") : (heavy ? "═" : "─");
    std::string strokes(stroke);
    while (strokes.size() < length * stroke.size()) strokes += strokes;
    strokes.resize(length * stroke.size());
    paint(ink::dim, [&] { page_.append(strokes, length); });
  }

  void title(std::string_view text) {
    if (text.empty()) return;
    paint(ink::bold, [&] { append_plain(line_, text); });
    const std::size_t length = std::min(page_.column(), width_);
    page_.end_line();
    rule(length, true);
    page_.end_line();
  }

  void heading(const Section& section) {
    const std::string text = headings_.next(section);
    const bool ruled =
        section.kind == Section::Kind::Part || section.kind == Section::Kind::Answers;
    indent_ = section.kind == Section::Kind::Stage     ? text.find(' ') + 1
              : section.kind == Section::Kind::Answers ? step
                                                       : 0;
    if (ruled && !text.empty()) {
      rule(2);
      line_ += ' ';
      paint(ink::bold, [&] { append_plain(line_, text); });
      line_ += ' ';
      rule(width_ - std::min(width_, page_.column()));
      page_.end_line(step);
    } else if (!text.empty()) {
      paint(ink::heading, [&] { append_plain(line_, text); });
      const bool punctuated = std::string_view(".:?! ").find(text.back()) != std::string_view::npos;
      if (!section.why.empty()) line_ += punctuated ? " " : ". ";
    }
    if (line_.empty() && section.why.empty()) return;
    pad_to(indent_);
    prose(section.why);
    page_.end_line(indent_);
  }

  std::size_t widest_label(const document::Document& document) const {
    std::size_t widest = 0;
    for (const Section& section : document.sections) {
      for (const auto& block : section.blocks) {
        const auto* facts = std::get_if<document::Facts>(&block);
        const std::size_t width = facts ? display_width(harmless(facts->label)) : 0;
        if (width <= width_ / 5) widest = std::max(widest, width);
      }
    }
    return widest;
  }

  /// Where the remarks of a section can stand in a column.
  std::size_t widest_calculation(const Section& section) {
    std::size_t widest = 0;
    for (const auto& block : section.blocks) {
      const auto* calculation = std::get_if<Calculation>(&block);
      const std::size_t end = calculation ? indent_ + prepare(*calculation, indent_) : 0;
      if (end <= width_ / 2) widest = std::max(widest, end);
    }
    return widest;
  }

  void write(const document::Paragraph& paragraph) {
    line_.append(indent_, ' ');
    paint(ink::tones[static_cast<int>(paragraph.tone)], [&] { prose(paragraph.text); });
    page_.end_line(indent_);
  }

  /// The column of the relation signs. After a long subject, they start a line of their own.
  std::size_t relation_column(std::size_t indent) const {
    return parts_[0].width <= room_left(width_, indent) / 3 ? indent + parts_[0].width : indent + 1;
  }

  std::size_t relation_width(const Calculation& calculation, std::size_t term) const {
    const Spelling& relation = relation_before(calculation, term);
    return style_.ascii || relation.ascii.empty() ? relation.ascii.size()
                                                  : spelling::equal.ascii.size();
  }

  /// Typesets the subject and the terms into `parts_`, and returns their width on one line.
  std::size_t prepare(const Calculation& calculation, std::size_t indent) {
    if (parts_.size() <= calculation.terms.size()) parts_.resize(calculation.terms.size() + 1);
    draw_part(0, calculation.subject, room_left(width_, indent + 2));
    std::size_t total = parts_[0].width;
    for (std::size_t term = 0; term < calculation.terms.size(); ++term) {
      const std::size_t sign = relation_width(calculation, term);
      draw_part(term + 1, calculation.terms[term].expr,
                room_left(width_, relation_column(indent) + sign));
      total += sign + parts_[term + 1].width;
    }
    return total;
  }

  std::string_view ink_of(const Calculation& calculation, std::size_t term) const {
    if (term + 1 < calculation.terms.size()) return ink::plain;
    return is_answer_ ? ink::answer : term > 0 ? ink::bold : ink::plain;
  }

  void on_one_line(const Calculation& calculation) {
    page_.append(parts_[0].text, parts_[0].width);
    for (std::size_t term = 0; term < calculation.terms.size(); ++term) {
      page_.append(relation_before(calculation, term).in(notation_),
                   relation_width(calculation, term));
      const Math& part = parts_[term + 1];
      paint(ink_of(calculation, term), [&] { page_.append(part.text, part.width); });
    }
  }

  /// Writes a formula from `column` on, and leaves its last line open.
  void broken(const Math& math, std::size_t column, std::string_view colour) {
    bool first = true;
    for (const std::string_view part : break_lines(math, room_left(width_, column))) {
      if (!std::exchange(first, false)) page_.end_line(column);
      pad_to(column);
      paint(colour, [&] { line_ += part; });
    }
  }

  void term_by_term(const Calculation& calculation, std::size_t indent) {
    const std::size_t column = relation_column(indent);
    broken(parts_[0], indent, ink::plain);
    std::size_t hang = indent;
    for (std::size_t term = 0; term < calculation.terms.size(); ++term) {
      if (term > 0 || column < indent + parts_[0].width) page_.end_line(hang);
      pad_to(column);
      line_ += relation_before(calculation, term).in(notation_);
      hang = column + relation_width(calculation, term);
      broken(parts_[term + 1], hang, ink_of(calculation, term));
    }
  }

  /// Adds a remark to the open line, or starts a line for it if it would not fit there.
  void remark(const Prose& text, std::size_t hang) {
    if (text.empty()) return;
    std::string words = "(";
    append_prose(words, text, notation_, room_left(width_, indent_ + 2));
    words += ')';
    const std::size_t used = page_.column(), length = display_width(words);
    if (used > hang && used + step + length > width_) {
      page_.end_line(hang);
      pad_to(hang);
    } else if (used > hang) {
      pad_to((remark_column_ + step + length <= width_ ? std::max(used, remark_column_) : used) +
             step);
    }
    paint(ink::dim, [&] { page_.append(words, length); });
  }

  void write(const Calculation& calculation) {
    const std::size_t indent = indent_ + (calculation.nested ? step : 0);
    line_.append(indent, ' ');
    if (indent + prepare(calculation, indent) <= width_) {
      on_one_line(calculation);
    } else {
      term_by_term(calculation, indent);
    }
    remark(calculation.remark, indent + 2);
    page_.end_line(indent + 2);
  }

  void write(const document::Facts& facts) {
    const std::size_t column = indent_ + (facts.label.empty() ? 0 : label_width_) + step;
    line_.append(indent_, ' ');
    paint(ink::heading, [&] { append_plain(line_, facts.label); });
    if (!facts.label.empty() && page_.column() + step > column) page_.end_line(indent_);
    pad_to(column);
    bool own_line = false;
    for (const Calculation& item : facts.items) {
      const std::size_t length = prepare(item, column), used = page_.column();
      if (used > column && (own_line || used + step + length > width_)) {
        page_.end_line(column);
        pad_to(column);
      } else if (used > column) {
        line_.append(step, ' ');
      }
      own_line = column + length > width_;
      own_line ? term_by_term(item, column) : on_one_line(item);
      remark(item.remark, column);
    }
    facts.items.empty() ? prose(facts.remark) : remark(facts.remark, column);
    page_.end_line(column);
  }

  void write(const document::Figure& figure) {
    if (!figure.is_for_terminal ||
        figure.width > static_cast<double>(width_) * document::character_cell.x)
      return;
    write(document::Paragraph{figure.caption});
    for (std::string& row : sketch_rows(figure, style_.ascii)) {
      line_ = std::move(row);
      page_.end_line();
    }
  }

  void write(const document::Table& table) {
    const TableLayout layout(table, notation_, room_left(width_, indent_));
    if (!table.caption.empty()) {
      page_.skip_line();
      write(document::Paragraph{table.caption});
    }
    for (const auto& group : layout.groups) {
      page_.skip_line();
      if (!table.header.empty()) {
        table_row(layout, group, 0);
        std::size_t length = 0;
        for (const std::size_t column : group)
          length += layout.columns[column].width + TableLayout::gap;
        line_.append(indent_, ' ');
        rule(length - TableLayout::gap);
        page_.end_line(indent_);
      }
      for (std::size_t row = 1; row < layout.rows(); ++row) table_row(layout, group, row);
    }
    page_.skip_line();
  }

  void table_row(const TableLayout& layout, const std::vector<std::size_t>& group,
                 std::size_t row) {
    std::vector<std::string> texts(group.size());
    for (std::size_t i = 0; i < group.size(); ++i) {
      append_prose(texts[i], layout.cell(row, group[i]), notation_,
                   room_left(layout.columns[group[i]].width, 0));
    }
    std::vector<std::string_view> rests(texts.begin(), texts.end());
    do {
      std::size_t start = indent_;
      for (std::size_t i = 0; i < group.size(); ++i) {
        const TableColumn& column = layout.columns[group[i]];
        const std::string_view part = take_line(rests[i], column.width);
        const std::size_t used = display_width(part) + layout.padding(row, group[i]).size();
        pad_to(start + (column.numeric ? column.width - std::min(used, column.width) : 0));
        if (!part.empty()) paint(row == 0 ? ink::bold : ink::plain, [&] { line_ += part; });
        start += column.width + TableLayout::gap;
      }
      page_.end_line(indent_);
    } while (std::ranges::any_of(rests, [](auto rest) { return !rest.empty(); }));
  }

  const Style& style_;
  Notation notation_;
  std::size_t width_;
  Page page_;
  std::string& line_;
  Headings headings_;
  std::vector<Math> parts_;  ///< The subject and the terms of the calculation in hand.
  std::size_t indent_ = 0, label_width_ = 0, remark_column_ = 0;
  bool is_answer_ = false;
};

}  // namespace

void write_text(std::string& out, const document::Document& document, const Style& style,
                std::size_t number) {
  TextWriter(out, style).write(document, number);
}

}  // namespace gradstep::render
