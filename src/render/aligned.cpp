// Cutting a calculation into rows of LaTeX that fit a line.
#include "render/aligned.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "render/columns.hpp"
#include "render/embed.hpp"
#include "render/math.hpp"
#include "render/matrix.hpp"
#include "render/writers.hpp"

namespace gradstep::render {
namespace {

constexpr std::size_t relation_width = 3;

/// Continues the last row with `math`, and adds a row for each further line of it.
void continue_rows(std::vector<AlignedRow>& rows, const Math& math, std::size_t room) {
  const auto lines = break_lines(math, room);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (i > 0) rows.push_back({.right = "\\quad {}"});
    rows.back().right += lines[i];
    rows.back().height = math.height;
  }
}

}  // namespace

std::vector<AlignedRow> aligned_rows(const document::Calculation& calculation, Notation notation,
                                     std::size_t room) {
  Math subject;
  typeset(subject, calculation.subject, notation, room);
  const bool leads = subject.width <= room / 3;
  const std::size_t term_room = room_left(room, (leads ? subject.width : 0) + relation_width);

  std::vector<AlignedRow> rows(1);
  if (leads) {
    rows[0].left = subject.text;
  } else {
    continue_rows(rows, subject, room);
  }
  AlignedRow whole{subject.text, {}, subject.height, subject.width};
  Math term;
  for (std::size_t i = 0; i < calculation.terms.size(); ++i) {
    typeset(term, calculation.terms[i].expr, notation, term_room);
    const std::string_view relation = relation_before(calculation, i).latex;
    (whole.right += relation) += term.text;
    whole.width += relation_width + term.width;
    whole.height = std::max(whole.height, term.height);
    if (i > 0 || !leads) rows.emplace_back();
    rows.back().right = relation;
    continue_rows(rows, term, term_room);
  }
  // A matrix that is split by rows needs a row for each part, however narrow it is.
  if (whole.width <= room && whole.height < most_matrix_rows) return {whole};
  return rows;
}

std::string join_rows(std::span<const AlignedRow> rows, Notation notation, bool boxed) {
  std::string out = boxed ? "\\boxed{" : "";
  if (rows.size() == 1) {
    out += trim(rows[0].left + rows[0].right);
  } else {
    // The braces keep a row that starts with "[" from being read as an option.
    out += notation == Notation::Latex ? "\\begin{aligned}[t]" : "\\begin{aligned}";
    for (const AlignedRow& row : rows) {
      if (&row != rows.data()) (out += ' ') += trim(latex_row_end(notation));
      out += '\n';
      if (row.left.starts_with('[')) out += "{}";
      if (!row.left.empty()) (out += row.left) += ' ';
      (out += '&') += trim(row.right);
    }
    out += "\n\\end{aligned}";
  }
  return boxed ? out + "}" : out;
}

std::string formula_as_latex(const formula::Expr& expr) {
  Math math;
  typeset(math, expr, Notation::WebLatex, typeset_room);
  return std::string(trim(math.text));
}

}  // namespace gradstep::render
