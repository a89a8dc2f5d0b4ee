// Walks an architecture layer by layer. Each count is worked out from the formula that is printed.
#pragma once

#include <array>

#include "problem/architecture.hpp"
#include "problem/layer_spec.hpp"

namespace gradstep::problem {

class LayerCounter {
 public:
  /// `network` has all but its layers. Its input has any channels first, which `is_image` tells.
  LayerCounter(Architecture network, bool is_image, CountEdit edit);

  void add(const LayerSpec& spec);
  Architecture finish() { return std::move(network_); }

 private:
  using Topic = Count::Topic;
  using Values = std::map<std::string, Size>;

  /// What the axes mean. An input of two axes is channels or a sequence, as its first layer reads
  /// it.
  enum class Form { Flat, Input, Channels, Sequence };

  /// The window of a convolution or pooling, with one entry for each spatial axis.
  struct Window {
    Sizes kernel, stride, padding, dilation, output_padding;
    bool is_same = false;
    bool is_transposed = false;

    bool is_dilated() const;
    std::string describe() const;
  };

  // In layer_counter.cpp.
  void count_layer(const LayerSpec& spec);
  Size count(Topic topic, std::string name, std::string_view text, const Values& values);
  Size line(Topic topic, std::string name, const formula::Expr& formula, const Values& values);
  void count_parameters(const std::string& weights, const std::string& biases,
                        const Values& values);
  void count_cost(Topic topic, std::string name, std::string_view text, const Values& values);
  void count_variances(const std::string& fan_in, const std::string& fan_out, const Values& values);
  Error misfit(std::string_view needs, std::string hint) const;
  Size option(const LayerSpec& spec, std::string_view key, const Size& otherwise) const;
  void require_multiple(const Size& size, const Size& parts, const Json& json,
                        std::string_view what) const;
  bool is_tied(const LayerSpec& spec, const Sizes& matrix);
  std::string biases(const LayerSpec& spec, const char* formula);
  bool is_keras() const { return network_.convention == Architecture::Convention::Keras; }
  Sizes as_written(Sizes shape) const;
  void become_flat(Size size);
  void read_as_sequence();
  std::pair<std::string, Values> entries() const;
  Size count_entries(Topic topic);
  void normalize(const LayerSpec& spec);
  void connect(const LayerSpec& spec);
  void recur(const LayerSpec& spec);
  void embed(const LayerSpec& spec);
  void attend(const LayerSpec& spec);
  // In layer_windows.cpp.
  void require_channels();
  std::size_t spatial_axes() const { return shape_.size() - 1; }
  std::string axis_name(std::size_t axis) const;
  Sizes per_axis(const Json* json, std::int64_t least, const Sizes& otherwise) const;
  Window read_window(const LayerSpec& spec, const Json& kernel) const;
  Size output_size(const Window& window, std::size_t axis);
  void widen_field(const Window& window);
  void slide(const Window& window);
  void convolve(const LayerSpec& spec);
  void pool(const LayerSpec& spec);

  Architecture network_;
  bool is_image_;
  CountEdit edit_;
  CountedLayer layer_;
  Sizes shape_;  ///< With any channels first.
  Form form_;
  /// A unit sees `field_` inputs along each axis, and its neighbour's view is `jump_` further on.
  std::array<Size, 2> field_{1, 1};
  std::array<Size, 2> jump_{1, 1};
  bool has_field_ = true;
};

}  // namespace gradstep::problem
