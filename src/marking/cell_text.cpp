#include "marking/cell_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "formula/characters.hpp"

namespace gradstep::marking {
namespace {

using Pieces = std::vector<std::string>;
constexpr std::size_t absent = std::string::npos;

int bracket_step(char c) {
  return c == '[' || c == '(' ? 1 : c == ']' || c == ')' ? -1 : 0;
}

/// The pieces between the separators that stand outside all brackets. Only spaces may repeat.
Pieces outside_brackets(std::string_view text, std::string_view separator) {
  Pieces pieces;
  int depth = 0;
  for (std::size_t start = 0, at = 0; at <= text.size(); ++at) {
    if (at < text.size() &&
        ((depth += bracket_step(text[at])) > 0 || !text.substr(at).starts_with(separator)))
      continue;
    const std::string_view piece = trim(text.substr(start, at - start));
    if (!piece.empty() || separator != " ") pieces.emplace_back(piece);
    start = at + 1;
  }
  return pieces;
}

std::string without_outer_brackets(const std::string& text) {
  int depth = 0;
  for (std::size_t i = 0; i + 1 < text.size(); ++i) {
    if ((depth += bracket_step(text[i])) <= 0) return text;
  }
  return depth == 1 && bracket_step(text.back()) < 0 ? text.substr(1, text.size() - 2) : text;
}

/// Every number of a text, whatever brackets and separators stand between them.
Pieces flattened(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return std::string_view("[];,\n").find(c) != absent; }, ' ');
  return outside_brackets(without_outer_brackets(std::string(trim(text))), " ");
}

/// With points for its decimal commas, if that reading gives the `entries` that are wanted.
std::string with_decimal_points(const std::string& text, std::size_t entries) {
  std::string pointed = text;
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    if (text[i] == ',' && is_digit(text[i - 1]) && is_digit(text[i + 1])) pointed[i] = '.';
  }
  const Pieces numbers = flattened(pointed);
  const auto is_number = [](const std::string& piece) { return as_decimal(piece).has_value(); };
  return numbers.size() == entries && std::ranges::all_of(numbers, is_number) ? pointed : text;
}

/// Where each piece is "ask = value", the values in the order of the answers.
std::optional<Pieces> by_name(const Pieces& pieces,
                              std::span<const solution::Answer* const> answers) {
  Pieces values(answers.size());
  for (const std::string& piece : pieces) {
    const std::size_t sign = piece.find('=');
    const auto named = std::ranges::find(answers, trim(std::string_view(piece).substr(0, sign)),
                                         &solution::Answer::ask);
    if (sign == absent || named == answers.end() || piece.find('=', sign + 1) != absent)
      return std::nullopt;
    values[static_cast<std::size_t>(named - answers.begin())] = piece.substr(sign + 1);
  }
  return values;
}

/// A quiz site reports a chosen option as our own LaTeX.
std::string without_latex(std::string text) {
  for (const std::string_view command : {"\\phantom{", "\\begin{array}{"}) {
    for (std::size_t at = 0; (at = text.find(command)) != absent;)
      text.erase(at, std::min(text.find('}', at + command.size()), text.size()) + 1 - at);
  }
  constexpr std::pair<std::string_view, std::string_view> spellings[] = {
      {"\\(", ""},          {"\\)", ""},   {"\\left", ""}, {"\\right", ""},
      {"\\end{array}", ""}, {"\\cr", ";"}, {"&", ", "},    {" \\times 10^{", "e"},
      {"10^{", "1e"},       {"}", ""},     {"\\ ", " "}};
  for (const auto& [latex, plain] : spellings) replace_all(text, latex, plain);
  return text;
}

}  // namespace

std::vector<std::string> cloze_gaps(const std::string& text) {
  Pieces gaps;
  std::string mark = "part 1:";
  for (std::size_t at = text.starts_with(mark) ? 0 : absent; at != absent;) {
    const std::size_t start = at + mark.size();
    mark = fmt::format("; part {}:", gaps.size() + 2);
    at = text.find(mark, start);
    gaps.emplace_back(trim(std::string_view(text).substr(start, at - start)));
    if (gaps.back() == "-") gaps.back().clear();
  }
  return gaps;
}

std::optional<Pieces> split_among(const std::string& text,
                                  std::span<const solution::Answer* const> answers,
                                  bool decimal_commas) {
  if (answers.size() == 1 || text.empty()) return Pieces(answers.size(), text);
  std::size_t entries = 0;
  for (const solution::Answer* answer : answers) entries += answer->entries.size();
  // "0,5" alone is as likely one number as two.
  const bool may_be_one = as_decimal(text, ',') && (decimal_commas || text.starts_with("0,"));
  if (may_be_one) return std::nullopt;
  const std::string list = decimal_commas ? with_decimal_points(text, entries) : text;
  for (const std::string& body : {list, without_outer_brackets(list)}) {
    for (const std::string_view separator : {"\n", ";", ", ", ",", " "}) {
      Pieces pieces = outside_brackets(body, separator);
      if (std::optional<Pieces> named = by_name(pieces, answers)) return named;
      if (pieces.size() == answers.size()) return pieces;
    }
  }
  const Pieces numbers = flattened(list);
  if (numbers.size() != entries) return std::nullopt;
  Pieces pieces;
  std::span<const std::string> rest = numbers;
  for (const solution::Answer* answer : answers) {
    pieces.push_back(fmt::format("{}", fmt::join(rest.first(answer->entries.size()), "; ")));
    rest = rest.subspan(answer->entries.size());
  }
  return pieces;
}

std::string as_typed_alone(std::string text, const solution::Answer& right, std::size_t entries,
                           bool decimal_commas) {
  if (text.find("\\(") != absent) text = without_latex(std::move(text));
  text = trim(text);
  if (right.entries.empty() || right.entries[0].is_label) return text;
  // In a count, a comma groups thousands in any table.
  const number::Real& first = right.entries[0].number;
  const bool is_count = first.is_exact() && first.whole() && std::abs(first.approximate()) >= 1000;
  const bool may_group = is_count && text.size() > 4 && text[text.size() - 4] == ',';
  if (decimal_commas && !may_group) text = with_decimal_points(text, entries);
  if (entries != 1 || !text.starts_with('(')) return text;
  const std::string inside = without_outer_brackets(text);
  const bool is_unsigned = !inside.empty() && (is_digit(inside[0]) || inside[0] == '.');
  return is_unsigned && (as_decimal(inside) || as_decimal(inside, ',')) ? "-" + inside : text;
}

std::optional<std::size_t> option_in(std::string_view text) {
  if (text.starts_with('(')) text.remove_prefix(1);
  if (text.empty() || !formula::is_letter(text[0])) return std::nullopt;
  if (text.size() > 1 && text[1] != ')' && text[1] != '.' && text[1] != ':') return std::nullopt;
  return to_lower(text[0]) - 'a';
}

std::optional<double> points_in(std::string_view text) {
  text = text.substr(0, text.find(" / "));
  std::optional<std::string> decimal = as_decimal(text);
  if (!decimal) decimal = as_decimal(text, ',');
  if (!decimal || decimal->find('e') != absent || decimal->size() > 30) return std::nullopt;
  return number::Real::parse(*decimal).approximate();
}

}  // namespace gradstep::marking
