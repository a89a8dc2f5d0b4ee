#include "generate/targets.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/size.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "formula/search.hpp"
#include "generate/space.hpp"
#include "problem/fields.hpp"
#include "problem/overrides.hpp"

namespace gradstep::generate {
namespace {

using formula::Expr;
using formula::Kind;
using problem::Path;

/// Keys that hold no numbers of the question, or that say what is asked.
constexpr std::string_view fixed_keys[] = {"title",   "note",      "$schema", "ask",
                                           "symbols", "vary",      "require", "dataset",
                                           "classes", "equations", "text",    "parts"};

constexpr std::string_view number_keys[] = {"parameters", "given",     "data",
                                            "test",       "gradients", "assume"};

/// A name taken apart: W1[2,1] is the value at parameters.W1, and then 2 and 1 within it.
struct Address {
  Path value;
  Path indices;
};

Address address_of(const Json& root, const Text& name) {
  Address address;
  const std::size_t bracket = name.text.find('[');
  const std::string head(trim(std::string_view(name.text).substr(0, bracket)));
  if (bracket != std::string::npos) {
    // Only the indices are wanted, and a dotted name is no formula.
    const Expr entry =
        formula::parse(std::string(bracket, 'x') + name.text.substr(bracket), name.span);
    if (entry->kind != Kind::Index) throw Error("name one entry like W1[2,1]", name.span);
    for (std::size_t i = 1; i < entry->args.size(); ++i) address.indices.push_back(entry[i]->text);
  }
  const Json* data = root.find("data");
  const bool is_of_samples =
      data != nullptr && data->is_array() && data->items[0].find(head) != nullptr;
  address.value = is_of_samples ? Path{"data", head} : problem::path_of(root, {head, name.span});
  if (std::ranges::count(fixed_keys, address.value[0]) > 0)
    throw Error(fmt::format("{} cannot vary", in_quotes(address.value[0])), name.span);
  return address;
}

/// The place, from 0, that `key` numbers in a list of `size`.
std::optional<std::size_t> place_in(std::size_t size, const std::string& key) {
  const auto number = to_size(as_whole(key).value_or(0));
  return number >= 1 && number <= size ? std::optional(number - 1) : std::nullopt;
}

/// A name that meets a list of samples or steps goes on into each of them.
void follow(Json& json, std::span<const std::string> path, std::vector<Json*>& found) {
  if (path.empty()) {
    found.push_back(&json);
  } else if (!json.is_array()) {
    if (Json* member = json.find(path[0])) follow(*member, path.subspan(1), found);
  } else if (const auto place = place_in(json.items.size(), path[0])) {
    follow(json.items[*place], path.subspan(1), found);
  } else {
    for (Json& item : json.items) {
      if (item.is_object()) follow(item, path, found);
    }
  }
}

std::vector<Json*> values_at(Json& root, const Path& path) {
  std::vector<Json*> found;
  follow(root, path, found);
  return found;
}

bool makes_tensor(const Expr& expr) {
  return is_filler(expr) || expr->kind == Kind::List ||
         std::ranges::any_of(expr->args, makes_tensor);
}

/// The formula in a string, if it gives a vector or a matrix.
Expr tensor_formula(const Json& json) {
  try {
    const Expr expr = json.is_string() ? formula::parse(json.text) : Expr();
    return expr && makes_tensor(expr) ? expr : Expr();
  } catch (const Error&) {
    return {};  // A class label may be any text.
  }
}

void write_out(Json& json, const Text& name) {
  const Expr expr = tensor_formula(json);
  if (!expr) return;
  const Error refusal(fmt::format("the entries of {} cannot vary while it is a formula", name.text),
                      json.span, "write it as a list of numbers, or as zeros(rows, columns)");
  if (expr->text != "zeros" && expr->text != "ones") throw Error(refusal);
  Json tensor{Json::Type::Number, expr->text == "ones" ? "1" : "0", json.span};
  std::size_t entries = 1;
  for (auto size = expr->args.rbegin(); size != expr->args.rend(); ++size) {
    if ((*size)->kind != Kind::Number) throw Error(refusal);
    const std::size_t length =
        to_size(problem::read_real((*size)->text, json.span).whole().value_or(0));
    if (length > max_varied_entries ||
        (entries = size_product(entries, length)) > max_varied_entries)
      throw Error(fmt::format("at most {} entries can vary", max_varied_entries), name.span);
    tensor = {Json::Type::Array, {}, json.span, std::vector(length, tensor)};
  }
  tensor.key = json.key;
  json = std::move(tensor);
}

}  // namespace

void make_room(Json& root, const Text& name) {
  const Path path = address_of(root, name).value;
  // Whatever else the file lacks would change no answer.
  const bool is_setting =
      path.size() == 1 || path[0] == "optimizer" || path[0] == "round" || path[0] == "kinks";
  if (is_setting && values_at(root, path).empty())
    problem::set_at(root, path, {Json::Type::Number, "0", name.span});
  for (Json* value : values_at(root, path)) {
    for (Json* entry : entries_of(*value)) write_out(*entry, name);
  }
}

std::vector<Json*> targets_of(Json& root, const Text& name) {
  const Address address = address_of(root, name);
  std::vector<Json*> found = values_at(root, address.value);
  if (found.empty())
    throw Error(fmt::format("the problem has no {} to set", in_quotes(name.text)), name.span);
  for (const std::string& index : address.indices) {
    // In a list of samples, as in columns, the first index is the sample's.
    const bool picks_sample = found.size() > 1;
    const auto place = place_in(picks_sample ? found.size() : found[0]->items.size(), index);
    if (!place)
      throw Error(fmt::format("there is no entry {}", name.text), name.span,
                  "indices count from 1");
    found = {picks_sample ? found[*place] : &found[0]->items[*place]};
  }
  return found;
}

bool names_method(const Json& root, const Text& name) {
  const Path path = address_of(root, name).value;
  if (path[0] == "optimizer")
    return path.size() == 1 || path[1] == "name" || path[1] == "convention";
  return std::ranges::count(number_keys, path[0]) == 0;
}

std::vector<Json*> entries_of(Json& value) {
  if (!value.is_array() && !value.is_object()) return {&value};
  std::vector<Json*> entries;
  for (Json& item : value.items) std::ranges::copy(entries_of(item), std::back_inserter(entries));
  return entries;
}

}  // namespace gradstep::generate
