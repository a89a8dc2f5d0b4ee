// Measuring a table's columns, and wrapping or splitting them to fit a line.
#include "render/table.hpp"

#include <algorithm>
#include <numeric>

#include "render/columns.hpp"
#include "render/page.hpp"

namespace gradstep::render {
namespace {

/// The number that a cell holds, as a formula or as plain digits; "" if it holds anything else.
std::string_view number_in(const document::Prose& cell) {
  if (cell.size() != 1) return {};
  if (const auto* text = std::get_if<std::string>(&cell[0])) {
    return text->find_first_not_of("-.0123456789") == text->npos ? *text : std::string_view();
  }
  const auto& expr = std::get<formula::Expr>(cell[0]);
  return expr && expr->kind == formula::Kind::Number ? expr->text : std::string_view();
}

}  // namespace

std::string with_true_minus(std::string_view decimal) {
  return decimal.starts_with('-') ? "−" + std::string(decimal.substr(1)) : std::string(decimal);
}

TableLayout::TableLayout(const document::Table& table, Notation notation, std::size_t room)
    : table_(table) {
  std::size_t count = table.header.size();
  for (const auto& row : table.rows) count = std::max(count, row.size());
  if (count == 0) return;
  columns.resize(count);
  std::vector<std::size_t> least;
  least.reserve(count);
  for (std::size_t column = 0; column < count; ++column)
    least.push_back(measure(column, notation, room));
  narrow(least, room);
  split(room);
}

const document::Prose& TableLayout::cell(std::size_t row, std::size_t column) const {
  const auto& cells = row == 0 ? table_.header : table_.rows[row - 1];
  return column < cells.size() ? cells[column] : nothing_;
}

std::string_view TableLayout::decimal(std::size_t row, std::size_t column) const {
  const auto number = number_in(cell(row, column));
  return row > 0 && columns[column].numeric && is_plain_decimal(number) ? number
                                                                        : std::string_view();
}

std::string_view TableLayout::padding(std::size_t row, std::size_t column) const {
  return missing_tail(decimal(row, column), columns[column].tail);
}

/// Fills in a column at its full width, and returns the least width at which it still reads well.
std::size_t TableLayout::measure(std::size_t column, Notation notation, std::size_t room) {
  constexpr std::size_t narrow_heading = 12, narrow_prose = 22;
  TableColumn& layout = columns[column];
  std::size_t numbers = 0, others = 0;
  for (std::size_t row = 1; row < rows(); ++row) {
    const auto number = number_in(cell(row, column));
    if (!cell(row, column).empty()) ++(number.empty() ? others : numbers);
    layout.tail = std::max(layout.tail, decimal_tail(number));
  }
  layout.numeric = numbers > 0 && numbers >= others;
  std::size_t body = 0;
  std::string text;
  for (std::size_t row = 0; row < rows(); ++row) {
    text.clear();
    append_prose(text, cell(row, column), notation, room);
    const std::size_t width = display_width(text) + padding(row, column).size();
    layout.width = std::max(layout.width, width);
    if (row > 0) body = std::max(body, width);
  }
  return std::min(layout.width, layout.numeric ? std::max(body, narrow_heading) : narrow_prose);
}

/// Wraps the widest columns, if that lets the table stand in one piece.
void TableLayout::narrow(const std::vector<std::size_t>& least, std::size_t room) {
  const std::size_t gaps = gap * (columns.size() - 1);
  if (std::accumulate(least.begin(), least.end(), gaps) > room) return;
  for (std::size_t cap = room;; --cap) {
    const auto capped = [&](std::size_t i) {
      return std::min(columns[i].width, std::max(cap, least[i]));
    };
    std::size_t total = gaps;
    for (std::size_t i = 0; i < columns.size(); ++i) total += capped(i);
    if (total > room) continue;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      columns[i].wrapped = capped(i) < columns[i].width;
      columns[i].width = capped(i);
    }
    return;
  }
}

void TableLayout::split(std::size_t room) {
  std::size_t total = 0;
  for (const TableColumn& column : columns) total += column.width + gap;
  std::vector<std::size_t> widths;
  for (TableColumn& column : columns) {
    const std::size_t most = widths.empty() ? room / 2 : room_left(room, widths[0] + gap);
    if (total > room + gap && column.width > most) {
      column.width = most;
      column.wrapped = true;
    }
    widths.push_back(column.width);
  }
  for (const auto [begin, end] : group_columns(widths, 1, gap, room_left(room, widths[0] + gap))) {
    auto& group = groups.emplace_back(1, 0);
    for (std::size_t column = begin; column < end; ++column) group.push_back(column);
  }
}

}  // namespace gradstep::render
