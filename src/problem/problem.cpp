#include "problem/problem.hpp"

namespace gradstep::problem {

const NamedValue* find(const NamedValues& values, std::string_view name) {
  for (const NamedValue& each : values) {
    if (each.name.text == name) return &each;
  }
  return nullptr;
}

LayerNames Structure::names_in(std::size_t layer) const {
  if (model == Model::Neuron) return {"w", "b", "z", "yhat"};
  const std::string number = std::to_string(first_layer + static_cast<std::int64_t>(layer));
  return {"W" + number, "b" + number, "z" + number, "a" + number};
}

}  // namespace gradstep::problem
