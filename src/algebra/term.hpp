// Formulas in index notation, kept in a normal form.
//
// Every term is one number. A vector or a matrix is the term of its general entry, so (Ax)ᵢ is
// Σₖ Aᵢₖxₖ. Products then commute, and one scalar algebra serves for all shapes; write.hpp turns
// the indices back into matrix products. Building a term gathers like terms and equal factors, and
// carries out any sum over a Kronecker delta. Equal terms are one node, so == is a pointer
// comparison, and a sum or a product keeps the order in which it was first written.
#pragma once

#include <gmpxx.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "formula/expr.hpp"

namespace gradstep::algebra {

using Rational = mpq_class;

/// A formula has outgrown the work or the length that is allowed for it.
class TooLarge : public std::exception {};

enum class Kind : std::uint8_t {
  Number,
  Symbol,   ///< Symbol number `id`, at the indices `args`.
  Index,    ///< Index variable number `id`, which runs from 1 to args[0].
  Sum,      ///< args[0] + args[1] + ...
  Product,  ///< `number` times the args.
  Power,    ///< args[0] to the power `number`.
  Call,     ///< The function `name` of the args. Comparisons and "^" are functions too.
  Delta,    ///< 1 where the two indices are equal, else 0.
  Total,    ///< The sum of args[1] over the index args[0].
  Whole,    ///< All values of args[1] over the index args[0]: what softmax or inverse takes.
  List,     ///< Entry args[0], counting from 1, of the other args.
};

/// A set of index variables, one bit for each.
using IndexSet = std::uint64_t;

struct Node;
class Algebra;

/// A handle on a node of an Algebra, which must outlive it. A default one tests false.
class Term {
 public:
  Term() = default;
  explicit Term(const Node* node) : node_(node) {}

  explicit operator bool() const { return node_ != nullptr; }
  const Node* operator->() const { return node_; }
  Term operator[](std::size_t argument) const;
  bool operator==(const Term&) const = default;

  bool is(Kind kind) const;
  bool is(int whole) const;
  bool calls(std::string_view function) const;
  /// Whether any of the index variables that are free in `other` is free in this.
  bool has(Term other) const;

  struct Hash {
    std::size_t operator()(Term term) const { return std::hash<const Node*>()(term.node_); }
  };

 private:
  const Node* node_ = nullptr;
};

using Terms = std::vector<Term>;
template <class Value>
using TermMap = std::unordered_map<Term, Value, Term::Hash>;

struct Node {
  Kind kind = Kind::Number;
  Terms args;
  Rational number;
  std::size_t id = 0;
  std::string name;

  Algebra* algebra = nullptr;
  IndexSet free = 0;    ///< The index variables that no Total or Whole here binds.
  IndexSet tied = 0;    ///< Those of them in a delta that multiplying out would make a factor.
  IndexSet listed = 0;  ///< Those of them that pick from a List.
  /// Bit (id mod 64) of each symbol in it: 0 for a constant, and a quick test for absence.
  std::uint64_t symbols = 0;
  std::uint64_t hash = 0;
  std::uint64_t outline = 0;  ///< A hash that leaves the indices out.
  /// About how long it is to read. Of two equal terms the cheaper is the simpler.
  std::size_t cost = 0;
};

inline Term Term::operator[](std::size_t argument) const {
  return node_->args[argument];
}
inline bool Term::is(Kind kind) const {
  return node_->kind == kind;
}
inline bool Term::is(int whole) const {
  return is(Kind::Number) && node_->number == whole;
}
inline bool Term::calls(std::string_view function) const {
  return is(Kind::Call) && node_->name == function;
}
inline bool Term::has(Term other) const {
  return (node_->free & other->free) != 0;
}

/// A named number, vector or matrix.
struct Symbol {
  formula::Expr written;
  Terms shape;  ///< An axis of size 1 takes no index.
};

/// A general entry together with the index of each axis.
struct Tensor {
  Term entry;
  Terms axes;

  /// The entry at other indices.
  Term at(const Terms& indices) const;
};

/// Owns terms and symbols.
class Algebra {
 public:
  /// It throws TooLarge once it has been asked for `most_work` terms.
  explicit Algebra(std::size_t most_work = 400'000) : most_work_(most_work) {}
  Algebra(const Algebra&) = delete;
  Algebra& operator=(const Algebra&) = delete;
  ~Algebra() = default;

  Term number(const Rational& value);
  Term index(std::size_t id, Term size);
  /// The first index variable that is not among `taken`.
  Term fresh_index(IndexSet taken, Term size);
  /// A new symbol, with index variables 0, 1, ... for its axes.
  Tensor declare(Symbol symbol);
  const Symbol& symbol_of(Term entry) const { return symbols_[entry->id]; }

  Term sum(const Terms& terms);
  Term product(const Terms& factors, Rational coefficient = 1);
  /// In functions.cpp. It works out what it can, such as exp(0) or max(1, 2).
  Term call(const std::string& function, Terms args);

  /// The one node with these contents, which must be in normal form already.
  Term intern(Node node);

  /// Whether so much of the work is done that none should go on searching for shorter forms.
  bool is_short_of_work() const { return work_ > most_work_ / 4; }

  /// What the catalog's slopes take at a corner: relu_at_zero and the like.
  std::map<std::string, Term, std::less<>> kinks;

 private:
  std::size_t most_work_;
  std::size_t work_ = 0;
  std::deque<Node> nodes_;
  std::unordered_multimap<std::uint64_t, const Node*> by_hash_;
  std::deque<Symbol> symbols_;
};

Term operator+(Term a, Term b);
Term operator-(Term a, Term b);
Term operator-(Term a);
Term operator*(Term a, Term b);
Term operator*(const Rational& a, Term b);
/// Throws std::domain_error for a division by 0.
Term operator/(Term a, Term b);
Term power(Term base, const Rational& exponent);

/// The terms of a sum, or the factors of a product without its coefficient; else the term itself.
Terms terms_of(Term term);
Terms factors_of(Term term);
Rational coefficient_of(Term term);
/// A factor as a base and an exponent, which may be 1.
inline Term base_of(Term factor) {
  return factor.is(Kind::Power) ? factor[0] : factor;
}
inline Rational exponent_of(Term factor) {
  return factor.is(Kind::Power) ? factor->number : Rational(1);
}
inline bool is_whole(const Rational& value) {
  return value.get_den() == 1;
}

/// The same operation on other arguments.
Term rebuilt(Term term, Terms args);
/// The same operation on `change` of each argument.
Term mapped(Term term, const std::function<Term(Term)>& change);
/// Whether `test` holds for the term or for any part of it.
bool any_part(Term term, const std::function<bool(Term)>& test);
/// Whether it holds any entry of the symbol that `entry` is an entry of.
bool mentions(Term term, Term entry);

// In indices.cpp.

Term delta(Term i, Term j);
Term total(Term index, Term body);
/// The sum over several indices, the last innermost.
Term total(const Terms& indices, Term body);
Term whole(Term index, Term body);
Term list(Term index, Terms items);
/// With each of the index variables `from` replaced by its partner in `to`, all at once.
Term reindexed(Term term, const Terms& from, const Terms& to);
/// The index and the body of a Total or a Whole, the index being none of `taken`.
std::pair<Term, Term> opened(Term binder, IndexSet taken);
/// With each entry of a symbol replaced by what `value` gives for it, unless that is empty.
Term substituted(Term term, const std::function<Term(Term entry)>& value);
/// The index variables that are free in a term, in order of appearance.
Terms free_indices(Term term);
IndexSet set_of(const Terms& indices);
/// The number of free index variables: 1 for a vector's entry, 2 for a matrix's.
int rank_of(Term term);

}  // namespace gradstep::algebra
