#include "catalog/formulas.hpp"

#include <algorithm>
#include <map>
#include <string>

#include "base/text.hpp"

namespace gradstep::catalog {

const formula::Expr& formula_of(std::string_view text) {
  return definitions_of(text).front().formula;
}

const std::vector<formula::Definition>& definitions_of(std::string_view text) {
  thread_local std::map<std::string, std::vector<formula::Definition>, std::less<>> parsed;
  if (const auto known = parsed.find(text); known != parsed.end()) return known->second;
  std::vector<formula::Definition> definitions;
  for (const std::string_view piece : split(text, ';')) {
    definitions.push_back(formula::parse_definition(piece));
  }
  return parsed.emplace(text, std::move(definitions)).first->second;
}

}  // namespace gradstep::catalog
