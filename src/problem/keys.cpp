#include "problem/keys.hpp"

#include <algorithm>

#include "catalog/optimizers.hpp"

namespace gradstep::problem {
namespace {

constexpr Key problem_table[] = {
    {"title", "text", "A heading for the solution."},
    {"note", "text", "A remark that changes no result."},
    {"$schema", "text", "Where an editor finds this schema."},
    {"parameters", "parameters", "The values that are updated, each with its starting value."},
    {"given", "values", "The values that stay fixed, such as one sample's x and y."},
    {"letters", "texts", "Names without values, such as w, x[n], W[m,n] or f()."},
    {"neuron", "text", "The activation of one neuron with weights w and bias b."},
    {"layers", "texts",
     "One activation a layer, for the weights W1, W2, ... and biases b1, b2, ..."},
    {"first_layer", "whole", "The number of the first layer (default 1)."},
    {"layout", "layout", "Whether a unit has a row of W (default) or a column."},
    {"equations", "equations", "Any model, as name = formula lines in order."},
    {"functions", "formulas", "Your own functions, each under a key such as f(z)."},
    {"loss", "text", "One sample's loss, as a name or a formula."},
    {"reduction", "reduction", "How a batch's losses combine (default mean)."},
    {"penalty", "formula", "A formula added once to the loss."},
    {"data", "samples", "The training samples."},
    {"test", "samples", "Samples that are predicted but not trained on."},
    {"dataset", "dataset", "Samples from a CSV file."},
    {"classes", "classes", "The labels, in the order of the outputs."},
    {"gradients", "gradients", "Gradients that the question supplies; a list has one set a step."},
    {"delta", "delta", "Whether a layer's delta is the gradient (default) or minus it."},
    {"assume", "values", "Values that replace computed ones in the first step."},
    {"optimizer", "optimizer", "How the parameters are updated."},
    {"steps", "whole", "How many updates to make."},
    {"epochs", "whole", "How many passes to make over the samples."},
    {"steps_done", "whole", "The updates made before the problem starts."},
    {"batch_size", "whole", "Samples a step (default all)."},
    {"until", "text", "Stop after the first step for which this holds."},
    {"kinks", "kinks", "What to do where a function has no slope."},
    {"round", "round", "How numbers are printed."},
    {"symbols", "formulas", "How your course writes each name."},
    {"ask", "texts", "What the question wants."},
    {"text", "text", "The question in your own words, with $mathematics$ and {{values}}."},
    {"parts", "parts", "Lettered parts with their points, in place of ask."},
    {"architecture", "architecture", "A network without weights, for shapes and counts."},
    {"vary", "vary", "What gradstep generate draws anew for each variant."},
    {"require", "texts", "What must hold in each generated variant."},
};

constexpr Key optimizer_table[] = {
    {"name", "text", "A built-in optimizer, such as gd, momentum or adam."},
    {"convention", "text", "Whose equations to use, such as pytorch."},
    {"learning_rate", "per_parameter",
     "A number, a formula in t and epoch, a list with one rate a step, or line_search."},
    {"rule", "texts", "Your own update equations, in place of a name."},
    {"state", "state", "The optimizer's starting state."},
    {"shared_state", "text", "The parameter by whose step every parameter moves."},
    {"maximize", "flag", "Climb the loss instead."},
    {"project", "project",
     "A formula in theta applied after each update, or one for each parameter."},
};

/// The settings that go with any optimizer that follows the gradient.
constexpr Key gradient_setting_table[] = {
    {"weight_decay", "value", "How strongly weights are pulled to zero."},
    {"clip_norm", "value", "The largest norm of the whole gradient."},
    {"clip_value", "value", "The largest size of one entry of the gradient."},
};

std::vector<Key> catalog_keys(catalog::Quantity::Kind kind, std::string_view type, Keys more = {}) {
  std::vector<Key> keys;
  for (const catalog::Quantity* quantity : catalog::quantities_of_kind(kind)) {
    keys.push_back({quantity->name, type, quantity->description});
  }
  keys.insert(keys.end(), more.begin(), more.end());
  return keys;
}

constexpr Key part_table[] = {
    {"text", "text", "The part in your own words."},
    {"ask", "texts", "What the part wants. Without this, it is marked by hand."},
    {"points", "formula", "Shared evenly by the part's asks (default 1)."},
    {"set", "changes", "Values that differ in this part alone."},
    {"answer", "text", "What the key says."},
};

constexpr Key exam_table[] = {
    {"exam", "text", "The exam's title."},
    {"$schema", "text", "Where an editor finds this schema."},
    {"instructions", "text", "For the cover."},
    {"problems", "problems", "Paths of problem files, from this file's folder, or whole problems."},
    {"versions", "whole", "How many versions to make (default 1)."},
    {"seed", "whole", "The same seed gives the same versions (default 1)."},
    {"paper", "paper", "The size of the paper (default a4)."},
    {"preamble", "text", "The path of a file of LaTeX to add to the preamble."},
    {"choices", "whole", "Make it multiple choice, with this many options."},
    {"exclude", "texts", "Folders of other exams, whose versions this one must not have."},
    {"allow", "texts", "Faults that a version may have after all: kinks, ties, no-gradient."},
    {"follow_through", "formula", "The credit for following from a wrong answer (default 0.5)."},
    {"slip", "credits", "The credit for a named slip, or for each slip by its name (default 0)."},
    {"too_few_digits", "formula", "The credit for an answer that is only too short (default 0)."},
};

constexpr Key repeat_table[] = {
    {"repeat", "text", "The name of the counter, written {t} in the equations."},
    {"from", "whole", "The counter's first value (default 1)."},
    {"to", "whole", "The counter's last value."},
    {"equations", "equations", "The equations to repeat."},
};

constexpr Key dataset_table[] = {
    {"csv", "text", "The file's path, from the problem file's folder."},
    {"x", "texts", "The input columns."},
    {"y", "texts", "The target column or columns."},
    {"missing", "missing", "What an empty or NA cell does to its row (default error)."},
    {"standardize", "flag", "Scale the inputs by the training rows' mean and standard deviation."},
    {"train", "rows", "The training rows (default: all that are not test rows)."},
    {"test", "rows", "The test rows, such as 41-60."},
};

constexpr Key kinks_table[] = {
    {"relu", "formula", "ReLU's slope at 0 (default 0)."},
    {"step", "formula", "The value of step(0) (default 1)."},
    {"sign", "formula", "The value of sign(0) (default 0)."},
    {"abs", "formula", "The slope of abs at 0 (default 0)."},
    {"ties", "ties", "Who gets the gradient at a tie (default first)."},
};

constexpr Key round_table[] = {
    {"decimals", "whole", "Digits after the point."},
    {"significant", "whole", "Significant digits."},
    {"carry", "flag", "Use each rounded value in later lines, as on paper."},
};

constexpr Key range_table[] = {
    {"from", "formula", "The least value."},
    {"to", "formula", "No value is above this."},
    {"step", "formula", "The distance between values (default: one in the last place typed)."},
    {"except", "value", "Values to leave out."},
};

constexpr Key architecture_table[] = {
    {"input", "sizes", "The input's shape, channels first (under keras, last)."},
    {"convention", "convention", "Whose counts and order of axes to use (default textbook)."},
    {"layers", "layers", "The layers in order."},
};

constexpr Key layer_kind_table[] = {
    {"conv", "whole", "A convolution with this many filters."},
    {"conv_transpose", "whole", "A transposed convolution with this many filters."},
    {"pool", "sizes", "Pooling with this window."},
    {"maxpool", "sizes", "Max pooling with this window."},
    {"avgpool", "sizes", "Average pooling with this window."},
    {"dense", "whole", "A fully connected layer with this many units."},
    {"rnn", "whole", "A plain recurrent layer with this many units."},
    {"gru", "whole", "A GRU with this many units."},
    {"lstm", "whole", "An LSTM with this many units."},
    {"embedding", "whole", "An embedding with vectors of this size."},
    {"attention", "whole", "Self-attention with this many heads."},
    {"transformer", "whole", "A transformer encoder block with this many heads."},
    {"dropout", "formula", "Dropout at this rate."},
};

constexpr Key layer_option_table[] = {
    {"kernel", "sizes", "A filter's size."},
    {"stride", "sizes", "The window's step (default 1, or the window for pooling)."},
    {"padding", "padding", "Zeros on each side (default 0), or same or valid."},
    {"output_padding", "sizes", "What a transposed convolution adds to one side of its output."},
    {"dilation", "sizes",
     "The distance between the inputs that a kernel's entries meet (default 1)."},
    {"groups", "whole", "Into how many groups a convolution parts its channels (default 1)."},
    {"bidirectional", "flag", "Whether a recurrent layer runs both ways (default false)."},
    {"feed_forward", "whole", "The width of a transformer block's hidden layer."},
    {"bias", "flag", "Whether the layer has biases (default true)."},
    {"tied_to", "whole", "The earlier layer whose weights this one reuses."},
    {"vocabulary", "whole", "An embedding's number of tokens."},
    {"sequences", "flag", "Whether a recurrent layer gives every time step (default true)."},
};

constexpr std::string_view layout_table[] = {"rows", "columns"};
constexpr std::string_view reduction_table[] = {"mean", "sum"};
constexpr std::string_view delta_table[] = {"gradient", "descent"};
constexpr std::string_view ties_table[] = {"first", "split", "all"};
constexpr std::string_view paper_table[] = {"a4", "letter"};
constexpr std::string_view missing_table[] = {"error", "drop"};
constexpr std::string_view convention_table[] = {"textbook", "pytorch", "keras"};
constexpr std::string_view padding_table[] = {"valid", "same"};

}  // namespace

constexpr Keys problem_keys = problem_table;
constexpr Keys optimizer_keys = optimizer_table;
constexpr Keys part_keys = part_table;
constexpr Keys exam_keys = exam_table;
constexpr Keys repeat_keys = repeat_table;
constexpr Keys dataset_keys = dataset_table;
constexpr Keys kinks_keys = kinks_table;
constexpr Keys round_keys = round_table;
constexpr Keys range_keys = range_table;
constexpr Keys architecture_keys = architecture_table;
constexpr Keys layer_kind_keys = layer_kind_table;
constexpr Keys layer_option_keys = layer_option_table;

constexpr Words layout_words = layout_table;
constexpr Words reduction_words = reduction_table;
constexpr Words delta_words = delta_table;
constexpr Words ties_words = ties_table;
constexpr Words paper_words = paper_table;
constexpr Words missing_words = missing_table;
constexpr Words convention_words = convention_table;
constexpr Words padding_words = padding_table;

Keys setting_keys() {
  static const std::vector<Key> keys =
      catalog_keys(catalog::Quantity::Kind::Setting, "value", gradient_setting_table);
  return keys;
}

Keys state_keys() {
  static const std::vector<Key> keys =
      catalog_keys(catalog::Quantity::Kind::State, "per_parameter");
  return keys;
}

bool has_key(Keys keys, std::string_view name) {
  return std::ranges::find(keys, name, &Key::name) != keys.end();
}

std::vector<std::string> names_of(Keys keys) {
  std::vector<std::string> names;
  for (const Key& key : keys) names.emplace_back(key.name);
  return names;
}

}  // namespace gradstep::problem
