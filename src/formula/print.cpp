#include "formula/print.hpp"

#include "formula/characters.hpp"
#include "formula/precedence.hpp"
#include "formula/search.hpp"

namespace gradstep::formula {
namespace {

class Printer {
 public:
  std::string out;

  void write(const Expr& expr) {
    switch (expr->kind) {
      case Kind::Number:
      case Kind::Name:
      case Kind::Word: out += expr->text; return;
      case Kind::Ellipsis: out += "..."; return;
      case Kind::Negate: return prefixed("-", expr[0], Binding::Power);
      case Kind::Power: return power(expr);
      case Kind::Transpose: return suffixed(expr[0], "^T");
      case Kind::Compare:
        operand(expr[0], Binding::Sum);
        return prefixed(" " + expr->text + " ", expr[1], Binding::Sum);
      case Kind::Keyword: return prefixed(expr->text + "=", expr[0], Binding::Comparison);
      case Kind::Call: out += expr->text; return items("(", expr, 0, ", ", ")");
      case Kind::Index: return index(expr);
      case Kind::List: return items("[", expr, 0, ", ", "]");
      case Kind::Subscript:
        operand(expr[0], Binding::Atom);
        return items("_", expr, 1, expr->text, "");
      case Kind::Superscript: suffixed(expr[0], "^"); return operand(expr[1], Binding::Atom);
      case Kind::Bracketed: return items(expr->text, expr, 0, "", expr->text == "[" ? "]" : ")");
      case Kind::Accent: return suffixed(expr[0], expr->text == "prime" ? "'" : "_" + expr->text);
      case Kind::Applied: write(expr[0]); return items("(", expr, 1, ", ", ")");
      case Kind::Partial:
        prefixed("d", expr[0], Binding::Atom);
        return prefixed("/d", expr[1], Binding::Atom);
      case Kind::Nabla: return prefixed("grad_", expr[0], Binding::Atom);
      case Kind::Sum: out += "sum"; return bracket_if(true, expr[0]);
      default: return infix(expr, *operator_of(expr->kind));
    }
  }

 private:
  void bracket_if(bool needed, const Expr& expr) {
    if (needed) out += '(';
    write(expr);
    if (needed) out += ')';
  }

  void operand(const Expr& expr, Binding least) { bracket_if(binding_of(expr) < least, expr); }

  void prefixed(std::string_view prefix, const Expr& expr, Binding least) {
    out += prefix;
    operand(expr, least);
  }

  void suffixed(const Expr& expr, std::string_view suffix) {
    operand(expr, Binding::Atom);
    out += suffix;
  }

  void items(std::string_view opening, const Expr& expr, std::size_t first,
             std::string_view separator, std::string_view closing) {
    out += opening;
    for (std::size_t i = first; i < expr->args.size(); ++i) {
      if (i > first) out += separator;
      write(expr[i]);
    }
    out += closing;
  }

  void index(const Expr& expr) {
    bracket_if(binding_of(expr[0]) < Binding::Atom || expr[0]->kind == Kind::Number, expr[0]);
    items("[", expr, 1, ",", "]");
  }

  /// A name before a bracket would be read as a function, so it gets brackets too.
  void side_by_side(const Expr& expr) {
    const Expr& left = expr[0];
    const std::string right = print(expr[1]);
    const bool is_bare = binding_of(expr[1]) >= Binding::Power && is_letter(right[0]);
    const bool is_chain = is_side_by_side(left) || binding_of(left) >= Binding::Sign ||
                          (left->kind == Kind::Multiply && left[0]->kind == Kind::Number &&
                           binding_of(left[1]) >= Binding::Power);
    const std::string before = print(left);
    const bool is_closed = before.ends_with(')') || before.ends_with(']') || before.ends_with("^T");
    out += is_chain && (is_bare || is_closed) ? before : "(" + before + ")";
    out += is_bare ? " " + right : " (" + right + ")";
  }

  void infix(const Expr& expr, const Operator& sign) {
    if (is_side_by_side(expr)) return side_by_side(expr);
    // Readers know no order between .* and @.
    const auto is_tensor_sign = [](Kind kind) {
      return kind == Kind::MatMul || kind == Kind::Hadamard;
    };
    const bool is_mixed =
        is_tensor_sign(sign.kind) && is_tensor_sign(expr[0]->kind) && expr[0]->kind != sign.kind;
    operand(expr[0], is_mixed ? Binding::Atom : sign.binding);
    const bool spaced = sign.kind != Kind::Multiply && sign.kind != Kind::Divide;
    for (std::size_t i = 1; i < expr->args.size(); ++i) {
      if (spaced) out += ' ';
      out += expr->text == "·" ? expr->text : sign.symbol;
      if (spaced) out += ' ';
      bracket_if(binding_of(expr[i]) <= sign.binding || starts_with_minus(expr[i]), expr[i]);
    }
  }

  /// A bare T after "^" would be read as a transpose.
  static bool starts_with_t(const Expr& expr) {
    const Kind kind = expr->kind;
    if (kind == Kind::Name || kind == Kind::Call) return expr->text == "T";
    return (kind == Kind::Power || kind == Kind::Transpose || kind == Kind::Index) &&
           starts_with_t(expr[0]);
  }

  void power(const Expr& expr) {
    suffixed(expr[0], "^");
    bracket_if(binding_of(expr[1]) < Binding::Sign || starts_with_t(expr[1]), expr[1]);
  }
};

}  // namespace

std::string print(const Expr& expr) {
  Printer printer;
  printer.write(expr);
  return std::move(printer.out);
}

}  // namespace gradstep::formula
