// Printing the entries of a tensor, with the middle of a long axis left out.
#include "solution/values.hpp"

#include <fmt/format.h>

namespace gradstep::solution {
namespace {

using document::Term;
using formula::Expr;
using formula::Kind;

struct TensorPrinter {
  const number::Shape& shape;
  const std::function<number::Printed(std::size_t)>& print;
  std::size_t longest;
  bool exact = true;

  /// `first` is SIZE_MAX inside a row that is left out.
  Expr from(std::size_t axis, std::size_t first) {
    constexpr std::size_t kept_at_start = 3;
    const bool is_gap = first == SIZE_MAX;
    if (axis == shape.size()) {
      if (is_gap) return formula::combine(Kind::Ellipsis, {});
      number::Printed printed = print(first);
      exact = exact && printed.exact;
      return formula::numeral(std::move(printed.text));
    }
    std::vector<Expr> items;
    for (std::size_t i = 0; i < shape[axis]; ++i) {
      const bool skips = shape[axis] > longest && i == kept_at_start;
      items.push_back(from(axis + 1, is_gap || skips ? SIZE_MAX : first * shape[axis] + i));
      if (skips) i = shape[axis] - 2;
    }
    return formula::combine(Kind::List, std::move(items));
  }
};

}  // namespace

Term tensor_term(const number::Shape& shape,
                 const std::function<number::Printed(std::size_t)>& print, std::size_t longest) {
  const number::Shape scalar;
  TensorPrinter printer{number::size_of(shape) == 1 ? scalar : shape, print, longest};
  Expr expr = printer.from(0, 0);
  return {std::move(expr), printer.exact};
}

Term result_term(std::span<const number::Real> values, const number::Shape& shape,
                 const number::Rounding& rounding) {
  return tensor_term(shape, [&](std::size_t i) { return print(values[i], rounding); });
}

Term operand_term(std::span<const number::Real> values, const number::Shape& shape,
                  const number::Rounding& rounding, int extra_digits) {
  return tensor_term(
      shape, [&](std::size_t i) { return readable_operand(values[i], rounding, extra_digits); });
}

Term given_term(std::span<const number::Real> values, const number::Shape& shape,
                const number::Rounding& rounding) {
  constexpr int typed_digits = 9;
  constexpr std::size_t longest_fraction = 7;
  return tensor_term(shape, [&](std::size_t i) {
    number::Printed in_full =
        readable_operand(values[i], {.fractions = rounding.fractions}, typed_digits);
    if (in_full.exact) return in_full;
    in_full = print_operand(values[i], {.fractions = values[i].is_exact()}, 0);
    return in_full.exact && in_full.text.size() <= longest_fraction
               ? in_full
               : readable_operand(values[i], rounding, 0);
  });
}

number::Printed readable_operand(const number::Real& value, const number::Rounding& rounding,
                                 int extra_digits) {
  constexpr std::size_t most_zeros = 5;
  number::Printed printed = print_operand(value, rounding, extra_digits);
  std::string& text = printed.text;
  const std::size_t first_digit = text.find_first_not_of("-0.");
  if (first_digit == std::string::npos) {
    return printed.exact || extra_digits == 0 ? printed
                                              : print_operand(value, {}, extra_digits - 1);
  }
  const std::size_t point = text.find('.');
  if (printed.exact && first_digit + 1 == text.size() && point < first_digit &&
      first_digit - point > most_zeros + 1) {
    text = fmt::format("{}{}e-{}", text[0] == '-' ? "-" : "", text.back(), first_digit - point);
  }
  return printed;
}

}  // namespace gradstep::solution
