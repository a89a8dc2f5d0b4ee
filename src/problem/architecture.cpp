// Reading an `architecture`, and the table of what can be asked of one.
#include "problem/architecture.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "problem/fields.hpp"
#include "problem/layer_counter.hpp"
#include "problem/limits.hpp"
#include "problem/sections.hpp"

namespace gradstep::problem {
namespace {

using Convention = Architecture::Convention;

constexpr std::string_view past_limit = "has a count past the limit";
constexpr std::string_view no_fan = "is neither dense nor a convolution";

constexpr CountAsk count_ask_rows[] = {
    {Count::Topic::Shape, "shape", "output", "the shape of the output of", "", false, true},
    {Count::Topic::Weights, "weight_shape", "weight shape",
     "the shape (outputs first) of the weights of", "has no matrix of weights", false, true},
    {Count::Topic::Parameters, "parameter_count", "parameters",
     "the number of trainable parameters in", "", true},
    {Count::Topic::Multiplications, "multiplications", "multiplications",
     "the number of multiplications for one sample in", past_limit, true},
    {Count::Topic::Activations, "activation_count", "activations",
     "the number of layer outputs for one sample in", past_limit, true},
    {Count::Topic::ReceptiveField, "receptive_field", "receptive field",
     "the receptive field of a unit of",
     "has no one receptive field: it has no spatial axes, or follows a transposed convolution"},
    {Count::Topic::XavierVariance, "xavier_variance", "Xavier variance",
     "the variance of Xavier initialization for", no_fan},
    {Count::Topic::HeVariance, "he_variance", "He variance",
     "the variance of He initialization for", no_fan},
};

/// Three axes are an image. Two are a signal with channels if the first layer that cares slides a
/// window, and else a sequence.
bool has_channels(const Sizes& input, const std::vector<LayerSpec>& layers) {
  if (input.size() != 2) return input.size() == 3;
  for (const LayerSpec& layer : layers) {
    if (layer.kind <= LayerKind::GlobalPooling) return true;
    if (layer.kind < LayerKind::BatchNorm) return false;
  }
  return false;
}

/// An image's sides are far longer than its number of colours.
void refuse_other_order(const Sizes& input, bool is_keras, Span span) {
  if (input.size() != 3) return;
  const auto is_side = [](const Size& size) { return size.whole() > 4; };
  const Size& colours = is_keras ? input[0] : input[2];
  if (!is_side(input[1]) || !is_side(input[is_keras ? 2 : 0]) || (colours != 1 && colours != 3))
    return;
  if (is_keras) {
    throw Error("this input seems to have its channels first", span,
                fmt::format("in Keras they come last: write [{}]",
                            join_sizes({input[1], input[2], input[0]}, ", ")));
  }
  throw Error("this input seems to have its channels last", span,
              fmt::format(R"(channels come first: write [{}], or add "convention": "keras")",
                          join_sizes({input[2], input[0], input[1]}, ", ")));
}

Convention stated_convention(const Json& json) {
  const Json* word = json.find("convention");
  return word != nullptr ? static_cast<Convention>(read_word(*word, convention_words))
                         : Convention::Textbook;
}

Architecture counted(const Json& json, const SizeNames& names, Convention convention,
                     const CountEdit& edit) {
  constexpr std::string_view section = "\"architecture\"";
  const Json& typed_input = required_member(json, "input", section);
  Sizes input = read_sizes(typed_input, 1, names);
  if (input.size() > 3) {
    throw Error(fmt::format("the input has {} axes, but at most 3 are allowed", input.size()),
                typed_input.span,
                "leave out the batch size: an image is [channels, height, width]");
  }
  const bool is_typed_last = stated_convention(json) == Convention::Keras;
  refuse_other_order(input, is_typed_last, typed_input.span);
  const Json& typed_layers = required_member(json, "layers", section);
  if (!typed_layers.is_array() || typed_layers.items.empty() ||
      typed_layers.items.size() > max_layers) {
    throw wrong_type(typed_layers, fmt::format("a list of 1 to {} layers", max_layers));
  }
  std::vector<LayerSpec> layers;
  layers.reserve(typed_layers.items.size());
  for (const Json& layer : typed_layers.items) layers.push_back(read_layer(layer));
  const bool is_image = has_channels(input, layers);
  if (is_image && is_typed_last) std::rotate(input.begin(), input.end() - 1, input.end());

  LayerCounter counter({convention, std::move(input), {}, json, names}, is_image, edit);
  for (const LayerSpec& layer : layers) counter.add(layer);
  return counter.finish();
}

}  // namespace

std::span<const CountAsk> count_asks() {
  return count_ask_rows;
}

const CountAsk* find_count_ask(std::string_view function) {
  for (const CountAsk& row : count_ask_rows) {
    if (same_name(function, row.function)) return &row;
  }
  return nullptr;
}

Size Architecture::total(Count::Topic topic) const {
  Size sum;
  for (const CountedLayer& layer : layers) {
    const auto found = layer.results.find(topic);
    if (found == layer.results.end())
      throw Error(fmt::format("this layer {}", past_limit), layer.span);
    sum = Size::of(formula::combine(formula::Kind::Add, {sum.expr(), found->second[0].expr()}),
                   layer.span);
  }
  return sum;
}

Architecture read_architecture(const Json& json, const SizeNames& names) {
  require_keys(json, architecture_keys, "\"architecture\"");
  return counted(json, names, stated_convention(json), {});
}

Architecture recounted(const Architecture& network, const CountEdit& edit) {
  return counted(network.stated, network.names, network.convention, edit);
}

Architecture recounted(const Architecture& network, Convention convention) {
  return counted(network.stated, network.names, convention, {});
}

}  // namespace gradstep::problem
