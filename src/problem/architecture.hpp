// A network without weights, and what can be counted for each layer: its shape, its parameters,
// its multiplications and so on.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/json.hpp"
#include "formula/expr.hpp"
#include "problem/size.hpp"

namespace gradstep::problem {

/// One line of arithmetic, such as H = floor((32 + 2*0 - 3)/1) + 1 = 30.
struct Count {
  enum class Topic {
    Shape,
    Weights,
    Parameters,
    Multiplications,
    Activations,
    ReceptiveField,
    XavierVariance,
    HeVariance,
  };

  Topic topic = Topic::Shape;
  std::string name;  ///< In words: "height", "parameters".
  formula::Expr formula;
  formula::Expr substitution;
  Size result;
};

/// How a topic is asked for and spoken of.
struct CountAsk {
  Count::Topic topic;
  std::string_view function;
  std::string_view heading;  ///< Of its column in the table of layers.
  std::string_view words;    ///< Before "layer 2" or "the whole network" in a question.
  std::string_view lack;     ///< Why a layer may have no such count.
  bool has_total = false;    ///< Without a layer's number, the ask gives the sum over all.
  bool is_shape = false;
};

std::span<const CountAsk> count_asks();
/// The row for a call such as shape(2), or null.
const CountAsk* find_count_ask(std::string_view function);

struct CountedLayer {
  std::string kind;     ///< "convolution"
  std::string details;  ///< ", 16 filters of 3 x 3, stride 1, padding 0"
  std::string letters;  ///< What the letters in its formulas stand for, parted by ";".
  Span span;
  /// One size for a count, and one an axis for a shape. A topic that does not apply is missing.
  std::map<Count::Topic, Sizes> results;
  std::vector<Count> working;

  std::string description() const { return kind + details; }
  const Sizes& shape() const { return results.at(Count::Topic::Shape); }
};

struct Architecture {
  /// In the order of `convention_words`.
  enum class Convention { Textbook, PyTorch, Keras };

  Convention convention = Convention::Textbook;
  Sizes input;
  std::vector<CountedLayer> layers;
  Json stated;
  SizeNames names;

  /// The sum over all layers. Throws Error past the limit of a count.
  Size total(Count::Topic topic) const;
};

/// Returns the formula to work out in place of a count's own.
using CountEdit = std::function<formula::Expr(Count::Topic, const formula::Expr&)>;

/// The same layers, counted with other formulas. Throws Error if the layers then no longer fit.
Architecture recounted(const Architecture& network, const CountEdit& edit);
/// The same layers on the same input, as another library counts and orders them.
Architecture recounted(const Architecture& network, Architecture::Convention convention);

}  // namespace gradstep::problem
