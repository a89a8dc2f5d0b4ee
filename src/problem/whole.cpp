#include "problem/whole.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "formula/changed.hpp"
#include "problem/fields.hpp"
#include "problem/limits.hpp"

namespace gradstep::problem {
namespace {

using formula::Expr;
using formula::Kind;

Error too_large(Span span) {
  return Error(fmt::format("a count here is past the limit of {}", max_count), span);
}

class Evaluator {
 public:
  Evaluator(const Bindings& bindings, Span span) : bindings_(bindings), span_(span) {}

  std::int64_t value(const Expr& expr) const { return within_limit(unchecked(expr), span_); }

 private:
  Error not_whole() const {
    return Error("this does not work out to a whole number", span_,
                 "use whole numbers, +, - and *");
  }

  std::int64_t unchecked(const Expr& expr) const {
    switch (expr->kind) {
      case Kind::Number:
        if (const auto whole = read_real(expr->text, span_).whole()) return *whole;
        break;
      case Kind::Name: return look_up(expr->text);
      case Kind::Negate: return -value(expr[0]);
      case Kind::Add: return value(expr[0]) + value(expr[1]);
      case Kind::Subtract: return value(expr[0]) - value(expr[1]);
      case Kind::Multiply: return product(value(expr[0]), value(expr[1]));
      case Kind::Power:
        if (expr[1]->text == "2") return product(value(expr[0]), value(expr[0]));
        break;
      case Kind::Divide: return quotient(expr, false);
      case Kind::Call:
        if (expr->text == "floor" && expr->args.size() == 1 && expr[0]->kind == Kind::Divide) {
          return quotient(expr[0], true);
        }
        break;
      default: break;
    }
    throw not_whole();
  }

  std::int64_t look_up(const std::string& name) const {
    std::vector<std::string> names;
    for (const Binding& binding : bindings_) {
      if (binding.name == name) return binding.value;
      names.push_back(binding.name);
    }
    throw Error(in_quotes(name) + " is not the counter of a repeat", span_, suggest(name, names));
  }

  std::int64_t product(std::int64_t a, std::int64_t b) const {
    if (a != 0 && std::abs(b) > max_count / std::abs(a)) throw too_large(span_);
    return a * b;
  }

  std::int64_t quotient(const Expr& division, bool floored) const {
    const std::int64_t a = value(division[0]), b = value(division[1]);
    if (b <= 0 || (!floored && a % b != 0)) throw not_whole();
    return a / b - (a % b < 0 ? 1 : 0);
  }

  const Bindings& bindings_;
  Span span_;
};

}  // namespace

std::int64_t within_limit(std::int64_t count, Span span) {
  if (count > max_count || count < -max_count) throw too_large(span);
  return count;
}

std::int64_t evaluate_whole(const Expr& expr, const Bindings& bindings, Span span) {
  return Evaluator(bindings, span).value(expr);
}

Expr substitute(const Expr& expr, const Bindings& bindings) {
  return changed(expr, [&](const Expr& part) {
    const auto binding = std::ranges::find(bindings, part->text, &Binding::name);
    return part->kind == Kind::Name && binding != bindings.end() ? formula::numeral(binding->value)
                                                                 : part;
  });
}

}  // namespace gradstep::problem
