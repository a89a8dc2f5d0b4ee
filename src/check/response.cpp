#include "check/response.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "catalog/functions.hpp"
#include "explain/calculator.hpp"
#include "formula/parse.hpp"
#include "number/certify.hpp"

namespace gradstep::check {
namespace {

using formula::Expr;
using formula::Kind;
constexpr std::size_t npos = std::string_view::npos;
constexpr std::size_t longest_entry = 200;

/// What PDFs, word processors and calculators print, and its plain spelling. They apply in order.
constexpr std::pair<std::string_view, std::string_view> spellings[] = {
    {"−", "-"},      {"–", "-"},      {"—", "-"},      {"‐", "-"},        {"‑", "-"},
    {"\u00A0", " "}, {"\u2009", " "}, {"\u202F", " "}, {"≈", ""},         {"~", ""},
    {"…", ""},       {"...", ""},     {"×", "*"},      {"·", "*"},        {"x10", "*10"},
    {"x 10", "*10"}, {"* 10", "*10"}, {" *10", "*10"}, {"*10⁻", "*10^-"}, {"*10^", "e"},
    {"⁰", "0"},      {"¹", "1"},      {"²", "2"},      {"³", "3"},        {"⁴", "4"},
    {"⁵", "5"},      {"⁶", "6"},      {"⁷", "7"},      {"⁸", "8"},        {"⁹", "9"},
    {" %", "%"},     {" / ", "/"}};

std::string plainly(std::string_view typed) {
  std::string text(typed);
  for (const auto& [old, with] : spellings) {
    // A raised digit needs its ^, unless it goes on from an exponent.
    const bool is_raised = with.size() == 1 && is_digit(with[0]);
    if (is_raised) replace_all(text, fmt::format("*10{}", old), fmt::format("e{}", with));
    if (!is_raised || text.find('e') != npos) replace_all(text, old, with);
  }
  if (const std::size_t at = text.find("e(");
      at != npos && at > 0 && is_digit(text[at - 1]) && text.ends_with(')')) {
    text.erase(at + 1, 1).pop_back();
  }
  return std::string(trim(text.starts_with('=') ? std::string_view(text).substr(1) : text));
}

/// "8,133,333" and "1,234.5" without their commas; "0,25" with a point.
std::string without_commas(std::string text) {
  const std::size_t comma = text.find(',');
  if (comma == npos || text.find('(') != npos) return text;
  const std::size_t first = std::min(text.find_first_of("0123456789"), comma);
  const std::size_t end = std::min(text.find('.'), text.size());
  bool groups = first < comma && comma - first <= 3 && text[first] != '0' && comma < end &&
                (end - comma) % 4 == 0;
  for (std::size_t i = comma; groups && i < end; ++i) {
    groups = (i - comma) % 4 == 0 ? text[i] == ',' : is_digit(text[i]);
  }
  std::string grouped = text;
  std::erase(grouped, ',');
  text[comma] = '.';
  if (groups && comma + 4 == text.size()) {
    throw Error(fmt::format("the comma could make this {} or {}", text, grouped), {},
                "write it as one of these");
  }
  return groups ? grouped : text;
}

/// Whether the calculator knows every function in a formula, with these arguments.
bool is_calculable(const Expr& expr) {
  if (expr->kind == Kind::Call) {
    const catalog::Function* function = catalog::find_function(expr->text);
    if (function == nullptr || !function->operation || takes_two(*function->operation) ||
        expr->args.size() != 1) {
      return false;
    }
  }
  return expr->kind != Kind::List && expr->kind != Kind::Compare &&
         std::ranges::all_of(expr->args, is_calculable);
}

Typed read_decimal(const std::string& decimal) {
  const number::Places places = number::places_of(decimal);
  return {decimal, number::Real::parse(decimal), figure_of(decimal), std::pow(10.0L, places.last),
          static_cast<int>(places.significant)};
}

/// A fraction, or a constant such as sqrt(2)/2.
Typed read_formula(const std::string& text) {
  const Expr formula = formula::parse(text);
  if (!is_calculable(formula)) throw number::MathError("not a constant");
  std::string decimal;
  Typed typed{text};
  number::certify([&] {
    typed.number = explain::calculate(formula);
    decimal = number::print_in_full(typed.number);
  });
  if (decimal.empty()) throw number::MathError("not settled");
  if (!typed.number.is_exact()) typed.number = number::Real::parse(decimal);
  typed.value = figure_of(decimal);
  typed.digits = read_decimal(decimal).digits;
  return typed;
}

Typed read_number(std::string_view typed, bool is_share) {
  const Error unreadable(fmt::format("{} is not a number", in_quotes(typed)), {},
                         "write a decimal such as -0.057 or 5.7e-2, or a fraction such as 2/3");
  if (typed.size() > longest_entry) throw Error(unreadable);
  const bool is_percentage = typed.ends_with('%');
  if (is_percentage && !is_share) {
    throw Error("only an accuracy can be given as a percentage", {}, "write it as a decimal");
  }
  const std::string text = without_commas(std::string(typed.substr(0, typed.find('%'))));
  try {
    const std::optional<std::string> decimal = as_decimal(text);
    if (is_percentage && (!decimal || decimal->find('e') != npos)) throw Error(unreadable);
    Typed number = decimal ? read_decimal(*decimal + (is_percentage ? "e-2" : ""))
                           : read_formula(std::string(typed.find('%') == npos ? text : ""));
    if (is_percentage) number.text = *decimal + "%";
    if (std::isfinite(number.value)) return number;
  } catch (const std::runtime_error&) {
    throw Error(unreadable);
  }
  throw Error(unreadable);
}

Typed read_label(std::string_view typed, const std::vector<std::string>& classes) {
  auto found = std::ranges::find(classes, typed);
  if (found == classes.end()) {
    found = std::ranges::find_if(classes, [&](auto& label) { return same_name(typed, label); });
  }
  if (found == classes.end()) {
    throw Error(fmt::format("{} is not one of the classes", in_quotes(typed)), {},
                suggest(typed, classes));
  }
  const std::int64_t place = found - classes.begin() + 1;
  return {*found, number::Real(place), static_cast<Figure>(place)};
}

/// The pieces between brackets, quotes and `separators`.
std::vector<std::string> pieces_of(std::string text, std::string_view separators) {
  if (text.starts_with('(') && text.ends_with(')') && text.find('(', 1) == npos) {
    text = text.substr(1, text.size() - 2);
  }
  for (char& c : text) {
    if (std::string_view("[]{};|\"\t\r").find(c) != npos || separators.find(c) != npos) c = '\n';
  }
  std::vector<std::string> pieces;
  for (const std::string_view piece : split(text, '\n')) {
    if (!trim(piece).empty()) pieces.emplace_back(trim(piece));
  }
  return pieces;
}

/// Commas and spaces part entries, unless only another reading gives the `count` that is wanted.
std::vector<std::string> entries_of(const std::string& text, std::size_t count, bool are_labels) {
  std::string spaced = text;
  replace_all(spaced, ", ", ";");
  std::vector<std::string> usual = pieces_of(text, are_labels ? "," : ", ");
  if (usual.size() == count) return usual;
  for (const std::string_view separators : {" ", ""}) {
    std::vector<std::string> other = pieces_of(spaced, separators);
    if (other.size() == count) return other;
  }
  return usual;
}

}  // namespace

Figure figure_of(const std::string& decimal) {
  return std::strtold(decimal.c_str(), nullptr);
}

std::vector<Typed> read_response(std::string_view text, const solution::Answer& expected,
                                 const std::vector<std::string>& classes) {
  const bool are_labels = !expected.entries.empty() && expected.entries[0].is_label;
  const bool is_share = expected.ask.find("accuracy") != npos;
  std::vector<Typed> entries;
  for (const std::string& entry : entries_of(are_labels ? std::string(text) : plainly(text),
                                             expected.entries.size(), are_labels)) {
    entries.push_back(are_labels ? read_label(entry, classes) : read_number(entry, is_share));
  }
  if (entries.empty()) throw Error("there is no number in this answer");
  return entries;
}

}  // namespace gradstep::check
