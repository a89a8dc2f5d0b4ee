// Setting a matrix in each notation, in several parts if it is too large for the page.
#include "render/matrix.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "render/columns.hpp"
#include "render/letters.hpp"

namespace gradstep::render {
namespace {

using formula::Expr;
using formula::Kind;

constexpr std::size_t column_gap = 2, bracket_width = 4, label_width = 18;

class Grid {
 public:
  Grid(const Expr& matrix, Notation notation, std::size_t room)
      : notation_(notation), cells_(matrix->args.size()) {
    for (const Expr& row : matrix->args) widths.resize(std::max(widths.size(), row->args.size()));
    for (std::size_t column = 0; column < widths.size(); ++column) add_column(matrix, column, room);
  }

  std::vector<std::size_t> widths;

  Math part(Group rows, Group columns) const {
    Math math{.width = bracket_width - column_gap, .height = rows.end - rows.begin};
    for (auto column = columns.begin; column < columns.end; ++column)
      math.width += widths[column] + column_gap;
    if (is_linear(notation_)) {
      draw_lines(math.text, rows, columns);
    } else {
      draw_markup(math.text, rows, columns);
    }
    const std::string words = label(rows, columns);
    if (words.empty()) return math;
    math.text += spelling::gap.in(notation_);
    append_word(math.text, words, notation_);
    math.width += spelling::gap.ascii.size() + words.size();
    return math;
  }

 private:
  void add_column(const Expr& matrix, std::size_t column, std::size_t room) {
    const auto number_in = [&](const Expr& row) {
      const bool is_number = row->kind == Kind::List && row[column]->kind == Kind::Number;
      return is_number ? std::string_view(row[column]->text) : std::string_view();
    };
    std::size_t tail = 0;
    for (const Expr& row : matrix->args) tail = std::max(tail, decimal_tail(number_in(row)));
    for (std::size_t row = 0; row < cells_.size(); ++row) {
      Math& cell = cells_[row].emplace_back();
      if (matrix[row]->kind == Kind::Ellipsis) {
        cell = {.text = std::string(spelling::dots_down.in(notation_)), .width = 1};
        pad(cell, missing_tail("0", tail));
        has_gaps_ = true;
      } else {
        typeset(cell, matrix[row][column], notation_, room);
        pad(cell, missing_tail(number_in(matrix[row]), tail));
        has_gaps_ = has_gaps_ || matrix[row][column]->kind == Kind::Ellipsis;
      }
      widths[column] = std::max(widths[column], cell.width);
    }
  }

  void pad(Math& cell, std::string_view digits) const {
    cell.width += digits.size();
    if (is_linear(notation_)) {
      cell.text.append(digits.size(), ' ');
    } else if (!digits.empty()) {
      spell(cell.text, spelling::unseen_digits.in(notation_), [&] { cell.text += digits; });
    }
  }

  std::string label(Group rows, Group columns) const {
    const bool some_rows = rows.end - rows.begin < cells_.size();
    const bool some_columns = columns.end - columns.begin < widths.size();
    if (has_gaps_) return rows.begin + columns.begin > 0 ? "(continued)" : "";
    std::string words;
    if (some_rows)
      words = fmt::format("rows {}-{}{}", rows.begin + 1, rows.end, some_columns ? ", " : "");
    if (some_columns) {
      words += columns.end - columns.begin == 1
                   ? fmt::format("column {}", columns.end)
                   : fmt::format("columns {}-{}", columns.begin + 1, columns.end);
    }
    return words;
  }

  void draw_lines(std::string& out, Group rows, Group columns) const {
    const bool plain = notation_ == Notation::Ascii || rows.end - rows.begin == 1;
    out += mark::matrix_begin;
    for (auto row = rows.begin; row < rows.end; ++row) {
      const std::string_view brackets = plain                 ? "[ # ]"
                                        : row == rows.begin   ? "⎡ # ⎤"
                                        : row + 1 == rows.end ? "⎣ # ⎦"
                                                              : "⎢ # ⎥";
      spell(out, brackets, [&] {
        for (auto column = columns.begin; column < columns.end; ++column) {
          const Math& cell = cells_[row][column];
          out.append(widths[column] - cell.width + (column > columns.begin ? column_gap : 0), ' ');
          out += cell.text;
        }
      });
      out += mark::next_row;
    }
    out += mark::matrix_end;
  }

  /// The style sheet draws MathML's brackets, since stretching them takes a font that phones lack.
  void draw_markup(std::string& out, Group rows, Group columns) const {
    const bool mathml = notation_ == Notation::MathML;
    out += mathml ? "<mtable><mtr><mtd>"
                  : fmt::format("\\left[\\begin{{array}}{{{}}} ",
                                std::string(columns.end - columns.begin, 'r'));
    for (auto row = rows.begin; row < rows.end; ++row) {
      if (row > rows.begin) out += mathml ? "</mtd></mtr><mtr><mtd>" : latex_row_end(notation_);
      for (auto column = columns.begin; column < columns.end; ++column) {
        if (column > columns.begin) out += mathml ? "</mtd><mtd>" : " & ";
        out += cells_[row][column].text;
      }
    }
    out += mathml ? "</mtd></mtr></mtable>" : " \\end{array}\\right]";
  }

  Notation notation_;
  std::vector<std::vector<Math>> cells_;
  bool has_gaps_ = false;
};

}  // namespace

std::vector<Math> typeset_matrix(const Expr& matrix, Notation notation, std::size_t room) {
  const Grid grid(matrix, notation, room);
  if (std::ranges::max(grid.widths) + bracket_width > room) return {};
  auto groups = group_columns(grid.widths, 0, column_gap, room - bracket_width);
  if (groups.size() > 1) {
    groups = group_columns(grid.widths, 0, column_gap,
                           room_left(room, bracket_width + label_width + column_gap));
  }
  const std::size_t rows = matrix->args.size();
  const std::size_t rows_in_part = notation == Notation::Latex ? most_matrix_rows : rows;
  std::vector<Math> parts;
  for (std::size_t row = 0; row < rows; row += rows_in_part) {
    for (const Group columns : groups)
      parts.push_back(grid.part({row, std::min(row + rows_in_part, rows)}, columns));
  }
  return parts;
}

}  // namespace gradstep::render
