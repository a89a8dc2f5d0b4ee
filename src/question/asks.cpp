// What a question asks for, in words and symbols, each with its moment.
#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "question/question.hpp"
#include "question/unknowns.hpp"

namespace gradstep::question {
namespace {

using document::Paragraph;
using document::Prose;
using document::Section;
using explain::Context;
using formula::Expr;
using formula::Kind;
using plan::Question;

struct Noun {
  std::string_view head;  ///< The name or the function with which an ask starts.
  std::string_view words;
  bool has_symbol = true;
};

constexpr Noun nouns[] = {
    {"loss", "the loss"},
    {"sample_loss", "each sample's loss"},
    {"yhat", "the output"},
    {"grad", "the gradient"},
    {"derivative", "the derivative"},
    {"hessian", "the Hessian"},
    {"lookahead", "the look-ahead point"},
    {"clipped", "the clipped gradient"},
    {"decayed", "the gradient with weight decay"},
    {"unprojected", "the value before projection"},
    {"change", "the change"},
    {"learning_rate", "the learning rate"},
    {"step_count", "the number of steps taken", false},
    {"prediction", "the predicted class", false},
    {"accuracy", "the share of samples classified correctly", false},
    {"test_yhat", "the output for each test sample", false},
    {"test_prediction", "the predicted class of each test sample", false},
    {"test_accuracy", "the share of test samples classified correctly", false},
    {"test_loss", "the loss on the test samples", false},
};

/// An ask about an `architecture`, or "".
std::string count_in_words(const Expr& ask) {
  const problem::CountAsk* count =
      ask->kind == Kind::Call ? problem::find_count_ask(ask->text) : nullptr;
  if (count == nullptr) return {};
  return fmt::format("{} {}", count->words,
                     ask->args.empty() ? "the whole network" : "layer " + ask[0]->text);
}

std::optional<engine::Time> time_of(const Context& context, const plan::Moment& moment) {
  const std::optional<std::int64_t> step = moment.known_step(context.plan.schedule);
  if (!step) return std::nullopt;
  return engine::Time{*step, moment.after};
}

Prose thing_asked(const Context& context, const Question& question) {
  if (question.searches) return unknowns::thing_asked(question, style_of(context));
  const Expr& ask = question.formula;
  if (std::string words = count_in_words(ask); !words.empty()) return {std::move(words)};
  const Expr symbol = explain::subject_of(context, question, time_of(context, question.moment));
  const auto& rule = context.plan.rule;
  const catalog::Quantity* quantity =
      rule && ask->kind == Kind::Call ? rule->quantity(ask->text) : nullptr;
  if (quantity != nullptr && !quantity->noun.empty())
    return {std::string(quantity->noun) + " ", symbol};
  const auto* noun = std::ranges::find(nouns, ask->text, &Noun::head);
  // change(w) is the optimizer's, but a bare `change` is a value of the problem's own.
  const bool is_own = ask->kind == Kind::Name && ask->text == "change";
  if (noun == std::end(nouns) || is_own) return {symbol};
  if (!noun->has_symbol) return {std::string(noun->words)};
  return {std::string(noun->words) + " ", symbol};
}

std::string moment_asked(const Context& context, const Question& question) {
  if (question.searches) return moment_of_search(context, question);
  const plan::Moment& moment = question.moment;
  if (const auto time = time_of(context, moment))
    return explain::moment_in_words(context, question, time->step);
  if (moment.every == 0) return moment.after ? "when the run stops" : "in the last step";
  const bool has_start = moment.after && context.plan.schedule.start % moment.every == 0;
  return fmt::format("{}{} {}", has_start ? "at the start and " : "", moment.after ? "after" : "in",
                     moment.every == 1
                         ? "every step"
                         : fmt::format("steps that are multiples of {}", moment.every));
}

}  // namespace

Section list_asks(const Context& context) {
  const std::vector<Question>& questions = context.plan.questions;
  std::vector<std::string> moments;
  moments.reserve(questions.size());
  for (const Question& question : questions) moments.push_back(moment_asked(context, question));
  const bool share_moment =
      !moments[0].empty() && std::ranges::count(moments, moments[0]) == std::ssize(moments);
  Section section{.blocks = {Paragraph{{share_moment ? "Find, " + moments[0] + ":" : "Find"}}}};
  for (std::size_t i = 0; i < questions.size(); ++i) {
    Prose item = thing_asked(context, questions[i]);
    context.solution.ask_names.push_back(questions[i].searches ? Prose{"answer"}
                                                               : Prose{item.back()});
    const std::string moment = moments[i].empty() ? "" : " " + moments[i];
    Prose& sentence = context.solution.ask_wordings.emplace_back(Prose{"Find "});
    sentence.insert(sentence.end(), item.begin(), item.end());
    sentence.emplace_back(moment + ".");
    item.emplace_back((share_moment ? "" : moment) + (i + 1 == questions.size() ? "." : ";"));
    section.blocks.emplace_back(
        document::Facts{solution::letter_of_ask(i), {}, std::move(item), true});
  }
  if (questions.size() == 1) section.blocks = {Paragraph{context.solution.ask_wordings[0]}};
  return section;
}

}  // namespace gradstep::question
