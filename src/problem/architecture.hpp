// A network without weights: each layer's shape, parameter count and receptive field.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/json.hpp"
#include "formula/expr.hpp"

namespace gradstep::problem {

/// One line of whole-number arithmetic, such as H = floor((32 + 2*0 - 3)/1) + 1 = 30.
struct Count {
  enum class Topic { Shape, Parameters, ReceptiveField };

  Topic topic = Topic::Shape;
  std::string name;  ///< In words: "height", "weights", "biases", "parameters".
  formula::Expr formula;
  formula::Expr substitution;
  std::int64_t result = 0;
};

struct CountedLayer {
  std::string kind;     ///< "convolution"
  std::string details;  ///< ", 16 filters of 3 x 3, stride 1, padding 0"
  Span span;
  std::vector<std::int64_t> shape;  ///< Of its output.
  std::int64_t parameters = 0;
  std::int64_t receptive_field = 0;  ///< 0 where the output has no spatial axes left.
  std::vector<Count> working;

  std::string description() const { return kind + details; }
};

struct Architecture {
  std::vector<std::int64_t> input;
  std::vector<CountedLayer> layers;
  std::int64_t parameters = 0;
  Json stated;
};

/// Returns the formula to work out in place of a count's own.
using CountEdit = std::function<formula::Expr(Count::Topic, const formula::Expr&)>;

/// The same layers, counted with other formulas. Throws Error if the layers then no longer fit.
Architecture recounted(const Architecture& network, const CountEdit& edit);

}  // namespace gradstep::problem
