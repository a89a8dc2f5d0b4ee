// The rules for brackets and for the signs of products: 2ηw, Wx, ŷ(1 − ŷ), y·ln(ŷ) and 0.5 × 3.
#include "render/textbook.hpp"

#include <algorithm>

#include "formula/characters.hpp"
#include "formula/search.hpp"
#include "formula/symbol.hpp"

namespace gradstep::render {
namespace {

using formula::Binding;
using formula::Expr;
using formula::Kind;

struct SpecialCall {
  std::string_view function;
  std::size_t arguments;
  CallForm form;
};

constexpr SpecialCall special_calls[] = {{"exp", 1, CallForm::Exp},
                                         {"sqrt", 1, CallForm::Root},
                                         {"abs", 1, CallForm::Abs},
                                         {"floor", 1, CallForm::Floor},
                                         {"ceil", 1, CallForm::Ceiling},
                                         {"norm", 1, CallForm::Norm},
                                         {"dot", 2, CallForm::Dot},
                                         {"outer", 2, CallForm::Outer},
                                         {"sum", 1, CallForm::Sum},
                                         {"inverse", 1, CallForm::Inverse},
                                         {"transpose", 1, CallForm::Transpose},
                                         {"sum", 2, CallForm::Sum},
                                         {"eye", 1, CallForm::Identity}};

bool is_list(const Expr& expr) {
  return expr->kind == Kind::List;
}

bool holds_list(const Expr& expr) {
  return holds(expr, Kind::List);
}

/// False for a substitution, where every name has given way to its value.
bool holds_names(const Expr& expr) {
  if (expr->kind == Kind::Name) return expr->text != "e";
  if (expr->kind == Kind::Keyword) return false;
  if (expr->kind == Kind::Call && expr->text == "eye") return true;
  const int function_symbols = expr->kind == Kind::Applied ? 1 : 0;
  return expr->kind == Kind::Word ||
         std::any_of(expr->args.begin() + function_symbols, expr->args.end(), holds_names);
}

bool ends_in_derivative(const Expr& tree) {
  const Expr& expr = shown(tree);
  const bool is_product = expr->kind == Kind::Multiply || expr->kind == Kind::MatMul;
  return expr->kind == Kind::Partial || (is_product && ends_in_derivative(expr->args.back()));
}

bool starts_with_derivative(const Expr& tree) {
  const Expr& expr = shown(tree);
  const bool is_product = expr->kind == Kind::Multiply || expr->kind == Kind::MatMul;
  return expr->kind == Kind::Partial || (is_product && starts_with_derivative(expr[0]));
}

bool is_scientific(const Expr& expr) {
  return expr->kind == Kind::Number &&
         std::ranges::any_of(expr->text, [](char c) { return c == 'e' || c == 'E'; });
}

/// About how many characters wide `expr` is when typeset on one line.
std::size_t rough_width(const Expr& tree) {
  const Expr& expr = shown(tree);
  if (expr->kind == Kind::Name && !formula::greek_letter(expr->text).empty()) return 1;
  const bool piled = expr->kind == Kind::Divide || is_matrix(expr);
  std::size_t width = 0;
  for (const Expr& argument : expr->args) {
    width = piled ? std::max(width, rough_width(argument)) : width + rough_width(argument) + 1;
  }
  return width + expr->text.size();
}

}  // namespace

const Expr& shown(const Expr& expr) {
  return expr->kind == Kind::Name && !expr->args.empty() ? shown(expr[0]) : expr;
}

bool is_matrix(const Expr& expr) {
  if (!is_list(expr)) return false;
  const auto first = std::ranges::find_if(expr->args, is_list);
  if (first == expr->args.end() || (*first)->args.empty()) return false;
  return std::ranges::all_of(expr->args, [&](const Expr& row) {
    return row->kind == Kind::Ellipsis ||
           (is_list(row) && row->args.size() == (*first)->args.size() &&
            std::ranges::none_of(row->args, holds_list));
  });
}

bool is_idle_option(const Expr& call, const Expr& argument) {
  if (call->text != "conv" || argument->kind != Kind::Keyword) return false;
  return argument[0]->kind == Kind::Number &&
         argument[0]->text == (argument->text == "padding" ? "0" : "1") && argument->text != "bias";
}

bool Textbook::is_lowered(const Expr& index) const {
  const auto is_counter = [](const Expr& each) {
    return each->kind == Kind::Name &&
           (each->text == "i" || each->text == "j" || each->text == "k");
  };
  const Expr& base = shown(index[0]);
  return notation_ != Notation::Ascii && base->kind == Kind::Name && takes_coefficient(base) &&
         formula::look_of_name(base->text)->kind != Kind::Subscript &&
         std::all_of(index->args.begin() + 1, index->args.end(), is_counter);
}

bool Textbook::fits_a_line(const Expr& expr) const {
  return rough_width(expr) <= room_;
}

CallForm Textbook::form_of(const Expr& call) const {
  if (call->kind != Kind::Call || notation_ == Notation::Ascii) return CallForm::Plain;
  const auto is_drawn = [&](const Expr& argument) { return !is_idle_option(call, argument); };
  if (call->text == "conv" && std::ranges::count_if(call->args, is_drawn) == 2 &&
      call[0]->kind != Kind::Keyword && call[1]->kind != Kind::Keyword) {
    return CallForm::Convolution;
  }
  for (const auto& [function, arguments, form] : special_calls) {
    if (call->args.size() != arguments || call->text != function) continue;
    if (call->args.back()->kind == Kind::Keyword) break;
    if (form == CallForm::Sum && arguments == 2 && call[1]->text.size() != 1) break;
    if (form == CallForm::Exp && holds_list(call)) break;
    // A line cannot break inside an exponent or under a root, but it can inside name(...).
    return form >= CallForm::Dot || fits_a_line(call) ? form : CallForm::Plain;
  }
  return CallForm::Plain;
}

bool Textbook::is_stacked(const Expr& expr) const {
  if (is_linear(notation_) || in_script) return false;
  if (expr->kind == Kind::Divide) return !holds_list(expr) && fits_a_line(expr);
  return expr->kind == Kind::Partial || is_fraction(expr);
}

bool Textbook::is_tall(const Expr& expr) const {
  if (is_stacked(expr) || is_matrix(expr) || drawn_kind(expr) == Kind::Sum) return true;
  if (expr->kind == Kind::Power) return is_tall(expr[0]);
  return form_of(expr) != CallForm::Exp &&
         std::ranges::any_of(expr->args, [&](const Expr& argument) { return is_tall(argument); });
}

bool Textbook::needs_tall_brackets(const Expr& expr) const {
  return !is_linear(notation_) && is_tall(expr) && fits_a_line(expr);
}

/// The kind that a node is drawn like: dot(a, b) is a product, and exp(x) is a power.
Kind Textbook::drawn_kind(const Expr& expr) const {
  switch (form_of(expr)) {
    case CallForm::Exp:
    case CallForm::Root:
    case CallForm::Transpose:
    case CallForm::Inverse: return Kind::Power;
    case CallForm::Dot:
    case CallForm::Outer: return Kind::MatMul;
    case CallForm::Convolution: return Kind::Hadamard;
    case CallForm::Sum: return Kind::Sum;
    default: return expr->kind == Kind::Transpose ? Kind::Power : expr->kind;
  }
}

Binding Textbook::binding(const Expr& tree) const {
  const Expr& expr = shown(tree);
  if (is_stacked(expr)) return Binding::Power;
  switch (drawn_kind(expr)) {
    case Kind::Power:
    case Kind::Partial: return Binding::Power;
    case Kind::Sum: return notation_ == Notation::Ascii ? Binding::Atom : Binding::Product;
    case Kind::MatMul:
    case Kind::Hadamard:
    case Kind::Negate: return Binding::Product;
    default: break;
  }
  if (is_scientific(expr) && notation_ != Notation::Ascii) {
    return expr->text.starts_with("1e") ? Binding::Power : Binding::Product;
  }
  return formula::binding_of(expr);
}

bool Textbook::has_slash(const Expr& expr) const {
  return (expr->kind == Kind::Divide || expr->kind == Kind::Partial || is_fraction(expr)) &&
         !is_stacked(expr);
}

/// A Σ at the end of an operand would seem to take in the next factor too.
bool Textbook::ends_in_sum(const Expr& expr) const {
  if (binding(expr) != Binding::Product) return false;
  return drawn_kind(expr) == Kind::Sum || (!expr->args.empty() && ends_in_sum(expr->args.back()));
}

bool Textbook::brackets_left(Kind kind, const Expr& operand) const {
  const Expr& expr = shown(operand);
  if (kind == Kind::Add || kind == Kind::Subtract || kind == Kind::Compare) {
    return binding(expr) < Binding::Sum;
  }
  if (kind == Kind::Power) {
    return binding(expr) < Binding::Atom || expr->kind == Kind::Nabla;
  }
  if (binding(expr) < Binding::Product || ends_in_sum(expr)) return true;
  if (kind == Kind::Divide && is_linear(notation_) && ends_in_derivative(expr)) return true;
  if (has_slash(expr)) return expr->kind != Kind::Partial || kind == Kind::Divide;
  // Readers know no order between ⊙ and the matrix product.
  const Kind inner = drawn_kind(
      expr->kind == Kind::Multiply && !brackets_right(Kind::Multiply, expr[1]) ? shown(expr[1])
                                                                               : expr);
  return form_of(expr) == CallForm::Convolution ||
         (kind == Kind::Hadamard && inner == Kind::MatMul) ||
         (kind == Kind::MatMul && inner == Kind::Hadamard);
}

bool Textbook::brackets_right(Kind kind, const Expr& operand) const {
  const Expr& expr = shown(operand);
  const Binding held = binding(expr);
  if (kind == Kind::Compare) return held < Binding::Sum;
  if (held < Binding::Product) return true;
  const bool bar_hides_minus = expr->kind == Kind::Divide && is_stacked(expr);
  if (formula::starts_with_minus(expr) && !bar_hides_minus) return true;
  switch (kind) {
    case Kind::Divide: return held == Binding::Product || has_slash(expr);
    // Products are associative, so 0.5xᵀAx needs no brackets.
    case Kind::Multiply:
      return held == Binding::Product && expr->kind != Kind::Multiply &&
             drawn_kind(expr) != Kind::Sum && drawn_kind(expr) != Kind::MatMul;
    case Kind::MatMul: return held == Binding::Product && expr->kind != Kind::MatMul;
    case Kind::Hadamard: return held == Binding::Product && drawn_kind(expr) != Kind::Sum;
    default: return false;
  }
}

bool Textbook::is_coefficient(const Expr& expr) const {
  if (has_slash(expr)) return false;
  if (expr->kind == Kind::Negate)
    return !formula::starts_with_minus(expr[0]) && is_coefficient(expr[0]);
  if (expr->kind == Kind::Divide) return is_coefficient(expr[0]) && is_coefficient(expr[1]);
  return expr->kind == Kind::Number && !is_scientific(expr);
}

/// Whether `tree` starts with a symbol or a bracket, so that a number can stand right before it.
bool Textbook::takes_coefficient(const Expr& tree) const {
  const Expr& expr = shown(tree);
  switch (expr->kind) {
    case Kind::Name: {
      if (expr->text.size() < 2 || !formula::greek_letter(expr->text).empty())
        return expr->text != "e";
      const Expr look = formula::look_of_name(expr->text);
      return look->kind != Kind::Name && takes_coefficient(look);
    }
    case Kind::Power:
    case Kind::Transpose:
      return brackets_left(Kind::Power, expr[0]) ? holds_names(expr[0])
                                                 : takes_coefficient(expr[0]);
    case Kind::Multiply:
    case Kind::MatMul:
      return brackets_left(expr->kind, expr[0]) ? holds_names(expr[0]) : takes_coefficient(expr[0]);
    case Kind::Nabla: return true;
    case Kind::Bracketed: return holds_names(expr);
    case Kind::Applied:
    case Kind::Subscript:
    case Kind::Superscript:
    case Kind::Accent:
    case Kind::Index: return takes_coefficient(expr[0]);
    default: break;
  }
  const CallForm form = form_of(expr);
  if (form == CallForm::Dot || form == CallForm::Transpose || form == CallForm::Inverse) {
    return brackets_left(Kind::Power, expr[0]) ? holds_names(expr[0]) : takes_coefficient(expr[0]);
  }
  if (form == CallForm::Outer) return takes_coefficient(expr[0]);
  return form == CallForm::Norm || form == CallForm::Identity || drawn_kind(expr) == Kind::Sum;
}

/// Whether `tree` ends with a letter, its scripts or a bracket, so that a factor can follow it.
bool Textbook::ends_in_letter(const Expr& tree) const {
  const Expr& expr = shown(tree);
  const Kind kind = drawn_kind(expr);
  if (form_of(expr) == CallForm::Dot) return false;
  if (kind == Kind::Multiply || kind == Kind::MatMul || kind == Kind::Negate) {
    const Expr& last = expr->args.back();
    return brackets_right(kind, last) ? holds_names(last) : ends_in_letter(last);
  }
  const bool is_function = kind == Kind::Applied || kind == Kind::Nabla ||
                           (kind == Kind::Index && !is_lowered(expr)) || kind == Kind::Sum;
  return !is_function && takes_coefficient(expr);
}

/// Whether a factor follows the one before it without a sign.
bool Textbook::stands_beside(const Expr& product, std::size_t operand) const {
  const Kind kind = drawn_kind(product);
  const Expr &left = product[operand - 1], &right = product[operand];
  const bool opens_bracket = form_of(product) == CallForm::Outer ? brackets_left(Kind::Power, right)
                                                                 : brackets_right(kind, right);
  if (!opens_bracket && !takes_coefficient(right)) return false;
  if (form_of(product) == CallForm::Dot || is_coefficient(left) || brackets_left(kind, left))
    return true;
  // Before a bracket, σ and f would be read as functions.
  const Expr& last = shown(shown(left)->kind == Kind::Multiply ? shown(left)->args.back() : left);
  const bool is_like_function =
      last->kind == Kind::Name && (last->text == "sigma" || last->text == "f");
  return ends_in_letter(left) && !(opens_bracket && is_like_function);
}

const Spelling& Textbook::sign_before(const Expr& expr, std::size_t operand) const {
  const Kind kind = drawn_kind(expr);
  const Expr &left = expr[operand - 1], &right = expr[operand];
  // Spaces show where a derivative on one line ends: ∂L/∂z · x.
  const bool beside_derivative =
      is_linear(notation_) && ((ends_in_derivative(left) && form_of(expr) != CallForm::Dot) ||
                               starts_with_derivative(right));
  switch (kind) {
    case Kind::Add: return in_script ? spelling::tight_plus : spelling::plus;
    case Kind::Subtract: return in_script ? spelling::tight_minus : spelling::minus;
    case Kind::Divide: return spelling::slash;
    case Kind::Hadamard:
      return form_of(expr) == CallForm::Convolution ? spelling::convolved : spelling::hadamard;
    case Kind::MatMul: {
      const bool matrices = !is_linear(notation_) && is_matrix(left) && is_matrix(right);
      if (beside_derivative || (!matrices && (!holds_names(right) || is_list(right)))) {
        return spelling::wide_matmul;
      }
      return stands_beside(expr, operand) ? spelling::matmul : spelling::dotted_matmul;
    }
    default:
      if (!holds_names(right)) return spelling::times;
      if (beside_derivative) return spelling::wide_dot;
      return stands_beside(expr, operand) ? spelling::beside : spelling::dot;
  }
}

}  // namespace gradstep::render
