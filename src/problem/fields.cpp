#include "problem/fields.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "base/text.hpp"

namespace gradstep::problem {
namespace {

struct OtherNames {
  std::string_view key;
  std::string_view names;
};

/// These are only suggested, since some mean different things to different people.
constexpr OtherNames other_names[] = {
    {"learning_rate", "lr eta alpha rate step_size"},
    {"beta", "momentum gamma mu"},
    {"rho", "alpha beta beta2 gamma decay decay_rate"},
    {"weight_decay", "lambda l2"},
    {"steps", "iterations iters max_iter num_steps n_steps updates"},
    {"neuron", "activation activation_function"},
    {"layers", "activations"},
    {"loss", "cost error objective loss_function cost_function"},
    {"parameters", "weights variables start initial"},
    {"given", "inputs constants"},
    {"data", "samples train training_data"},
    {"ask", "find question questions"},
    {"penalty", "regularization regularisation"},
    {"name", "type method algorithm"},
    {"decimals", "places dp"},
};

std::string subject(const Json& json) {
  return json.key.text.empty() ? "this entry" : in_quotes(json.key.text);
}

std::string describe(const Json& json) {
  switch (json.type) {
    case Json::Type::Null: return "null";
    case Json::Type::String: return in_quotes(json.text);
    case Json::Type::Array: return json.items.empty() ? "an empty list" : "a list";
    case Json::Type::Object: return json.items.empty() ? "an empty object" : "an object";
    default: return json.text;
  }
}

}  // namespace

Error wrong_type(const Json& json, std::string_view expected, std::string hint) {
  return Error(fmt::format("{} must be {}, not {}", subject(json), expected, describe(json)),
               json.span, std::move(hint));
}

std::string suggest_key(std::string_view typed, const std::vector<std::string>& known) {
  std::vector<std::string> meant;
  for (const auto& [key, names] : other_names) {
    if (lists(names, typed) && std::ranges::count(known, key) > 0) {
      meant.push_back(in_quotes(key));
    }
  }
  return meant.empty() ? did_you_mean(typed, known)
                       : fmt::format("did you mean {}?", list_words(meant, "or"));
}

Error unknown_key(const Text& key, std::string_view where, const std::vector<std::string>& known) {
  const std::string guess = suggest_key(key.text, known);
  return Error(fmt::format("unknown key {} in {}", in_quotes(key.text), where), key.span,
               guess.empty() ? suggest(key.text, known) : guess);
}

void require_keys(const Json& json, Keys keys, std::string_view where) {
  if (!json.is_object()) {
    throw wrong_type(json, "an object", fmt::format("write {{\"{}\": ...}}", keys.front().name));
  }
  for (const Json& member : json.items) {
    if (!has_key(keys, member.key.text)) throw unknown_key(member.key, where, names_of(keys));
  }
}

const Json& required_member(const Json& object, std::string_view key, std::string_view where) {
  const Json* member = object.find(key);
  if (member == nullptr) throw Error(fmt::format("{} needs \"{}\"", where, key), object.span);
  return *member;
}

void refuse_both(const Json& object, std::string_view one, std::string_view other,
                 std::string hint) {
  const Json* first = object.find(one);
  const Json* second = object.find(other);
  if (first == nullptr || second == nullptr) return;
  throw Error(fmt::format("\"{}\" and \"{}\" cannot be used together", one, other),
              (first < second ? second : first)->key.span, std::move(hint));
}

std::span<const Json> members_of(const Json& json, std::string_view example) {
  if (!json.is_object())
    throw wrong_type(json, "an object", fmt::format("write it like {}", example));
  return json.items;
}

std::span<const Json> one_or_many(const Json& json) {
  return json.is_array() ? std::span(json.items) : std::span(&json, 1);
}

std::optional<std::string> decimal_in(const Json& json) {
  if (json.is_number()) return json.text;
  return json.is_string() ? as_decimal(json.text) : std::nullopt;
}

number::Real read_real(std::string_view decimal, Span span) {
  try {
    return number::Real::parse(decimal);
  } catch (const number::MathError& error) {
    throw Error(error.what(), span);
  }
}

Text read_text(const Json& json) {
  const std::string_view text = trim(json.text);
  if (!json.is_string()) throw wrong_type(json, "text in quotes");
  if (text.empty()) throw Error(subject(json) + " is empty", json.span);
  const std::size_t skipped = text.data() - json.text.data();
  const Span span = json.content_span();
  return {std::string(text),
          part_of(span, skipped, span.length - (json.text.size() - text.size()))};
}

Text read_name(const Text& typed) {
  return {formula::parse_name(typed.text, typed.span), typed.span};
}

bool read_flag(const Json& json) {
  if (same_name(json.text, "true")) return true;
  if (same_name(json.text, "false")) return false;
  throw wrong_type(json, "true or false");
}

std::int64_t read_whole(const Json& json, std::int64_t least, std::int64_t most) {
  const std::optional<std::string> decimal = decimal_in(json);
  const auto whole = decimal ? read_real(*decimal, json.span).whole() : std::nullopt;
  if (!whole || *whole < least || *whole > most) {
    throw wrong_type(json, fmt::format("a whole number from {} to {}", least, most));
  }
  return *whole;
}

std::size_t read_word(const Json& json, Words words) {
  std::vector<std::string> choices;
  for (const std::string_view word : words) {
    if (json.is_string() && same_name(trim(json.text), word)) return choices.size();
    choices.push_back(in_quotes(word));
  }
  throw wrong_type(json, list_words(choices, "or"));
}

formula::Expr read_formula(const Json& json) {
  if (!json.is_number() && !json.is_string()) throw wrong_type(json, "a number or a formula");
  const Text typed = json.is_number() ? Text{json.text, json.span} : read_text(json);
  return formula::parse(typed.text, typed.span);
}

formula::Definition read_equation(const Text& typed) {
  formula::Definition equation = formula::parse_definition(typed.text, typed.span);
  if (equation.name.text.empty()) {
    throw Error("this equation does not name its result", typed.span, "write it as name = formula");
  }
  return equation;
}

}  // namespace gradstep::problem
