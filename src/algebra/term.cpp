// The store of terms, and the measure by which one of two equal terms is the simpler.
#include "algebra/term.hpp"

#include <algorithm>
#include <bit>
#include <unordered_set>

namespace gradstep::algebra {
namespace {

constexpr std::size_t symbol_cost = 5, number_cost = 2, operator_cost = 1, bracket_cost = 2;
/// Costs saturate here, since a term may share its parts many times over.
constexpr std::size_t largest_cost = 100'000'000;

std::uint64_t mixed(std::uint64_t seed, std::uint64_t value) {
  seed = (seed ^ value) * 0x9E3779B97F4A7C15U + 1;
  return seed ^ (seed >> 29U);
}

bool is_unordered(Kind kind) {
  return kind == Kind::Sum || kind == Kind::Product || kind == Kind::Delta;
}

/// How many of the first arguments are values; the rest are indices.
std::size_t value_count(const Node& node) {
  if (node.kind == Kind::Symbol || node.kind == Kind::Index || node.kind == Kind::Delta) return 0;
  const bool takes_whole =
      node.kind == Kind::Call && !node.args.empty() && node.args[0].is(Kind::Whole);
  return takes_whole ? 1 : node.args.size();
}

void set_hashes(Node& node) {
  std::uint64_t head =
      mixed(static_cast<std::uint64_t>(node.kind), mpz_get_si(node.number.get_num_mpz_t()));
  head = mixed(head, mpz_get_si(node.number.get_den_mpz_t()));
  head = mixed(head, std::hash<std::string>()(node.name));
  node.hash = mixed(head, node.id);
  node.outline = node.kind == Kind::Index ? head : node.hash;
  const auto join = [&](std::uint64_t& hash, std::uint64_t part) {
    hash = is_unordered(node.kind) ? hash + mixed(1, part) : mixed(hash, part);
  };
  for (const Term arg : node.args) join(node.hash, arg->hash);
  for (std::size_t i = 0; i < value_count(node); ++i) join(node.outline, node.args[i]->outline);
}

bool same_contents(const Node& a, const Node& b) {
  if (a.kind != b.kind || a.id != b.id || a.number != b.number || a.name != b.name) return false;
  return is_unordered(a.kind) ? std::ranges::is_permutation(a.args, b.args) : a.args == b.args;
}

std::size_t digits_cost(const mpz_class& whole) {
  return number_cost + mpz_sizeinbase(whole.get_mpz_t(), 10) / 4;
}

/// A matrix sum reads badly where a term is only a row, or scales a matrix's rows one by one.
std::size_t matrix_sum_cost(const Node& sum) {
  constexpr std::size_t repeated_row = 8, scaled_rows = 30, three_axes = 60;
  const int rank = std::popcount(sum.free);
  if (rank < 2) return 0;
  std::size_t cost = rank > 2 ? three_axes : 0;
  for (const Term term : sum.args) {
    if (rank_of(term) > 0 && rank_of(term) < rank)
      cost += sum.tied != 0 ? scaled_rows : repeated_row;
    if (!term.is(Kind::Product)) continue;
    const auto has_rank = [&](int wanted) {
      return std::ranges::any_of(term->args, [&](Term factor) {
        return rank_of(factor) == wanted && !factor.is(Kind::Delta);
      });
    };
    if (has_rank(rank) && has_rank(rank - 1)) cost += scaled_rows;
  }
  return cost;
}

/// A fraction inside a bracket reads badly beside another fraction, or beside what would cancel it.
std::size_t inner_fraction_cost(const Node& product) {
  constexpr std::size_t double_fraction = 8, uncancelled = 50;
  const auto divides = [](Term factor) {
    return factor.is(Kind::Power) && factor->number < 0 && factor->symbols != 0;
  };
  std::size_t cost = 0;
  for (const Term sum : product.args) {
    for (std::size_t i = 0; sum.is(Kind::Sum) && i < sum->args.size(); ++i) {
      for (const Term below : factors_of(sum[i])) {
        const bool is_mean = std::ranges::any_of(sum[i]->args, [&](Term each) {
          return each.is(Kind::Total) && each[0][0] == base_of(below);
        });
        if (!divides(below) || is_mean) continue;
        if (std::ranges::count(product.args, below[0]) > 0) cost += uncancelled;
        if (std::ranges::any_of(product.args, [&](Term other) {
              return divides(other) && other->free == below->free;
            }))
          cost += double_fraction;
      }
    }
  }
  return cost;
}

/// Books write a(1 - a), though a - a² is shorter.
bool is_minus_own_square(const Node& sum) {
  const auto is_pair = [](Term a, Term b) {
    return b.is(Kind::Product) && b->number == -1 && b->args.size() == 1 && b[0].is(Kind::Power) &&
           b[0][0] == a && b[0]->number == 2;
  };
  return sum.args.size() == 2 &&
         (is_pair(sum.args[0], sum.args[1]) || is_pair(sum.args[1], sum.args[0]));
}

std::size_t cost_of(const Node& node) {
  const bool brackets_sums = node.kind != Kind::Sum && node.kind != Kind::Call;
  std::size_t parts = 0;
  for (std::size_t i = 0; i < value_count(node); ++i) {
    parts += node.args[i]->cost + (brackets_sums && node.args[i].is(Kind::Sum) ? bracket_cost : 0);
  }
  const std::size_t joins = (std::max<std::size_t>(node.args.size(), 1) - 1) * operator_cost;
  const std::size_t denominator =
      is_whole(node.number) ? 0 : digits_cost(node.number.get_den()) + operator_cost;
  switch (node.kind) {
    case Kind::Number: return digits_cost(node.number.get_num()) + denominator;
    case Kind::Index: return 0;
    case Kind::Symbol:
    case Kind::Delta: return symbol_cost;
    case Kind::Sum:
      return parts + joins + matrix_sum_cost(node) + (is_minus_own_square(node) ? symbol_cost : 0);
    case Kind::Product: {
      const bool is_unit = abs(node.number.get_num()) == 1;
      return parts + joins + denominator + inner_fraction_cost(node) +
             (is_unit ? 0 : digits_cost(node.number.get_num()) + operator_cost);
    }
    case Kind::Power: return parts + (node.number == -1 ? 0 : number_cost);
    case Kind::Call: return parts + joins + symbol_cost;
    default: return parts + joins + operator_cost;
  }
}

void set_sets(Node& node) {
  for (const Term arg : node.args) {
    node.free |= arg->free;
    node.listed |= arg->listed;
    node.symbols |= arg->symbols;
    if (node.kind == Kind::Sum || node.kind == Kind::Product || node.kind == Kind::Total) {
      node.tied |= arg->tied;
    }
  }
  if (node.kind == Kind::Index) {
    node.free = IndexSet{1} << node.id;
    node.symbols = 0;  // Its size is no part of its value.
  }
  if (node.kind == Kind::Symbol) node.symbols |= std::uint64_t{1} << (node.id % 64);
  if (node.kind == Kind::Delta) node.tied = node.free;
  if (node.kind == Kind::List && node.args[0].is(Kind::Index)) node.listed |= node.args[0]->free;
  if (node.kind == Kind::Total || node.kind == Kind::Whole) node.free &= ~node.args[0]->free;
  node.tied &= node.free;
  node.listed &= node.free;
}

}  // namespace

Term Algebra::intern(Node node) {
  if (++work_ > most_work_) throw TooLarge();
  set_hashes(node);
  for (auto [at, end] = by_hash_.equal_range(node.hash); at != end; ++at) {
    if (same_contents(*at->second, node)) return Term(at->second);
  }
  node.algebra = this;
  set_sets(node);
  node.cost = std::min(cost_of(node), largest_cost);
  const Node& kept = nodes_.emplace_back(std::move(node));
  by_hash_.emplace(kept.hash, &kept);
  return Term(&kept);
}

Term Algebra::number(const Rational& value) {
  return intern({.number = value});
}

Term Algebra::index(std::size_t id, Term size) {
  return intern({.kind = Kind::Index, .args = {size}, .id = id});
}

Term Algebra::fresh_index(IndexSet taken, Term size) {
  if (~taken == 0) throw TooLarge();
  return index(std::countr_one(taken), size);
}

Tensor Algebra::declare(Symbol symbol) {
  Terms axes;
  for (const Term size : symbol.shape) {
    if (!size.is(1)) axes.push_back(index(axes.size(), size));
  }
  symbols_.push_back(std::move(symbol));
  return {intern({.kind = Kind::Symbol, .args = axes, .id = symbols_.size() - 1}), axes};
}

Term Tensor::at(const Terms& indices) const {
  return reindexed(entry, axes, indices);
}

Term rebuilt(Term term, Terms args) {
  if (args == term->args) return term;
  Algebra& algebra = *term->algebra;
  switch (term->kind) {
    case Kind::Sum: return algebra.sum(args);
    case Kind::Product: return algebra.product(args, term->number);
    case Kind::Power: return power(args[0], term->number);
    case Kind::Call: return algebra.call(term->name, std::move(args));
    case Kind::Delta: return delta(args[0], args[1]);
    case Kind::Total: return total(args[0], args[1]);
    case Kind::Whole: return whole(args[0], args[1]);
    case Kind::List: return list(args[0], Terms(args.begin() + 1, args.end()));
    default: return algebra.intern({.kind = term->kind, .args = std::move(args), .id = term->id});
  }
}

Term mapped(Term term, const std::function<Term(Term)>& change) {
  Terms args = term->args;
  for (Term& arg : args) {
    if (!arg.is(Kind::Index)) arg = change(arg);
  }
  return rebuilt(term, std::move(args));
}

bool any_part(Term term, const std::function<bool(Term)>& test) {
  std::unordered_set<Term, Term::Hash> seen;
  for (Terms pending = {term}; !pending.empty();) {
    const Term part = pending.back();
    pending.pop_back();
    if (!seen.insert(part).second) continue;
    if (test(part)) return true;
    if (!part.is(Kind::Index))
      pending.insert(pending.end(), part->args.rbegin(), part->args.rend());
  }
  return false;
}

bool mentions(Term term, Term entry) {
  return ((term->symbols >> (entry->id % 64)) & 1U) != 0 &&
         any_part(term, [&](Term part) { return part.is(Kind::Symbol) && part->id == entry->id; });
}

}  // namespace gradstep::algebra
