#include "marking/class_sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "formula/characters.hpp"

namespace gradstep::marking {
namespace {

/// What stands for the name in a row that sums up the class.
constexpr std::string_view summary_names =
    "total totals sum average averages mean median maximum minimum overallaverage groupaverage "
    "classaverage pointspossible";

/// The numbers of a time, largest unit first, as in "2026/03/01 1:05:00 PM GMT" and Moodle's
/// "1 March 2026 13:05". Empty where the order of day and month would be a guess.
std::vector<std::int64_t> time_in(const std::string& cell) {
  constexpr std::string_view months = "jan feb mar apr may jun jul aug sep oct nov dec";
  std::string text = to_lower(cell);
  std::ranges::replace_if(
      text, [](char c) { return c == '/' || c == '-' || c == ':' || c == ','; }, ' ');
  std::vector<std::int64_t> numbers;
  for (const std::string_view word : split(text)) {
    if (const std::optional<std::int64_t> number = as_whole(word)) {
      numbers.push_back(*number);
    } else if (numbers.size() == 1 && word.size() >= 3 && lists(months, word.substr(0, 3))) {
      numbers.push_back(static_cast<std::int64_t>(months.find(word.substr(0, 3)) / 4 + 1));
      numbers[0] = -numbers[0];
    } else if (numbers.size() > 3) {
      if (word == "am" || word == "pm") numbers[3] = numbers[3] % 12 + (word == "pm" ? 12 : 0);
      break;
    }
  }
  // A day before a month's name has been marked by a minus.
  if (numbers.size() >= 3 && numbers[0] < 0) numbers[0] = std::exchange(numbers[2], -numbers[0]);
  if (numbers.size() < 3 || numbers[0] < 1000) numbers.clear();
  return numbers;
}

/// Of two attempts, the greater counts; or else the one further down.
struct AttemptRank {
  bool is_finished = true;
  std::int64_t number = 0;
  std::vector<std::int64_t> time;

  bool operator<(const AttemptRank& other) const {
    if (is_finished != other.is_finished) return other.is_finished;
    if (number != other.number) return number < other.number;
    return !time.empty() && time < other.time;
  }
};

class SheetReader {
 public:
  SheetReader(const CsvTable& table, ColumnMap map, std::size_t problems)
      : table_(table), columns_(std::move(map.columns)), problems_(problems) {
    sheet_.notices = std::move(map.notices);
    sheet_.errors = std::move(map.errors);
    sheet_.has_decimal_commas = table.has_decimal_commas();
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (is_identity(columns_[i].role)) sheet_.identity_columns.push_back(table.header()[i].text);
      sheet_.has_versions = sheet_.has_versions || columns_[i].role == Role::Version;
    }
    if (sheet_.identity_columns.empty()) sheet_.identity_columns = {"row"};
  }

  ClassSheet read(std::size_t versions) {
    const bool tells_versions = std::ranges::any_of(columns_, [](const Column& column) {
      return column.place && (column.place->version > 0 || column.right_answer);
    });
    if (versions > 1 && !sheet_.has_versions && !tells_versions) {
      sheet_.errors.emplace_back(
          fmt::format("there are {} versions, but no column says who had which", versions), Span{},
          "add a column \"version\" or \"variant\" with each student's number; from Moodle, "
          "download the responses with their question text",
          table_.source());
    }
    for (std::size_t row = 0; row < table_.rows(); ++row) read_row(row);
    if (sheet_.students.empty()) {
      sheet_.errors.emplace_back("the file has no students", Span{},
                                 "write a row for each student below the header", table_.source());
    }
    for (const Student& student : sheet_.students) {
      if (student.attempts == 1) continue;
      sheet_.notices.push_back(fmt::format("{} has {} attempts, and only the last is marked",
                                           student.name, student.attempts));
    }
    return std::move(sheet_);
  }

 private:
  /// One message is enough for a file in another encoding.
  std::string text_at(std::size_t row, std::size_t column) {
    try {
      std::string text = table_.text(row, column);
      return text == "-" ? "" : without_apostrophe(std::move(text));
    } catch (const Error& error) {
      if (!std::exchange(is_garbled_, true)) sheet_.errors.push_back(error);
      return {};
    }
  }

  Cell cell_at(std::size_t row, std::size_t index) {
    const Column& column = columns_[index];
    Cell cell{*column.place,
              table_.is_missing(row, index) ? "" : in_plain_width(text_at(row, index))};
    replace_all(cell.text, "\\,", ",");
    if (column.right_answer) cell.right_answer = text_at(row, *column.right_answer);
    if (!column.question || cell.place.version == 0) return cell;
    // Each student drew a question of their own.
    const std::optional<QuizLabel> drawn = find_quiz_label(table_.bytes(row, *column.question));
    if (drawn && drawn->problem <= problems_) cell.place.problem = drawn->problem - 1;
    cell.place.version = drawn ? drawn->version : 0;
    return cell;
  }

  void read_row(std::size_t row) {
    Student student;
    AttemptRank rank;
    std::map<Role, std::string> first;  // The first cell of each role that is not empty.
    bool repeats_header = true;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const Role role = columns_[i].role;
      repeats_header = repeats_header && table_.bytes(row, i) == table_.header()[i].text;
      if (role == Role::Answers) student.cells.push_back(cell_at(row, i));
      if (role < Role::Name || role > Role::Status) continue;
      std::string text = text_at(row, i);
      if (is_identity(role)) student.identity.push_back(text);
      if (first[role].empty()) first[role] = std::move(text);
    }
    student.name = trim(first[Role::FirstName] + " " + first[Role::LastName]);
    if (first[Role::FirstName].empty() || first[Role::LastName].empty())
      student.name = trim(first[Role::Name] + " " + student.name);
    student.id = first[first[Role::Id].empty() ? Role::OtherId : Role::Id];
    student.email = first[Role::Email];
    student.section = first[Role::Section];
    student.version = in_plain_width(first[Role::Version]);
    if (repeats_header) return;
    // A row without a name may have its label in another column, such as that of the time.
    const std::string label =
        student.key().empty() ? std::string(table_.bytes(row, 0)) : student.key();
    if (is_no_student(student, label)) {
      sheet_.notices.push_back(
          fmt::format("the row {} is no student, and is left out", in_quotes(label)));
      return;
    }
    if (student.identity.empty()) student.identity = {std::to_string(row + 1)};
    if (student.name.empty()) student.name = student.key();
    if (student.name.empty()) student.name = fmt::format("row {}", row + 1);

    const std::string& status = first[Role::Status];
    rank = {!lists("missing inprogress neversubmitted overdue", status),
            as_whole(first[Role::Attempt]).value_or(0), time_in(first[Role::Time])};
    if (same_name(status, "missing")) student.fault = "nothing was handed in";
    if (table_.is_overlong(row))
      student.fault = "the row has more cells than the header; put a cell with a comma in quotes";
    add_attempt(std::move(student), std::move(rank));
  }

  /// A row of totals or of units, or a rule of dashes. A student may be called Mean, but then has
  /// an id or a version.
  static bool is_no_student(const Student& student, std::string label) {
    if (label.ends_with(':')) label.pop_back();
    if (lists(summary_names, label) && (student.version.empty() || lists("total average", label)))
      return true;
    const auto is_in_word = [](char c) {
      return static_cast<unsigned char>(c) > '~' || formula::is_alphanumeric(c);
    };
    if (std::ranges::any_of(student.key(), is_in_word) || version_in(student.version) > 0)
      return false;
    const auto is_answer = [&](const Cell& cell) {
      return student.identity.empty() ? !cell.text.empty()
                                      : std::ranges::any_of(cell.text, is_digit);
    };
    return std::ranges::none_of(student.cells, is_answer);
  }

  void add_attempt(Student student, AttemptRank rank) {
    // Where only the name tells students apart, their section does too.
    const std::string key =
        comparable(student.key()) + '\n' + (student.key() == student.name ? student.section : "");
    const auto [known, is_new] = places_.emplace(key, sheet_.students.size());
    if (is_new) {
      sheet_.students.push_back(std::move(student));
      ranks_.push_back(std::move(rank));
      return;
    }
    Student& kept = sheet_.students[known->second];
    student.attempts = ++kept.attempts;
    if (rank < ranks_[known->second]) return;
    kept = std::move(student);
    ranks_[known->second] = std::move(rank);
  }

  const CsvTable& table_;
  std::vector<Column> columns_;
  std::size_t problems_;
  ClassSheet sheet_;
  std::map<std::string, std::size_t> places_;  ///< Of the students, by key.
  std::vector<AttemptRank> ranks_;
  bool is_garbled_ = false;
};

}  // namespace

ClassSheet read_class_sheet(const std::shared_ptr<const Source>& source,
                            const std::vector<std::string>& choices, std::size_t versions,
                            Scheme& scheme) {
  const CsvTable table(source,
                       [&](const std::string& cell) { return looks_like_heading(cell, scheme); });
  return SheetReader(table, map_columns(table, choices, scheme), scheme.titles.size())
      .read(versions);
}

std::string without_apostrophe(std::string cell) {
  if (cell.starts_with('\'') && std::string_view("=+-@").find(cell[1]) != std::string_view::npos)
    cell.erase(0, 1);
  return cell;
}

std::string comparable(std::string_view key) {
  while (key.size() > 1 && key[0] == '0') key.remove_prefix(1);
  return case_folded(key);
}

}  // namespace gradstep::marking
