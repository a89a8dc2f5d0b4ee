#include "problem/labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "problem/fields.hpp"
#include "problem/limits.hpp"

namespace gradstep::problem {
namespace {

void require_few(std::size_t classes, Span span) {
  if (classes <= max_classes) return;
  throw Error(fmt::format("there may be at most {} classes", max_classes), span);
}

bool same_number(const Text& label, std::string_view other) {
  const auto a = as_decimal(label.text), b = as_decimal(other);
  return a && b && number::compare(read_real(*a, label.span), read_real(*b, label.span)) == 0;
}

std::size_t loose_place(const Text& label, const std::vector<std::string>& classes) {
  const auto alike = [&, lowered = to_lower(label.text)](const std::string& name) {
    return to_lower(name) == lowered || same_number(label, name);
  };
  if (std::ranges::count_if(classes, alike) != 1) {
    throw Error(fmt::format("the label {} is not one of the classes", in_quotes(label.text)),
                label.span, suggest(label.text, classes));
  }
  return std::ranges::find_if(classes, alike) - classes.begin();
}

}  // namespace

Text read_label(const Json& json) {
  if (const auto decimal = decimal_in(json)) return {*decimal, json.content_span()};
  if (!json.is_string()) throw wrong_type(json, "a label: text in quotes or a number");
  return read_text(json);
}

void read_classes(const Json& json, Structure& structure) {
  if (!json.is_array() || json.items.size() < 2) {
    throw Error("\"classes\" must list at least two labels", json.span,
                R"(write it like ["cat", "dog"])");
  }
  require_few(json.items.size(), json.span);
  structure.classes_are_numbers = true;
  for (const Json& item : json.items) {
    Text label = read_label(item);
    if (std::ranges::count(structure.classes, label.text) > 0) {
      throw Error(fmt::format("the class {} is listed twice", in_quotes(label.text)), label.span);
    }
    structure.classes_are_numbers = structure.classes_are_numbers && decimal_in(item);
    structure.classes.push_back(std::move(label.text));
  }
}

std::vector<std::string> sorted_classes(const std::vector<Text>& labels) {
  std::map<std::string, std::string_view> spellings;
  std::vector<std::string> classes;
  for (const Text& label : labels) {
    const auto [known, is_new] = spellings.try_emplace(to_lower(label.text), label.text);
    if (is_new) classes.push_back(label.text);
    require_few(classes.size(), label.span);
    if (known->second == label.text) continue;
    throw Error(fmt::format("the labels {} and {} differ only in letter case",
                            in_quotes(known->second), in_quotes(label.text)),
                label.span, "spell them alike, or list the labels under \"classes\"");
  }
  if (classes.size() < 2) {
    throw Error(fmt::format("every sample has the label {}", in_quotes(labels.front().text)),
                labels.front().span, "list all the labels under \"classes\"");
  }
  std::ranges::sort(classes);
  return classes;
}

Value store_labels(const std::vector<Text>& labels, const std::vector<std::string>& classes,
                   Span span, Numbers& numbers) {
  std::map<std::string_view, std::size_t> places;
  for (const std::string& name : classes) places.emplace(name, places.size());
  Value value{
      .shape = {labels.size()}, .first = numbers.values.size(), .labels = true, .span = span};
  for (const Text& label : labels) {
    auto known = places.find(label.text);
    if (known == places.end())
      known = places.emplace(label.text, loose_place(label, classes)).first;
    numbers.values.emplace_back(static_cast<std::int64_t>(known->second + 1));
  }
  return value;
}

}  // namespace gradstep::problem
