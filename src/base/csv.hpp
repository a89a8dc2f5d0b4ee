// Named columns from a CSV file, as spreadsheets and people really write them.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace gradstep {

inline constexpr std::size_t max_csv_cells = 8'000'000;  ///< In the columns that are kept.
inline constexpr std::size_t max_csv_columns = 20'000;

struct CsvCell {
  Span span;  ///< Without its quotes and the spaces at its ends.
  bool quoted = false;
};

/// The header is the first row that names every wanted column, in any letter case, and it settles
/// the separator: a comma, a tab or a semicolon. Title rows above it and empty rows anywhere are
/// not counted. Rows and columns count from 0 here, and rows from 1 in messages.
class CsvTable {
 public:
  enum class Keep { Wanted, All };
  using IsHeading = std::function<bool(const std::string&)>;

  /// The columns are `wanted` in order, then with Keep::All the other named ones. Throws Error; one
  /// about a wanted name that the file lacks is at that name's span if it has one.
  CsvTable(std::shared_ptr<const Source> source, const std::vector<Text>& wanted,
           Keep keep = Keep::Wanted);
  /// A sheet of answers, with every column. Its header is the first row that is mostly headings. A
  /// separator inside brackets parts nothing, a short row ends in empty cells, and an overlong one
  /// is only noted.
  CsvTable(std::shared_ptr<const Source> source, const IsHeading& is_heading);

  const std::shared_ptr<const Source>& source() const { return source_; }
  bool has_decimal_commas() const { return has_decimal_commas_; }
  /// The columns' names as the file spells them.
  const std::vector<Text>& header() const { return header_; }
  std::size_t rows() const { return cells_.size() / header_.size(); }

  bool is_overlong(std::size_t row) const;
  Span span(std::size_t row, std::size_t column) const { return cell(row, column).span; }
  /// As the file has them, in any encoding.
  std::string_view bytes(std::size_t row, std::size_t column) const;
  /// Throws an Error if the cell is not UTF-8.
  std::string text(std::size_t row, std::size_t column) const;
  /// Whether the cell is empty or holds a mark such as NA.
  bool is_missing(std::size_t row, std::size_t column) const;
  /// The cell's number with a decimal point, or nothing if it is not a number. Throws an Error for
  /// one such as 1,234 where the file does not show whether the mark groups thousands.
  std::optional<std::string> decimal(std::size_t row, std::size_t column) const;

  /// An Error that points at the cell and names its row and column before `cause`.
  Error error_at(std::size_t row, std::size_t column, std::string_view cause,
                 std::string hint = {}) const;

 private:
  const CsvCell& cell(std::size_t row, std::size_t column) const {
    return cells_[row * header_.size() + column];
  }
  void read(const std::vector<Text>& wanted, Keep keep, const IsHeading& is_heading = {});
  void note_decimal_marks(char separator);

  std::shared_ptr<const Source> source_;
  std::vector<Text> header_;
  std::vector<CsvCell> cells_;
  std::vector<std::size_t> overlong_rows_;
  bool has_decimal_commas_ = false;
  bool has_decimal_points_ = false;
};

}  // namespace gradstep
