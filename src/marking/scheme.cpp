#include "marking/scheme.hpp"

#include <fmt/format.h>

#include "check/checker.hpp"
#include "formula/print.hpp"
#include "problem/wording.hpp"
#include "solution/solution.hpp"

namespace gradstep::marking {
namespace {

std::string words_of(const problem::Part& part) {
  std::string words;
  if (!part.has_own_text) return words;
  for (const problem::TextRun& run : part.text[0].runs) words += run.words;
  return words;
}

}  // namespace

Scheme::Scheme(const std::vector<problem::Problem>& problems, bool is_exam) : has_points(is_exam) {
  for (std::size_t number = 0; number < problems.size(); ++number) {
    const problem::Structure& structure = *problems[number].structure;
    const problem::Structure& numeric =
        *structures_.emplace_back(check::in_numbers(problems[number]).structure);
    // These are the problem's own asks, or the usual ones if it has none.
    std::vector<problem::Ask> own;
    for (const plan::Question& question : planners_.emplace_back(numeric).plan.questions)
      own.push_back(problem::parse_ask(question.typed.text));
    titles.push_back(problems[number].title);
    has_points = has_points || (structure.wording && !structure.wording->parts.empty());
    const std::vector<problem::Part> posed = problem::parts_of(structure, own.size());
    for (std::size_t place = 0; place < posed.size(); ++place) {
      const problem::Part& part = posed[place];
      const std::string letter = posed.size() > 1 ? solution::letter_of_ask(place) : "";
      parts.push_back(
          {number, fmt::format("Q{}{}", number + 1, letter), letter, words_of(part), part.points});
      if (part.changed) parts.back().changed = place;
      for (std::size_t i = part.first_ask; i < part.first_ask + part.ask_count; ++i) {
        parts.back().asks.push_back(asks.size());
        asks.push_back({part.changed ? part.changed->asks[i] : own[i], parts.size() - 1});
        keys_.push_back(part.changed ? std::nullopt : std::optional(key_of(number, own[i])));
      }
    }
  }
}

double Scheme::out_of() const {
  double total = 0;
  for (const SchemePart& part : parts) total += part.counts ? part.points : 0;
  return total;
}

double Scheme::points_of_ask(std::size_t ask) const {
  const SchemePart& part = parts[asks[ask].part];
  return part.points / static_cast<double>(part.asks.size());
}

std::vector<std::size_t> Scheme::posed_parts(std::size_t problem) const {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].problem == problem && parts[i].is_posed) found.push_back(i);
  }
  return found;
}

std::vector<std::size_t> Scheme::posed_asks(std::size_t problem) const {
  std::vector<std::size_t> found;
  for (const std::size_t part : posed_parts(problem))
    found.insert(found.end(), parts[part].asks.begin(), parts[part].asks.end());
  return found;
}

Scheme::AskKey Scheme::key_of(std::size_t problem, const problem::Ask& ask) {
  const plan::Question question = planners_[problem].ask(ask);
  const plan::Plan& plan = planners_[problem].plan;
  return {question.searches ? plan::none : plan.graph.equations[question.equation].definition,
          question.moment.after, question.moment.known_step(plan.schedule).value_or(-1),
          question.moment.every, question.searches ? formula::print(question.formula) : ""};
}

std::optional<std::size_t> Scheme::find_ask(std::size_t problem, const std::string& text) {
  const AskKey key = key_of(problem, problem::parse_ask(text));
  for (const bool by_text : {true, false}) {
    for (std::size_t i = 0; i < asks.size(); ++i) {
      if (parts[asks[i].part].problem != problem || !keys_[i]) continue;
      if (by_text ? asks[i].ask.typed.text == text : keys_[i] == key) return i;
    }
  }
  return std::nullopt;
}

std::size_t Scheme::add_ask(std::size_t problem, const std::string& text) {
  parts.push_back({.problem = problem,
                   .label = titles.size() > 1 ? fmt::format("Q{} {}", problem + 1, text) : text,
                   .points = has_points ? 0.0 : 1.0,
                   .asks = {asks.size()},
                   .is_posed = false});
  asks.push_back({problem::parse_ask(text), parts.size() - 1});
  keys_.emplace_back(key_of(problem, asks.back().ask));
  return asks.size() - 1;
}

}  // namespace gradstep::marking
