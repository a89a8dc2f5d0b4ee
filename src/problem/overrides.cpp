#include "problem/overrides.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "problem/fields.hpp"
#include "problem/keys.hpp"
#include "problem/letters.hpp"

namespace gradstep::problem {
namespace {

/// The name as formulas spell it, so that "θ" finds "theta".
std::string spelt_out(const std::string& name) {
  try {
    return formula::parse_name(name);
  } catch (const Error&) {
    return name;
  }
}

Path split_at_dots(std::string_view name) {
  Path path(1);
  for (const char c : name) {
    if (c == '.') {
      path.emplace_back();
    } else {
      path.back() += c;
    }
  }
  return path;
}

Path extended(Path path, std::string_view key) {
  path.emplace_back(key);
  return path;
}

/// The values that the file has.
std::vector<Path> present_paths(const Json& root) {
  std::vector<Path> paths;
  for (const char* dotted : {"parameters", "given", "data", "optimizer", "optimizer.state"}) {
    const Path section = split_at_dots(dotted);
    const Json* json = &root;
    for (const std::string& key : section) json = json != nullptr ? json->find(key) : nullptr;
    if (json == nullptr || !json->is_object()) continue;
    for (const Json& member : json->items) paths.push_back(extended(section, member.key.text));
  }
  return paths;
}

/// The values that any file may have.
std::vector<Path> possible_paths() {
  std::vector<Path> paths;
  const auto add = [&paths](const Path& section, Keys keys) {
    for (const Key& key : keys) paths.push_back(extended(section, key.name));
  };
  add({}, problem_keys);
  add({"optimizer"}, optimizer_keys);
  add({"optimizer"}, setting_keys());
  add({"optimizer", "state"}, state_keys());
  add({"round"}, round_keys);
  return paths;
}

Json& step_into(Json& json, const std::string& key) {
  if (json.is_array()) {
    for (std::size_t i = 0; i < json.items.size(); ++i) {
      if (key == std::to_string(i + 1)) return json.items[i];
    }
    throw Error(
        fmt::format("cannot set entry {} of a list of {}", in_quotes(key), json.items.size()),
        json.span, "entries count from 1");
  }
  if (json.is_string() && json.key.text == "optimizer") {
    Json name = std::exchange(json, {Json::Type::Object, {}, json.span, {}, json.key});
    json.set("name", std::move(name));
  }
  if (!json.is_object()) {
    throw Error(fmt::format("cannot set {} inside a single value", in_quotes(key)), json.span);
  }
  for (Json& member : json.items) {
    if (is_same_key(member.key.text, key)) return member;
  }
  return json.set(key, {Json::Type::Object});
}

/// Makes spans that count from the start of a text count from its `origin`.
void move_spans(Json& json, Span origin) {
  for (Span* span : {&json.span, &json.key.span}) {
    if (span->known()) span->offset += origin.offset;
  }
  for (Json& item : json.items) move_spans(item, origin);
}

/// A string's span takes in its quotes, so here the character on each side.
Json string_from(const Text& typed) {
  return {Json::Type::String, typed.text, span_at(typed.span.offset - 1, typed.span.length + 2)};
}

Json json_or_text(const Text& typed) {
  try {
    Json json = parse_json(typed.text);
    move_spans(json, typed.span);
    return json;
  } catch (const Error&) {
    return string_from(typed);
  }
}

/// Points the keys and objects that a setting has added at its name.
void fill_spans(Json& json, Span name) {
  if (!json.span.known()) json.span = name;
  if (!json.is_object()) return;
  for (Json& member : json.items) {
    if (!member.key.span.known()) member.key.span = name;
    fill_spans(member, name);
  }
}

/// The settings and then the asks, each as a line such as `ask` 'grad(w)'. Spans count through
/// these lines from Span::first_in_options, and each line comes with the span of its value.
std::vector<Text> option_lines(const Overrides& overrides) {
  std::vector<Text> lines;
  std::size_t end = Span::first_in_options;
  const auto add = [&](std::string_view option, std::string_view value) {
    std::string line = fmt::format("`{}` '{}'", option, value);
    end += line.size();
    lines.push_back({std::move(line), span_at(end - 1 - value.size(), value.size())});
  };
  for (const std::string& setting : overrides.settings) add("set", setting);
  for (const std::string& ask : overrides.asks) add("ask", ask);
  for (const std::string& letters : overrides.letters) add("letters", letters);
  return lines;
}

void apply_setting(Json& root, std::string_view setting, Span whole) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string_view::npos) {
    throw Error(fmt::format("`set` needs NAME=VALUE, not {}", in_quotes(setting)), whole,
                "write it like `set` learning_rate=0.1");
  }
  const auto located = [&](std::string_view part) {
    return Text{std::string(part), part_of(whole, part.data() - setting.data(), part.size())};
  };
  const Text name = located(trim(setting.substr(0, equals)));
  Path path = path_of(root, name);
  Json value = json_or_text(located(trim(setting.substr(equals + 1))));
  if (path == Path{"optimizer"} && value.is_string()) path.emplace_back("name");
  try {
    set_at(root, path, std::move(value));
  } catch (Error& error) {
    error.span = name.span;
    throw;
  }
  fill_spans(root, name.span);
}

}  // namespace

bool is_same_key(const std::string& one, const std::string& other) {
  return spelt_out(one) == spelt_out(other);
}

Path path_of(const Json& root, const Text& name) {
  if (name.text.find('.') != std::string::npos) return split_at_dots(name.text);
  const std::string wanted = spelt_out(name.text);
  std::vector<std::string> known;
  for (std::vector<Path> paths : {present_paths(root), possible_paths()}) {
    for (const Path& path : paths) known.push_back(path.back());
    std::erase_if(paths, [&](const Path& path) { return spelt_out(path.back()) != wanted; });
    if (paths.size() == 1) return paths.front();
    if (paths.empty()) continue;
    throw Error(fmt::format("the problem has {} in two places", in_quotes(name.text)), name.span,
                fmt::format("write {} or {}", fmt::join(paths[0], "."), fmt::join(paths[1], ".")));
  }
  throw Error(fmt::format("the problem has no {} to set", in_quotes(name.text)), name.span,
              suggest_key(name.text, known));
}

void set_at(Json& root, const Path& path, Json value) {
  static constexpr std::pair<std::string_view, std::string_view> rivals[] = {
      {"steps", "epochs"},
      {"round.decimals", "significant"},
      {"epochs", "steps"},
      {"round.significant", "decimals"}};
  if (path.size() > max_json_depth) throw Error("this path has too many parts");
  Json* parent = &root;
  for (std::size_t i = 0; i + 1 < path.size(); ++i) parent = &step_into(*parent, path[i]);
  for (const auto& [dotted, rival] : rivals) {
    if (path == split_at_dots(dotted)) parent->erase(rival);
  }
  Json& target = step_into(*parent, path.back());
  value.key = target.key;
  target = std::move(value);
}

void apply_overrides(Json& root, const Overrides& overrides) {
  const std::vector<Text> lines = option_lines(overrides);
  auto line = lines.begin();
  for (const std::string& setting : overrides.settings) apply_setting(root, setting, line++->span);
  if (!overrides.asks.empty()) {
    root.erase("parts");
    Json& asks = root.set("ask", {Json::Type::Array});
    for (const std::string& ask : overrides.asks) {
      asks.items.push_back(string_from({ask, line++->span}));
    }
  }
  for (const std::string& letters : overrides.letters)
    declare_letters(root, {letters, line++->span});
  const auto set_digits = [&root](const char* key, std::optional<int> digits) {
    if (digits) set_at(root, {"round", key}, {Json::Type::Number, std::to_string(*digits)});
  };
  set_digits("decimals", overrides.decimals);
  set_digits("significant", overrides.significant);
  if (overrides.carry) set_at(root, {"round", "carry"}, {Json::Type::Boolean, "true"});
}

Text option_at(const Overrides& overrides, Span span) {
  for (const auto& [line, value] : option_lines(overrides)) {
    const std::size_t end = value.offset + value.length + 1;
    if (span.offset >= end) continue;
    const Span place = span_at(span.offset - (end - line.size()), span.length);
    // A span that takes in the closing quote has also taken the character before the value.
    const bool is_wide = place.offset + place.length == line.size() && place.length > 1;
    return {line, is_wide ? part_of(place, 1, place.length - 2) : place};
  }
  return {};
}

}  // namespace gradstep::problem
