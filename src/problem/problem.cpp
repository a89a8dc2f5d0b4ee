#include "problem/problem.hpp"

#include "formula/search.hpp"

namespace gradstep::problem {
namespace {

template <class Named>
const Named* by_name(const std::vector<Named>& all, std::string_view name) {
  for (const Named& each : all) {
    if (each.name.text == name) return &each;
  }
  return nullptr;
}

}  // namespace

const NamedValue* find(const NamedValues& values, std::string_view name) {
  return by_name(values, name);
}

const Letter* Structure::letter(std::string_view name) const {
  for (const Letter& each : letters) {
    if (each.name.text == name) return &each;
  }
  return nullptr;
}

std::string Structure::size_letter(std::size_t value) const {
  for (const Letter& each : letters) {
    const NamedValue* size = each.use == Letter::Use::Size ? find(given, each.name.text) : nullptr;
    if (size != nullptr && size->value.formula->text == std::to_string(value))
      return each.name.text;
  }
  return {};
}

const UserFunction* Structure::own_function(std::string_view name) const {
  return by_name(functions, name);
}

bool Structure::is_only_a_size(const std::string& name) const {
  if (!architecture || model != Model::None || !loss.text.empty()) return false;
  return letter(name) != nullptr ||
         std::ranges::none_of(asks, [&](const Ask& ask) { return mentions(ask.formula, name); });
}

bool Structure::is_unknown(std::string_view name) const {
  return std::ranges::count(unknowns, name) > 0;
}

LayerNames Structure::names_in(std::size_t layer) const {
  if (model == Model::Neuron) return {"w", "b", "z", "yhat"};
  const std::string number = std::to_string(first_layer + static_cast<std::int64_t>(layer));
  return {"W" + number, "b" + number, "z" + number, "a" + number};
}

}  // namespace gradstep::problem
