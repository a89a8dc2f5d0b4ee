// Estimating widths from groups of characters, since the fonts are not at hand.
#include "figures/measure.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formula/characters.hpp"
#include "formula/symbol.hpp"

namespace gradstep::figures {
namespace {

using formula::Expr;
using formula::Kind;

// In ems: the larger of Helvetica's and Latin Modern's widths, by groups of characters.
constexpr double operator_width = 1.35, bracket_pair = 0.8, script_scale = 0.78;

double character_width(char32_t code) {
  if (code >= 0x2E80) return 1;
  if (code >= 0x80) return code == U'×' || code == U'≈' || code == U'−' ? 0.85 : 0.66;
  const auto is_in = [&](std::string_view group) {
    return group.find(static_cast<char>(code)) != std::string_view::npos;
  };
  if (is_in(" .,:;il'|!")) return 0.31;
  if (is_in("()[]jtfr")) return 0.42;
  if (is_in("MWm%@")) return 0.98;
  if (is_in("w=+-<>&#_") || (code >= 'A' && code <= 'Z')) return 0.78;
  return 0.56;
}

double text_width(std::string_view text) {
  double width = 0;
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    width += character_width(code);
    text.remove_prefix(bytes);
  }
  return width;
}

double formula_width(const Expr& expr, bool in_look) {
  const auto sum = [&](std::size_t first, bool as_look) {
    double width = 0;
    for (std::size_t i = first; i < expr->args.size(); ++i)
      width += formula_width(expr[i], as_look);
    return width;
  };
  const double commas = 0.5 * std::max(0.0, static_cast<double>(expr->args.size()) - 2);
  switch (expr->kind) {
    case Kind::Number:
      return text_width(expr->text) + (expr->text.find('e') != std::string::npos ? 1.5 : 0);
    case Kind::Word: return text_width(expr->text);
    case Kind::Name:
      if (!expr->args.empty()) return sum(0, true);
      if (!in_look) return formula_width(formula::look_of_name(expr->text), true);
      return formula::greek_letter(expr->text).empty() ? text_width(expr->text) + 0.06 : 0.7;
    case Kind::Accent: return sum(0, in_look) + (expr->text == "prime" ? 0.3 : 0);
    case Kind::Subscript:
    case Kind::Superscript:
    case Kind::Power:
      return formula_width(expr[0], in_look) + script_scale * (sum(1, true) + commas / 2) +
             (expr[0]->args.size() == 2 && expr->kind == Kind::Power ? bracket_pair : 0);
    case Kind::Transpose: return sum(0, in_look) + 0.6;
    case Kind::Negate: return sum(0, in_look) + 0.8;
    case Kind::Call:
      if (expr->text == "conv" && expr->args.size() == 2) return sum(0, in_look) + operator_width;
      return (expr->text == "sigmoid" ? 0.7 : 1.25 * text_width(expr->text)) + bracket_pair +
             sum(0, in_look) + commas + (expr->args.size() > 1 ? 0.5 : 0);
    case Kind::Index:
    case Kind::Applied:
    case Kind::Bracketed: return sum(0, in_look) + bracket_pair + commas;
    case Kind::Add:
    case Kind::Subtract: return sum(0, in_look) + operator_width;
    default: {
      const auto is_sum = [](const Expr& arg) {
        return arg->kind == Kind::Add || arg->kind == Kind::Subtract;
      };
      const auto brackets = static_cast<double>(std::ranges::count_if(expr->args, is_sum));
      return sum(0, in_look) + (expr->kind == Kind::Hadamard ? 1.6 : 0.75) +
             brackets * bracket_pair;
    }
  }
}

}  // namespace

double width_of(const document::Prose& text) {
  double width = 0;
  for (const auto& piece : text) {
    const auto* words = std::get_if<std::string>(&piece);
    width += words != nullptr ? text_width(*words) : formula_width(std::get<Expr>(piece), false);
  }
  return width * document::Label::font_size + 1;
}

bool is_flat(const Expr& expr) {
  const Kind kind = expr->kind;
  const bool is_tall = kind == Kind::Divide || kind == Kind::List || kind == Kind::Sum ||
                       kind == Kind::Partial || kind == Kind::Compare || kind == Kind::Keyword ||
                       (kind == Kind::Call && expr->text == "sum");
  return !is_tall && std::ranges::all_of(expr->args, is_flat);
}

Expr short_number(double value, int digits) {
  constexpr int plain_digits = 6;
  const double rounded = std::strtod(fmt::format("{:.{}g}", value, digits).c_str(), nullptr);
  std::string text = fmt::format("{:.{}g}", rounded + 0.0, std::max(digits, plain_digits));
  if (const std::size_t e = text.find('e'); e != std::string::npos) {
    text = text.substr(0, e + 1) + std::to_string(std::stoi(text.substr(e + 1)));
  }
  return formula::numeral(std::move(text));
}

std::string shortened(std::string_view text) {
  constexpr std::size_t most_characters = 28;
  std::size_t end = 0;
  for (std::size_t count = 0; count < most_characters && end < text.size(); ++count) {
    end += first_character(text.substr(end)).bytes;
  }
  return std::string(text.substr(0, end)) + (end < text.size() ? "..." : "");
}

}  // namespace gradstep::figures
