// The catalog's rows, each as a section of a document.
#include "explain/listing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "catalog/formulas.hpp"
#include "catalog/searches.hpp"
#include "explain/context.hpp"
#include "explain/forms.hpp"
#include "formula/changed.hpp"
#include "plan/update/rule.hpp"

namespace gradstep::explain {
namespace {

using catalog::Function;
using document::Document;
using document::Facts;
using document::Section;
using formula::Expr;

Document optimizers() {
  Document document{"Optimizers"};
  for (const catalog::Optimizer& optimizer : catalog::optimizers()) {
    std::vector<std::string> names;
    for (const catalog::Convention* convention : conventions_of(optimizer))
      names.emplace_back(convention->name);
    Section& section = document.sections.emplace_back(
        Section{Section::Kind::Plain, std::string(optimizer.name), {std::string(optimizer.idea)}});
    section.blocks.emplace_back(rule_facts("Rule", rule_for(optimizer, {})));
    if (!optimizer.default_convention.empty()) {
      section.blocks.emplace_back(Facts{"Conventions", {}, {list_words(names)}});
    }
  }
  return document;
}

Document conventions() {
  document::Table names{.header = {{"convention"}, {"is"}}};
  for (const catalog::Convention& convention : catalog::conventions()) {
    names.rows.push_back({{std::string(convention.name)}, {std::string(convention.title)}});
  }
  Document document{"Conventions", {Section{.blocks = {names}}}};
  for (const catalog::Optimizer& optimizer : catalog::optimizers()) {
    if (optimizer.default_convention.empty()) continue;
    std::vector<Form> forms;
    for (const catalog::Convention* convention : conventions_of(optimizer)) {
      const std::string name(convention->name);
      forms.push_back({rule_for(optimizer, {name}), {name}});
    }
    document.sections.push_back({Section::Kind::Part, std::string(optimizer.name)});
    for (const auto& [rule, sharing] : merged(forms, true)) {
      document.sections.push_back(
          {Section::Kind::Stage, list_words(sharing), {}, {rule_facts("Rule", rule)}});
    }
  }
  return document;
}

/// Writes out the calls that only the catalog may make, so that a reader can type what they see.
Expr without_internals(const Expr& expr) {
  return changed(expr, [](const Expr& part) {
    if (part->kind != formula::Kind::Call || part->text != "times_ln") return part;
    return formula::combine(formula::Kind::Multiply, {part[0], formula::call("ln", {part[1]})});
  });
}

Document functions() {
  Document document{"Functions"};
  for (const auto& [kind, heading] :
       {std::pair(Function::Kind::Activation, "Activations"),
        std::pair(Function::Kind::Elementwise, "Entry by entry"),
        std::pair(Function::Kind::Tensor, "Of vectors and matrices")}) {
    Section& section = document.sections.emplace_back(Section{Section::Kind::Plain, heading});
    for (const Function& row : catalog::functions()) {
      if (row.kind != kind) continue;
      document::Prose text = {fmt::format("{}: ", row.signature)};
      if (row.description.empty()) {
        text.emplace_back(catalog::formula_of(row.definition));
      } else {
        text.emplace_back(std::string(row.description));
      }
      section.blocks.emplace_back(document::Paragraph{text});
    }
  }
  Section& unknowns =
      document.sections.emplace_back(Section{Section::Kind::Plain, "Asks for an unknown"});
  for (const catalog::Search& row : catalog::searches()) {
    unknowns.blocks.emplace_back(
        document::Paragraph{{fmt::format("{}: {}", row.signature, row.description)}});
  }
  return document;
}

Document losses() {
  Section section{
      .why = {"Each is for one sample; \"reduction\" combines the samples of a batch."}};
  for (const catalog::Loss& loss : catalog::losses()) {
    section.blocks.emplace_back(loss_facts(std::string(loss.name), loss));
  }
  return {"Losses", {section}};
}

constexpr std::pair<std::string_view, Document (*)()> topics[] = {{"optimizers", optimizers},
                                                                  {"conventions", conventions},
                                                                  {"functions", functions},
                                                                  {"losses", losses}};

}  // namespace

Facts rule_facts(std::string label, const catalog::Rule& rule) {
  const problem::Structure no_symbols;
  const plan::Plan plan{.rule = rule};
  const Notation notation(plan, no_symbols);
  const auto letter = [&](std::string_view name) { return notation.letter(name); };
  Facts facts{std::move(label), rule_equations(rule, letter, letter("w"), notation.loss())};
  for (const formula::Definition& usual : rule.defaults) {
    if (!is_worth_stating(rule, usual)) continue;
    const Expr look = letter(usual.name.text);
    facts.items.push_back(
        {as_symbol(plan::sets(rule, usual.name.text) ? marked(look, formula::numeral("0")) : look),
         {{usual.formula}}});
  }
  return facts;
}

Facts loss_facts(std::string label, const catalog::Loss& loss) {
  Facts facts{std::move(label)};
  for (const auto& [name, formula] : catalog::definitions_of(loss.definition)) {
    facts.items.push_back(
        {formula::name(name.text.empty() ? "L" : name.text), {{without_internals(formula)}}});
  }
  if (const Function* own = catalog::find_function(loss.name)) {
    facts.items.push_back(
        {catalog::formula_of(own->signature), {{catalog::formula_of(own->definition)}}});
  }
  return facts;
}

std::vector<std::string> listing_topics() {
  std::vector<std::string> names;
  for (const auto& topic : topics) names.emplace_back(topic.first);
  return names;
}

Document listing(std::string_view topic) {
  return std::ranges::find(topics, topic, [](const auto& known) { return known.first; })->second();
}

}  // namespace gradstep::explain
