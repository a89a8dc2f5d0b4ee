#include "problem/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "formula/search.hpp"
#include "problem/fields.hpp"
#include "problem/labels.hpp"
#include "problem/letters.hpp"
#include "problem/limits.hpp"
#include "problem/overrides.hpp"
#include "problem/sections.hpp"
#include "problem/unknowns.hpp"
#include "problem/wording.hpp"

namespace gradstep::problem {
namespace {

std::string place_for(const std::string& key) {
  if (key == "name") return R"(did you mean "title"?)";
  if (has_key(optimizer_keys, key) || has_key(setting_keys(), key)) {
    return R"(it goes inside "optimizer")";
  }
  if (key == "exam" || key == "problems") return "an exam file is for gradstep generate";
  if (has_key(round_keys, key)) return R"(it goes inside "round")";
  if (!suggest_key(key, {"learning_rate"}).empty()) {
    return R"(a learning rate goes inside "optimizer", as "learning_rate")";
  }
  if (std::string guess = suggest_key(key, names_of(problem_keys)); !guess.empty()) return guess;
  return R"(a value goes inside "parameters" if it is updated, or else inside "given")";
}

void require_problem_keys(const Json& root) {
  for (const Json& member : root.items) {
    if (has_key(problem_keys, member.key.text)) continue;
    Error error = unknown_key(member.key, "the problem", {});
    error.hint = place_for(member.key.text);
    throw Error(error);
  }
}

std::string read_prose(const Json* json) {
  if (json != nullptr && !json->is_string()) throw wrong_type(*json, "text in quotes");
  return json != nullptr ? json->text : "";
}

UserFunction read_function(const Json& member) {
  const formula::Expr head = formula::parse(member.key.text, member.key.span);
  const auto is_name = [](const formula::Expr& arg) { return arg->kind == formula::Kind::Name; };
  if (head->kind != formula::Kind::Call || !std::ranges::all_of(head->args, is_name)) {
    throw Error("a function's key is its name with its arguments", member.key.span,
                R"x(write it like "f(z)": "z^2")x");
  }
  UserFunction function{{head->text, member.key.span}, {}, read_formula(member)};
  for (const formula::Expr& arg : head->args) {
    if (std::ranges::count(function.parameters, arg->text) > 0) {
      throw Error(fmt::format("{} has two arguments named {}", head->text, arg->text), arg->span);
    }
    function.parameters.push_back(arg->text);
  }
  return function;
}

void read_functions(const Json& json, Structure& structure) {
  NamedValues names;
  for (const Json& member : members_of(json, R"x({"f(z)": "z^2"})x")) {
    structure.functions.push_back(read_function(member));
    names.push_back({structure.functions.back().name});
  }
  refuse_repeated_names(names);
}

void read_model(const Json& root, Structure& structure) {
  static constexpr std::pair<std::string_view, Structure::Model> models[] = {
      {"neuron", Structure::Model::Neuron},
      {"layers", Structure::Model::Layers},
      {"equations", Structure::Model::Equations}};
  const Json* chosen = nullptr;
  for (const auto& [key, model] : models) {
    const Json* json = root.find(key);
    if (json == nullptr) continue;
    if (chosen != nullptr) refuse_both(root, chosen->key.text, key, "a problem has one model");
    chosen = json;
    structure.model = model;
    structure.model_span = json->span;
  }
  if (chosen == nullptr) return;
  if (structure.model == Structure::Model::Equations) {
    structure.equations = read_equations(*chosen);
  } else if (structure.model == Structure::Model::Neuron) {
    structure.activations.push_back(read_text(*chosen));
  } else {
    for (const Json& layer : one_or_many(*chosen)) {
      if (!layer.is_string()) {
        throw wrong_type(
            layer, "an activation's name",
            R"(the weights give the sizes; layers without weights go under "architecture")");
      }
      structure.activations.push_back(read_text(layer));
    }
    if (structure.activations.empty() || structure.activations.size() > max_layers) {
      throw Error(fmt::format("\"layers\" must name from 1 to {} activations", max_layers),
                  chosen->span);
    }
  }
}

void read_gradients(const Json& json, Structure& structure, Numbers& numbers) {
  if (json.items.empty())
    throw wrong_type(json, "one or more gradients", R"(write it like {"w": 0.5})");
  structure.gradients_by_step = json.is_array();
  for (const Json& step : one_or_many(json)) {
    NamedValues typed = read_named_values(step, numbers);
    if (typed.empty()) throw wrong_type(step, "one or more gradients");
    const NamedValues& first = structure.gradients.empty() ? typed : structure.gradients.front();
    NamedValues ordered;
    for (const NamedValue& each : first) {
      if (const NamedValue* match = find(typed, each.name.text)) ordered.push_back(*match);
    }
    if (ordered.size() != first.size() || typed.size() != first.size()) {
      std::vector<std::string> names;
      for (const NamedValue& each : first) names.push_back(each.name.text);
      throw Error("every step needs gradients for the same names", step.span,
                  "the first step has " + list_words(names));
    }
    structure.gradients.push_back(std::move(ordered));
  }
}

void read_objective(const Json& root, Structure& structure, Numbers& numbers) {
  if (const Json* json = root.find("loss")) {
    if (!json->is_string()) throw wrong_type(*json, "a loss's name or a formula, in quotes");
    structure.loss = read_text(*json);
  }
  if (const Json* json = root.find("reduction"))
    structure.sum_samples = read_word(*json, reduction_words) == 1;
  if (const Json* json = root.find("delta"))
    structure.delta_descends = read_word(*json, delta_words) == 1;
  if (const Json* json = root.find("penalty")) structure.penalty = read_formula(*json);
  if (const Json* json = root.find("gradients")) read_gradients(*json, structure, numbers);
}

Ask read_ask(const Json& json) {
  read_text(json);
  return parse_ask(json.text, json.content_span());
}

/// A bare "loss" would count as true, and end the run at its first step.
Ask read_condition(const Json& json) {
  if (json.is_string()) {
    Ask condition = read_ask(json);
    if (holds(condition.formula, formula::Kind::Compare)) return condition;
  }
  throw wrong_type(json, "a comparison", R"(write it like "loss < 0.01")");
}

void read_run(const Json& root, Structure& structure) {
  refuse_both(root, "steps", "epochs", "keep the one that the question gives");
  for (auto [key, length] : {std::pair{"steps", &structure.steps}, {"epochs", &structure.epochs}}) {
    const Json* json = root.find(key);
    if (json == nullptr) continue;
    *length = read_whole(*json, 1, max_steps);
    structure.steps_span = json->span;
  }
  if (const Json* json = root.find("steps_done"))
    structure.steps_done = read_whole(*json, 0, max_steps);
  if (const Json* json = root.find("batch_size"))
    structure.batch_size = read_whole(*json, 1, max_steps);
  if (const Json* json = root.find("until")) structure.until = read_condition(*json);
}

formula::Expr read_kink(const Json& json) {
  formula::Expr value = read_formula(json);
  if (holds(value, formula::Kind::Name) || holds(value, formula::Kind::List)) {
    throw wrong_type(json, "one number, such as 0, 0.5 or 1");
  }
  return value;
}

void read_kinks(const Json& json, Kinks& kinks) {
  require_keys(json, kinks_keys, "\"kinks\"");
  if (const Json* relu = json.find("relu")) kinks.relu_slope = read_kink(*relu);
  if (const Json* step = json.find("step")) kinks.step_at_zero = read_kink(*step);
  if (const Json* sign = json.find("sign")) kinks.sign_at_zero = read_kink(*sign);
  if (const Json* abs = json.find("abs")) kinks.abs_slope = read_kink(*abs);
  if (const Json* ties = json.find("ties"))
    kinks.ties = static_cast<number::Ties>(read_word(*ties, ties_words));
}

void read_round(const Json& json, Structure& structure) {
  using Kind = number::Rounding::Kind;
  require_keys(json, round_keys, "\"round\"");
  refuse_both(json, "decimals", "significant", "keep one of them");
  if (const Json* digits = json.find("decimals")) {
    structure.rounding = {Kind::Decimals, static_cast<int>(read_whole(*digits, 0, max_digits))};
  }
  if (const Json* digits = json.find("significant")) {
    structure.rounding = {Kind::Significant, static_cast<int>(read_whole(*digits, 1, max_digits))};
  }
  if (const Json* carry = json.find("carry")) structure.carry = read_flag(*carry);
}

void read_output(const Json& root, Structure& structure) {
  if (const Json* json = root.find("round")) read_round(*json, structure);
  if (const Json* json = root.find("symbols")) {
    for (const Json& member : members_of(*json, R"({"learning_rate": "α"})")) {
      structure.symbols.push_back({read_name(member.key), read_text(member).text});
    }
  }
  if (const Json* json = root.find("ask")) {
    if (json->items.size() > max_asks) {
      throw Error(fmt::format("a problem may have at most {} asks", max_asks), json->span,
                  R"(one ask can give a whole tensor, or a list over steps: "w after every 10")");
    }
    for (const Json& ask : one_or_many(*json)) structure.asks.push_back(read_ask(ask));
  }
}

/// A test sample may share a name with a given, which is then the one training sample's.
void refuse_shared_names(const Structure& structure) {
  std::map<std::string_view, std::string_view> sections;
  const auto claim = [&sections](const Text& name, std::string_view section) {
    const auto [owner, is_new] = sections.emplace(name.text, section);
    if (is_new) return;
    if (owner->second == section) {
      throw Error(fmt::format("{} is defined twice", name.text), name.span,
                  "give each result its own name, as in h1, h2 or, in a repeat, h{t}");
    }
    throw Error(fmt::format(R"({} is in both "{}" and "{}")", name.text, owner->second, section),
                name.span, "keep it in one, or rename one of the two");
  };
  for (const NamedValue& each : structure.parameters) claim(each.name, "parameters");
  for (const NamedValue& each : structure.test.columns) {
    if (sections.contains(each.name.text)) claim(each.name, "test");
  }
  for (const NamedValue& each : structure.given) claim(each.name, "given");
  for (const NamedValue& each : structure.data.columns)
    claim(each.name, structure.dataset ? "dataset" : "data");
  for (const formula::Definition& each : structure.equations) claim(each.name, "equations");
}

/// "test": {"x": [1, 2]} is two samples, though one is often meant.
void refuse_flat_test(const Structure& structure) {
  for (const auto& [name, value] : structure.test.columns) {
    const NamedValue* trained = find(structure.data.columns, name.text);
    if (trained == nullptr || value.shape.size() != 1) continue;
    const std::size_t each = number::size_of(trained->value.shape) / structure.data.count;
    if (each <= 1) continue;
    throw Error(fmt::format("each test sample's {0} is a single number, but a training sample's "
                            "{0} has {1} entries",
                            name.text, each),
                value.span, "put each sample in brackets of its own: [[1, 2]] is one sample");
  }
}

Structure read_structure(const Json& root, const Folder& folder, Numbers& numbers,
                         const std::vector<Letter>& letters = {}) {
  Structure structure;
  read_model(root, structure);
  if (const Json* json = root.find("first_layer"))
    structure.first_layer = read_whole(*json, 0, max_layers);
  if (const Json* json = root.find("layout"))
    structure.column_layout = read_word(*json, layout_words) == 1;
  if (const Json* json = root.find("functions")) read_functions(*json, structure);

  if (const Json* json = root.find("parameters"))
    structure.parameters = read_named_values(*json, numbers);
  if (const Json* json = root.find("assume")) structure.assume = read_named_values(*json, numbers);
  if (const Json* json = root.find("classes")) read_classes(*json, structure);
  refuse_both(root, "data", "dataset", "the training samples come from one of them");
  if (const Json* json = root.find("dataset")) read_dataset(*json, folder, structure, numbers);
  read_samples(root, structure, numbers);
  refuse_shared_names(structure);
  refuse_flat_test(structure);
  if (const Json* json = root.find("architecture")) {
    SizeNames names{whole_givens(structure, numbers)};
    for (const Letter& letter : letters) {
      if (letter.use == Letter::Use::Value && letter.sizes.empty())
        names.letters.push_back(letter.name.text);
    }
    structure.architecture = read_architecture(*json, names);
  }

  read_objective(root, structure, numbers);
  if (const Json* json = root.find("optimizer"))
    structure.optimizer = read_optimizer(*json, numbers);
  if (const Json* json = root.find("kinks")) read_kinks(*json, structure.kinks);
  read_run(root, structure);
  read_output(root, structure);
  fix_sizes(structure, numbers);
  return structure;
}

}  // namespace

Problem read_problem(Json& root, const Folder& folder, const Overrides& overrides,
                     std::vector<NumberToken>& tokens) {
  if (!root.is_object()) {
    throw Error("a problem is one JSON object, in { }", root.span,
                root.is_array() ? "put several problems in a .jsonl file, one a line" : "");
  }
  apply_overrides(root, overrides);
  require_problem_keys(root);
  Numbers numbers;
  const auto read = [&](const Json& tree) {
    if (tree.find("letters") == nullptr) return read_structure(tree, folder, numbers);
    Json rest = tree;
    std::vector<Letter> letters = take_letters(rest);
    Structure structure = read_structure(rest, folder, numbers, letters);
    add_letters(structure, std::move(letters));
    return structure;
  };
  auto structure = std::make_shared<Structure>(read(root));
  read_wording(root, *structure, numbers, read);
  settle_unknowns(*structure);
  tokens = std::move(numbers.tokens);
  return {std::move(structure), std::move(numbers.values), read_prose(root.find("title")),
          read_prose(root.find("note"))};
}

Problem load_tree(Json root, const Folder& folder, const Overrides& overrides) {
  std::vector<NumberToken> tokens;
  return read_problem(root, folder, overrides, tokens);
}

Problem load(const Source& source, const Folder& folder, const Overrides& overrides) {
  return load_tree(parse_json(source.text), folder, overrides);
}

}  // namespace gradstep::problem
