#include "check/response.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "catalog/functions.hpp"
#include "check/splitting.hpp"
#include "explain/calculator.hpp"
#include "formula/changed.hpp"
#include "formula/characters.hpp"
#include "formula/parse.hpp"
#include "number/certify.hpp"
#include "number/digits.hpp"

namespace gradstep::check {
namespace {

using formula::Expr;
using formula::Kind;
constexpr std::size_t npos = std::string_view::npos;
constexpr std::size_t longest_entry = 200;

/// What PDFs, word processors and calculators print, and its plain spelling.
constexpr std::pair<std::string_view, std::string_view> plain_spellings[] = {
    {"−", "-"},      {"–", "-"},      {"—", "-"},      {"‐", "-"},  {"‑", "-"},
    {"\u00A0", " "}, {"\u2009", " "}, {"\u202F", " "}, {"≈", "="},  {"~", "="},
    {"…", ""},       {"...", ""},     {"×", "*"},      {"·", "*"},  {"⋅", "*"},
    {"÷", "/"},      {"$", ""},       {" %", "%"},     {" / ", "/"}};

/// What may follow a number without changing it.
constexpr std::string_view unit_words =
    "parameter parameters params trainable learnable total in weights biases steps updates "
    "iterations epochs multiplications operations activations values units neurons pixels px "
    "nats bits";

/// "10⁻²" as "10^(-2)".
std::string with_carets(std::string_view text) {
  std::string out;
  for (bool is_raised = false; !text.empty() || is_raised;) {
    const auto [code, bytes] = first_character(text);
    const char plain = code == U'⁻' ? '-' : formula::from_superscript(code);
    const bool raises = plain == '-' || is_digit(plain);
    if (raises != is_raised) out += raises ? "^(" : ")";
    is_raised = raises;
    out += raises ? std::string_view(&plain, 1) : text.substr(0, bytes);
    text.remove_prefix(bytes);
  }
  return out;
}

/// An x between two numbers is a product, as in 8x28x28 and 5.7 x 10^-2.
std::string with_stars(std::string text) {
  for (std::size_t at = 1; (at = text.find_first_of("xX", at)) != npos; ++at) {
    const std::size_t before = text.find_last_not_of(' ', at - 1);
    const std::size_t after = text.find_first_not_of(' ', at + 1);
    if (before != npos && after != npos && (is_digit(text[before]) || text[before] == ')') &&
        (is_digit(text[after]) || text[after] == '(')) {
      text[at] = '*';
    }
  }
  return text;
}

std::string in_ascii(std::string_view typed) {
  std::string text = with_carets(typed);
  for (const auto& [old, with] : plain_spellings) replace_all(text, old, with);
  return with_stars(std::move(text));
}

std::string_view without_unit(std::string_view text) {
  const std::size_t space = text.rfind(' ');
  const bool has_unit = space != npos && lists(unit_words, text.substr(space + 1));
  return has_unit ? without_unit(trim(text.substr(0, space))) : text;
}

/// Whether `separator` parts a number's whole digits into thousands.
bool is_grouped(std::string_view number, char separator) {
  const std::size_t first = number.find(separator);
  const std::size_t end = std::min(number.find('.'), number.size());
  if (first == 0 || first > 3 || first > end || number[0] == '0' || (end - first) % 4 != 0) {
    return false;
  }
  for (std::size_t i = first; i < end; ++i) {
    if ((i - first) % 4 == 0 ? number[i] != separator : !is_digit(number[i])) return false;
  }
  return true;
}

/// "8,133,333" and "8 133 333" without their separators; "0,25" with a point.
std::string without_separators(std::string number, bool is_count) {
  const std::size_t first = number.find_first_of(", '");
  if (first == npos) return number;
  const char separator = number[first];
  std::string whole = number;
  std::erase(whole, separator);
  const bool is_in_thousands = is_grouped(number, separator);
  const bool may_be_decimal = separator == ',' && std::ranges::count(number, ',') == 1;
  if (is_in_thousands && (is_count || !may_be_decimal || first + 4 != number.size())) return whole;
  if (!may_be_decimal) throw number::MathError("two numbers with nothing between them");
  number[first] = '.';
  if (!is_in_thousands) return number;
  throw Error(fmt::format("the comma could make this {} or {}", number, whole), {},
              "write it as one of these");
}

/// The same for each number in a text.
std::string with_plain_numbers(std::string_view text, bool is_count) {
  std::string out;
  while (!text.empty()) {
    std::size_t length = 1;
    if (is_digit(text[0])) {
      length = text.find_last_of("0123456789", text.find_first_not_of("0123456789., '")) + 1;
    }
    out += length > 1 ? without_separators(std::string(text.substr(0, length)), is_count)
                      : std::string(1, text[0]);
    text.remove_prefix(length);
  }
  return out;
}

/// The text as a decimal, if it is one number, perhaps times a power of ten.
std::optional<std::string> decimal_in(std::string text) {
  if (text.find("10^") == npos) return as_decimal(text);
  std::erase(text, ' ');
  const std::size_t at = text.find("*10^");
  if (at == npos) return std::nullopt;
  std::string exponent = text.substr(at + 4);
  if (exponent.starts_with('(') && exponent.ends_with(')')) {
    exponent = exponent.substr(1, exponent.size() - 2);
  }
  return as_decimal(text.substr(0, at) + "e" + exponent);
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
  return {decimal, number::Real::parse(decimal), WideFloat::parse(decimal),
          WideFloat::power_of_ten(places.last), static_cast<int>(places.significant)};
}

Typed calculated(const Expr& formula) {
  std::string decimal;
  number::Real exact;
  number::certify([&] {
    exact = explain::calculate(formula);
    decimal = number::print_in_full(exact);
  });
  if (decimal.empty()) throw number::MathError("not settled");
  Typed typed = read_decimal(decimal);
  if (exact.is_exact()) typed.number = exact;
  return typed;
}

/// How far `value` moves in all, as each rounded number in `part` of `whole` moves by one unit.
WideFloat leeway(const Expr& whole, const Expr& part, const WideFloat& value,
                 std::span<const number::Real> stated) {
  WideFloat sum;
  for (const Expr& arg : part->args) sum = sum + leeway(whole, arg, value, stated);
  if (!looks_rounded(part, stated)) return sum;
  const Expr unit = formula::numeral(fmt::format("1e{}", number::places_of(part->text).last));
  const Expr moved = formula::changed(whole, [&](const Expr& other) {
    const bool is_it = other.operator->() == part.operator->();
    return is_it ? formula::combine(Kind::Subtract, {other, unit}) : other;
  });
  return abs(calculated(moved).value - value);
}

/// A fraction, a constant such as sqrt(2)/2, or a calculation that is left to be finished.
Typed read_calculation(const std::string& text, const AnswerForm& form) {
  Expr formula;
  try {
    formula = formula::parse(text);
  } catch (const Error& error) {
    throw number::MathError(error.what());
  }
  if (!is_calculable(formula)) throw number::MathError("not a constant");
  Typed typed = calculated(formula);
  typed.text = text;
  typed.unit = leeway(formula, formula, typed.value, form.stated);
  typed.is_calculation = true;
  return typed;
}

Typed read_number(std::string_view entry, const AnswerForm& form) {
  std::string_view typed = without_unit(last_side(entry));
  const bool is_percentage = typed.ends_with('%');
  if (is_percentage && form.kind != AnswerForm::Kind::Share) {
    throw Error("only an accuracy can be given as a percentage", {}, "write it as a decimal");
  }
  if (is_percentage) typed.remove_suffix(1);
  try {
    if (typed.size() > longest_entry) throw number::MathError("too long");
    const std::string text = with_plain_numbers(typed, form.kind == AnswerForm::Kind::Count);
    const std::optional<std::string> decimal = decimal_in(text);
    if (!is_percentage) return decimal ? read_decimal(*decimal) : read_calculation(text, form);
    if (!decimal || decimal->find('e') != npos) throw number::MathError("no percentage");
    Typed share = read_decimal(*decimal + "e-2");
    share.text = *decimal + "%";
    return share;
  } catch (const number::MathError&) {
    throw Error(fmt::format("{} is not a number", in_quotes(entry)), {},
                "write a decimal such as -0.057 or 5.7e-2, or a fraction such as 2/3");
  }
}

Typed read_label(std::string_view entry, std::span<const std::string> classes) {
  auto found = std::ranges::find(classes, entry);
  if (found == classes.end()) {
    found = std::ranges::find_if(classes,
                                 [&](auto& label) { return same_name(last_side(entry), label); });
  }
  if (found == classes.end()) {
    throw Error(fmt::format("{} is not one of the classes", in_quotes(entry)), {},
                suggest(entry, {classes.begin(), classes.end()}));
  }
  const std::int64_t place = found - classes.begin() + 1;
  return {*found, number::Real(place), static_cast<double>(place)};
}

/// A list without its name, and without the ᵀ that makes a row a column. In "w = 1, b = 2" each
/// entry has a name of its own.
std::string_view bare_list(std::string_view text) {
  const std::string_view last = last_side(text);
  const std::string_view before = text.substr(0, text.size() - last.size());
  const bool is_bracketed = last.starts_with('[') || last.starts_with('(');
  if (is_bracketed || before.find_first_of(",;") == npos) text = last;
  const bool is_one_row = text.find_first_of("[;", 1) == npos;
  for (const std::string_view mark : {"ᵀ", "^T"}) {
    if (is_one_row && text.ends_with(mark)) text.remove_suffix(mark.size());
  }
  return text;
}

}  // namespace

bool looks_rounded(const Expr& part, std::span<const number::Real> stated) {
  if (part->kind != Kind::Number) return false;
  const number::Places places = number::places_of(part->text);
  const double size = WideFloat::parse(part->text).to_double();
  const auto is_this = [&](const number::Real& known) {
    return std::abs(std::abs(known.approximate()) - size) <= 1e-14 * size;
  };
  return places.last <= -2 && places.significant >= 2 && std::ranges::none_of(stated, is_this);
}

std::size_t end_of_ask(std::string_view text) {
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '(' || text[i] == '[' || text[i] == '{') ++depth;
    if (text[i] == ')' || text[i] == ']' || text[i] == '}') --depth;
    if (std::string_view("=<>!").find(text[i]) != npos && text.substr(i + 1).starts_with('=')) {
      ++i;  // A comparison.
    } else if (text[i] == '=' && depth == 0) {
      return i;
    }
  }
  return npos;
}

std::string_view last_side(std::string_view text) {
  for (std::size_t sign = end_of_ask(text); sign != npos; sign = end_of_ask(text)) {
    text.remove_prefix(sign + 1);
  }
  return trim(text);
}

std::vector<Typed> read_response(std::string_view text, const AnswerForm& form) {
  const bool are_labels = form.kind == AnswerForm::Kind::Label;
  const std::string plain = are_labels ? std::string(text) : in_ascii(text);
  const std::string_view list = are_labels          ? plain
                                : form.entries == 1 ? last_side(plain)
                                                    : without_unit(bare_list(trim(plain)));
  std::optional<Error> first_failure;
  for (const std::vector<std::string>& pieces : splittings(list, form.entries, are_labels)) {
    try {
      std::vector<Typed> entries;
      entries.reserve(pieces.size());
      for (const std::string& piece : pieces) {
        entries.push_back(are_labels ? read_label(piece, form.classes) : read_number(piece, form));
      }
      if (!entries.empty()) return entries;
    } catch (const Error& error) {
      if (!first_failure) first_failure = error;
    }
  }
  throw first_failure.value_or(Error("there is no number in this answer"));
}

}  // namespace gradstep::check
