// The conventions, and each one's changes to the optimizers' equations and defaults.
#include "catalog/variations.hpp"

#include "catalog/optimizers.hpp"

namespace gradstep::catalog {
namespace {

constexpr Convention names[] = {
    {"sum", "the velocity sums the gradients"},
    {"update", "the velocity is the step, subtracted"},
    {"velocity", "the velocity is the step, added"},
    {"average", "the velocity averages the gradients"},
    {"outside", "epsilon outside the root"},
    {"inside", "epsilon inside the root"},
    {"error", "error form"},
    {"margin", "margin form"},
    {"target", "supervised form"},
    {"output", "unsupervised form"},
    {"pytorch", "PyTorch"},
    {.name = "keras", .title = "Keras", .decouples_decay = true},
    {"goodfellow", "Goodfellow, Bengio and Courville"},
    {"bishop", "Bishop"},
    {"geron", "Geron"},
    {"prince", "Prince"},
    {"ruder", "Ruder"},
    {"d2l", "Dive into Deep Learning"},
    {"cs231n", "Stanford CS231n"},
    {"iitm", "IIT Madras"},
    {"ng", "Andrew Ng"},
};

constexpr std::string_view with_velocity = "momentum nesterov";
constexpr std::string_view adams = "adam adamw adamax nadam amsgrad";
constexpr bool inside = true;

constexpr Variation variation_rows[] = {
    {with_velocity, "sum pytorch"},
    {.optimizers = with_velocity, .conventions = "iitm", .velocity_letter = "u", .state_lag = 1},
    {with_velocity, "update ruder",
     "velocity = beta*velocity + learning_rate*g; theta = theta - velocity"},
    {with_velocity, "velocity keras goodfellow bishop geron cs231n",
     "velocity = beta*velocity - learning_rate*g; theta = theta + velocity"},
    {with_velocity, "average prince", "velocity = beta*velocity + (1 - beta)*g"},
    {"momentum", "d2l"},
    {"momentum", "ng", "velocity = beta*velocity + (1 - beta)*g"},
    // PyTorch starts its buffer as the first gradient, undampened.
    {.optimizers = "momentum",
     .conventions = "pytorch",
     .equations = "velocity = beta*velocity + (1 - dampening*(t > 1))*g",
     .only_with = "dampening"},
    {.optimizers = "momentum",
     .conventions = "pytorch",
     .equations = "velocity = beta*velocity + (1 - dampening)*g",
     .only_with = "dampening velocity"},
    {"nesterov", "sum average prince", "lookahead = theta - learning_rate*beta*velocity"},
    {"nesterov", "update ruder iitm", "lookahead = theta - beta*velocity"},
    {"nesterov", "velocity goodfellow bishop geron cs231n", "lookahead = theta + beta*velocity"},
    {"nesterov", "pytorch", "theta = theta - learning_rate*(g + beta*velocity)"},
    {"nesterov", "keras", "theta = theta + beta*velocity - learning_rate*g"},

    {"adagrad", "cs231n bishop"},
    {"adagrad", "inside ruder iitm", "", "", inside},
    {"adagrad", "pytorch", "", "epsilon = 1e-10"},
    {"adagrad", "keras", "", "epsilon = 1e-7; accumulator = 0.1", inside},
    {"adagrad", "goodfellow", "", "epsilon = 1e-7"},
    {"adagrad", "d2l", "", "epsilon = 1e-6", inside},
    {"adagrad", "geron", "", "epsilon = 1e-10", inside},

    {"rmsprop", "bishop ng"},
    {"rmsprop", "inside ruder iitm", "", "", inside},
    {"rmsprop", "pytorch cs231n", "", "rho = 0.99"},
    {"rmsprop", "keras geron", "", "epsilon = 1e-7", inside},
    {"rmsprop", "goodfellow d2l", "", "epsilon = 1e-6", inside},

    {"adadelta", "pytorch"},
    {"adadelta", "keras", "", "learning_rate = none; rho = 0.95; epsilon = 1e-7"},
    {"adadelta", "d2l", "", "epsilon = 1e-5"},

    {adams, "pytorch goodfellow ruder iitm cs231n ng prince"},
    {adams, "inside", "", "", inside},
    {adams, "keras", "", "epsilon = 1e-7"},
    {adams, "d2l", "", "epsilon = 1e-6"},
    {adams, "bishop", "", "beta2 = 0.99"},
    {adams, "geron", "", "epsilon = 1e-7", inside},
    {"adam adamw", "keras", "theta = theta - learning_rate*sqrt(1 - beta2^t)/(1 - beta1^t)*m/D(v)"},
    {"adamw", "keras", "", "weight_decay = 0.004"},
    {"adamax", "pytorch", "v = max(beta2*v, abs(g) + epsilon)"},
    {"adamax", "keras iitm", "theta = theta - learning_rate*m_hat/(v + epsilon)"},
    {"amsgrad", "pytorch", "theta = theta - learning_rate*m_hat/D(v_max/(1 - beta2^t))"},
    {"amsgrad", "keras",
     "theta = theta - learning_rate*sqrt(1 - beta2^t)/(1 - beta1^t)*m/D(v_max)"},
    // P is the product of q over all steps so far. Its start covers the steps done before the
    // problem, with k = 0, 1, ..., steps_done.
    {"nadam", "pytorch",
     "q = beta1*(1 - 0.5*0.96^(0.004*t)); q_next = beta1*(1 - 0.5*0.96^(0.004*(t + 1)))",
     "P = beta1^max(k)*exp(sum((k > 0)*ln(1 - 0.5*0.96^(0.004*k))))"},
    {"nadam", "keras", "q = beta1*(1 - 0.5*0.96^t); q_next = beta1*(1 - 0.5*0.96^(t + 1))",
     "P = beta1^max(k)*exp(sum((k > 0)*ln(1 - 0.5*0.96^k)))"},
    {"nadam", "pytorch keras",
     "P = P*q;"
     "theta = theta - learning_rate*(q_next*m/(1 - P*q_next) + (1 - q)*g/(1 - P))/D(v_hat)"},

    {"perceptron", "margin", "error = y*(y*z <= 0)"},
    {"hebb", "output", "activity = yhat"},
};

}  // namespace

std::span<const Convention> conventions() {
  return names;
}

std::span<const Variation> variations() {
  return variation_rows;
}

}  // namespace gradstep::catalog
