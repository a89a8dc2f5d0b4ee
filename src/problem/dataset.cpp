// Samples from a CSV file: which rows train and test, and their cells as numbers or labels.
#include <fmt/format.h>

#include <algorithm>

#include "base/csv.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "problem/fields.hpp"
#include "problem/labels.hpp"
#include "problem/sections.hpp"

namespace gradstep::problem {
namespace {

constexpr std::string_view dataset_section = "\"dataset\"";

/// Counted from 0.
using Rows = std::vector<std::size_t>;

std::optional<std::size_t> row_number(std::string_view text) {
  const std::int64_t row = as_whole(trim(text)).value_or(-1);
  return row < 0 ? std::nullopt : std::optional<std::size_t>(row);
}

/// Gives each row to at most one of `train` and `test`.
class RowPicker {
 public:
  explicit RowPicker(std::size_t rows) : owners_(rows, nullptr) {}

  /// From rows and ranges such as [1, "5-9"] or "1, 5-9", in the order typed.
  Rows pick(const Json& json) {
    Rows rows;
    for (const Json& item : one_or_many(json)) {
      for (std::string_view rest = item.text;;) {
        const std::size_t comma = rest.find(',');
        add_range(rest.substr(0, comma), item, json, rows);
        if (comma == std::string_view::npos) break;
        rest.remove_prefix(comma + 1);
      }
    }
    return rows;
  }

  Rows rest() const {
    Rows rows;
    for (std::size_t row = 0; row < owners_.size(); ++row) {
      if (owners_[row] == nullptr) rows.push_back(row);
    }
    return rows;
  }

 private:
  void add_range(std::string_view range, const Json& item, const Json& owner, Rows& rows) {
    const std::string_view dash = range.find("–") != std::string_view::npos ? "–" : "-";
    const std::size_t at = range.find(dash);
    const auto first = row_number(range.substr(0, at));
    const auto last =
        at == std::string_view::npos ? first : row_number(range.substr(at + dash.size()));
    if (!first || !last || *first > *last) {
      throw wrong_type(item, "a row's number or a rising range such as \"1-40\"");
    }
    if (*first == 0 || *last > owners_.size()) {
      throw Error(fmt::format("there is no row {}: the file has {}", *first == 0 ? 0 : *last,
                              count_of(owners_.size(), "row")),
                  item.span, "rows count from 1 below the header, and empty rows do not count");
    }
    for (std::size_t row = *first - 1; row < *last; ++row) {
      if (owners_[row] != nullptr) {
        throw Error(fmt::format(R"(row {} is in "{}" already)", row + 1, owners_[row]->key.text),
                    item.span, "name each row once");
      }
      owners_[row] = &owner;
      rows.push_back(row);
    }
  }

  std::vector<const Json*> owners_;
};

std::shared_ptr<const Source> read_file(const Text& name, const Folder& folder) {
  try {
    return std::make_shared<const Source>(folder.read(name.text));
  } catch (const Error& error) {
    throw Error(error.what(), name.span, "the path starts from the problem file's folder");
  }
}

void add_column_names(const Json& json, std::vector<Text>& names) {
  if (json.is_array() && json.items.empty()) throw wrong_type(json, "one or more column names");
  for (const Json& item : one_or_many(json)) names.push_back(read_text(item));
}

class DatasetReader {
 public:
  DatasetReader(const Json& json, std::shared_ptr<const Source> source,
                const std::vector<Text>& names, Structure& structure, Numbers& numbers)
      : json_(json),
        x_(*json.find("x")),
        y_(json.find("y")),
        features_(one_or_many(x_).size()),
        table_(std::move(source), names),
        structure_(structure),
        numbers_(numbers) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if (table_.header()[i].span.offset != table_.header()[j].span.offset) continue;
        throw Error(fmt::format("the column {} is used twice", in_quotes(names[i].text)),
                    names[i].span);
      }
    }
  }

  void read(Dataset& dataset) {
    RowPicker picker(table_.rows());
    const Json* train_json = json_.find("train");
    const Json* test_json = json_.find("test");
    Rows train = train_json != nullptr ? picker.pick(*train_json) : Rows{};
    Rows test = test_json != nullptr ? picker.pick(*test_json) : Rows{};
    if (train_json == nullptr) train = picker.rest();

    dataset.dropped = drop_incomplete(train);
    dataset.dropped += drop_incomplete(test);
    if (train.empty()) throw Error("the data set leaves no row to train on", json_.span);
    if (structure_.classes.empty()) infer_classes(train, test);
    structure_.data = samples(train);
    if (!test.empty()) structure_.test = samples(test);
    for (const std::size_t row : train) dataset.train_rows.push_back(row + 1);
    for (const std::size_t row : test) dataset.test_rows.push_back(row + 1);
  }

 private:
  std::size_t targets() const { return table_.header().size() - features_; }

  std::size_t drop_incomplete(Rows& rows) const {
    const Json* missing = json_.find("missing");
    const bool drop = missing != nullptr && read_word(*missing, missing_words) == 1;
    return std::erase_if(rows, [&](std::size_t row) {
      for (std::size_t column = 0; column < table_.header().size(); ++column) {
        if (!table_.is_missing(row, column)) continue;
        if (drop) return true;
        throw table_.error_at(row, column, "the value is missing",
                              R"(fill it in, or add "missing": "drop" to "dataset")");
      }
      return false;
    });
  }

  void add_labels(const Rows& rows, std::vector<Text>& labels) const {
    for (const std::size_t row : rows) {
      const std::optional<std::string> decimal = table_.decimal(row, features_);
      labels.push_back(
          {decimal ? *decimal : table_.text(row, features_), table_.span(row, features_)});
    }
  }

  /// Runs `work`, and makes an Error that is at a cell of `column` name the cell.
  template <class Work>
  auto in_column(std::size_t column, const Work& work) const {
    try {
      return work();
    } catch (const Error& error) {
      for (std::size_t row = 0; row < table_.rows(); ++row) {
        if (table_.span(row, column).offset != error.span.offset) continue;
        throw table_.error_at(row, column, error.what(), error.hint);
      }
      throw;
    }
  }

  /// One number among the targets makes them numbers, so that a slip in a cell is not a class.
  void infer_classes(const Rows& train, const Rows& test) {
    const auto is_number = [&](std::size_t row) {
      return table_.decimal(row, features_).has_value();
    };
    if (targets() != 1 || std::ranges::any_of(train, is_number) ||
        std::ranges::any_of(test, is_number))
      return;
    std::vector<Text> labels;
    add_labels(train, labels);
    add_labels(test, labels);
    structure_.classes = in_column(features_, [&] { return sorted_classes(labels); });
  }

  void add_number(std::size_t row, std::size_t column) {
    if (const auto decimal = table_.decimal(row, column)) {
      in_column(column, [&] { numbers_.add(*decimal, table_.span(row, column)); });
      return;
    }
    throw table_.error_at(row, column, in_quotes(table_.text(row, column)) + " is not a number",
                          column < features_
                              ? "an input is a plain number, with no unit or thousands separator"
                              : "if the targets are labels, list them under \"classes\"");
  }

  Value numbers_in(const Rows& rows, const Json& names, std::size_t first, std::size_t count) {
    Value value{.shape = {rows.size()}, .first = numbers_.values.size(), .span = names.span};
    if (names.is_array()) value.shape.push_back(count);
    for (const std::size_t row : rows) {
      for (std::size_t i = 0; i < count; ++i) add_number(row, first + i);
    }
    return value;
  }

  Value targets_in(const Rows& rows) {
    if (structure_.classes.empty() || targets() > 1)
      return numbers_in(rows, *y_, features_, targets());
    std::vector<Text> labels;
    add_labels(rows, labels);
    return in_column(features_,
                     [&] { return store_labels(labels, structure_.classes, y_->span, numbers_); });
  }

  Samples samples(const Rows& rows) {
    numbers_.values.reserve(numbers_.values.size() + rows.size() * table_.header().size());
    Samples result{rows.size()};
    result.columns.push_back({x_.key, numbers_in(rows, x_, 0, features_)});
    if (y_ != nullptr) result.columns.push_back({y_->key, targets_in(rows)});
    return result;
  }

  const Json& json_;
  const Json& x_;
  const Json* y_;
  std::size_t features_;
  CsvTable table_;
  Structure& structure_;
  Numbers& numbers_;
};

}  // namespace

void read_dataset(const Json& json, const Folder& folder, Structure& structure, Numbers& numbers) {
  require_keys(json, dataset_keys, dataset_section);
  const Text file = read_text(required_member(json, "csv", dataset_section));
  Dataset dataset{.file = file.text};
  std::vector<Text> names;
  add_column_names(required_member(json, "x", dataset_section), names);
  for (const Text& name : names) dataset.features.push_back(name.text);
  if (const Json* y = json.find("y")) add_column_names(*y, names);
  for (std::size_t i = dataset.features.size(); i < names.size(); ++i) {
    dataset.target += (dataset.target.empty() ? "" : ", ") + names[i].text;
  }
  if (const Json* flag = json.find("standardize")) dataset.standardize = read_flag(*flag);
  DatasetReader(json, read_file(file, folder), names, structure, numbers).read(dataset);
  structure.dataset = std::move(dataset);
}

}  // namespace gradstep::problem
