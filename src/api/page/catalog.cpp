// What a form offers, from the catalog's own tables.
#include "api/examples.hpp"
#include "api/page/requests.hpp"
#include "base/json_writer.hpp"
#include "base/text.hpp"
#include "catalog/functions.hpp"
#include "catalog/losses.hpp"
#include "explain/forms.hpp"
#include "explain/listing.hpp"
#include "explain/notation.hpp"
#include "formula/print.hpp"
#include "plan/update/rule.hpp"
#include "problem/keys.hpp"

namespace gradstep::api {
namespace {

void write_setting(JsonWriter& json, const catalog::Rule& rule, std::string_view name) {
  const problem::Structure no_symbols;
  const plan::Plan plan{.rule = rule};
  const formula::Expr letter = explain::Notation(plan, no_symbols).letter(name);
  json.object([&] {
    json.key("name").string(name);
    json.key("symbol").string(html_of(document::Prose{explain::as_symbol(letter)}));
    if (const formula::Expr usual = rule.default_of(name)) {
      json.key("default").string(formula::print(usual));
    }
  });
}

void write_quantities(JsonWriter& json, const catalog::Rule& rule, catalog::Quantity::Kind kind) {
  for (const catalog::Quantity& quantity : rule.optimizer->quantities) {
    if (!quantity.name.empty() && quantity.kind == kind && plan::reads(rule, quantity.name)) {
      write_setting(json, rule, quantity.name);
    }
  }
}

/// The optimizer's different sets of equations, each with the conventions that share it.
void write_forms(JsonWriter& json, const catalog::Optimizer& optimizer) {
  std::vector<explain::Form> forms;
  if (optimizer.default_convention.empty()) {
    forms.push_back({rule_for(optimizer, {})});
  } else {
    for (const catalog::Convention* convention : conventions_of(optimizer)) {
      const std::string name(convention->name);
      forms.push_back({rule_for(optimizer, {name}), {name}});
    }
  }
  json.array(explain::merged(forms, true), [&](const explain::Form& form) {
    json.object([&] {
      json.key("conventions").strings(form.conventions);
      catalog::Rule equations = form.rule;
      equations.defaults.clear();  // They come with the settings.
      json.key("equations")
          .string(html_of(std::vector<document::Block>{explain::rule_facts("", equations)}));
      json.key("settings").array([&] {
        write_setting(json, form.rule, "learning_rate");
        write_quantities(json, form.rule, catalog::Quantity::Kind::Setting);
      });
      json.key("state").array(
          [&] { write_quantities(json, form.rule, catalog::Quantity::Kind::State); });
    });
  });
}

void write_names(JsonWriter& json, const auto& row) {
  json.key("name").string(row.name);
  json.key("other_names").strings(split(row.other_names));
  json.key("title").string(row.title);
}

void write_optimizers(JsonWriter& json) {
  json.key("optimizers").array(catalog::optimizers(), [&](const catalog::Optimizer& optimizer) {
    json.object([&] {
      write_names(json, optimizer);
      json.key("idea").string(optimizer.idea);
      json.key("default_convention").string(optimizer.default_convention);
      write_forms(json.key("forms"), optimizer);
    });
  });
  json.key("conventions").object([&] {
    for (const catalog::Convention& row : catalog::conventions()) {
      json.key(row.name).string(row.title);
    }
  });
}

void write_model_parts(JsonWriter& json) {
  json.key("losses").array(catalog::losses(), [&](const catalog::Loss& loss) {
    json.object([&] {
      write_names(json, loss);
      json.key("equations")
          .string(html_of(std::vector<document::Block>{explain::loss_facts("", loss)}));
    });
  });
  json.key("activations").array([&] {
    for (const catalog::Function& function : catalog::functions()) {
      if (function.kind == catalog::Function::Kind::Activation) json.string(function.name());
    }
  });
}

void write_examples(JsonWriter& json) {
  json.key("examples").array(examples(), [&](const Example& example) {
    json.object([&] {
      json.key("name").string(example.name);
      json.key("summary").string(example.summary);
    });
  });
  json.key("files").object([&] {
    for (const BuiltInFile& file : built_in_files()) json.key(file.name).string(file.text);
  });
}

}  // namespace

Status CatalogRequest::carry_out(Host& host) const {
  std::string out;
  JsonWriter json(out);
  json.object([&] {
    write_optimizers(json);
    write_model_parts(json);
    write_examples(json);
    json.key("layer_kinds").strings(names_of(problem::layer_kind_keys));
    json.key("exam_keys").strings(names_of(problem::exam_keys));
  });
  host.write_whole("-", out);
  return Done;
}

}  // namespace gradstep::api
