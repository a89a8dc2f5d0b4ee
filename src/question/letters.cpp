// The opening of a question in letters: which of them are numbers, vectors, matrices or functions.
#include <fmt/format.h>

#include <algorithm>

#include "question/question.hpp"

namespace gradstep::question {
namespace {

using problem::Letter;

/// "a vector of length n", or for several letters "vectors of length n".
std::string letter_kind(const plan::Graph& graph, const Letter& letter, bool is_plural) {
  for (plan::NodeId id = 0; letter.sizes.empty() && id < static_cast<plan::NodeId>(graph.size());
       ++id) {
    const plan::EquationId index = graph[id].is(number::Primitive::OneHot)
                                       ? graph.equation_of(graph[id].inputs[0])
                                       : plan::none;
    if (index != plan::none && graph.equations[index].name == letter.name.text)
      return is_plural ? "indices" : "an index";
  }
  if (letter.use == Letter::Use::Function)
    return is_plural ? "differentiable functions" : "a differentiable function";
  std::vector<std::string> sizes;
  for (const formula::Expr& size : letter.sizes) sizes.push_back(size->text);
  if (letter.use == Letter::Use::Sample) sizes.erase(sizes.begin());
  if (sizes.empty()) return is_plural ? "numbers" : "a number";
  if (sizes.size() == 1)
    return (is_plural ? "vectors of length " : "a vector of length ") + sizes[0];
  const char* noun = sizes.size() > 2 ? (is_plural ? "tensors" : "a tensor")
                     : is_plural      ? "matrices"
                                      : "a matrix";
  return fmt::format("{} of size {}", noun, fmt::join(sizes, " × "));
}

/// "W a matrix of size m × n, b and y vectors of length m", with `verb` after the first names.
void describe_letters(const Statement& statement, std::vector<Letter> letters, const char* verb,
                      document::Prose& sentence) {
  const plan::Graph& graph = statement.context.plan.graph;
  for (bool is_first = true; !letters.empty(); is_first = false) {
    const std::string kind = letter_kind(graph, letters[0], false);
    const auto rest = std::stable_partition(
        letters.begin(), letters.end(),
        [&](const Letter& each) { return letter_kind(graph, each, false) == kind; });
    if (!is_first) sentence.emplace_back(rest == letters.end() ? ", and " : ", ");
    for (auto each = letters.begin(); each != rest; ++each) {
      if (each != letters.begin()) sentence.emplace_back(each + 1 == rest ? " and " : ", ");
      sentence.emplace_back(statement.symbol(each->name.text));
    }
    sentence.emplace_back((is_first ? verb : " ") +
                          letter_kind(graph, letters[0], rest - letters.begin() > 1));
    letters.erase(letters.begin(), rest);
  }
  sentence.emplace_back(".");
}

}  // namespace

void state_letters(Statement& statement) {
  std::vector<Letter> shared, samples;
  for (const Letter& letter : statement.structure.letters) {
    if (letter.use != Letter::Use::Size)
      (letter.use == Letter::Use::Sample ? samples : shared).push_back(letter);
  }
  if (!shared.empty()) {
    document::Prose sentence = {"Let "};
    describe_letters(statement, std::move(shared), " be ", sentence);
    statement.say(std::move(sentence));
  }
  if (!samples.empty()) {
    document::Prose sentence = {"In each of ", samples[0].sizes[0], " samples, let "};
    describe_letters(statement, std::move(samples), " be ", sentence);
    statement.say(std::move(sentence));
  }
  const catalog::Loss* loss = statement.context.plan.landmarks.named_loss;
  if (loss != nullptr && loss->target == catalog::Loss::Target::Distribution &&
      statement.structure.letter("y") != nullptr) {
    statement.say({"The entries of ", statement.symbol("y"), " sum to 1."});
  }
}

}  // namespace gradstep::question
