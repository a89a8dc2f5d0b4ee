// The samples typed in the problem file: one in `given`, or several in `data` and `test`.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/size.hpp"
#include "base/text.hpp"
#include "formula/search.hpp"
#include "problem/fields.hpp"
#include "problem/labels.hpp"
#include "problem/sections.hpp"

namespace gradstep::problem {
namespace {

constexpr std::string_view example = R"({"x": [[0, 0], [0, 1]], "y": [0, 1]})";

void add_sample(const Json& sample, std::size_t number, Json& columns) {
  for (const Json& member : members_of(sample, R"({"x": [0, 1], "y": 1})")) {
    if (number == 1) columns.items.push_back({Json::Type::Array, {}, member.span, {}, member.key});
    Json* column = columns.find(member.key.text);
    if (column == nullptr) {
      throw Error(fmt::format("sample {} has {}, but sample 1 does not", number,
                              in_quotes(member.key.text)),
                  member.key.span, "give every sample the same names");
    }
    column->items.push_back(member);
  }
  for (const Json& column : columns.items) {
    if (column.items.size() == number) continue;
    throw Error(
        fmt::format("sample {} has no {}, but sample 1 does", number, in_quotes(column.key.text)),
        sample.span, "give every sample the same names");
  }
}

/// A list of samples as one object of columns.
Json as_columns(const Json* json) {
  if (json == nullptr) return {};
  Json columns = json->is_object() ? *json : Json{Json::Type::Object};
  if (json->is_array()) {
    for (std::size_t i = 0; i < json->items.size(); ++i) add_sample(json->items[i], i + 1, columns);
  }
  if (columns.items.empty())
    throw wrong_type(*json, "samples", fmt::format("write it like {}", example));
  return columns;
}

/// A column's length: that of its list, or the first size in a formula such as "eye(4)".
std::size_t count_samples(const Json& column, const Value& value) {
  if (column.is_array()) return column.items.size();
  if (const formula::Expr& expr = value.formula) {
    if (expr->kind == formula::Kind::List) return expr->args.size();
    if (is_filler(expr) && !expr->args.empty() && expr[0]->kind == formula::Kind::Number) {
      const std::int64_t rows = read_real(expr[0]->text, expr->span).whole().value_or(0);
      if (rows > 0) return to_size(rows);
    }
  }
  throw wrong_type(column, "a list with one entry a sample",
                   "a value that all samples share goes under \"given\"");
}

bool is_constant(const formula::Expr& expr) {
  if (expr->kind == formula::Kind::Name) return expr->text == "pi" || expr->text == "e";
  return std::ranges::all_of(expr->args, is_constant);
}

/// Whether text such as "1/3" works out to a number. A lone "e" is as likely a label.
bool is_calculation(const std::string& text) {
  try {
    const formula::Expr expr = formula::parse(text);
    return expr->kind != formula::Kind::Name && is_constant(expr);
  } catch (const Error&) {
    return false;
  }
}

/// Whether a column holds words, as opposed to numbers and formulas.
bool holds_words(const Json& column) {
  std::set<std::string_view> seen;
  for (const Json& item : column.items) {
    if (!item.is_string() || as_decimal(item.text)) return false;
    if (seen.insert(item.text).second && is_calculation(item.text)) return false;
  }
  return seen.size() > seen.count("pi") + seen.count("e");
}

/// With classes, a target that is not a vector is a label.
bool is_label(const Json& json) {
  return !json.is_array() && !trim(json.text).starts_with('[');
}

void add_labels(const Json& column, std::vector<Text>& labels) {
  for (const Json& item : one_or_many(column)) labels.push_back(read_label(item));
}

void infer_classes(const Json& data, const Json& test, Structure& structure) {
  const Json* targets = data.find("y");
  if (targets == nullptr || !holds_words(*targets)) return;
  std::vector<Text> labels;
  add_labels(*targets, labels);
  const Json* test_targets = test.find("y");
  if (test_targets != nullptr && holds_words(*test_targets)) add_labels(*test_targets, labels);
  structure.classes = sorted_classes(labels);
}

NamedValue read_labels(const Json& member, const Structure& structure, Numbers& numbers) {
  std::vector<Text> labels;
  add_labels(member, labels);
  return {member.key, store_labels(labels, structure.classes, member.span, numbers)};
}

bool may_be_labels(const Json& member, const Structure& structure) {
  return member.key.text == "y" && !structure.classes.empty();
}

NamedValues read_given(const Json& json, const Structure& structure, Numbers& numbers) {
  NamedValues values;
  for (const Json& member : members_of(json, R"({"x": [1, 2], "y": 1})")) {
    if (may_be_labels(member, structure) && is_label(member)) {
      values.push_back(read_labels(member, structure, numbers));
      values.back().value.shape.clear();
    } else if (may_be_labels(member, structure) && holds_words(member)) {
      throw wrong_type(member, "one label", "several samples go under \"data\"");
    } else {
      values.push_back(read_named_value(member, numbers));
    }
  }
  refuse_repeated_names(values);
  return values;
}

Samples read_columns(const Json& columns, const Structure& structure, Numbers& numbers) {
  Samples samples;
  for (const Json& column : columns.items) {
    const bool labelled = may_be_labels(column, structure) && column.is_array() &&
                          !column.items.empty() && is_label(column.items.front());
    samples.columns.push_back(labelled ? read_labels(column, structure, numbers)
                                       : read_named_value(column, numbers));
    const std::size_t count = count_samples(column, samples.columns.back().value);
    if (samples.columns.size() > 1 && count != samples.count) {
      throw Error(
          fmt::format("{} has {}, but {} has {}", column.key.text, count_of(count, "sample"),
                      columns.items.front().key.text, samples.count),
          column.span, "every column needs one entry for each sample");
    }
    samples.count = count;
  }
  refuse_repeated_names(samples.columns);
  return samples;
}

}  // namespace

void read_samples(const Json& root, Structure& structure, Numbers& numbers) {
  const Json data = as_columns(root.find("data"));
  const Json test = as_columns(root.find("test"));
  if (structure.classes.empty()) infer_classes(data, test, structure);
  if (const Json* given = root.find("given"))
    structure.given = read_given(*given, structure, numbers);
  if (data.is_object()) structure.data = read_columns(data, structure, numbers);
  if (!test.is_object()) return;
  if (const Json* dataset = root.find("dataset"); dataset && dataset->find("test")) {
    throw Error("there are test samples both here and in \"dataset\"", root.find("test")->key.span,
                "keep one of the two");
  }
  structure.test = read_columns(test, structure, numbers);
}

}  // namespace gradstep::problem
