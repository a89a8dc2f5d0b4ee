#include "catalog/functions.hpp"

#include <utility>

#include "base/spelling.hpp"

namespace gradstep::catalog {
namespace {

using number::Operation;
using enum Function::Kind;

// A problem's `kinks` reach these formulas as relu_at_zero, step_at_zero, sign_at_zero,
// abs_at_zero, and the shares that the first and the second of two tied arguments get: first_at_tie
// and second_at_tie.
constexpr std::string_view relu_corner =
    "meets the corner at 0, where the slope of ReLU is taken as {relu_at_zero}";
constexpr std::string_view tie = "meets a tie, where {ties}";

constexpr Function function_rows[] = {
    {.signature = "identity(z)", .kind = Activation, .definition = "z", .slopes = {"1"}},
    {.signature = "sigmoid(z)",
     .kind = Activation,
     .definition = "1/(1 + exp(-z))",
     .operation = Operation::Logistic,
     .slopes = {"a*(1 - a)"}},
    {.signature = "tanh(z)",
     .kind = Activation,
     .description = "the hyperbolic tangent",
     .operation = Operation::Tanh,
     .slopes = {"1 - a^2"}},
    {.signature = "relu(z)",
     .kind = Activation,
     .definition = "max(0, z)",
     .slopes = {"above(z, 0, relu_at_zero)"},
     .slope_in_words = "is 1 for a positive input and 0 for a negative one",
     .kink = "z == 0",
     .kink_note = relu_corner},
    {.signature = "leaky_relu(z, slope=0.01)",
     .kind = Activation,
     .definition = "max(0, z) + slope*min(0, z)",
     .slopes = {"slope + (1 - slope)*above(z, 0, relu_at_zero)", "min(0, z)"},
     .slope_in_words = "is 1 for a positive input and the leak for a negative one",
     .kink = "z == 0",
     .kink_note = relu_corner},
    {.signature = "elu(z)",
     .kind = Activation,
     .definition = "max(0, z) + (exp(min(0, z)) - 1)",
     .slopes = {"exp(min(0, z))"},
     .slope_in_words = "is 1 for a positive input and its exponential for a negative one"},
    {.signature = "softplus(z)",
     .kind = Activation,
     .definition = "ln(1 + exp(z))",
     .stable = "max(z, 0) + ln1p(exp(-abs(z)))",
     .slopes = {"sigmoid(z)"}},
    {.signature = "silu(z)",
     .kind = Activation,
     .definition = "z*sigmoid(z)",
     .slopes = {"sigmoid(z)*(1 + z*(1 - sigmoid(z)))"}},
    {.signature = "gelu(z)",
     .kind = Activation,
     .description = "z times the standard normal distribution function at z",
     .stable = "z*erfc(-z/sqrt(2))/2",
     .slopes = {"erfc(-z/sqrt(2))/2 + z*exp(-z^2/2)/sqrt(2*pi)"},
     .slope_in_words = "is the normal distribution function plus the input times the density"},
    {.signature = "step(z)",
     .kind = Activation,
     .description = "1 above 0 and 0 below; 1 at 0 unless kinks says otherwise",
     .stable = "above(z, 0, step_at_zero)",
     .slopes = {"0"},
     .kink = "z == 0",
     .kink_note = "meets the jump at 0, where step is taken as {step_at_zero}"},
    {.signature = "sign(z)",
     .kind = Activation,
     .description = "1 above 0 and -1 below; 0 at 0 unless kinks says otherwise",
     .operation = Operation::Sign,
     .slopes = {"0"},
     .kink = "z == 0",
     .kink_note = "meets the jump at 0, where sign is taken as {sign_at_zero}"},
    {.signature = "softmax(z, mask=none)",
     .kind = Activation,
     .description = "exp(z)/sum(exp(z)) of a vector or of each row, without where mask is 0",
     .adjoint = "a*(g - row_sum(g*a))"},

    {.signature = "exp(z)",
     .description = "e to the power z",
     .operation = Operation::Exp,
     .slopes = {"a"}},
    {.signature = "ln(z)",
     .description = "the natural logarithm",
     .operation = Operation::Ln,
     .slopes = {"1/z"}},
    {.signature = "log(z)",
     .description = "the natural logarithm",
     .operation = Operation::Ln,
     .slopes = {"1/z"}},
    {.signature = "log2(z)",
     .description = "the logarithm to base 2",
     .operation = Operation::Log2,
     .slopes = {"1/(z*ln(2))"}},
    {.signature = "log10(z)",
     .description = "the logarithm to base 10",
     .operation = Operation::Log10,
     .slopes = {"1/(z*ln(10))"}},
    {.signature = "sqrt(z)",
     .description = "the square root",
     .operation = Operation::Sqrt,
     .slopes = {"1/(2*sqrt(z))"}},
    {.signature = "abs(z)",
     .description = "the absolute value",
     .operation = Operation::Abs,
     .slopes = {"sign(z) + abs_at_zero*(z == 0)"},
     .kink = "z == 0",
     .kink_note = "meets the corner at 0, where the slope of abs is taken as {abs_at_zero}"},
    {.signature = "sin(z)",
     .description = "the sine, in radians",
     .operation = Operation::Sin,
     .slopes = {"cos(z)"}},
    {.signature = "cos(z)",
     .description = "the cosine, in radians",
     .operation = Operation::Cos,
     .slopes = {"-sin(z)"}},
    {.signature = "tan(z)",
     .description = "the tangent, in radians",
     .operation = Operation::Tan,
     .slopes = {"1/cos(z)^2"}},
    {.signature = "floor(z)",
     .description = "the whole number at or below z",
     .operation = Operation::Floor,
     .slopes = {"0"}},
    {.signature = "ceil(z)",
     .description = "the whole number at or above z",
     .stable = "-floor(-z)",
     .slopes = {"0"}},
    {.signature = "round(z)",
     .description = "the nearest whole number, halves away from zero",
     .operation = Operation::Round,
     .slopes = {"0"}},
    {.signature = "max(p, q)",
     .description = "the larger, entry by entry",
     .operation = Operation::Max,
     .slopes = {"above(p, q, first_at_tie)", "above(q, p, second_at_tie)"},
     .kink = "p == q",
     .kink_note = tie},
    {.signature = "min(p, q)",
     .description = "the smaller, entry by entry",
     .operation = Operation::Min,
     .slopes = {"above(q, p, first_at_tie)", "above(p, q, second_at_tie)"},
     .kink = "p == q",
     .kink_note = tie},
    {.signature = "clip(x, lo, hi)",
     .definition = "min(max(x, lo), hi)",
     .kink = "(x == lo) + (x == hi)",
     .kink_note = tie},
    {.signature = "stop_gradient(z)",
     .description = "z, through which no gradient flows",
     .definition = "z",
     .slopes = {"0"}},

    {"sum(x, per=none)", Tensor, "of all entries, or per=column or per=row"},
    {"mean(x, per=none)", Tensor, "of all entries, or per=column or per=row"},
    {"var(x, per=none)", Tensor, "the variance, dividing by N; or per=column or per=row"},
    {"max(x, per=none)", Tensor, "the largest entry, or per=column or per=row"},
    {"min(x, per=none)", Tensor, "the smallest entry, or per=column or per=row"},
    {"dot(p, q)", Tensor, "the sum of the products of two vectors' entries"},
    {"norm(x)", Tensor, "the square root of the sum of squares"},
    {"outer(p, q)", Tensor, "the matrix of all products of two vectors' entries"},
    {"transpose(M)", Tensor, "rows become columns; also written M^T"},
    {"inverse(M)", Tensor, "the inverse of a square matrix"},
    {"det(M)", Tensor, "the determinant"},
    {"trace(M)", Tensor, "the sum of a square matrix's diagonal"},
    {"diag(x)", Tensor, "the diagonal matrix of a vector, or the diagonal of a matrix"},
    {"flatten(x)", Tensor, "all entries as a vector, row by row"},
    {"concat(parts)", Tensor, "vectors end to end, or matrices one above the other"},
    {"zeros(sizes)", Tensor, "a vector, matrix or tensor of 0s"},
    {"ones(sizes)", Tensor, "a vector, matrix or tensor of 1s"},
    {"eye(n)", Tensor, "the identity matrix"},
    {"conv(x, K, stride=1, padding=0, bias=none, dilation=1, groups=1)", Tensor,
     "convolution, the kernel not flipped"},
    {"conv_transpose(x, K, stride=1, padding=0, bias=none, dilation=1, groups=1, output_padding=0)",
     Tensor, "transposed convolution: each input adds its multiple of the kernel"},
    {"hardmax(z)", Tensor, "1 at the first largest entry, and 0 elsewhere"},
    {"update_count(samples, batch_size, epochs=1)", Tensor,
     "the updates in that many epochs, a last smaller batch included"},
    {"epoch_count(updates, samples, batch_size)", Tensor, "the epochs that so many updates make"},
    {"maxpool(x, size, stride=none)", Tensor, "each window's largest; the stride is the size"},
    {"avgpool(x, size, stride=none)", Tensor, "each window's mean; the stride is the size"},
    {"normalize(x, per=none, epsilon=none)", Tensor,
     "(x - mean)/sqrt(variance + epsilon), the variance over N"},

    {"above(p, q, at_tie)", Internal, "1 where p > q, 0 where p < q, and at_tie between"},
    {"row_sum(x)", Internal, "the sum of a vector, or of each row"},
    {"mass(y)", Internal, "row_sum of a target, which solutions leave out where it is 1"},
    {"log_softmax(z)", Internal, "ln(softmax(z)) without underflow"},
    {"ratio(p, q)", Internal, "p/q, but 0 where p is 0"},
    {.signature = "ln1p(z)", .kind = Internal, .operation = Operation::Ln1p},
    {.signature = "erfc(z)",
     .kind = Internal,
     .operation = Operation::Erfc,
     .slopes = {"-2*exp(-z^2)/sqrt(pi)"}},
    {.signature = "times_ln(p, q)",
     .kind = Internal,
     .definition = "p*ln(q)",
     .operation = Operation::TimesLn,
     .slopes = {"ln(q)", "ratio(p, q)"}},
    {.signature = "huber(r)",
     .kind = Internal,
     .definition = "min(abs(r), 1)^2/2 + max(abs(r) - 1, 0)",
     .slopes = {"clip(r, -1, 1)"}},
};

constexpr std::pair<std::string_view, std::string_view> other_names[] = {
    {"linear", "identity"},  {"logistic", "sigmoid"}, {"swish", "silu"},
    {"heaviside", "step"},   {"logsig", "sigmoid"},   {"tansig", "tanh"},
    {"purelin", "identity"}, {"poslin", "relu"},      {"hardlim", "step"}};

}  // namespace

std::span<const Function> functions() {
  return function_rows;
}

const Function* find_function(std::string_view name) {
  for (const Function& row : function_rows) {
    if (row.is_named(name)) return &row;
  }
  return nullptr;
}

const Function* find_activation(std::string_view typed) {
  for (const Function& row : function_rows) {
    if (row.kind == Activation && same_name(typed, row.name())) return &row;
  }
  for (const auto& [other, name] : other_names) {
    if (same_name(typed, other)) return find_function(name);
  }
  return nullptr;
}

}  // namespace gradstep::catalog
