#include "problem/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "problem/fields.hpp"
#include "problem/limits.hpp"
#include "problem/unknowns.hpp"

namespace gradstep::problem {
namespace {

Markup read_markup(const Json* json) {
  if (json == nullptr) return {};
  if (!json->is_string()) throw wrong_type(*json, "text in quotes");
  return parse_markup({json->text, json->content_span()});
}

/// The value at a path, or null. A name that meets a list of samples gives their column.
std::optional<Json> quoted_at(const Json& json, std::span<const std::string> path) {
  if (path.empty()) return json;
  if (!json.is_array()) {
    for (const Json& member : json.items) {
      if (is_same_key(member.key.text, path[0])) return quoted_at(member, path.subspan(1));
    }
    return std::nullopt;
  }
  if (const std::int64_t place = as_whole(path[0]).value_or(0); place > 0) {
    if (place > std::ssize(json.items)) return std::nullopt;
    return quoted_at(json.items[static_cast<std::size_t>(place - 1)], path.subspan(1));
  }
  Json column{Json::Type::Array, {}, json.span};
  for (const Json& sample : json.items) {
    std::optional<Json> entry = quoted_at(sample, path);
    if (!entry) return std::nullopt;
    column.items.push_back(std::move(*entry));
  }
  return column;
}

/// Looks up each {{name}} of some texts in the problem that they are about.
class Quoter {
 public:
  Quoter(const Json& root, Numbers& numbers, std::vector<Quoted>& quoted)
      : root_(root), numbers_(numbers), quoted_(quoted) {}

  void add(const Markup& markup) {
    for (const Passage& passage : markup) {
      for (const TextRun& run : passage.runs) {
        if (run.math) add(run.math);
      }
    }
  }

 private:
  void add(const formula::Expr& math) {
    for (const formula::Expr& argument : math->args) add(argument);
    const std::optional<Text> name = placeholder_name(math);
    if (!name || std::ranges::count(quoted_, name->text, &Quoted::name) > 0) return;
    Quoted& quoted = quoted_.emplace_back(Quoted{name->text, path_to(*name)});
    const std::optional<Json> json = quoted_at(root_, quoted.path);
    if (!json && quoted.path[0] == "optimizer") return;
    if (!json || json->is_object()) {
      throw Error(fmt::format("the problem has no one value {} to show", in_quotes(name->text)),
                  name->span, "name it by its path, as in {{optimizer.state.velocity.w}}");
    }
    const bool is_word = json->is_string() && !decimal_in(*json) &&
                         json->text.find_first_of("(/*^+[") == std::string::npos;
    if (is_word || json->type == Json::Type::Boolean) {
      quoted.words = json->text;
    } else {
      quoted.value = read_value(*json, name->text, numbers_);
    }
  }

  /// W1[2,1] is entry 1 of entry 2 of W1.
  Path path_to(const Text& name) const {
    const std::size_t bracket = std::min(name.text.find('['), name.text.size());
    Path path;
    try {
      path = path_of(root_, {name.text.substr(0, bracket), name.span});
    } catch (const Error& error) {
      throw Error(fmt::format("{{{{{}}}}} is no given, starting value or setting of this problem",
                              name.text),
                  name.span, error.hint);
    }
    std::string indices = name.text.substr(bracket);
    std::ranges::replace_if(
        indices, [](char c) { return c == '[' || c == ']' || c == ','; }, ' ');
    for (const std::string_view index : split(indices)) path.emplace_back(index);
    return path;
  }

  const Json& root_;
  Numbers& numbers_;
  std::vector<Quoted>& quoted_;
};

/// "Now take β = 0.", for a part that sets values and has no text to say so.
Markup changes_in_words(const Json& changes) {
  Passage sentence;
  for (const Json& change : changes.items) {
    sentence.runs.push_back({.words = sentence.runs.empty() ? "Now take " : " and "});
    const formula::Expr name =
        formula::name(change.key.text.substr(change.key.text.rfind('.') + 1));
    sentence.runs.push_back(
        {TextRun::Kind::Math, {}, {formula::Kind::Compare, "==", {name, placeholder(change.key)}}});
  }
  sentence.runs.push_back({.words = "."});
  return {sentence};
}

Json with_changes(Json root, const Json& changes) {
  for (const Json& change : members_of(changes, R"({"beta": 0})")) {
    Path path = path_of(root, change.key);
    if (lists("text parts ask vary require", path[0]))
      throw Error(fmt::format("a part cannot set {}", in_quotes(path[0])), change.key.span);
    if (path == Path{"optimizer"} && change.is_string()) path.emplace_back("name");
    set_at(root, path, change);
  }
  return root;
}

std::vector<Ask> asks_of_part(const Json& part) {
  std::vector<Ask> asks;
  const Json* json = part.find("ask");
  if (json == nullptr) return asks;
  for (const Json& ask : one_or_many(*json)) {
    read_text(ask);
    asks.push_back(parse_ask(ask.text, ask.content_span()));
  }
  return asks;
}

Part read_part(const Json& json) {
  require_keys(json, part_keys, "a part");
  Part part{read_markup(json.find("text"))};
  part.has_own_text = !part.text.empty();
  part.answer = read_markup(json.find("answer"));
  if (const Json* points = json.find("points")) part.points = read_amount(*points, max_points);
  return part;
}

/// A number may now have been read several times. Those that the problem itself has as plain
/// numbers stay so; any other, such as that of `steps`, decides the structure.
void keep_plain_tokens(std::vector<NumberToken>& tokens, std::size_t own) {
  std::set<std::uint32_t> plain;
  for (const NumberToken& token : std::span(tokens).first(own)) plain.insert(token.span.offset);
  std::erase_if(tokens, [&](const NumberToken& each) { return !plain.contains(each.span.offset); });
}

}  // namespace

void read_wording(const Json& root, Structure& structure, Numbers& numbers,
                  const std::function<Structure(const Json&)>& read_changed) {
  const Json *text = root.find("text"), *parts = root.find("parts");
  if (text == nullptr && parts == nullptr) return;
  refuse_both(root, "ask", "parts", "put each ask in its part");
  if (parts != nullptr &&
      (!parts->is_array() || parts->items.empty() || parts->items.size() > max_parts)) {
    throw wrong_type(*parts, fmt::format("a list of 1 to {} parts", max_parts),
                     R"(write it like [{"text": "Find w.", "ask": "w", "points": 4}])");
  }
  const std::size_t own_tokens = numbers.tokens.size();
  auto wording = std::make_shared<Wording>();
  Quoter quoter(root, numbers, wording->quoted);
  if (text != nullptr) quoter.add(wording->text.emplace(read_markup(text)));

  std::size_t all_asks = 0;
  for (const Json& json : parts != nullptr ? std::span(parts->items) : std::span<const Json>()) {
    Part& part = wording->parts.emplace_back(read_part(json));
    std::vector<Ask> asks = asks_of_part(json);
    part.ask_count = asks.size();
    if ((all_asks += asks.size()) > max_asks)
      throw Error(fmt::format("a problem may have at most {} asks", max_asks), json.span);
    const Json* changes = json.find("set");
    if (asks.empty() && (!part.has_own_text || changes != nullptr)) {
      throw Error(R"(a part without "ask" is marked by hand, so it has "text" and no "set")",
                  json.span);
    }
    if (changes == nullptr) {
      part.first_ask = structure.asks.size();
      std::ranges::move(asks, std::back_inserter(structure.asks));
      quoter.add(part.text);
      quoter.add(part.answer);
      continue;
    }
    if (!part.has_own_text) part.text = changes_in_words(*changes);
    const Json changed_root = with_changes(root, *changes);
    auto alone = std::make_shared<Wording>(Wording{Markup{}, {part}});
    Quoter changed_quoter(changed_root, numbers, alone->quoted);
    changed_quoter.add(part.text);
    changed_quoter.add(part.answer);
    Structure changed = read_changed(changed_root);
    changed.asks = std::move(asks);
    settle_unknowns(changed);
    changed.wording = std::move(alone);
    part.changed = std::make_shared<const Structure>(std::move(changed));
  }
  // A question of words alone still needs something to plan.
  const bool has_work = structure.model != Structure::Model::None || structure.architecture ||
                        structure.optimizer || !structure.loss.text.empty();
  if (parts != nullptr && structure.asks.empty() && !has_work)
    structure.asks.push_back(parse_ask("0"));
  keep_plain_tokens(numbers.tokens, own_tokens);
  structure.wording = std::move(wording);
}

double read_amount(const Json& json, double most) {
  const std::optional<std::string> decimal = decimal_in(json);
  const double amount = decimal ? read_real(*decimal, json.span).approximate() : -1;
  if (amount < 0 || amount > most)
    throw wrong_type(json, fmt::format("a number from 0 to {}", most));
  return amount;
}

std::vector<Part> parts_of(const Structure& structure, std::size_t asks) {
  if (structure.wording && !structure.wording->parts.empty()) return structure.wording->parts;
  std::vector<Part> parts;
  parts.reserve(asks);
  for (std::size_t i = 0; i < asks; ++i) parts.push_back({.ask_count = 1, .first_ask = i});
  return parts;
}

}  // namespace gradstep::problem
