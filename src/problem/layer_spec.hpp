// One layer of an architecture as it is typed: a word, or an object with one key for its kind.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"

namespace gradstep::problem {

/// The order matters: those with a window come first, and those that keep their shape last.
enum class LayerKind {
  Convolution,
  TransposedConvolution,
  Pooling,
  GlobalPooling,
  Dense,
  Recurrent,
  Embedding,
  Attention,
  Transformer,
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

  /// An option that is true unless the layer turns it off.
  bool flag(std::string_view key) const;
};

/// Refuses an unknown kind, and an option that the kind does not have.
LayerSpec read_layer(const Json& json);

/// The layers that are typed as a word.
std::vector<std::string> layer_words();

}  // namespace gradstep::problem
