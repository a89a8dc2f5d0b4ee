// The opening of a question in letters: which of them are numbers, vectors, matrices or functions.

#include <algorithm>

#include "question/question.hpp"

namespace gradstep::question {
namespace {

using problem::Letter;

/// Those of one sample.
std::span<const formula::Expr> sizes_of(const Letter& letter) {
  return std::span(letter.sizes).subspan(letter.use == Letter::Use::Sample ? 1 : 0);
}

/// The words before the sizes: "a vector of length ", or for several letters "vectors of length ".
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
  const std::size_t axes = sizes_of(letter).size();
  if (axes == 0) return is_plural ? "numbers" : "a number";
  if (axes == 1) return is_plural ? "vectors of length " : "a vector of length ";
  if (axes == 2) return is_plural ? "matrices of size " : "a matrix of size ";
  return is_plural ? "tensors of size " : "a tensor of size ";
}

/// "W a matrix of size m × n, b and y vectors of length m", with `verb` after the first names.
void describe_letters(const Statement& statement, std::vector<Letter> letters, const char* verb,
                      document::Prose& sentence) {
  const plan::Graph& graph = statement.context.plan.graph;
  for (bool is_first = true; !letters.empty(); is_first = false) {
    const std::string kind = letter_kind(graph, letters[0], false);
    const std::vector<formula::Expr> sizes(sizes_of(letters[0]).begin(),
                                           sizes_of(letters[0]).end());
    const auto rest =
        std::stable_partition(letters.begin(), letters.end(), [&](const Letter& each) {
          return letter_kind(graph, each, false) == kind &&
                 std::ranges::equal(sizes_of(each), sizes,
                                    [](auto& a, auto& b) { return a->text == b->text; });
        });
    if (!is_first) sentence.emplace_back(rest == letters.end() ? ", and " : ", ");
    for (auto each = letters.begin(); each != rest; ++each) {
      if (each != letters.begin()) sentence.emplace_back(each + 1 == rest ? " and " : ", ");
      sentence.emplace_back(statement.symbol(each->name.text));
    }
    sentence.emplace_back((is_first ? verb : " ") +
                          letter_kind(graph, letters[0], rest - letters.begin() > 1));
    for (const formula::Expr& size : sizes) {
      if (&size != sizes.data()) sentence.emplace_back(" × ");
      sentence.emplace_back(size);
    }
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
