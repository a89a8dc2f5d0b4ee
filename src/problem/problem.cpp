#include "problem/problem.hpp"

namespace gradstep::problem {

const NamedValue* find(const NamedValues& values, std::string_view name) {
  for (const NamedValue& each : values) {
    if (each.name.text == name) return &each;
  }
  return nullptr;
}

}  // namespace gradstep::problem
