// The layout of a table that all formats share: which columns hold numbers, and what fits a line.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "document/document.hpp"
#include "render/spellings.hpp"

namespace gradstep::render {

struct TableColumn {
  bool numeric = true;    ///< Set to the right and lined up on the point.
  bool wrapped = false;   ///< Narrower than its longest cell.
  std::size_t tail = 0;   ///< Its longest `decimal_tail`.
  std::size_t width = 0;  ///< In characters.
};

/// "−0.5" for "-0.5".
std::string with_true_minus(std::string_view decimal);

class TableLayout {
 public:
  static constexpr std::size_t gap = 3;

  /// Measures the cells as text in a linear notation.
  TableLayout(const document::Table& table, Notation notation, std::size_t room);

  /// Row 0 is the header, which may be empty. A cell that a short row lacks is empty.
  const document::Prose& cell(std::size_t row, std::size_t column) const;
  std::size_t rows() const { return table_.rows.size() + 1; }

  /// The plain decimal that a cell of a numeric column holds, or "".
  std::string_view decimal(std::size_t row, std::size_t column) const;

  /// The digits that would line this cell up on the point, as `missing_tail` gives them.
  std::string_view padding(std::size_t row, std::size_t column) const;

  std::vector<TableColumn> columns;
  /// The columns in groups that fit the room. Each group starts with the first column.
  std::vector<std::vector<std::size_t>> groups;

 private:
  std::size_t measure(std::size_t column, Notation notation, std::size_t room);
  void narrow(const std::vector<std::size_t>& least, std::size_t room);
  void split(std::size_t room);

  const document::Table& table_;
  document::Prose nothing_;
};

}  // namespace gradstep::render
