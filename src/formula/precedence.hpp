// How tightly each operation binds: shared by the parser, the printer and the typesetters.
#pragma once

#include <string_view>

#include "formula/expr.hpp"

namespace gradstep::formula {

/// From loosest to tightest. An operand needs brackets where it binds less than its place asks.
enum class Binding { Comparison, Sum, Product, Sign, Power, Atom };

struct Operator {
  Kind kind;
  std::string_view symbol;
  Binding binding;
};

/// The operators that group to the left.
inline constexpr Operator operators[] = {
    {Kind::Add, "+", Binding::Sum},          {Kind::Subtract, "-", Binding::Sum},
    {Kind::Multiply, "*", Binding::Product}, {Kind::Divide, "/", Binding::Product},
    {Kind::MatMul, "@", Binding::Product},   {Kind::Hadamard, ".*", Binding::Product}};

inline constexpr std::string_view relations[] = {"<", "<=", ">", ">=", "==", "!="};

/// The row of `operators` for a kind, or null.
const Operator* operator_of(Kind kind);

/// How tightly `expr` holds together when it is written on one line.
Binding binding_of(const Expr& expr);

/// Whether `expr`, written on one line without brackets around it, starts with a minus sign.
bool starts_with_minus(const Expr& expr);

}  // namespace gradstep::formula
