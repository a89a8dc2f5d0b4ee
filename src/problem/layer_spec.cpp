#include "problem/layer_spec.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "catalog/functions.hpp"
#include "problem/fields.hpp"

namespace gradstep::problem {
namespace {

struct Row {
  std::string_view key;
  LayerKind kind;
  std::string_view name;
  int gates = 0;
};

/// Those whose key is not in `layer_kind_keys` are typed as a word.
constexpr Row layer_rows[] = {
    {"conv", LayerKind::Convolution, "convolution"},
    {"conv_transpose", LayerKind::TransposedConvolution, "transposed convolution"},
    {"pool", LayerKind::Pooling, "pooling"},
    {"maxpool", LayerKind::Pooling, "max pooling"},
    {"avgpool", LayerKind::Pooling, "average pooling"},
    {"dense", LayerKind::Dense, "dense"},
    {"rnn", LayerKind::Recurrent, "RNN", 1},
    {"gru", LayerKind::Recurrent, "GRU", 3},
    {"lstm", LayerKind::Recurrent, "LSTM", 4},
    {"embedding", LayerKind::Embedding, "embedding"},
    {"attention", LayerKind::Attention, "self-attention"},
    {"transformer", LayerKind::Transformer, "transformer block"},
    {"dropout", LayerKind::Weightless, "dropout"},
    {"flatten", LayerKind::Flatten, "flatten"},
    {"batchnorm", LayerKind::BatchNorm, "batch normalization"},
    {"layernorm", LayerKind::LayerNorm, "layer normalization"},
    {"global_pool", LayerKind::GlobalPooling, "global pooling"},
    {"global_avgpool", LayerKind::GlobalPooling, "global average pooling"},
    {"global_maxpool", LayerKind::GlobalPooling, "global max pooling"},
};

std::vector<std::string> options_of(LayerKind kind) {
  switch (kind) {
    case LayerKind::Convolution:
      return {"kernel", "stride", "padding", "dilation", "groups", "bias", "tied_to"};
    case LayerKind::TransposedConvolution:
      return {"kernel",   "stride", "padding", "output_padding",
              "dilation", "groups", "bias",    "tied_to"};
    case LayerKind::Attention: return {"bias"};
    case LayerKind::Transformer: return {"feed_forward", "bias"};
    case LayerKind::Pooling: return {"stride", "padding"};
    case LayerKind::Dense: return {"bias", "tied_to"};
    case LayerKind::Recurrent: return {"bias", "sequences", "bidirectional"};
    case LayerKind::Embedding: return {"vocabulary", "tied_to"};
    default: return {};
  }
}

const Row* find_row(std::string_view typed) {
  for (const Row& row : layer_rows) {
    if (same_name(typed, row.key) || same_name(typed, row.name)) return &row;
  }
  return nullptr;
}

bool needs_size(const Row& row) {
  return has_key(layer_kind_keys, row.key) && row.kind != LayerKind::Weightless;
}

LayerSpec read_word_layer(const Json& json) {
  const Text word = read_text(json);
  if (const catalog::Function* activation = catalog::find_activation(word.text)) {
    return {json, LayerKind::Weightless, std::string(activation->name())};
  }
  const Row* row = find_row(word.text);
  if (row == nullptr) {
    throw Error("unknown layer " + in_quotes(word.text), word.span,
                did_you_mean(word.text, layer_words()));
  }
  if (needs_size(*row)) {
    throw Error(fmt::format("{} needs a size", in_quotes(word.text)), word.span,
                fmt::format("write it like {{\"{}\": 2}}", row->key));
  }
  return {json, row->kind, std::string(row->name)};
}

Error no_kind(const Json& json) {
  for (const Json& member : json.items) {
    if (const Row* row = find_row(member.key.text)) {
      return Error(in_quotes(member.key.text) + " takes no value", json.span,
                   fmt::format("write just \"{}\", without braces", row->key));
    }
    if (!has_key(layer_option_keys, member.key.text)) {
      return unknown_key(member.key, "a layer", names_of(layer_kind_keys));
    }
  }
  return Error("this layer does not say what kind it is", json.span,
               R"(write it like {"dense": 10})");
}

}  // namespace

bool LayerSpec::flag(std::string_view key) const {
  const Json* option = json.find(key);
  return option == nullptr || read_flag(*option);
}

LayerSpec read_layer(const Json& json) {
  if (json.is_string()) return read_word_layer(json);
  for (const Json& argument : members_of(json, R"({"dense": 10})")) {
    const Row* row = find_row(argument.key.text);
    if (row == nullptr || !has_key(layer_kind_keys, row->key)) continue;
    const std::vector<std::string> options = options_of(row->kind);
    for (const Json& member : json.items) {
      if (&member == &argument || std::ranges::count(options, member.key.text) > 0) continue;
      throw unknown_key(member.key, fmt::format("this {} layer", row->name), options);
    }
    return {json, row->kind, std::string(row->name), &argument, row->gates};
  }
  throw no_kind(json);
}

std::vector<std::string> layer_words() {
  std::vector<std::string> words;
  for (const catalog::Function& function : catalog::functions()) {
    if (function.kind == catalog::Function::Kind::Activation) words.emplace_back(function.name());
  }
  for (const Row& row : layer_rows) {
    if (!needs_size(row)) words.emplace_back(row.key);
  }
  return words;
}

}  // namespace gradstep::problem
