// Rewriting a formula part by part.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "formula/expr.hpp"

namespace gradstep::formula {

/// A formula with `change` applied to each part, innermost first.
inline Expr changed(const Expr& formula, const std::function<Expr(const Expr&)>& change) {
  if (formula->args.empty()) return change(formula);
  std::vector<Expr> args;
  for (const Expr& arg : formula->args) args.push_back(changed(arg, change));
  return change({formula->kind, formula->text, std::move(args), formula->span});
}

}  // namespace gradstep::formula
