// An instructor's own text as blocks of a document, with this version's values in it.
#include <fmt/format.h>

#include <algorithm>

#include "formula/changed.hpp"
#include "formula/symbol.hpp"
#include "problem/wording.hpp"
#include "question/question.hpp"

namespace gradstep::question {
namespace {

using document::Block;
using formula::Expr;
using problem::Passage;
using problem::TextRun;

Expr quoted_value(const Statement& statement, const Text& name) {
  const problem::Quoted& quoted =
      *std::ranges::find(statement.structure.wording->quoted, name.text, &problem::Quoted::name);
  if (quoted.value) return statement.typed(*quoted.value);
  if (!quoted.words.empty()) return formula::word(quoted.words);
  const auto& rule = statement.context.plan.rule;
  if (const Expr usual = rule ? rule->default_of(quoted.path.back()) : Expr())
    return statement.in_symbols(usual);
  throw Error(fmt::format("the problem gives no value for {}", name.text), name.span,
              "give it in \"optimizer\"");
}

/// A letter stays as it was typed. A longer name, such as learning_rate, gets the course's symbol.
Expr in_this_version(const Statement& statement, const Expr& math) {
  return changed(math, [&](const Expr& part) {
    if (const std::optional<Text> name = problem::placeholder_name(part))
      return quoted_value(statement, *name);
    if (part->kind != formula::Kind::Name || part->text.size() == 1 ||
        !formula::greek_letter(part->text).empty())
      return part;
    return explain::as_symbol(statement.context.notation.letter(part->text));
  });
}

Block block_of(const Passage& passage, const std::function<Expr(const Expr&)>& fill) {
  document::Prose prose;
  for (const TextRun& run : passage.runs) {
    if (run.kind == TextRun::Kind::Math) {
      prose.emplace_back(fill(run.math));
    } else if (run.kind == TextRun::Kind::Plain) {
      prose.emplace_back(run.words);
    } else {
      prose.emplace_back(document::Emphasis{run.words, run.kind == TextRun::Kind::Strong});
    }
  }
  if (passage.kind == Passage::Kind::Paragraph) return document::Paragraph{std::move(prose)};
  if (passage.kind == Passage::Kind::Display && passage.runs.size() == 1 && passage.runs[0].math)
    return document::Facts{{}, {{{}, {{std::get<Expr>(prose[0])}}}}};
  return document::Facts{
      passage.label.text, {}, std::move(prose), passage.kind == Passage::Kind::ListItem};
}

std::vector<Block> generated_block(const Text& name, Statement statement, const DrawModel& draw) {
  if (name.text == "model") state_model(statement);
  if (name.text == "data") state_samples(statement);
  if (name.text == "loss") state_loss(statement);
  if (name.text == "given") state_values(statement);
  if (name.text == "rule" && statement.context.plan.rule) state_training(statement);
  if (name.text == "conventions") state_conventions(statement);
  if (name.text == "figure" && draw) {
    if (std::optional<document::Figure> figure = draw())
      statement.section.blocks.emplace_back(std::move(*figure));
  }
  return std::move(statement.section.blocks);
}

}  // namespace

std::vector<Block> filled_in(const problem::Markup& markup, const Statement& statement,
                             const DrawModel& draw) {
  std::vector<Block> blocks;
  for (const Passage& passage : markup) {
    if (passage.kind == Passage::Kind::Block) {
      std::ranges::move(generated_block(passage.label, statement.fresh(), draw),
                        std::back_inserter(blocks));
    } else {
      blocks.push_back(
          block_of(passage, [&](const Expr& math) { return in_this_version(statement, math); }));
    }
  }
  return blocks;
}

std::vector<Block> as_blocks(const problem::Markup& markup) {
  const auto refuse = [](const Text& name) {
    throw Error(fmt::format("only a problem's text can show {{{{{}}}}}", name.text), name.span);
  };
  const auto as_typed = [&](const Expr& part) {
    if (const std::optional<Text> name = problem::placeholder_name(part)) refuse(*name);
    return part;
  };
  std::vector<Block> blocks;
  for (const Passage& passage : markup) {
    if (passage.kind == Passage::Kind::Block) refuse(passage.label);
    blocks.push_back(block_of(passage, [&](const Expr& math) { return changed(math, as_typed); }));
  }
  return blocks;
}

}  // namespace gradstep::question
