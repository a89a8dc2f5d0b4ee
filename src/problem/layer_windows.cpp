// The counts of the layers that slide a window: convolutions, transposed ones, and pooling.
//
// A kernel of K entries with dilation D spans D(K - 1) + 1 inputs. A transposed convolution gives
// the size of the input that an ordinary one would take down to its own input's.
#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "problem/fields.hpp"
#include "problem/layer_counter.hpp"

namespace gradstep::problem {
namespace {

/// One size where all axes agree.
std::string brief_sizes(const Sizes& sizes) {
  return sizes.front() == sizes.back() ? sizes.front().text() : join_sizes(sizes);
}

bool all_are(const Sizes& sizes, std::int64_t number) {
  return std::ranges::all_of(sizes, [&](const Size& size) { return size == number; });
}

}  // namespace

bool LayerCounter::Window::is_dilated() const {
  return !all_are(dilation, 1);
}

std::string LayerCounter::Window::describe() const {
  return fmt::format(
      "stride {}, padding {}{}{}", brief_sizes(stride), is_same ? "same" : brief_sizes(padding),
      is_dilated() ? ", dilation " + brief_sizes(dilation) : "",
      all_are(output_padding, 0) ? "" : ", output padding " + brief_sizes(output_padding));
}

/// A sequence's features are its channels, and its time steps the spatial axis.
void LayerCounter::require_channels() {
  if (form_ == Form::Flat) {
    throw misfit("channels and a spatial axis",
                 is_keras() ? "write an input as [length, channels] or [height, width, channels]"
                            : "write an input as [channels, length] or [channels, height, width]");
  }
  if (form_ == Form::Sequence) std::swap(shape_[0], shape_[1]);
  form_ = Form::Channels;
}

std::string LayerCounter::axis_name(std::size_t axis) const {
  return spatial_axes() == 1 ? "length" : axis == 0 ? "height" : "width";
}

Sizes LayerCounter::per_axis(const Json* json, std::int64_t least, const Sizes& otherwise) const {
  Sizes sizes = json != nullptr ? read_sizes(*json, least, network_.names) : otherwise;
  if (sizes.size() == 1) sizes.resize(spatial_axes(), Size(sizes.front()));
  if (json == nullptr || sizes.size() == spatial_axes()) return sizes;
  throw Error(fmt::format("\"{}\" has {}, but the input {} has {}", json->key.text,
                          count_of(sizes.size(), "size"), join_sizes(as_written(shape_)),
                          count_of(spatial_axes(), "spatial axis", "spatial axes")),
              json->span,
              is_keras() ? "a grey image is [height, width, 1]"
                         : "channels come first: a grey image is [1, height, width]");
}

auto LayerCounter::read_window(const LayerSpec& spec, const Json& kernel) const -> Window {
  Window window{.kernel = per_axis(&kernel, 1, {}),
                .is_transposed = spec.kind == LayerKind::TransposedConvolution};
  window.stride = per_axis(spec.json.find("stride"), 1,
                           spec.kind == LayerKind::Pooling ? window.kernel : Sizes{1});
  window.dilation = per_axis(spec.json.find("dilation"), 1, {1});
  window.output_padding = per_axis(spec.json.find("output_padding"), 0, {0});
  const Json* padding = spec.json.find("padding");
  const auto is_typed = [&](std::string_view word) { return same_name(trim(padding->text), word); };
  const bool is_word = padding != nullptr && padding->is_string() && !decimal_in(*padding) &&
                       (std::ranges::any_of(padding_words, is_typed) ||
                        (network_.names.givens.empty() && network_.names.letters.empty()));
  window.is_same = is_word && read_word(*padding, padding_words) == 1;
  window.padding = per_axis(is_word ? nullptr : padding, 0, {0});
  return window;
}

Size LayerCounter::output_size(const Window& window, std::size_t axis) {
  const std::string size = spatial_axes() == 1 ? "L" : axis == 0 ? "H" : "W";
  const Size& kernel = window.kernel[axis];
  Values values{{size, shape_[axis + 1]},     {"K", kernel},
                {"S", window.stride[axis]},   {"P", window.padding[axis]},
                {"D", window.dilation[axis]}, {"P_out", window.output_padding[axis]}};
  const std::string span = window.is_dilated() ? "(D*(K - 1) + 1)" : "K";
  std::string formula = fmt::format("floor(({} + 2*P - {})/S) + 1", size, span);
  if (window.is_transposed) {
    const bool adds_padding = !all_are(window.output_padding, 0);
    // Keras fills the gap after the last window too.
    const bool leaves_gaps = is_keras() && !adds_padding && !window.is_dilated() &&
                             window.padding[axis] == 0 && kernel.whole() &&
                             kernel.whole() < window.stride[axis].whole();
    formula = window.is_same || leaves_gaps ? size + "*S"
                                            : fmt::format("({} - 1)*S - 2*P + {}{}", size, span,
                                                          adds_padding ? " + P_out" : "");
  } else if (window.is_same && kernel.whole().value_or(0) % 2 == 0) {
    // An even kernel pads one side more than the other, so there is no one P.
    formula = fmt::format("floor(({} - 1)/S) + 1", size);
  } else if (window.is_same) {
    values["P"] =
        count(Topic::Shape, "padding", window.is_dilated() ? "D*(K - 1)/2" : "(K - 1)/2", values);
    if (axis > 0 && kernel == window.kernel[0] && window.dilation[axis] == window.dilation[0])
      layer_.working.pop_back();
  }
  Size output = count(Topic::Shape, axis_name(axis), formula, values);
  if (output.whole().value_or(1) >= 1) return output;
  if (window.is_transposed)
    throw misfit("less padding", "a transposed convolution's padding is cut off its output");
  throw misfit("room for a window of " + join_sizes(window.kernel),
               "add padding, or use a smaller window");
}

void LayerCounter::widen_field(const Window& window) {
  const auto is_even = [](const Sizes& sizes) { return sizes.front() == sizes.back(); };
  const bool is_square = is_even(window.kernel) && is_even(window.stride) &&
                         is_even(window.dilation) && field_[0] == field_[1] && jump_[0] == jump_[1];
  for (std::size_t axis = 0; axis < (is_square ? 1 : spatial_axes()); ++axis) {
    const std::string along = is_square ? "" : " in " + axis_name(axis);
    const Values values{{"R", field_[axis]},
                        {"J", jump_[axis]},
                        {"K", window.kernel[axis]},
                        {"S", window.stride[axis]},
                        {"D", window.dilation[axis]}};
    field_[axis] = count(Topic::ReceptiveField, "receptive field" + along,
                         window.is_dilated() ? "R + D*(K - 1)*J" : "R + (K - 1)*J", values);
    if (window.stride[axis] != 1)
      jump_[axis] = count(Topic::ReceptiveField, "jump" + along, "J*S", values);
  }
  if (!is_square) return;
  field_[1] = field_[0];
  jump_[1] = jump_[0];
}

void LayerCounter::slide(const Window& window) {
  Sizes output = shape_;
  for (std::size_t axis = 0; axis < spatial_axes(); ++axis)
    output[axis + 1] = output_size(window, axis);
  shape_ = output;
  layer_.letters = spatial_axes() == 1 ? "channels C;length L" : "channels C;height H;width W";
  layer_.letters += ";window K;padding P;stride S";
  if (window.is_dilated()) layer_.letters += ";dilation D";
  // After a transposed convolution, neighbouring units see different numbers of inputs.
  has_field_ = has_field_ && !window.is_transposed;
  if (has_field_) widen_field(window);
}

/// With G groups, each filter sees only its own group's share of the input channels.
void LayerCounter::convolve(const LayerSpec& spec) {
  require_channels();
  const Window window = read_window(spec, required_member(spec.json, "kernel", "a convolution"));
  const Size filters = read_size(*spec.argument, 1, network_.names),
             groups = option(spec, "groups", 1);
  if (spatial_axes() == 1) layer_.kind = "1-D " + layer_.kind;
  layer_.details = fmt::format(", {} filter{} of {}, {}", filters.text(), filters == 1 ? "" : "s",
                               join_sizes(window.kernel), window.describe());
  const Sizes input = shape_;
  slide(window);
  shape_[0] = filters;
  if (groups != 1) {
    require_multiple(input[0], groups, *spec.json.find("groups"), "input channels");
    require_multiple(filters, groups, *spec.json.find("groups"), "filters");
    layer_.details += fmt::format(", {} groups", groups.text());
    layer_.letters += ";groups G";
  }
  // Each weight is used once at each output position; in a transposed convolution, at each input's.
  const Sizes& places = window.is_transposed ? input : shape_;
  const std::string side = window.is_transposed ? "_in" : "_out";
  const Values values{
      {"K", window.kernel[0]}, {"K_h", window.kernel[0]}, {"K_w", window.kernel.back()},
      {"C_in", input[0]},      {"C_out", filters},        {"G", groups},
      {"L" + side, places[1]}, {"H" + side, places[1]},   {"W" + side, places.back()}};
  const std::string area = spatial_axes() == 1                    ? "K"
                           : window.kernel[0] == window.kernel[1] ? "K^2"
                                                                  : "K_h*K_w";
  const std::string depth = groups == 1 ? "C_in" : "(C_in/G)";
  const std::string weights = fmt::format("{}*{}*C_out", area, depth);
  Sizes matrix{filters,
               Size::of(formula::combine(formula::Kind::Divide, {input[0].expr(), groups.expr()}),
                        layer_.span)};
  matrix.insert(matrix.end(), window.kernel.begin(), window.kernel.end());
  const bool has_own_weights = !is_tied(spec, matrix);
  count_parameters(has_own_weights ? weights : "", biases(spec, "C_out"), values);
  count_cost(Topic::Multiplications, "multiplications",
             spatial_axes() == 1 ? fmt::format("{}*L{}", weights, side)
                                 : fmt::format("{0}*H{1}*W{1}", weights, side),
             values);
  count_variances(fmt::format("{}*{}", area, depth), area + "*C_out", values);
}

void LayerCounter::pool(const LayerSpec& spec) {
  require_channels();
  const Window window = read_window(spec, *spec.argument);
  layer_.details += fmt::format(", window {}, {}", join_sizes(window.kernel), window.describe());
  slide(window);
}

}  // namespace gradstep::problem
