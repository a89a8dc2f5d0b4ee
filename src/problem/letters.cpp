#include "problem/letters.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "catalog/functions.hpp"
#include "problem/fields.hpp"
#include "problem/limits.hpp"

namespace gradstep::problem {
namespace {

Letter letter_from(const formula::Expr& typed) {
  using enum formula::Kind;
  if (typed->kind == Name) return {{typed->text, typed->span}};
  if (typed->kind == Call && typed->args.empty()) {
    if (catalog::find_function(typed->text) != nullptr || typed->text.ends_with('\'')) {
      throw Error(fmt::format("{} is a function already", typed->text), typed->span,
                  "give the unknown function another name, such as f()");
    }
    return {{typed->text, typed->span}, {}, Letter::Use::Function};
  }
  if (typed->kind != Index || typed[0]->kind != Name || typed->args.size() > max_axes + 1) {
    throw Error("this is not a letter", typed->span,
                "write w for a number, x[n] for a vector, W[m,n] for a matrix, or f() for a "
                "function, with commas between them");
  }
  Letter letter{{typed[0]->text, typed->span}, {typed->args.begin() + 1, typed->args.end()}};
  for (const formula::Expr& size : letter.sizes) {
    if (size->kind == Name || (size->kind == Number && as_whole(size->text).value_or(0) > 0))
      continue;
    throw Error("a size is a letter, or a whole number from 1", size->span,
                "write it like W[m,n] or W[2,3]");
  }
  return letter;
}

Letter* find_letter(std::vector<Letter>& letters, std::string_view name) {
  const auto found = std::ranges::find(letters, name, [](auto& each) { return each.name.text; });
  return found == letters.end() ? nullptr : &*found;
}

/// ["w", "b"] is short for {"w": "w", "b": "b"}.
void list_to_object(Json& section) {
  if (!section.is_array() || !std::ranges::all_of(section.items, &Json::is_string)) return;
  section.type = Json::Type::Object;
  for (Json& item : section.items) item.key = {item.text, item.content_span()};
}

/// The letter that a member stands for, if its value is its own name.
Letter* own_letter(const Json& member, std::vector<Letter>& letters) {
  if (!member.is_string() || trim(member.text) != trim(member.key.text)) return nullptr;
  const Text name = read_name(member.key);
  Letter* letter = find_letter(letters, name.text);
  if (letter != nullptr && letter->use == Letter::Use::Value) return letter;
  throw Error(fmt::format("{} is not one of the letters", name.text), name.span,
              letter == nullptr ? "add it to \"letters\"" : "a letter has one use only");
}

void mark_samples(Json& data, std::vector<Letter>& letters) {
  const Letter* first = nullptr;
  std::erase_if(data.items, [&](const Json& column) {
    Letter* letter = own_letter(column, letters);
    if (letter == nullptr) return false;
    if (first == nullptr) first = letter;
    if (letter->sizes.empty() || letter->sizes[0]->text != first->sizes[0]->text) {
      throw Error(
          fmt::format("the first size of {} must be the number of samples", letter->name.text),
          letter->name.span, R"(declare the samples like "x[N,d]" and "y[N]")");
    }
    letter->use = Letter::Use::Sample;
    return true;
  });
}

void refuse_value_for(const Letter& letter, const Structure& structure) {
  const std::string& name = letter.name.text;
  const auto is_it = [&](const formula::Definition& each) { return each.name.text == name; };
  const char* section = find(structure.given, name) != nullptr            ? "given"
                        : find(structure.data.columns, name) != nullptr   ? "data"
                        : structure.own_function(name) != nullptr         ? "functions"
                        : std::ranges::any_of(structure.equations, is_it) ? "equations"
                                                                          : nullptr;
  if (letter.use != Letter::Use::Parameter && find(structure.parameters, name) != nullptr) {
    throw Error(
        fmt::format(R"({} is a letter, but "parameters" gives it a value)", name), letter.name.span,
        fmt::format(R"(write "{0}": "{0}" there, or start it at a letter such as {0}0)", name));
  }
  if (section == nullptr) return;
  throw Error(fmt::format(R"({} is in both "letters" and "{}")", name, section), letter.name.span,
              "a letter has no value; keep it in one of the two");
}

}  // namespace

std::vector<Letter> parse_letters(const Text& typed) {
  const Span origin =
      typed.span.known() ? span_at(typed.span.offset - 1, typed.span.length + 2) : Span();
  const formula::Expr list = formula::parse("[" + typed.text + "]", origin);
  if (list->kind != formula::Kind::List) return {letter_from(list)};
  std::vector<Letter> letters;
  for (const formula::Expr& each : list->args) letters.push_back(letter_from(each));
  return letters;
}

std::vector<Letter> take_letters(Json& root) {
  std::vector<Letter> letters;
  for (const Json& item : one_or_many(*root.find("letters"))) {
    if (!item.is_string())
      throw wrong_type(item, "a letter in quotes", R"(write it like "W[m,n]")");
    for (Letter& letter : parse_letters({item.text, item.content_span()})) {
      if (find_letter(letters, letter.name.text) != nullptr) {
        throw Error(fmt::format("the letter {} is declared twice", letter.name.text),
                    letter.name.span);
      }
      if (letters.size() == max_letters) {
        throw Error(fmt::format("a problem may have at most {} letters", max_letters), item.span);
      }
      letters.push_back(std::move(letter));
    }
  }
  if (Json* parameters = root.find("parameters")) {
    list_to_object(*parameters);
    for (const Json& member : parameters->items) {
      if (Letter* letter = own_letter(member, letters)) letter->use = Letter::Use::Parameter;
    }
  }
  if (Json* data = root.find("data"); data != nullptr && !data->items.empty()) {
    list_to_object(*data);
    mark_samples(*data, letters);
    if (data->items.empty()) root.erase("data");
  }
  return letters;
}

void add_letters(Structure& structure, std::vector<Letter> letters) {
  for (std::size_t i = 0; i < letters.size(); ++i) {
    refuse_value_for(letters[i], structure);
    for (const formula::Expr& size : std::vector(letters[i].sizes)) {
      if (size->kind != formula::Kind::Name || find(structure.given, size->text) != nullptr)
        continue;
      if (find_letter(letters, size->text) == nullptr)
        letters.push_back({{size->text, size->span}});
      Letter& letter = *find_letter(letters, size->text);
      if (!letter.sizes.empty() ||
          (letter.use != Letter::Use::Value && letter.use != Letter::Use::Size)) {
        throw Error(fmt::format("{} is a size here, but has another use too", size->text),
                    size->span, "give the size a letter of its own");
      }
      letter.use = Letter::Use::Size;
    }
  }
  structure.letters = std::move(letters);
}

void declare_letters(Json& root, const Text& typed) {
  Json declared{Json::Type::Array};
  if (const Json* old = root.find("letters")) {
    declared.items.assign(one_or_many(*old).begin(), one_or_many(*old).end());
  }
  declared.items.push_back(
      {Json::Type::String, typed.text, span_at(typed.span.offset - 1, typed.span.length + 2)});
  root.set("letters", std::move(declared));
  for (const Letter& letter : parse_letters(typed)) {
    const std::string& name = letter.name.text;
    if (Json* given = root.find("given"); given != nullptr && given->is_object())
      given->erase(name);
    for (const char* key : {"parameters", "data"}) {
      Json* section = root.find(key);
      if (section != nullptr && section->find(name) != nullptr) {
        section->set(name, {Json::Type::String, name, section->find(name)->span});
      }
    }
  }
}

}  // namespace gradstep::problem
