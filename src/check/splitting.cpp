#include "check/splitting.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace gradstep::check {
namespace {

/// The pieces between list brackets, quotes, row ends, a comma with a space, and `separators`.
std::vector<std::string> pieces_of(std::string text, std::string_view separators) {
  replace_all(text, ", ", ";");
  int depth = 0;
  for (char& c : text) {
    depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    const bool separates = std::string_view("[]{};|\"\t\r").find(c) != std::string_view::npos ||
                           separators.find(c) != std::string_view::npos;
    if (separates && depth == 0) c = '\n';
  }
  std::vector<std::string> pieces;
  for (const std::string_view piece : split(text, '\n')) {
    if (!trim(piece).empty()) pieces.emplace_back(trim(piece));
  }
  return pieces;
}

}  // namespace

std::string with_square_brackets(std::string_view typed, bool takes_outermost) {
  std::string text(typed);
  struct Opening {
    std::size_t at;
    bool holds_list = false;
    int inner = 0;  ///< Square brackets that are open inside it.
  };
  std::vector<Opening> open;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '(') open.push_back({i});
    if (open.empty()) continue;
    open.back().inner += text[i] == '[' ? 1 : text[i] == ']' ? -1 : 0;
    if (open.back().inner == 0 && (text[i] == ',' || text[i] == ';')) open.back().holds_list = true;
    if (text[i] != ')') continue;
    const auto [at, holds_list, inner] = open.back();
    open.pop_back();
    const bool is_call =
        at > 0 && std::string_view(" ([{,;").find(text[at - 1]) == std::string_view::npos;
    if ((holds_list && !is_call) || (takes_outermost && at == 0 && i + 1 == text.size())) {
      text[at] = '[';
      text[i] = ']';
    }
  }
  return text;
}

std::vector<std::vector<std::string>> splittings(std::string_view text, std::size_t count,
                                                 bool are_labels) {
  const std::string bracketed = with_square_brackets(text, true);
  // In turn: 1,2  and  1 2,3  and  0,5 1,5  and  0,5; 1,5  and a shape such as 8*28*28.
  constexpr std::string_view separators[] = {",", ", ", " ", "", "*"};
  std::vector<std::vector<std::string>> readings;
  for (const std::string_view these : separators) {
    std::vector<std::string> pieces = pieces_of(bracketed, these);
    if (pieces.size() == count && std::ranges::count(readings, pieces) == 0) {
      readings.push_back(std::move(pieces));
    }
  }
  if (!readings.empty()) return readings;
  if (!are_labels) readings.push_back(pieces_of(bracketed, ", "));
  readings.push_back(pieces_of(bracketed, ","));
  return readings;
}

}  // namespace gradstep::check
