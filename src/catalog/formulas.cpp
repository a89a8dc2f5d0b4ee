#include "catalog/formulas.hpp"

#include <algorithm>
#include <map>
#include <string>

#include "base/spelling.hpp"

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

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(separator), text.size());
    if (end > 0) pieces.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

bool lists(std::string_view words, std::string_view word) {
  for (std::size_t start = 0; start < words.size();) {
    const std::size_t end = std::min(words.find(' ', start), words.size());
    if (end > start && same_name(word, words.substr(start, end - start))) return true;
    start = end + 1;
  }
  return false;
}

}  // namespace gradstep::catalog
