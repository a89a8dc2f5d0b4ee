#include "catalog/formulas.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <string>

#include "base/text.hpp"

namespace gradstep::catalog {

const formula::Expr& formula_of(std::string_view text) {
  return definitions_of(text).front().formula;
}

const std::vector<formula::Definition>& definitions_of(std::string_view text) {
  static std::map<std::string, std::vector<formula::Definition>, std::less<>> parsed;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (const auto known = parsed.find(text); known != parsed.end()) return known->second;
  std::vector<formula::Definition> definitions;
  for (const std::string_view piece : split(text, ';')) {
    definitions.push_back(formula::parse_definition(piece));
  }
  return parsed.emplace(text, std::move(definitions)).first->second;
}

}  // namespace gradstep::catalog
