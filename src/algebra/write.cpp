#include "algebra/write.hpp"

#include <algorithm>

#include "algebra/read.hpp"
#include "algebra/spelling.hpp"
#include "formula/precedence.hpp"

namespace gradstep::algebra {

using formula::combine;
using formula::Expr;
using Op = formula::Kind;

namespace {

constexpr std::size_t longest_written = 60'000;

/// Each function takes the indices that are the result's axes: none, one, or a row and a column.
class Writer {
 public:
  Writer(Algebra& algebra, const Style& style, NamedIndices named)
      : algebra_(algebra), style_(style), named_(std::move(named)) {}

  /// In exactly this shape, though the term may be the same all along an axis.
  Expr tensor(Term term, const Terms& axes) {
    if (!axes.empty() && term.is(Kind::List) && term[0] == axes[0]) return listed(term, axes);
    if (axes.size() > 2 && !term.is(Kind::Symbol) && !term.is(0)) throw NoMatrixForm();
    if (axes_in(term, axes) == axes) return entrywise(term, axes);
    if (axes_in(term, axes).empty()) {
      std::vector<Expr> sizes;
      for (const Term axis : axes) sizes.push_back(scalar(axis[0]));
      if (term.is(0)) return formula::call("zeros", sizes);
      return scaled(term, formula::call("ones", sizes));
    }
    return product(term, axes);
  }

  Expr row(Term term, Term axis) {
    if (const Term turned = with_sign_inside(term)) term = turned;
    Terms numbers, others;
    for (const Term each : factors_of(term)) (each.has(axis) ? others : numbers).push_back(each);
    const Term number = algebra_.product(numbers, coefficient_of(term));
    return scaled(number, transposed(tensor(algebra_.product(others), {axis})));
  }

 private:
  static Terms axes_in(Term term, Terms axes) {
    std::erase_if(axes, [&](Term axis) { return !term.has(axis); });
    return axes;
  }

  Expr scalar(Term term) { return entrywise(term, {}); }

  /// An operand beside a tensor of this shape. The language repeats a number by itself, and so it
  /// does a row, but only a bias is written that way.
  Expr operand(Term term, const Terms& axes) {
    const Terms own = axes_in(term, axes);
    const bool is_bias = own.size() == 1 && own[0] == axes.back() && term.is(Kind::Symbol);
    return tensor(term, own.empty() || is_bias ? own : axes);
  }

  /// A sum of multiples of unit vectors, as the list of its entries. Else empty.
  Expr unit_vectors(Term term, Term axis) {
    constexpr int longest = 12;
    const auto has_unit = [](Term part) {
      return std::ranges::any_of(factors_of(part), [](Term each) {
        return each.is(Kind::Delta) && (each[0].is(Kind::Number) || each[1].is(Kind::Number));
      });
    };
    if (!axis[0].is(Kind::Number) || axis[0]->number > longest ||
        !std::ranges::all_of(terms_of(term), has_unit))
      return {};
    std::vector<Expr> items;
    for (Rational place = 1; place <= axis[0]->number; ++place) {
      items.push_back(scalar(reindexed(term, {axis}, {algebra_.number(place)})));
    }
    return combine(Op::List, std::move(items));
  }

  /// The term depends on every axis.
  Expr entrywise(Term term, const Terms& axes) {
    if (Expr entries = axes.size() == 1 && term->tied != 0 ? unit_vectors(term, axes[0]) : Expr())
      return entries;
    if (axes.size() == 2 && !term.is(Kind::Symbol) && !term.is(Kind::Product) &&
        is_by_columns(term, axes)) {
      return transposed(entrywise(term, {axes[1], axes[0]}));
    }
    switch (term->kind) {
      case Kind::Symbol: return symbol(term, axes);
      case Kind::Index: return formula::name(name_of(term));
      case Kind::Sum: return sum(term, axes);
      case Kind::Call: return call(term, axes);
      case Kind::List: return listed(term, axes);
      default: break;
    }
    const Term turned = with_sign_inside(term);
    if (turned) return entrywise(turned, axes);
    return product(term, axes);
  }

  /// Whether every matrix in an entry-wise formula would be transposed: (A + B)ᵀ, not Aᵀ + Bᵀ.
  static bool is_by_columns(Term term, const Terms& axes) {
    int straight = 0, turned = 0;
    const std::function<void(Term)> count = [&](Term part) {
      if (axes_in(part, axes) != axes || part.is(Kind::Total) || part.is(Kind::Whole)) return;
      if (part.is(Kind::Symbol)) ++(part->args.back() == axes[0] ? turned : straight);
      for (const Term arg : part->args) count(arg);
    };
    count(term);
    return straight == 0 && turned > 0;
  }

  const std::string& name_of(Term index) const {
    for (std::size_t i = named_.size(); i-- > 0;) {
      if (named_[i].first == index) return named_[i].second;
    }
    throw NoMatrixForm();
  }

  Expr listed(Term term, const Terms& axes) {
    Terms rest = axes;
    const bool is_axis = std::erase(rest, term[0]) > 0;
    std::vector<Expr> items;
    for (std::size_t i = 1; i < term->args.size(); ++i) items.push_back(tensor(term[i], rest));
    const Expr all = combine(Op::List, std::move(items));
    if (!is_axis) return combine(Op::Index, {all, scalar(term[0])});
    return term[0] == axes[0] ? all : transposed(all);
  }

  /// The part of `all` at these indices, each of which is one of the axes or has a name.
  Expr part_of(Expr all, Terms indices, const Terms& axes) {
    const auto is_axis = [&](Term index) { return std::ranges::count(axes, index) > 0; };
    std::vector<Expr> places;
    const auto take_places = [&] {
      for (places = {all}; !indices.empty() && !is_axis(indices[0]);
           indices.erase(indices.begin())) {
        places.push_back(scalar(indices[0]));
      }
      if (places.size() > 1) all = combine(Op::Index, places);
    };
    take_places();
    if (indices == axes) return all;
    if (indices.size() != 2) throw NoMatrixForm();
    if (indices[0] == indices[1]) return formula::call("diag", {all});
    std::swap(indices[0], indices[1]);
    all = transposed(all);
    take_places();
    return all;
  }

  Expr symbol(Term term, const Terms& axes) {
    const Terms& shape = algebra_.symbol_of(term).shape;
    const Expr all = style_.symbol ? style_.symbol(term) : algebra_.symbol_of(term).written;
    const bool is_row = shape.size() == 2 && shape[0].is(1) && !shape[1].is(1);
    if (is_row && !axes.empty()) return transposed(all);
    // An axis of size 1 has no index in a term, but needs one in a formula before a later index.
    Terms indices;
    for (std::size_t i = 0, used = 0; used < term->args.size(); ++i) {
      indices.push_back(shape[i].is(1) ? shape[i] : term[used++]);
    }
    return part_of(all, term->args == axes ? axes : indices, axes);
  }

  Expr sum(Term term, const Terms& axes) {
    const bool has_shape =
        std::ranges::any_of(term->args, [&](Term part) { return axes_in(part, axes) == axes; });
    Expr result;
    for (const Term part : in_reading_order(term)) {
      if (!result) {
        result =
            has_shape && axes_in(part, axes) != axes ? operand(part, axes) : product(part, axes);
      } else if (coefficient_of(part) < 0) {
        result = combine(Op::Subtract, {result, operand(-part, axes)});
      } else {
        result = combine(Op::Add, {result, operand(part, axes)});
      }
    }
    const bool is_reversed =
        result->kind == Op::Add && result[0]->kind == Op::Transpose && result[1]->kind == Op::Name;
    return is_reversed ? combine(Op::Add, {result[1], result[0]}) : result;
  }

  Expr call(Term term, const Terms& axes) {
    if (term->args.empty()) return formula::name(term->name);
    if (term.calls("exp") && term[0].is(1) && !style_.taken.contains("e"))
      return formula::name("e");
    if (term[0].is(Kind::Whole)) return tensor_call(term, axes);
    if (term.calls("stop_gradient")) return tensor(term[0], axes);
    // A user can call none of the catalog's own helpers, such as huber.
    const catalog::Function* row = catalog::find_function(term->name);
    if (row != nullptr && row->kind == catalog::Function::Kind::Internal &&
        !row->definition.empty()) {
      return tensor(read_catalog(*row, row->definition, term->args), axes);
    }
    std::vector<Expr> args;
    for (const Term arg : term->args) args.push_back(operand(arg, axes));
    if (term.calls("^")) return combine(Op::Power, std::move(args));
    const bool compares = std::ranges::count(formula::relations, term->name) > 0;
    return {compares ? Op::Compare : Op::Call, term->name, std::move(args)};
  }

  /// softmax, inverse, det, max or min.
  Expr tensor_call(Term term, const Terms& axes) {
    Tensor argument{term[0], axes_in(term[0], axes)};
    Terms indices = argument.axes;
    const bool is_by_row = !indices.empty();
    while (argument.entry.is(Kind::Whole)) {
      const auto [index, body] = opened(argument.entry, taken(axes) | set_of(argument.axes));
      argument.axes.push_back(index);
      argument.entry = body;
    }
    indices.insert(indices.end(), term->args.begin() + 1, term->args.end());
    std::vector<Expr> args = {tensor(argument.entry, argument.axes)};
    if (is_by_row && !term.calls("softmax")) {
      args = {transposed(args[0]), Expr(Op::Keyword, "per", {formula::name("column")})};
    }
    const bool is_symmetric = term.calls("inverse") && axes.size() == 2 && !is_by_row &&
                              argument.at({argument.axes[1], argument.axes[0]}) == argument.entry;
    return part_of(formula::call(term->name, std::move(args)), is_symmetric ? axes : indices, axes);
  }

  IndexSet taken(const Terms& axes) const {
    IndexSet set = set_of(axes);
    for (const auto& [index, name] : named_) set |= index->free;
    return set;
  }

  /// A factor with a positive exponent.
  Expr factor(Term term, const Terms& axes) {
    if (term.is(Kind::Delta)) return {Op::Compare, "==", {scalar(term[0]), scalar(term[1])}};
    if (term.is(Kind::Total)) return summed(term, axes);
    if (!term.is(Kind::Power)) return entrywise(term, axes);
    if (term[0].calls("exp") && term->symbols == 0)
      return factor(algebra_.call("exp", {term->number * term[0][0]}), axes);
    Rational exponent = term->number;
    Expr base = axes.empty() ? norm_of(term[0]) : Expr();
    if (base) exponent *= 2;
    if (!base) base = entrywise(term[0], axes);
    if (exponent == Rational(1, 2)) return formula::call("sqrt", {base});
    if (exponent == 1) return base;
    Expr above = formula::numeral(exponent.get_num().get_str());
    if (!is_whole(exponent)) {
      above = combine(Op::Divide, {above, formula::numeral(exponent.get_den().get_str())});
    }
    return combine(Op::Power, {base, above});
  }

  /// The factors entry by entry, as a fraction if any has a negative exponent. Empty for none.
  Expr entrywise_product(const Terms& factors, const Terms& axes) {
    const Op times = axes.empty() ? Op::Multiply : Op::Hadamard;
    Expr above, below;
    for (const Term each : factors) {
      const bool divides = exponent_of(each) < 0;
      Expr& side = divides ? below : above;
      side = chained(times, side, factor(divides ? power(each, -1) : each, axes));
    }
    return below ? combine(Op::Divide, {above ? above : formula::numeral(1), below}) : above;
  }

  /// `number` times `rest`, which may be empty.
  Expr scaled(Term number, Expr rest) {
    Terms above, below, totals;
    for (const Term each : factors_of(number)) {
      if (exponent_of(each) < 0) {
        below.push_back(power(each, -1));
      } else {
        (each.is(Kind::Total) ? totals : above).push_back(each);
      }
    }
    std::stable_partition(below.begin(), below.end(), [](Term each) {
      return base_of(each).is(Kind::Symbol) && base_of(each)->args.empty();
    });
    // Short factors read best before a function: -yx·exp(-ywx).
    if (std::ranges::none_of(above, [](Term each) { return base_of(each).is(Kind::Sum); })) {
      std::stable_partition(above.begin(), above.end(), [](Term each) {
        return !base_of(each).is(Kind::Call) || each->symbols == 0;
      });
    }
    Expr last;
    for (const Term each : totals) {
      const auto size = std::ranges::find(below, each[0][0]);
      const bool is_mean =
          style_.means && size != below.end() && !is_indexed(each) && !each[1].is(Kind::Total);
      if (is_mean) below.erase(size);
      last =
          chained(Op::Multiply, last,
                  is_mean ? formula::call("mean", {tensor(each[1], {each[0]})}) : summed(each, {}));
    }
    const Rational size = abs(coefficient_of(number));
    const bool is_halved = style_.halves && 8 % size.get_den() == 0;
    Expr top = numeral_of(size, style_.decimals && !is_halved), bottom;
    if (!top) {
      top = formula::numeral(size.get_num().get_str());
      bottom = formula::numeral(size.get_den().get_str());
    }
    if (top->text == "1") top = {};
    top = chained(Op::Multiply, top, entrywise_product(above, {}));
    bottom = chained(Op::Multiply, bottom, entrywise_product(below, {}));
    Expr result = assembled(top, bottom, last, std::move(rest));
    if (coefficient_of(number) >= 0) return result;
    return negated(result);
  }

  Expr product(Term term, const Terms& axes) {
    Terms numbers, others;
    for (const Term each : factors_of(term)) {
      (axes_in(each, axes).empty() ? numbers : others).push_back(each);
    }
    const Term number = algebra_.product(numbers, coefficient_of(term));
    if (axes.empty()) return scaled(number, {});
    if (axes.size() == 2) return scaled(number, matrix(others, axes[0], axes[1]));
    const bool only_divides =
        !others.empty() && std::ranges::all_of(others, [](Term f) { return exponent_of(f) < 0; });
    if (!only_divides) return scaled(number, vector(others, axes[0]));
    for (Term& each : others) each = power(each, -1);
    return combine(Op::Divide, {scalar(number), vector(others, axes[0])});
  }

  Expr vector(Terms factors, Term axis) {
    if (factors.empty()) return formula::call("ones", {scalar(axis[0])});
    // The unit vector of a named index is that row of the identity matrix.
    const auto unit = std::ranges::find_if(factors, [](Term each) { return each.is(Kind::Delta); });
    if (unit == factors.end()) return entrywise_product(factors, {axis});
    const Term place = (*unit)[(*unit)[0] == axis ? 1 : 0];
    factors.erase(unit);
    return scaled(reindexed(algebra_.product(factors), {axis}, {place}),
                  combine(Op::Index, {formula::call("eye", {scalar(axis[0])}), scalar(place)}));
  }

  /// The factors that depend on exactly these of the two or three indices in play.
  static Terms only(const Terms& factors, const Terms& wanted, const Terms& all) {
    Terms found = factors;
    std::erase_if(found, [&](Term each) { return (each->free & set_of(all)) != set_of(wanted); });
    return found;
  }

  Expr diagonal(const Terms& factors, Term axis) {
    return factors.empty() ? Expr() : formula::call("diag", {vector(factors, axis)});
  }

  Expr matrix(Terms factors, Term row, Term column) {
    const Terms axes = {row, column};
    if (row[0] == column[0] && std::erase(factors, delta(row, column)) > 0) {
      const Term entry = reindexed(algebra_.product(factors), {column}, {row});
      return factors.empty() ? formula::call("eye", {scalar(row[0])})
                             : formula::call("diag", {tensor(entry, {row})});
    }
    const Terms left = only(factors, {row}, axes), right = only(factors, {column}, axes);
    const Terms both = only(factors, axes, axes);
    if (both.empty()) return formula::call("outer", {vector(left, row), vector(right, column)});
    const Expr middle = is_by_columns(algebra_.product(both), axes)
                            ? transposed(entrywise_product(both, {column, row}))
                            : entrywise_product(both, axes);
    return chained(Op::MatMul, chained(Op::MatMul, diagonal(left, row), middle),
                   diagonal(right, column));
  }

  /// Whether a sum is written with its index. One down a named column is: Σᵢrᵢxᵢⱼ.
  bool is_indexed(Term sum) const {
    if (style_.indexes_all || std::ranges::count(style_.indexed_sizes, sum[0][0]) > 0) return true;
    return std::ranges::any_of(factors_of(sum[1]), [&](Term each) {
      return each.is(Kind::Symbol) && each->args.size() == 2 && each[0] == sum[0] &&
             (each[1]->free & ~taken({})) == 0;
    });
  }

  /// ‖x‖, for the sum of the squares of a vector or a matrix x. Else empty.
  Expr norm_of(Term term) {
    Terms axes;
    while (term.is(Kind::Total) && !is_indexed(term)) {
      const auto [index, body] = opened(term, taken(axes));
      axes.push_back(index);
      term = body;
    }
    if (axes.empty() || axes.size() > 2 || exponent_of(term) != 2) return {};
    const Expr inside = tensor(term[0], axes);
    return formula::call("norm", {inside->kind == Op::Transpose ? inside[0] : inside});
  }

  Expr summed(Term term, const Terms& axes) {
    const auto [index, body] = opened(term, taken(axes));
    const Terms factors = factors_of(body);
    Terms all = axes;
    all.push_back(index);
    if (is_indexed(term) || (axes.size() == 2 && !only(factors, all, all).empty())) {
      named_.emplace_back(index, next_index_name(style_, named_));
      Expr result = formula::call("sum", {tensor(body, axes), formula::name(named_.back().second)});
      named_.pop_back();
      return result;
    }
    if (axes.empty()) return scalar_sum(term, index, body);
    const Terms weights = only(factors, {index}, all);
    const Expr left = matrix(only(factors, {axes[0], index}, all), axes[0], index);
    if (axes.size() == 1) return chained(Op::MatMul, left, vector(weights, index));
    return chained(Op::MatMul, chained(Op::MatMul, left, diagonal(weights, index)),
                   matrix(only(factors, {index, axes[1]}, all), index, axes[1]));
  }

  Expr scalar_sum(Term term, Term index, Term body) {
    if (const Expr norm = norm_of(term)) return combine(Op::Power, {norm, formula::numeral(2)});
    if (body.is(Kind::Total) && !is_indexed(body)) {
      const auto [column, entry] = opened(body, taken({index}));
      return formula::call("sum", {tensor(entry, {index, column})});
    }
    Terms factors = factors_of(body);
    const auto is_power = [](Term each) { return each.is(Kind::Power); };
    if (factors.size() == 2 && std::ranges::none_of(factors, is_power)) {
      if (factors[0].is(Kind::Total) || factors[0].is(Kind::Call))
        std::swap(factors[0], factors[1]);
      const Expr left = vector({factors[0]}, index), right = vector({factors[1]}, index);
      if (left->kind == Op::Transpose) return chained(Op::MatMul, left[0], right);
      if (right->kind == Op::Transpose) return chained(Op::MatMul, right[0], left);
      return formula::call("dot", {left, right});
    }
    const Expr entries = tensor(body, {index});
    if (body.is(Kind::Symbol) && entries->text == "diag")
      return formula::call("trace", entries->args);
    return formula::call("sum", {entries});
  }

  Algebra& algebra_;
  const Style& style_;
  NamedIndices named_;
};

}  // namespace

std::string next_index_name(const Style& style, const NamedIndices& named) {
  constexpr std::string_view letters = "ijklnmrs";
  for (std::size_t count = 0;; ++count) {
    std::string name = count < letters.size() ? std::string(1, letters[count])
                                              : "i" + std::to_string(count - letters.size() + 1);
    const auto has_it = [&](const auto& index) { return index.second == name; };
    if (!style.taken.contains(name) && std::ranges::none_of(named, has_it)) return name;
  }
}

Expr transposed(const Expr& expr) {
  return expr->kind == Op::Transpose ? expr[0] : combine(Op::Transpose, {expr});
}

Expr write_row(const Tensor& tensor, const Style& style, NamedIndices named) {
  if (tensor.entry->cost > longest_written) throw TooLarge();
  return Writer(*tensor.entry->algebra, style, std::move(named)).row(tensor.entry, tensor.axes[0]);
}

Expr write(const Tensor& tensor, const Style& style, NamedIndices named) {
  if (tensor.entry->cost > longest_written) throw TooLarge();
  return Writer(*tensor.entry->algebra, style, std::move(named)).tensor(tensor.entry, tensor.axes);
}

}  // namespace gradstep::algebra
