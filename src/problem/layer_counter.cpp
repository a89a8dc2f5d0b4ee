// The counts of the layers that have no window: dense, recurrent, attention and the like.
#include "problem/layer_counter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/size.hpp"
#include "base/text.hpp"
#include "formula/changed.hpp"
#include "problem/fields.hpp"
#include "problem/limits.hpp"

namespace gradstep::problem {
namespace {

/// "1 unit", "8 units" or "n units".
std::string sized(const Size& size, std::string_view noun) {
  return fmt::format("{} {}{}", size.text(), noun, size == 1 ? "" : "s");
}

}  // namespace

LayerCounter::LayerCounter(Architecture network, bool is_image, CountEdit edit)
    : network_(std::move(network)),
      is_image_(is_image),
      edit_(std::move(edit)),
      shape_(network_.input),
      form_(shape_.size() == 1        ? Form::Flat
            : is_keras() && !is_image ? Form::Sequence
                                      : Form::Input) {
  network_.input = as_written(shape_);
}

void LayerCounter::add(const LayerSpec& spec) {
  layer_ = {.kind = spec.name, .span = spec.json.span};
  layer_.results = {{Topic::Parameters, {0}}, {Topic::Multiplications, {0}}};
  count_layer(spec);
  layer_.results[Topic::Shape] = as_written(shape_);
  const auto [formula, values] = entries();
  count_cost(Topic::Activations, "activations", formula, values);
  if (has_field_ && (form_ == Form::Input || form_ == Form::Channels)) {
    const bool is_larger = field_[1].whole() > field_[0].whole();
    if (field_[0] == field_[1] || (field_[0].whole() && field_[1].whole())) {
      layer_.results[Topic::ReceptiveField] = {field_[is_larger ? 1 : 0]};
    }
  }
  network_.layers.push_back(std::move(layer_));
}

void LayerCounter::count_layer(const LayerSpec& spec) {
  switch (spec.kind) {
    case LayerKind::Convolution:
    case LayerKind::TransposedConvolution: convolve(spec); break;
    case LayerKind::Pooling: pool(spec); break;
    case LayerKind::GlobalPooling:
      require_channels();
      become_flat(shape_[0]);
      break;
    case LayerKind::Dense: connect(spec); break;
    case LayerKind::Recurrent: recur(spec); break;
    case LayerKind::Embedding: embed(spec); break;
    case LayerKind::Attention:
    case LayerKind::Transformer: attend(spec); break;
    case LayerKind::Flatten: become_flat(count_entries(Topic::Shape)); break;
    case LayerKind::BatchNorm:
    case LayerKind::LayerNorm: normalize(spec); break;
    case LayerKind::Weightless: break;
  }
}

Size LayerCounter::count(Topic topic, std::string name, std::string_view text,
                         const Values& values) {
  const formula::Expr formula = formula::parse(text);
  return line(topic, std::move(name), edit_ ? edit_(topic, formula) : formula, values);
}

Size LayerCounter::line(Topic topic, std::string name, const formula::Expr& formula,
                        const Values& values) {
  const formula::Expr numbers = changed(formula, [&](const formula::Expr& part) {
    return part->kind == formula::Kind::Name ? values.at(part->text).expr() : part;
  });
  const bool is_variance = topic == Topic::XavierVariance || topic == Topic::HeVariance;
  Size result = is_variance ? Size::of_quotient(numbers) : Size::of(numbers, layer_.span);
  layer_.working.push_back({topic, std::move(name), formula, numbers, result});
  return result;
}

/// Either formula is empty where the layer has no such parameters of its own.
void LayerCounter::count_parameters(const std::string& weights, const std::string& biases,
                                    const Values& values) {
  const std::string both = weights + (weights.empty() || biases.empty() ? "" : " + ") + biases;
  if (!both.empty())
    layer_.results[Topic::Parameters] = {count(Topic::Parameters, "parameters", both, values)};
}

/// No later layer depends on such a count, so one past the limit is refused only if it is asked
/// for.
void LayerCounter::count_cost(Topic topic, std::string name, std::string_view text,
                              const Values& values) {
  try {
    Size result = count(topic, std::move(name), text, values);
    layer_.results[topic] = {std::move(result)};
  } catch (const Error&) {
    layer_.results.erase(topic);
  }
}

/// The variances of the starting weights that keep a signal's size from layer to layer.
void LayerCounter::count_variances(const std::string& fan_in, const std::string& fan_out,
                                   const Values& values) {
  count_cost(Topic::XavierVariance, "Xavier variance", fmt::format("2/({} + {})", fan_in, fan_out),
             values);
  count_cost(Topic::HeVariance, "He variance", fmt::format("2/({})", fan_in), values);
}

Error LayerCounter::misfit(std::string_view needs, std::string hint) const {
  return Error(
      fmt::format("layer {} needs {}, but its input is {}{}", network_.layers.size() + 1, needs,
                  shape_.size() == 1 ? "a vector of " : "", join_sizes(as_written(shape_))),
      layer_.span, std::move(hint));
}

Size LayerCounter::option(const LayerSpec& spec, std::string_view key,
                          const Size& otherwise) const {
  const Json* json = spec.json.find(key);
  return json != nullptr ? read_size(*json, 1, network_.names) : otherwise;
}

void LayerCounter::require_multiple(const Size& size, const Size& parts, const Json& json,
                                    std::string_view what) const {
  if (size.whole().value_or(0) % parts.whole().value_or(1) == 0) return;
  throw Error(fmt::format("layer {} cannot share {} {} evenly among {}", network_.layers.size() + 1,
                          size.text(), what, parts.text()),
              json.span);
}

/// Records the layer's weights, and tells whether they are an earlier layer's, perhaps transposed.
bool LayerCounter::is_tied(const LayerSpec& spec, const Sizes& matrix) {
  layer_.results[Topic::Weights] = matrix;
  const Json* json = spec.json.find("tied_to");
  if (json == nullptr) return false;
  const std::size_t other = to_size(read_whole(*json, 1, max_layers));
  if (other > network_.layers.size() ||
      !network_.layers[other - 1].results.contains(Topic::Weights)) {
    throw Error(fmt::format("layer {} is not an earlier layer with a weight matrix", other),
                json->span, "layers count from 1, activations included");
  }
  const Sizes& shared = network_.layers[other - 1].results.at(Topic::Weights);
  Sizes transposed = matrix;
  std::swap(transposed[0], transposed[1]);
  if (shared != matrix && shared != transposed) {
    throw Error(fmt::format("this layer needs {} weights, but layer {} has {}", join_sizes(matrix),
                            other, join_sizes(shared)),
                json->span);
  }
  layer_.details += fmt::format(", weights tied to layer {}", other);
  return true;
}

std::string LayerCounter::biases(const LayerSpec& spec, const char* formula) {
  if (spec.flag("bias")) return formula;
  layer_.details += ", no bias";
  return "";
}

/// Keras writes the channels last.
Sizes LayerCounter::as_written(Sizes shape) const {
  if (is_keras() && (form_ == Form::Channels || (form_ == Form::Input && is_image_))) {
    std::rotate(shape.begin(), shape.begin() + 1, shape.end());
  }
  return shape;
}

void LayerCounter::become_flat(Size size) {
  shape_ = {std::move(size)};
  form_ = Form::Flat;
}

/// In Keras, what a 1-D convolution gives is [time, features] already.
void LayerCounter::read_as_sequence() {
  if (!is_keras() || form_ != Form::Channels || shape_.size() != 2) return;
  std::swap(shape_[0], shape_[1]);
  form_ = Form::Sequence;
}

/// The formula for the number of entries in the current shape, and its letters' values.
auto LayerCounter::entries() const -> std::pair<std::string, Values> {
  if (shape_.size() == 1) return {"n", {{"n", shape_[0]}}};
  if (shape_.size() == 3) return {"C*H*W", {{"C", shape_[0]}, {"H", shape_[1]}, {"W", shape_[2]}}};
  if (form_ == Form::Sequence) return {"T*n", {{"T", shape_[0]}, {"n", shape_[1]}}};
  return {"C*L", {{"C", shape_[0]}, {"L", shape_[1]}}};
}

Size LayerCounter::count_entries(Topic topic) {
  const auto [formula, values] = entries();
  return shape_.size() == 1 ? shape_[0] : count(topic, "entries", formula, values);
}

/// A scale and a shift for each channel, or for each feature. Keras normalizes the last axis alone.
void LayerCounter::normalize(const LayerSpec& spec) {
  const bool is_spatial = form_ == Form::Channels || shape_.size() == 3;
  if (spec.kind == LayerKind::BatchNorm || is_keras()) {
    count_parameters("2*C", "", {{"C", form_ == Form::Sequence ? shape_.back() : shape_.front()}});
  } else {
    count_parameters("2*n", "",
                     {{"n", is_spatial ? count_entries(Topic::Parameters) : shape_.back()}});
  }
  if (spec.kind == LayerKind::BatchNorm && is_keras())
    layer_.details += ", its moving mean and variance not trainable";
}

/// On a sequence, the same weights serve every time step.
void LayerCounter::connect(const LayerSpec& spec) {
  read_as_sequence();
  if (form_ == Form::Input && shape_.size() == 2 &&
      network_.convention == Architecture::Convention::PyTorch)
    form_ = Form::Sequence;
  if (form_ != Form::Flat && form_ != Form::Sequence)
    throw misfit("a vector", "put \"flatten\" before it");
  const Size units = read_size(*spec.argument, 1, network_.names);
  const Values values{{"n_in", shape_.back()}, {"n_out", units}, {"T", shape_[0]}};
  layer_.details += ", " + sized(units, "unit");
  const std::string weights = is_tied(spec, {units, shape_.back()}) ? "" : "n_in*n_out";
  count_parameters(weights, biases(spec, "n_out"), values);
  count_cost(Topic::Multiplications, "multiplications",
             form_ == Form::Flat ? "n_in*n_out" : "T*n_in*n_out", values);
  count_variances("n_in", "n_out", values);
  shape_.back() = units;
}

/// Each gate has a matrix for the input, a matrix for the state, and a bias. PyTorch gives each
/// matrix a bias of its own, and so does Keras in a GRU.
void LayerCounter::recur(const LayerSpec& spec) {
  read_as_sequence();
  if (form_ == Form::Channels || shape_.size() > 2) {
    throw misfit("[features] or [time, features]", "put \"flatten\" before it");
  }
  const Size units = read_size(*spec.argument, 1, network_.names);
  const Json* both_ways = spec.json.find("bidirectional");
  const bool is_bidirectional = both_ways != nullptr && read_flag(*both_ways);
  const bool has_two_biases =
      network_.convention == Architecture::Convention::PyTorch || (is_keras() && spec.gates == 3);
  const Values values{{"n_in", shape_.back()}, {"n_h", units}, {"T", shape_[0]}, {"n_dir", 2}};
  layer_.details += ", " + sized(units, "unit") + (is_bidirectional ? " in each direction" : "");
  layer_.letters = is_bidirectional ? "hidden units n_h;directions n_dir" : "hidden units n_h";
  const auto over_gates = [&](const std::string& outside, const std::string& gate) {
    const std::string times = outside + (is_bidirectional ? "n_dir*" : "") +
                              (spec.gates == 1 ? "" : fmt::format("{}*", spec.gates));
    return fmt::format("{}({})", times, gate);
  };
  const std::string matrices = "n_in*n_h + n_h^2";
  count_parameters(over_gates("", matrices + biases(spec, has_two_biases ? " + 2*n_h" : " + n_h")),
                   "", values);
  if (has_two_biases && spec.flag("bias")) layer_.details += ", two biases a gate";
  count_cost(Topic::Multiplications, "multiplications",
             over_gates(shape_.size() == 2 ? "T*" : "", matrices), values);
  const formula::Expr rows =
      formula::combine(formula::Kind::Multiply, {formula::numeral(spec.gates), units.expr()});
  layer_.results[Topic::Weights] = {Size::of(rows, layer_.span), shape_.back()};
  shape_.back() = is_bidirectional ? count(Topic::Shape, "features", "n_dir*n_h", values) : units;
  form_ = Form::Sequence;
  if (!spec.flag("sequences") || shape_.size() == 1) become_flat(shape_.back());
}

/// With `vocabulary` the input is a row of tokens; without it, one token as a one-hot vector.
void LayerCounter::embed(const LayerSpec& spec) {
  if (form_ != Form::Flat) throw misfit("a vector of tokens", "write the input as [tokens]");
  const Size tokens = option(spec, "vocabulary", shape_[0]);
  const Size size = read_size(*spec.argument, 1, network_.names);
  layer_.details += fmt::format(", {} of size {}", sized(tokens, "vector"), size.text());
  count_parameters(is_tied(spec, {tokens, size}) ? "" : "V*d", "", {{"V", tokens}, {"d", size}});
  if (spec.json.find("vocabulary") == nullptr) return become_flat(size);
  shape_.push_back(size);
  form_ = Form::Sequence;
}

/// The heads share out four d x d matrices: for queries, keys, values and the output. The scores
/// QKᵀ and their product with V each take T^2*d multiplications, however many heads there are.
void LayerCounter::attend(const LayerSpec& spec) {
  read_as_sequence();
  if (shape_.size() != 2 || form_ == Form::Channels)
    throw misfit("[tokens, features]", "write the input like [10, 64]");
  form_ = Form::Sequence;
  const Size heads = read_size(*spec.argument, 1, network_.names);
  require_multiple(shape_[1], heads, *spec.argument, "features");
  Values values{{"T", shape_[0]}, {"d", shape_[1]}};
  layer_.details += ", " + sized(heads, "head");
  layer_.letters = "tokens T;features d";
  layer_.results[Topic::Weights] = {shape_[1], shape_[1]};
  const bool has_biases = !biases(spec, "d").empty();
  const char* attention = has_biases ? "4*(d^2 + d)" : "4*d^2";
  std::string products = "4*T*d^2 + 2*T^2*d";
  if (spec.kind == LayerKind::Attention) {
    count_parameters(attention, "", values);
  } else {
    values["f"] = read_size(required_member(spec.json, "feed_forward", "a transformer block"), 1,
                            network_.names);
    layer_.details += ", feed-forward width " + values["f"].text();
    layer_.letters += ";feed-forward width f";
    products += " + 2*T*d*f";
    const Values parts{
        {"attention", count(Topic::Parameters, "attention", attention, values)},
        {"dense", count(Topic::Parameters, "dense",
                        has_biases ? "(d*f + f) + (f*d + d)" : "d*f + f*d", values)},
        {"norms", count(Topic::Parameters, "norms", has_biases ? "2*(2*d)" : "2*d", values)}};
    layer_.results[Topic::Parameters] = {
        line(Topic::Parameters, "parameters", formula::parse("attention + dense + norms"), parts)};
  }
  count_cost(Topic::Multiplications, "multiplications", products, values);
}

}  // namespace gradstep::problem
