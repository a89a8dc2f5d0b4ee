// Lowering: turning a formula's tree into nodes of the graph. Names are looked up in a Scope,
// shapes are checked, and each function is expanded into primitives.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "plan/builder.hpp"

namespace gradstep::plan {

/// What the names in a formula mean.
struct Scope {
  const Scope* parent = nullptr;
  std::map<std::string, NodeId, std::less<>> names;
  /// Asked first about each name and call; returns none to pass.
  std::function<NodeId(const formula::Expr&)> special;
  /// Names that only `special` knows, for suggestions.
  std::function<std::vector<std::string>()> special_names;
  /// The names are a function's arguments, which the functions that it calls cannot see.
  bool holds_arguments = false;

  NodeId find(std::string_view name) const;
  /// The one known name that differs from this only in underscores, as w1 does from w_1; or "".
  std::string respelt(std::string_view name) const;
  /// Every name here and in the parents, for suggestions.
  std::vector<std::string> known_names() const;
};

/// How a formula is read.
struct Dialect {
  bool entrywise = false;  ///< `*` multiplies entry by entry.
  bool internal = false;   ///< From the catalog: it may call internal functions.
  bool update = false;     ///< From an optimizer's rule: 0/0 is 0.
  bool tidy = false;       ///< Generated: drop 0s and 1s.
  /// The model's equation that the formula defines. Long operands are then named as parts of
  /// it, and kinks are recorded under it.
  std::string owner;
};

inline const Dialect catalog_dialect{.entrywise = true, .internal = true};

class Lowering {
 public:
  Lowering(PlanBuilder& target, const Scope& names, Dialect rules = {}, int depth = 0)
      : builder(target),
        graph(target.graph),
        dialect(std::move(rules)),
        scope_(names),
        depth_(depth) {}

  /// Throws a located Error for an unknown name or shapes that do not fit.
  NodeId operator()(const formula::Expr& expr);

  /// An operand whose formula is short enough to repeat in every entry of a sum over it: `x`
  /// itself, or a reference to a new equation for it.
  NodeId short_operand(NodeId x);
  /// Names an intermediate value of the owner, such as its mean.
  NodeId name_part(NodeId x, const std::string& symbol);
  /// Records that the owner is at a kink wherever `met` is not 0.
  void watch_kink(NodeId met, std::string_view note, bool changes_value = false);

  /// What a name stands for, or none.
  NodeId find_value(const std::string& name) const;
  /// A flat vector's transpose is a row.
  NodeId transpose(NodeId x);

  PlanBuilder& builder;
  Graph& graph;
  const Dialect dialect;

 private:
  NodeId name(const formula::Expr& expr);
  NodeId arithmetic(const formula::Expr& expr);
  NodeId arithmetic(formula::Kind kind, NodeId left, NodeId right);
  NodeId numeral(const formula::Expr& expr);
  NodeId marked(const formula::Expr& expr);
  NodeId raise(const formula::Expr& expr);
  NodeId compare(const formula::Expr& expr);
  NodeId index(const formula::Expr& expr);
  NodeId list(const formula::Expr& expr);
  NodeId call(const formula::Expr& expr);
  NodeId user_function(const formula::Expr& expr, const problem::UserFunction& function);
  NodeId elementwise_function(const formula::Expr& expr, const catalog::Function& function);
  NodeId special(const formula::Expr& expr) const;
  bool is_euler(const formula::Expr& expr) const;
  // In products.cpp.
  NodeId transpose_or_power(const formula::Expr& expr, bool is_factor);
  NodeId factor(const formula::Expr& expr);
  NodeId matrix_times(NodeId a, NodeId b);
  NodeId multiply(const formula::Expr& expr, NodeId a, NodeId b);
  NodeId side_by_side(const formula::Expr& expr);
  bool is_bracket_factor(const formula::Expr& expr) const;
  void refuse_bracket_factor(const formula::Expr& operand) const;
  // In indexed_sum.cpp.
  NodeId indexed_sum(const formula::Expr& expr);
  // In primes.cpp.
  NodeId primed(const formula::Expr& expr);

  const Scope& scope_;
  int depth_;
  int parts_ = 0;
};

/// Whether a call is sum(term, i), and not sum(M, row).
bool is_indexed_sum(const formula::Expr& call);

/// A catalog function's arguments in the order of its signature, defaults filled in; an optional
/// one that is not given is empty. Throws Error where the call does not match the signature.
std::vector<formula::Expr> arguments_of(const formula::Expr& call,
                                        const catalog::Function& function);

/// A scope in which a catalog function's parameters stand for these nodes.
Scope scope_of(const catalog::Function& function, const std::vector<NodeId>& args);

}  // namespace gradstep::plan
