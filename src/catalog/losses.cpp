#include "catalog/losses.hpp"

#include "base/spelling.hpp"

namespace gradstep::catalog {
namespace {

using enum Loss::Target;

constexpr Loss loss_rows[] = {
    {"half_squared_error", "half squared error", "sum((yhat - y)^2)/2"},
    {"squared_error", "squared error", "sum((yhat - y)^2)"},
    {"mean_squared_error", "mean squared error", "mean((yhat - y)^2)", Any, "mse"},
    {"absolute_error", "absolute error", "sum(abs(yhat - y))"},
    {"huber", "Huber loss", "sum(huber(yhat - y))"},
    {"binary_cross_entropy", "binary cross-entropy",
     "-sum(times_ln(y, yhat) + times_ln(1 - y, 1 - yhat))", ZeroToOne, "bce"},
    {"cross_entropy", "cross-entropy", "-sum(times_ln(y, yhat))", Distribution,
     "categorical_cross_entropy"},
    {"hinge", "hinge loss", "sum(max(0, 1 - y*yhat))", PlusOrMinusOne},
    {"multiclass_hinge", "multiclass hinge loss",
     "s_y = dot(y, yhat); sum((1 - y)*max(0, yhat - s_y + 1))", Distribution},
};

constexpr LossPair pairs[] = {
    {"sigmoid", "binary_cross_entropy", "yhat - y", "sum(y*softplus(-z) + (1 - y)*softplus(z))"},
    {"softmax", "cross_entropy", "mass(y)*yhat - y", "-sum(y*log_softmax(z))"},
};

}  // namespace

std::span<const Loss> losses() {
  return loss_rows;
}

const Loss* find_loss(std::string_view typed) {
  for (const Loss& row : loss_rows) {
    if (same_name(typed, row.name) || lists(row.other_names, typed)) return &row;
  }
  return nullptr;
}

const LossPair* find_pair(std::string_view activation, std::string_view loss) {
  for (const LossPair& row : pairs) {
    if (row.activation == activation && row.loss == loss) return &row;
  }
  return nullptr;
}

}  // namespace gradstep::catalog
