#include "letters/display.hpp"

#include <algorithm>

#include "formula/changed.hpp"
#include "formula/print.hpp"

namespace gradstep::letters {
namespace {

using formula::Expr;

Expr lowered(const Expr& look, std::span<const Expr> indices) {
  if (indices.empty()) return look;
  std::vector<Expr> parts = {look};
  parts.insert(parts.end(), indices.begin(), indices.end());
  if (!explain::has_free_subscript(look)) {
    parts[0] = explain::as_symbol(look);
    return formula::combine(formula::Kind::Index, std::move(parts));
  }
  const bool are_short = std::ranges::all_of(
      indices, [](const Expr& index) { return formula::print(index).size() == 1; });
  return {formula::Kind::Subscript, are_short ? "" : ",", std::move(parts)};
}

}  // namespace

Expr as_factor(const Expr& value) {
  Expr first = value;
  while (first->kind == formula::Kind::Multiply) first = Expr(first[0]);
  const bool starts_with_number =
      value->kind == formula::Kind::Multiply && first->kind == formula::Kind::Number;
  return starts_with_number ? Expr(formula::Kind::Bracketed, "(", {value}) : value;
}

Expr Display::written(algebra::Term term, const Layout& layout, algebra::Style style) const {
  style.indexes_all = layout.indexes_sums;
  if (layout.is_row && layout.axes.size() == 1)
    return algebra::write_row({term, layout.axes}, style, layout.named);
  return algebra::write({term, layout.axes}, style, layout.named);
}

Expr Display::plain(algebra::Term term, const Layout& layout) const {
  return written(term, layout, symbols_.style);
}

Expr Display::shown(algebra::Term term, const Layout& layout, const Replacement& replacement) {
  algebra::Style style = symbols_.style;
  style.symbol = [&](algebra::Term entry) {
    const Quantity& quantity = symbols_.quantity(entry);
    if (Expr other = replacement ? replacement(quantity) : Expr()) return other;
    const std::string name = formula::print(quantity.written);
    upper_axes_[name] = quantity.upper_axes;
    return explain::as_symbol(quantity.look, name);
  };
  const auto divides_entrywise = [&](algebra::Term part) {
    return part.is(algebra::Kind::Power) && part->number < 0 &&
           (part->free & set_of(layout.axes)) != 0;
  };
  if (any_part(term, divides_entrywise))
    legend_["quotient"] = {"a division by a vector or a matrix is entry by entry"};
  return in_symbols(written(term, layout, std::move(style)));
}

/// x[i,j] as xᵢⱼ. The indices of a derivative go on its two symbols.
Expr Display::with_indices(const Expr& indexed) {
  // The columns of a Jacobian belong to its lower symbol.
  const bool is_column = indexed[0]->kind == formula::Kind::Transpose;
  const Expr& base = is_column ? indexed[0][0] : indexed[0];
  const std::span<const Expr> indices = std::span(indexed->args).subspan(1);
  if (base->kind == formula::Kind::Call && base->text == "eye" && indices.size() == 1) {
    Expr unit = lowered(formula::name("e"), indices);
    legend_["unit"] = {unit, " is the vector with 1 in place ", indices[0], " and 0 elsewhere"};
    return unit;
  }
  if (base->kind != formula::Kind::Name || base->args.empty()) return {};
  const Expr& look = base[0];
  if (look->kind != formula::Kind::Partial) return is_column ? Expr() : lowered(look, indices);
  if (is_column && upper_axes_[base->text] != 1) return {};
  const std::size_t upper = is_column ? 0 : std::min(upper_axes_[base->text], indices.size());
  return formula::combine(formula::Kind::Partial,
                          {explain::as_symbol(lowered(look[0][0], indices.first(upper))),
                           explain::as_symbol(lowered(look[1][0], indices.subspan(upper)))});
}

Expr Display::in_symbols(const Expr& whole) {
  using enum formula::Kind;
  if (whole->kind == Name || whole->args.empty()) return whole;
  std::vector<Expr> args = whole->args;
  for (Expr& arg : args) arg = in_symbols(arg);

  const Expr part(whole->kind, whole->text, args);
  const auto is_leaf = [](const Expr& arg) {
    return arg->kind == Name || (arg->kind == Number && arg->text != "0");
  };
  Expr look;
  if (part->kind == Index) {
    look = with_indices(part);
  } else if (part->kind == Compare && part->text == "==" && std::ranges::all_of(args, is_leaf)) {
    look = lowered(formula::name("delta"), args);
    legend_["delta"] = {look, " is 1 if ", part, ", and else 0"};
  } else if (part->kind == Compare) {
    look = formula::combine(Index, {formula::numeral(1), part});
    legend_["indicator"] = {look, " is 1 where ", part, ", and 0 elsewhere"};
  } else if (part->kind == Call && part->text == "ones") {
    args.insert(args.begin(), formula::numeral(1));
    look = Expr(Subscript, ",", args);
    legend_["ones"] = {look, args.size() == 2 ? " is a vector of 1s" : " is a matrix of 1s"};
  } else if (part->kind == Call && part->text == "zeros") {
    look = formula::numeral(0);
  } else if (part->kind == Hadamard) {
    legend_["product"] = {formula::combine(Hadamard, {formula::name("a"), formula::name("b")}),
                          " multiplies entry by entry"};
  }
  return look ? explain::as_symbol(look, formula::print(part)) : part;
}

Layout Display::for_line(const Quantity& subject, const algebra::Terms& terms) const {
  const algebra::Style& style = symbols_.style;
  const auto is_indexed = [&](algebra::Term axis) {
    return std::ranges::count(style.indexed_sizes, axis[0]) > 0;
  };
  Layout layout = whole(subject);
  const auto name_first = [&] {
    layout.named.emplace_back(layout.axes[0], next_index_name(style, layout.named));
    layout.axes.erase(layout.axes.begin());
  };
  while (!layout.axes.empty() && is_indexed(layout.axes[0])) name_first();
  if (subject.upper_axes == 1 && layout.axes.size() == 2 && is_indexed(layout.axes[1])) {
    std::swap(layout.axes[0], layout.axes[1]);
    name_first();
  }
  try {
    if (layout.axes.size() <= 2 && std::ranges::none_of(layout.axes, is_indexed)) {
      for (const algebra::Term term : terms) plain(term, layout);
      return layout;
    }
  } catch (const algebra::NoMatrixForm&) {
    layout = whole(subject);
  }
  layout.indexes_sums = true;
  while (!layout.axes.empty()) name_first();
  return layout;
}

void Display::append_shape(document::Prose& text, const algebra::Terms& sizes) {
  for (const algebra::Term& size : sizes) {
    if (&size != sizes.data()) text.emplace_back(" × ");
    text.emplace_back(shown(size, {}));
  }
}

document::Prose Display::legend() const {
  document::Prose sentence;
  for (const auto& [key, clause] : legend_) {
    sentence.emplace_back(sentence.empty() ? "Here " : "; ");
    sentence.insert(sentence.end(), clause.begin(), clause.end());
  }
  if (!sentence.empty()) sentence.emplace_back(".");
  return sentence;
}

}  // namespace gradstep::letters
