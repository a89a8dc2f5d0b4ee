// One layer of an architecture as it is typed: a word, or an object with one key for its kind.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"

namespace gradstep::problem {

using Sizes = std::vector<std::int64_t>;

enum class LayerKind {
  Convolution,
  Pooling,
  GlobalPooling,
  Dense,
  Recurrent,
  Embedding,
  Flatten,
  BatchNorm,
  LayerNorm,
  Weightless,
};

struct LayerSpec {
  const Json& json;
  LayerKind kind;
  std::string name;                ///< In words.
  const Json* argument = nullptr;  ///< The value under the kind's key.
  int gates = 0;                   ///< Of a recurrent layer.

  /// The argument as a number of filters or units.
  std::int64_t size() const;
  /// An option that is true unless the layer turns it off.
  bool flag(std::string_view key) const;
};

/// Refuses an unknown kind, and an option that the kind does not have.
LayerSpec read_layer(const Json& json);

/// One size or a list of them.
Sizes read_sizes(const Json& json, std::int64_t least);

/// The layers that are typed as a word.
std::vector<std::string> layer_words();

}  // namespace gradstep::problem
