#include "problem/values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "base/text.hpp"
#include "problem/fields.hpp"
#include "problem/limits.hpp"

namespace gradstep::problem {
namespace {

/// Checks that nested lists form a tensor. A formula may stand for a part of any shape.
class TensorShape {
 public:
  TensorShape(const Json& json, std::string_view name) : name_(name) { visit(json); }

  bool has_formula() const { return has_formula_; }

  number::Shape shape() const {
    number::Shape shape;
    for (const Part& part : first_at_depth_) {
      if (part.length > 0) shape.push_back(part.length);
    }
    return shape;
  }

 private:
  struct Part {
    std::vector<std::size_t> path;
    std::size_t length;  ///< 0 for a number.
  };

  std::string name_of(const std::vector<std::size_t>& path) const {
    return path.empty() ? std::string(name_) : fmt::format("{}[{}]", name_, fmt::join(path, ","));
  }

  std::string describe(const Part& part) const {
    return name_of(part.path) + (part.length == 0
                                     ? " is a single number"
                                     : " has " + count_of(part.length, "entry", "entries"));
  }

  void visit(const Json& json) {
    bytes_ += json.text.size() + 1;
    const bool is_formula = json.is_string() && !as_decimal(json.text);
    has_formula_ = has_formula_ || is_formula;
    if (has_formula_ && bytes_ > max_formula_bytes) {
      throw Error(
          fmt::format("a value with formulas may have at most {} characters", max_formula_bytes),
          json.span);
    }
    if (is_formula) return;
    check(json);
    for (const Json& item : json.items) {
      path_.push_back(&item - json.items.data() + 1);
      visit(item);
      path_.pop_back();
    }
  }

  void check(const Json& json) {
    const std::size_t length = json.items.size();
    if (!json.is_number() && !json.is_string() && !(json.is_array() && length > 0)) {
      Json named{json.type, json.text, json.span, json.items, {name_of(path_)}};
      throw wrong_type(named, "a number, a formula or a list of them");
    }
    if (path_.size() > max_axes) {
      throw Error(fmt::format("{} has more than {} axes", name_, max_axes), json.span);
    }
    if (path_.size() == first_at_depth_.size()) first_at_depth_.push_back({path_, length});
    const Part& first = first_at_depth_[path_.size()];
    if (first.length != length) {
      throw Error(fmt::format("{}, but {}", describe({path_, length}), describe(first)), json.span,
                  fmt::format("every row of {} needs the same length", name_));
    }
  }

  std::string_view name_;
  std::vector<std::size_t> path_;
  std::vector<Part> first_at_depth_;
  std::size_t bytes_ = 0;
  bool has_formula_ = false;
};

/// "1 -2" and "(1 -2)" are meant as vectors, though they read as a difference.
void refuse_numbers_without_commas(const Json& json) {
  std::string_view text = trim(json.text);
  if (text.starts_with('(') && text.ends_with(')')) text = text.substr(1, text.size() - 2);
  std::string plain(text);
  replace_all(plain, "−", "-");
  std::vector<std::string_view> words = split(plain, ' ');
  std::erase(words, std::string_view());
  if (words.size() < 2 ||
      !std::ranges::all_of(words, [](auto word) { return as_decimal(word).has_value(); }))
    return;
  throw Error("a comma seems to be missing between these numbers", json.span,
              "write a vector as [1, -2], without quotes");
}

formula::Expr as_formula(const Json& json) {
  if (!json.is_array()) {
    refuse_numbers_without_commas(json);
    return read_formula(json);
  }
  std::vector<formula::Expr> entries;
  entries.reserve(json.items.size());
  for (const Json& item : json.items) entries.push_back(as_formula(item));
  return {formula::Kind::List, {}, std::move(entries), json.span};
}

void collect(const Json& json, Numbers& numbers) {
  if (json.is_number() && json.span.is_in_file()) {
    numbers.tokens.push_back({json.span, numbers.values.size()});
  }
  if (const auto decimal = decimal_in(json)) numbers.add(*decimal, json.span);
  for (const Json& item : json.items) collect(item, numbers);
}

}  // namespace

void Numbers::add(const std::string& decimal, Span span) {
  values.push_back(read_real(decimal, span));
  const auto mark = std::ranges::find_if(decimal, [](char c) { return to_lower(c) == 'e'; });
  if (mark == decimal.end()) return;
  const std::size_t exponent = std::labs(std::strtol(&*mark + 1, nullptr, 10));
  if (exponent >= 100) exponent_sum += exponent;
  if (exponent_sum > max_exponent_sum) {
    throw Error(fmt::format("the numbers' exponents may add up to at most {}", max_exponent_sum),
                span);
  }
}

Value read_value(const Json& json, std::string_view name, Numbers& numbers) {
  const TensorShape tensor(json, name);
  if (tensor.has_formula()) return {.formula = as_formula(json), .span = json.span};
  Value value{.shape = tensor.shape(), .first = numbers.values.size(), .span = json.span};
  collect(json, numbers);
  return value;
}

NamedValue read_named_value(const Json& member, Numbers& numbers) {
  return {read_name(member.key), read_value(member, member.key.text, numbers)};
}

NamedValues read_named_values(const Json& json, Numbers& numbers) {
  NamedValues values;
  values.reserve(json.items.size());
  for (const Json& member : members_of(json, R"({"w": 0.5, "b": 0})")) {
    values.push_back(read_named_value(member, numbers));
  }
  refuse_repeated_names(values);
  return values;
}

void refuse_repeated_names(const NamedValues& values) {
  std::set<std::string_view> seen;
  for (const NamedValue& each : values) {
    if (seen.insert(each.name.text).second) continue;
    throw Error(
        fmt::format("this is another spelling of {}, which is here already", each.name.text),
        each.name.span, "keep one of them");
  }
}

}  // namespace gradstep::problem
