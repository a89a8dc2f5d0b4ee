// Walks an architecture layer by layer. Each count is worked out from the formula that is printed.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/size.hpp"
#include "base/text.hpp"
#include "problem/fields.hpp"
#include "problem/layer_spec.hpp"
#include "problem/limits.hpp"
#include "problem/sections.hpp"
#include "problem/whole.hpp"

namespace gradstep::problem {
namespace {

using Topic = Count::Topic;

std::string join_sizes(const Sizes& sizes) {
  return fmt::format("{}", fmt::join(sizes, " x "));
}

/// One number where all axes agree.
std::string brief_sizes(const Sizes& sizes) {
  return sizes.front() == sizes.back() ? std::to_string(sizes.front()) : join_sizes(sizes);
}

/// The window of a convolution or pooling, with one entry for each spatial axis.
struct Window {
  Sizes kernel, stride, padding;
  bool same = false;

  std::string describe() const {
    return fmt::format("stride {}, padding {}", brief_sizes(stride),
                       same ? "same" : brief_sizes(padding));
  }
};

class Counter {
 public:
  Counter(Sizes input, CountEdit edit)
      : edit_(std::move(edit)),
        network_{input},
        shape_(std::move(input)),
        form_(shape_.size() == 1 ? Form::Flat : Form::Input) {}

  void add(const LayerSpec& spec) {
    layer_ = {.kind = spec.name, .span = spec.json.span};
    matrices_.emplace_back();
    count_layer(spec);
    layer_.shape = shape_;
    if (form_ == Form::Input || form_ == Form::Channels) {
      layer_.receptive_field = std::max(field_[0], field_[1]);
    }
    network_.parameters = within_limit(network_.parameters + layer_.parameters, layer_.span);
    network_.layers.push_back(std::move(layer_));
  }

  Architecture finish() { return std::move(network_); }

 private:
  /// What the axes mean. An input of two axes is channels or a sequence, as its first layer reads
  /// it.
  enum class Form { Flat, Input, Channels, Sequence };

  void count_layer(const LayerSpec& spec) {
    switch (spec.kind) {
      case LayerKind::Convolution: convolve(spec); break;
      case LayerKind::Pooling: pool(spec); break;
      case LayerKind::GlobalPooling: pool_globally(); break;
      case LayerKind::Dense: connect(spec); break;
      case LayerKind::Recurrent: recur(spec); break;
      case LayerKind::Embedding: embed(spec); break;
      case LayerKind::Flatten: flatten(); break;
      case LayerKind::BatchNorm:
        scale_and_shift("C", form_ == Form::Sequence ? shape_.back() : shape_.front());
        break;
      case LayerKind::LayerNorm:
        scale_and_shift("n",
                        form_ == Form::Channels || shape_.size() == 3 ? entries() : shape_.back());
        break;
      case LayerKind::Weightless: break;
    }
  }

  std::int64_t count(Topic topic, std::string name, std::string_view text, const Bindings& values) {
    const formula::Expr expr = edit_ ? edit_(topic, formula::parse(text)) : formula::parse(text);
    const std::int64_t result = evaluate_whole(expr, values, layer_.span);
    layer_.working.push_back({topic, std::move(name), expr, substitute(expr, values), result});
    return result;
  }

  Error misfit(std::string_view needs, std::string hint) const {
    return Error(
        fmt::format("layer {} needs {}, but its input is {}", network_.layers.size() + 1, needs,
                    shape_.size() == 1 ? "a vector of " + join_sizes(shape_) : join_sizes(shape_)),
        layer_.span, std::move(hint));
  }

  /// A sequence's features are its channels, and its time steps the spatial axis.
  void require_channels() {
    if (form_ == Form::Flat) {
      throw misfit("channels and a spatial axis",
                   "write an input as [channels, length] or [channels, height, width]");
    }
    if (form_ == Form::Sequence) std::swap(shape_[0], shape_[1]);
    form_ = Form::Channels;
  }

  std::size_t spatial_axes() const { return shape_.size() - 1; }

  Sizes per_axis(const Json& json, std::int64_t least) const {
    Sizes sizes = read_sizes(json, least);
    if (sizes.size() == 1) sizes.resize(spatial_axes(), sizes.front());
    if (sizes.size() == spatial_axes()) return sizes;
    throw Error(fmt::format("\"{}\" has {}, but the input {} has {}", json.key.text,
                            count_of(sizes.size(), "size"), join_sizes(shape_),
                            count_of(spatial_axes(), "spatial axis", "spatial axes")),
                json.span, "channels come first: a grey image is [1, height, width]");
  }

  Window read_window(const LayerSpec& spec, const Json& kernel) const {
    Window window{per_axis(kernel, 1), Sizes(spatial_axes(), 1), Sizes(spatial_axes(), 0)};
    if (spec.kind == LayerKind::Pooling) window.stride = window.kernel;
    if (const Json* stride = spec.json.find("stride")) window.stride = per_axis(*stride, 1);
    if (const Json* padding = spec.json.find("padding")) {
      if (padding->is_string() && !decimal_in(*padding)) {
        window.same = read_word(*padding, padding_words) == 1;
      } else {
        window.padding = per_axis(*padding, 0);
      }
    }
    return window;
  }

  std::string axis_name(std::size_t axis) const {
    return spatial_axes() == 1 ? "length" : axis == 0 ? "height" : "width";
  }

  std::int64_t output_size(const Window& window, std::size_t axis) {
    const std::string size = spatial_axes() == 1 ? "L" : axis == 0 ? "H" : "W";
    const std::int64_t input = shape_[axis + 1], kernel = window.kernel[axis];
    Bindings values{
        {size, input}, {"K", kernel}, {"S", window.stride[axis]}, {"P", window.padding[axis]}};
    if (window.same && kernel % 2 == 0) {
      // An even kernel pads one side more than the other, so there is no one P.
      return count(Topic::Shape, axis_name(axis), "floor((" + size + " - 1)/S) + 1", values);
    }
    if (window.same) {
      const bool shown = axis > 0 && kernel == window.kernel[0];
      values.back().value =
          shown ? kernel / 2 : count(Topic::Shape, "padding", "(K - 1)/2", values);
    }
    if (input + 2 * values.back().value < kernel) {
      throw misfit("room for a window of " + join_sizes(window.kernel),
                   "add padding, or use a smaller window");
    }
    return count(Topic::Shape, axis_name(axis), "floor((" + size + " + 2*P - K)/S) + 1", values);
  }

  /// A unit sees R inputs along an axis, and its neighbour's view is J inputs further on.
  void widen_field(const Window& window) {
    const bool square = window.kernel.front() == window.kernel.back() &&
                        window.stride.front() == window.stride.back() && field_[0] == field_[1] &&
                        jump_[0] == jump_[1];
    for (std::size_t axis = 0; axis < (square ? 1 : 2); ++axis) {
      const std::string along = square ? "" : " in " + axis_name(axis);
      const Bindings values{{"R", field_[axis]},
                            {"J", jump_[axis]},
                            {"K", window.kernel[axis]},
                            {"S", window.stride[axis]}};
      field_[axis] =
          count(Topic::ReceptiveField, "receptive field" + along, "R + (K - 1)*J", values);
      if (window.stride[axis] > 1)
        jump_[axis] = count(Topic::ReceptiveField, "jump" + along, "J*S", values);
    }
    if (square) {
      field_[1] = field_[0];
      jump_[1] = jump_[0];
    }
  }

  void slide(const Window& window) {
    Sizes output = shape_;
    for (std::size_t axis = 0; axis < spatial_axes(); ++axis)
      output[axis + 1] = output_size(window, axis);
    shape_ = output;
    widen_field(window);
  }

  /// Whether the layer reuses an earlier matrix, which may be transposed.
  bool is_tied(const LayerSpec& spec, const Sizes& matrix) {
    matrices_.back() = matrix;
    const Json* json = spec.json.find("tied_to");
    if (json == nullptr) return false;
    const std::size_t other = to_size(read_whole(*json, 1, max_layers));
    if (other > network_.layers.size() || matrices_[other - 1].empty()) {
      throw Error(fmt::format("layer {} is not an earlier layer with a weight matrix", other),
                  json->span, "layers count from 1, activations included");
    }
    Sizes transposed = matrix;
    std::swap(transposed[0], transposed[1]);
    if (matrices_[other - 1] != matrix && matrices_[other - 1] != transposed) {
      throw Error(fmt::format("this layer needs {} weights, but layer {} has {}",
                              join_sizes(matrix), other, join_sizes(matrices_[other - 1])),
                  json->span);
    }
    layer_.details += fmt::format(", weights tied to layer {}", other);
    return true;
  }

  /// Either formula is empty where the layer has no such parameters of its own.
  void count_parameters(const std::string& weights, const std::string& biases,
                        const Bindings& values) {
    const std::string both = weights + (weights.empty() || biases.empty() ? "" : " + ") + biases;
    if (!both.empty()) layer_.parameters = count(Topic::Parameters, "parameters", both, values);
  }

  std::string biases(const LayerSpec& spec, const char* formula) {
    if (spec.flag("bias")) return formula;
    layer_.details += ", no bias";
    return "";
  }

  void convolve(const LayerSpec& spec) {
    require_channels();
    const Window window = read_window(spec, required_member(spec.json, "kernel", "a convolution"));
    const std::int64_t filters = spec.size(), channels = shape_[0];
    if (spatial_axes() == 1) layer_.kind = "1-D " + layer_.kind;
    layer_.details = fmt::format(", {} of {}, {}", count_of(filters, "filter"),
                                 join_sizes(window.kernel), window.describe());
    slide(window);
    shape_[0] = filters;
    Sizes matrix{filters, channels};
    for (const std::int64_t size : window.kernel) matrix.push_back(size);
    const std::string area = spatial_axes() == 1 ? "K" : matrix[2] == matrix[3] ? "K*K" : "K_h*K_w";
    const std::string weights = is_tied(spec, matrix) ? "" : area + "*C_in*C_out";
    count_parameters(weights, biases(spec, "C_out"),
                     {{"K", matrix[2]},
                      {"K_h", matrix[2]},
                      {"K_w", matrix.back()},
                      {"C_in", channels},
                      {"C_out", filters}});
  }

  void pool(const LayerSpec& spec) {
    require_channels();
    const Window window = read_window(spec, *spec.argument);
    layer_.details += fmt::format(", window {}, {}", join_sizes(window.kernel), window.describe());
    slide(window);
  }

  void pool_globally() {
    require_channels();
    become_flat(shape_[0]);
  }

  void become_flat(std::int64_t size) {
    shape_ = {size};
    form_ = Form::Flat;
  }

  std::int64_t entries(Topic topic = Topic::Parameters) {
    if (shape_.size() == 1) return shape_[0];
    if (shape_.size() == 3) {
      return count(topic, "entries", "C*H*W",
                   {{"C", shape_[0]}, {"H", shape_[1]}, {"W", shape_[2]}});
    }
    const auto [rows, columns] =
        form_ == Form::Sequence ? std::pair{"T", "n"} : std::pair{"C", "L"};
    return count(topic, "entries", fmt::format("{}*{}", rows, columns),
                 {{rows, shape_[0]}, {columns, shape_[1]}});
  }

  void flatten() { become_flat(entries(Topic::Shape)); }

  void scale_and_shift(const std::string& symbol, std::int64_t size) {
    count_parameters("2*" + symbol, "", {{symbol, size}});
  }

  /// On a sequence, the same weights serve every time step.
  void connect(const LayerSpec& spec) {
    if (form_ != Form::Flat && form_ != Form::Sequence)
      throw misfit("a vector", "put \"flatten\" before it");
    const std::int64_t inputs = shape_.back(), units = spec.size();
    layer_.details += ", " + count_of(units, "unit");
    const std::string weights = is_tied(spec, {units, inputs}) ? "" : "n_in*n_out";
    count_parameters(weights, biases(spec, "n_out"), {{"n_in", inputs}, {"n_out", units}});
    shape_.back() = units;
  }

  /// Each gate has a matrix for the input, a matrix for the state and one bias.
  void recur(const LayerSpec& spec) {
    if (form_ == Form::Channels || shape_.size() > 2) {
      throw misfit("[features] or [time, features]", "put \"flatten\" before it");
    }
    const std::int64_t inputs = shape_.back(), units = spec.size();
    layer_.details += ", " + count_of(units, "unit");
    const std::string gate = "n_in*n_h + n_h*n_h" + biases(spec, " + n_h");
    count_parameters(spec.gates == 1 ? gate : fmt::format("{}*({})", spec.gates, gate), "",
                     {{"n_in", inputs}, {"n_h", units}});
    shape_.back() = units;
    form_ = Form::Sequence;
    if (!spec.flag("sequences") || shape_.size() == 1) become_flat(units);
  }

  /// With `vocabulary` the input is a row of tokens; without it, one token as a one-hot vector.
  void embed(const LayerSpec& spec) {
    if (form_ != Form::Flat) throw misfit("a vector of tokens", "write the input as [tokens]");
    const Json* vocabulary = spec.json.find("vocabulary");
    const std::int64_t tokens =
        vocabulary != nullptr ? read_whole(*vocabulary, 1, max_size) : shape_[0];
    const std::int64_t size = spec.size();
    layer_.details += fmt::format(", {} of size {}", count_of(tokens, "vector"), size);
    count_parameters(is_tied(spec, {tokens, size}) ? "" : "V*d", "", {{"V", tokens}, {"d", size}});
    if (vocabulary == nullptr) {
      become_flat(size);
    } else {
      shape_.push_back(size);
      form_ = Form::Sequence;
    }
  }

  CountEdit edit_;
  Architecture network_;
  CountedLayer layer_;
  Sizes shape_;
  Form form_;
  std::vector<Sizes> matrices_;  ///< Each layer's weights, outputs first; empty if it has none.
  std::array<std::int64_t, 2> field_{1, 1};
  std::array<std::int64_t, 2> jump_{1, 1};
};

Sizes read_input(const Json& json) {
  Sizes input = read_sizes(json, 1);
  if (input.size() > 3) {
    throw Error(fmt::format("the input has {} axes, but at most 3 are allowed", input.size()),
                json.span, "leave out the batch size: an image is [channels, height, width]");
  }
  if (input.size() == 3 && input[0] > 4 && input[1] > 4 && (input[2] == 1 || input[2] == 3)) {
    throw Error(
        "this input seems to have its channels last", json.span,
        fmt::format("channels come first: write [{}, {}, {}]", input[2], input[0], input[1]));
  }
  return input;
}

Architecture counted(const Json& json, const CountEdit& edit) {
  constexpr std::string_view section = "\"architecture\"";
  require_keys(json, architecture_keys, section);
  Counter counter(read_input(required_member(json, "input", section)), edit);
  const Json& layers = required_member(json, "layers", section);
  if (!layers.is_array() || layers.items.empty() || layers.items.size() > max_layers) {
    throw wrong_type(layers, fmt::format("a list of 1 to {} layers", max_layers));
  }
  for (const Json& layer : layers.items) counter.add(read_layer(layer));
  Architecture network = counter.finish();
  network.stated = json;
  return network;
}

}  // namespace

Architecture read_architecture(const Json& json) {
  return counted(json, {});
}

Architecture recounted(const Architecture& network, const CountEdit& edit) {
  return counted(network.stated, edit);
}

}  // namespace gradstep::problem
