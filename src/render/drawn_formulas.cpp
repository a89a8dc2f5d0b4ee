#include "render/drawn_formulas.hpp"

#include <algorithm>

namespace gradstep::render {
namespace {

/// Those that start with a number seldom come again.
bool starts_with_symbol(const formula::Expr& expr) {
  return expr->kind == formula::Kind::Name || (!expr->args.empty() && starts_with_symbol(expr[0]));
}

/// It stops at a name, whose look only the comparison reads.
std::size_t hash_of_formula(const formula::Expr& expr) {
  if (!expr) return 0;
  auto hash = static_cast<std::size_t>(expr->kind);
  for (const unsigned char byte : expr->text) hash = hash * 31 + byte;
  if (expr->kind == formula::Kind::Name) return hash;
  for (const formula::Expr& arg : expr->args) hash = hash * 31 + hash_of_formula(arg);
  return hash;
}

bool is_same_tree(const formula::Expr& a, const formula::Expr& b) {
  return a.operator->() == b.operator->() || (a && b && a->kind == b->kind && a->text == b->text &&
                                              std::ranges::equal(a->args, b->args, is_same_tree));
}

}  // namespace

void DrawnFormulas::typeset(Math& math, const formula::Expr& expr, Notation notation,
                            std::size_t room) {
  if (!expr || !starts_with_symbol(expr)) return render::typeset(math, expr, notation, room);
  const std::size_t hash = hash_of_formula(expr);
  for (auto [at, end] = by_hash_.equal_range(hash); at != end; ++at) {
    const Drawn& drawn = at->second;
    if (drawn.notation != notation || drawn.room != room || !is_same_tree(drawn.expr, expr))
      continue;
    math = drawn.math;
    return;
  }
  render::typeset(math, expr, notation, room);
  constexpr std::size_t most_kept = 512;
  if (by_hash_.size() == most_kept) by_hash_.clear();
  by_hash_.emplace(hash, Drawn{expr, notation, room, math});
}

}  // namespace gradstep::render
