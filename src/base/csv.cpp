#include "base/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "base/spelling.hpp"
#include "base/text.hpp"

namespace gradstep {
namespace {

constexpr std::size_t max_title_rows = 100;

std::string_view bytes_of(std::string_view text, const CsvCell& cell) {
  return text.substr(cell.span.offset, cell.span.length);
}

std::string text_of(std::string_view text, const CsvCell& cell) {
  const std::string_view bytes = bytes_of(text, cell);
  std::string content;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    content += bytes[i];
    if (cell.quoted && bytes[i] == '"') ++i;
  }
  return content;
}

/// Splits rows into cells.
struct Scanner {
  std::string_view text;
  std::size_t at = 0;
  char separator = ',';
  bool pairs_brackets = false;

  bool done() const { return at >= text.size(); }

  /// Returns false at a cell with a misplaced quote, which is then the last of `cells`.
  bool read_row(std::vector<CsvCell>& cells) {
    cells.clear();
    do {
      if (cells.size() == max_csv_columns) {
        throw Error(fmt::format("a row may have at most {} cells", max_csv_columns),
                    span_at(at, 1));
      }
      if (!read_cell(cells.emplace_back())) return false;
    } while (!done() && text[at++] == separator);
    return true;
  }

 private:
  /// The trimmed text up to the end of the cell.
  std::string_view read_bare() {
    const std::size_t start = at;
    while (!done() && text[at] != separator && text[at] != '\n' && text[at] != '\r') {
      at = pairs_brackets ? past_brackets() : at + 1;
    }
    return trim(text.substr(start, at - start));
  }

  /// Past the bracket that closes the one here on the same line, or else past this character.
  std::size_t past_brackets() const {
    constexpr std::size_t longest = 4096;
    int depth = 0;
    for (std::size_t i = at; i < std::min(text.size(), at + longest) && text[i] != '\n'; ++i) {
      depth += text[i] == '[' || text[i] == '(' ? 1 : text[i] == ']' || text[i] == ')' ? -1 : 0;
      if (depth <= 0) return i + 1;
    }
    return at + 1;
  }

  Span span_of(std::string_view part) const {
    return span_at(part.data() - text.data(), part.size());
  }

  bool read_cell(CsvCell& cell) {
    const std::string_view bare = read_bare();
    cell = {span_of(bare), bare.starts_with('"')};
    if (!cell.quoted) return true;
    const std::size_t start = cell.span.offset + 1;
    std::size_t end = text.find('"', start);
    while (end != std::string_view::npos && text.substr(end, 2) == "\"\"")
      end = text.find('"', end + 2);
    if (end == std::string_view::npos) return false;
    at = end + 1;
    if (!read_bare().empty()) return false;
    cell.span = span_of(trim(text.substr(start, end - start)));
    return true;
  }
};

/// The cells up to the last one that is not empty.
std::size_t filled_width(const std::vector<CsvCell>& cells) {
  std::size_t width = cells.size();
  while (width > 0 && cells[width - 1].span.length == 0) --width;
  return width;
}

/// A row read as the header, under one separator.
struct Header {
  Scanner below;
  std::vector<CsvCell> cells;
  std::vector<std::string> names;
  std::multimap<std::string, std::size_t> places;  ///< By folded name.
  std::size_t found = 0;

  /// The places of the columns spelt just so, or failing that of those spelt loosely so.
  std::vector<std::size_t> places_of(std::string_view wanted) const {
    std::vector<std::size_t> exact, loose;
    for (auto [at, end] = places.equal_range(folded(wanted)); at != end; ++at) {
      (names[at->second] == wanted ? exact : loose).push_back(at->second);
    }
    return exact.empty() ? loose : exact;
  }
};

Header try_header(Scanner scanner, const std::vector<Text>& wanted,
                  const CsvTable::IsHeading& is_heading) {
  Header header{scanner};
  if (!header.below.read_row(header.cells) || filled_width(header.cells) == 0) return {};
  for (const CsvCell& cell : header.cells) {
    const std::string& name = header.names.emplace_back(text_of(scanner.text, cell));
    if (name.empty()) continue;
    header.places.emplace(folded(name), header.names.size() - 1);
    header.found += is_heading && is_heading(name) ? 1 : 0;
  }
  for (const Text& name : wanted) header.found += header.places_of(name.text).empty() ? 0 : 1;
  return header;
}

/// The first row that names all the wanted columns, or that has several headings and little else;
/// failing that, the row that comes nearest.
Header find_header(std::string_view text, const std::vector<Text>& wanted,
                   const CsvTable::IsHeading& is_heading) {
  std::string separators = ",\t;";
  std::size_t at = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
  Header best;
  for (std::size_t row = 0; row <= max_title_rows && at < text.size(); ++row) {
    const std::string_view line = text.substr(at, text.find_first_of("\r\n", at) - at);
    if (line.size() == 5 && to_lower(line).starts_with("sep=")) {
      separators = line.substr(4);
    } else {
      for (const char separator : separators) {
        Header header = try_header({text, at, separator, bool(is_heading)}, wanted, is_heading);
        if (std::pair(header.found, header.names.size()) >
            std::pair(best.found, best.names.size())) {
          best = std::move(header);
        }
      }
      if (is_heading ? best.found > 1 && 2 * best.found > best.places.size()
                     : best.found == wanted.size() && !best.names.empty())
        break;
    }
    at = text.find_first_not_of("\r\n", at + line.size());
  }
  return best;
}

/// Where each kept column is in the file's rows.
std::vector<std::size_t> choose_columns(const Header& header, const std::vector<Text>& wanted,
                                        CsvTable::Keep keep) {
  std::vector<std::size_t> chosen;
  for (const Text& name : wanted) {
    const std::vector<std::size_t> places = header.places_of(name.text);
    if (places.size() > 1) {
      throw Error(fmt::format("columns {} and {} are both named {}", places[0] + 1, places[1] + 1,
                              in_quotes(name.text)),
                  header.cells[places[1]].span, "rename one of them");
    }
    chosen.push_back(places.front());
  }
  for (std::size_t i = 0; keep != CsvTable::Keep::Wanted && i < header.names.size(); ++i) {
    if (!header.names[i].empty() && std::ranges::count(chosen, i) == 0) chosen.push_back(i);
  }
  return chosen;
}

/// A row with cells too many or too few may have its values under the wrong names.
void require_width(const Header& header, const std::vector<CsvCell>& cells, std::size_t row) {
  const std::size_t named = filled_width(header.cells);
  const bool too_many = filled_width(cells) > header.cells.size();
  if (!too_many && cells.size() >= named) return;
  const std::string hint =
      !too_many ? "give every column a cell, even an empty one, and remove notes below the table"
      : header.below.separator == ','
          ? "a comma inside a cell splits it: write decimals with a point, and put text in quotes"
          : "put a cell that holds the separator in quotes";
  throw Error(fmt::format("row {} has {}, but the header has {}", row,
                          count_of(cells.size(), "cell"), named),
              (too_many ? cells[header.cells.size()] : cells.back()).span, hint);
}

/// Whether a number reads as thousands too, as 1,234 and -12.500 do.
bool may_group_thousands(std::string_view number, char mark) {
  const std::size_t at = number.find(mark);
  if (at == std::string_view::npos || number.size() != at + 4) return false;
  const std::size_t first = number.find_first_of("0123456789");
  return first < at && at - first <= 3 && number[first] != '0' &&
         number.find_first_of("eE") == std::string_view::npos;
}

}  // namespace

CsvTable::CsvTable(std::shared_ptr<const Source> source, const std::vector<Text>& wanted, Keep keep)
    : source_(std::move(source)) {
  read(wanted, keep);
}

CsvTable::CsvTable(std::shared_ptr<const Source> source, const IsHeading& is_heading)
    : source_(std::move(source)) {
  read({}, Keep::All, is_heading);
}

void CsvTable::read(const std::vector<Text>& wanted, Keep keep, const IsHeading& is_heading) {
  const std::string_view text = source_->text;
  const Text* lacking = nullptr;
  try {
    const Header header = find_header(text, wanted, is_heading);
    if (header.names.empty() || header.found < (is_heading ? 1 : wanted.size())) require_utf8(text);
    if (header.names.empty()) throw Error("the file has no header row");
    for (const Text& name : wanted) {
      if (!header.places_of(name.text).empty()) continue;
      lacking = &name;
      throw Error(fmt::format("\"{}\" has no column {}", source_->name, in_quotes(name.text)),
                  name.span.known() ? name.span : header.cells[0].span,
                  suggest(name.text, header.names));
    }
    std::vector<std::size_t> chosen = choose_columns(header, wanted, keep);
    if (is_heading) {
      // Answers may stand under an empty heading too.
      chosen.resize(header.names.size());
      std::iota(chosen.begin(), chosen.end(), 0);
    }
    for (const std::size_t i : chosen) header_.push_back({header.names[i], header.cells[i].span});

    std::vector<CsvCell> cells;
    for (Scanner scanner = header.below; !scanner.done();) {
      if (!scanner.read_row(cells)) {
        throw Error(
            fmt::format(
                "row {}, column {}: the quote that opens this cell does not close at its end",
                rows() + 1, cells.size()),
            cells.back().span, "close the quote, and write \"\" for a quote inside a cell");
      }
      if (filled_width(cells) == 0) continue;
      if (is_heading) {
        if (filled_width(cells) > header.cells.size()) overlong_rows_.push_back(rows());
        cells.resize(header.cells.size(), {part_of(cells.back().span, 0, 0)});
      }
      require_width(header, cells, rows() + 1);
      if (cells_.size() + chosen.size() > max_csv_cells) {
        throw Error(fmt::format("a table may have at most {} cells in use", max_csv_cells),
                    cells[0].span);
      }
      for (const std::size_t i : chosen) cells_.push_back(cells[i]);
    }
    note_decimal_marks(header.below.separator);
  } catch (Error& error) {
    if (lacking == nullptr || !lacking->span.known()) error.source = source_;
    throw;
  }
}

void CsvTable::note_decimal_marks(char separator) {
  for (const CsvCell& each : cells_) {
    const std::string_view bytes = bytes_of(source_->text, each);
    const auto shows = [bytes](char mark, bool trusted) {
      return bytes.find(mark) != std::string_view::npos &&
             (trusted || !may_group_thousands(bytes, mark)) && as_decimal(bytes, mark);
    };
    // Spreadsheets use semicolons just where the comma is the decimal mark.
    has_decimal_commas_ = has_decimal_commas_ || shows(',', separator == ';');
    has_decimal_points_ = has_decimal_points_ || shows('.', false);
  }
}

bool CsvTable::is_overlong(std::size_t row) const {
  return std::ranges::binary_search(overlong_rows_, row);
}

std::string_view CsvTable::bytes(std::size_t row, std::size_t column) const {
  return bytes_of(source_->text, cell(row, column));
}

std::string CsvTable::text(std::size_t row, std::size_t column) const {
  const Span where = span(row, column);
  try {
    require_utf8(std::string_view(source_->text).substr(0, where.offset + where.length),
                 where.offset);
  } catch (const Error& error) {
    throw error_at(row, column, error.what(), error.hint);
  }
  return text_of(source_->text, cell(row, column));
}

bool CsvTable::is_missing(std::size_t row, std::size_t column) const {
  static constexpr std::array<std::string_view, 9> marks{"",     "NA",  "na",  "N/A", "n/a",
                                                         "#N/A", "NaN", "nan", "?"};
  const std::string_view bytes = bytes_of(source_->text, cell(row, column));
  if (!bytes.empty() && is_digit(bytes.back())) return false;
  return std::ranges::find(marks, bytes) != marks.end();
}

std::optional<std::string> CsvTable::decimal(std::size_t row, std::size_t column) const {
  const std::string_view bytes = bytes_of(source_->text, cell(row, column));
  const char mark = bytes.find(',') != std::string_view::npos ? ',' : '.';
  const char usual_mark = has_decimal_commas_ && !has_decimal_points_ ? ',' : '.';
  std::optional<std::string> number = as_decimal(bytes, mark);
  if (number && mark != usual_mark && may_group_thousands(bytes, mark)) {
    std::string thousands = *number;
    std::erase(thousands, '.');
    throw error_at(row, column, fmt::format("{} could mean {} or {}", bytes, *number, thousands),
                   "save the file with one decimal mark and no thousands separators");
  }
  return number;
}

Error CsvTable::error_at(std::size_t row, std::size_t column, std::string_view cause,
                         std::string hint) const {
  return Error(
      fmt::format("row {}, column {}: {}", row + 1, in_quotes(header_[column].text), cause),
      span(row, column), std::move(hint), source_);
}

}  // namespace gradstep
