// Walking an equation's nodes for one entry, to write its formula in symbols and with places for
// its numbers.
#include "explain/entry_formula.hpp"

#include <algorithm>
#include <set>

#include "explain/tensor_formula.hpp"
#include "plan/builder.hpp"

namespace gradstep::explain {
namespace {

using formula::Expr;
using formula::Kind;
using number::Operation;
using number::Primitive;
using plan::Call;
using plan::Graph;
using plan::Node;
using plan::NodeId;
using plan::Op;

/// The most nodes in one entry's formula, and the most that stand inside one another.
constexpr int most_written_nodes = 3000;
constexpr int deepest_walk = 300;

bool is_comparison(const Call& call) {
  return call.look && call.look->kind == Kind::Compare;
}

/// A function that a substitution names, as a calculator has it, instead of writing it out.
bool is_on_calculators(const Call& call) {
  return call.function != nullptr && call.function->adjoint.empty() &&
         call.function->kind != catalog::Function::Kind::Internal &&
         call.function->definition != "z";
}

/// A node whose value is read from the run instead of being written as a formula.
bool is_read(const Graph& graph, NodeId id) {
  const Node& node = graph[id];
  if (node.op == Op::Call) {
    const Call& call = graph.call_of(id);
    return call.style == Call::Style::Slope || call.style == Call::Style::Unless1 ||
           is_comparison(call);
  }
  return node.op == Op::Reference || node.op == Op::Numbers || node.is(Primitive::OneHot) ||
         node.is(Primitive::RowWinners) || node.is(Primitive::StoreSamples) ||
         node.is(Primitive::LoadSamples) ||
         ((node.is(Primitive::Solve) || node.is(Primitive::Determinant)) && node.task.rows > 2);
}

/// The argument of an equation such as a = f(argument), if it is worth a value of its own.
NodeId long_argument(const Graph& graph, NodeId root) {
  if (graph[root].op != Op::Call || !is_on_calculators(graph.call_of(root))) return plan::none;
  const std::vector<NodeId>& args = graph.call_of(root).args;
  const bool is_long = args.size() == 1 && graph[graph.holder_of(args[0])].inputs.size() == 2 &&
                       graph.equation_of(args[0]) == plan::none;
  return is_long ? args[0] : plan::none;
}

struct SignedTerm {
  /// A 0 or 1 that comes from a tensor's layout and not from the problem, and so is left out.
  enum class Vanishes { No, Zero, One };

  Expr written;
  Expr pattern;
  Vanishes vanishes = Vanishes::No;
  bool is_zero = false;  ///< In this frame. Known only where zeros are dropped.
};

bool is_exact_zero(const number::Real& value) {
  return value.approximate() == 0 && value.whole() == 0;
}

SignedTerm both(const Expr& expr, SignedTerm::Vanishes vanishes = SignedTerm::Vanishes::No) {
  return {expr, expr, vanishes};
}

SignedTerm vanishing(bool is_one) {
  return both(formula::numeral(is_one ? "1" : "0"),
              is_one ? SignedTerm::Vanishes::One : SignedTerm::Vanishes::Zero);
}

SignedTerm joined(Kind kind, const std::string& text, const std::vector<SignedTerm>& terms) {
  std::vector<Expr> written;
  std::vector<Expr> pattern;
  for (const SignedTerm& term : terms) {
    written.push_back(term.written);
    pattern.push_back(term.pattern);
  }
  const bool keeps_zero = kind == Kind::Negate || kind == Kind::Divide;
  return {.written = Expr(kind, text, std::move(written)),
          .pattern = Expr(kind, text, std::move(pattern)),
          .is_zero = keeps_zero && terms[0].is_zero};
}

/// A product of numbers needs no brackets round its later factors.
Expr multiplied(const Expr& a, const Expr& b) {
  if (b->kind != Kind::Multiply) return formula::combine(Kind::Multiply, {a, b});
  return formula::combine(Kind::Multiply, {multiplied(a, b[0]), b[1]});
}

SignedTerm binary(Kind kind, const SignedTerm& a, const SignedTerm& b) {
  using enum SignedTerm::Vanishes;
  if (kind == Kind::Multiply && (a.vanishes == Zero || b.vanishes == One)) return a;
  if (kind == Kind::Multiply && (b.vanishes == Zero || a.vanishes == One)) return b;
  if (kind == Kind::Divide && a.vanishes == Zero) return a;
  if ((kind == Kind::Add || kind == Kind::Subtract) && b.vanishes == Zero) return a;
  if (kind == Kind::Add && a.vanishes == Zero) return b;
  if (kind == Kind::Subtract && a.vanishes == Zero) return joined(Kind::Negate, {}, {b});
  if (kind != Kind::Multiply) return joined(kind, {}, {a, b});
  return {.written = formula::combine(kind, {a.written, b.written}),
          .pattern = multiplied(a.pattern, b.pattern),
          .is_zero = a.is_zero || b.is_zero};
}

class EntryWalk {
 public:
  EntryWalk(const plan::Plan& plan, const Notation& notation, const Frame& frame,
            const plan::Equation& equation, SumStyle style)
      : graph_(plan.graph),
        notation_(notation),
        frame_(frame),
        root_(equation.definition),
        is_derived_(is_derived(equation)),
        most_terms_(style.most_terms),
        drops_zeros_(style.drops_zeros) {}

  EntryFormula formula(std::size_t entry, std::size_t sample) {
    const SignedTerm whole = term(root_, entry, sample);
    if (budget_ < 0) return {.is_particular = result_.is_particular};
    result_.written = whole.written;
    result_.pattern = whole.pattern;
    if (const NodeId argument = long_argument(graph_, root_); argument != plan::none) {
      const std::string name(graph_.call_of(root_).function->name());
      result_.reduced = formula::call(name, {operand({}, argument, entry, sample).pattern});
    }
    return std::move(result_);
  }

 private:
  /// `id` may be a single number that stands for every entry.
  SignedTerm term(NodeId id, std::size_t entry, std::size_t sample) {
    const Node& node = graph_[id];
    const plan::ScopedValue deeper(depth_, depth_ + 1);
    if (--budget_ < 0 || depth_ > deepest_walk) return unreadable();
    if (node.size() == 1) entry = 0;
    switch (node.op) {
      case Op::Literal: return literal(node, entry);
      case Op::Pi: return both(formula::name("pi"));
      case Op::Reference:
        return operand(notation_.symbol(graph_.equation_of(id), frame_.time, {entry, sample}), id,
                       entry, sample);
      case Op::View: return term(node.inputs[0], entry, sample);
      case Op::Call: return call(id, entry, sample);
      case Op::Concat:
        for (const NodeId part : node.inputs) {
          if (entry < graph_.size(part)) return term(part, entry, sample);
          entry -= graph_.size(part);
        }
        return unreadable();
      case Op::Kernel: return kernel(id, entry, sample);
      default: return operand(formula::word("given"), id, entry, sample);
    }
  }

  SignedTerm unreadable() {
    budget_ = -1;
    return vanishing(false);
  }

  SignedTerm operand(Expr written, NodeId id, std::size_t entry, std::size_t sample) {
    result_.operands.push_back({id, entry, sample, written});
    return {.written = std::move(written),
            .pattern = plan::placeholder(result_.operands.size() - 1),
            .is_zero = drops_zeros_ && is_exact_zero(frame_.values(id, sample)[entry])};
  }

  SignedTerm literal(const Node& node, std::size_t entry) const {
    const number::Real& value = graph_.literals[node.index + entry];
    const bool is_typed = !node.text.empty();
    if (is_derived_ && (value.whole() == 0 || (!is_typed && value.whole() == 1))) {
      return vanishing(value.whole() == 1);
    }
    return both(formula::numeral(is_typed ? std::string(node.text)
                                          : number::print_operand(value, {}, 0).text));
  }

  /// A weight that picks entries: a 0 drops its term and a 1 is not written.
  SignedTerm selector(NodeId id, std::size_t entry, std::size_t sample) {
    result_.is_particular = true;
    const number::Real& value = frame_.values(id, sample)[entry];
    const std::int64_t whole = value.whole().value_or(-1);
    if (whole == 0 || whole == 1) return vanishing(whole == 1);
    return both(formula::numeral(number::print_operand(value, {.fractions = true}, 0).text));
  }

  std::vector<SignedTerm> terms(plan::NodeIds nodes, std::size_t entry, std::size_t sample) {
    std::vector<SignedTerm> found;
    found.reserve(nodes.size());
    for (const NodeId node : nodes) found.push_back(term(node, entry, sample));
    return found;
  }

  SignedTerm call(NodeId id, std::size_t entry, std::size_t sample) {
    const Call& call = graph_.call_of(id);
    if (call.style == Call::Style::Euler && call.look->kind == Kind::Name) return both(call.look);
    if (call.style == Call::Style::Slope) {
      const Expr argument = term(call.args[0], entry, sample).written;
      return operand(slope_of(call.function->name(), argument), id, entry, sample);
    }
    if (call.style == Call::Style::Unless1) {
      result_.is_particular = true;
      if (frame_.values(id, sample)[entry].whole() == 1) return vanishing(true);
    }
    if (is_comparison(call)) {
      if (call.look->text == "!=" && id != root_) return selector(id, entry, sample);
      const SignedTerm test =
          joined(Kind::Compare, call.look->text, terms(call.args, entry, sample));
      return is_derived_ ? operand(test.written, id, entry, sample) : test;
    }
    if (!is_on_calculators(call)) return term(call.shown, entry, sample);
    SignedTerm named =
        joined(Kind::Call, std::string(call.function->name()), terms(call.args, entry, sample));
    // σ(z) is substituted as 1/(1 + e^-z) where it is the whole line.
    const bool is_plain = id == root_ && !call.function->definition.empty() &&
                          graph_.equation_of(call.args[0]) != plan::none;
    if (is_plain) named.pattern = term(call.shown, entry, sample).pattern;
    return named;
  }

  /// The terms that do not vanish, until there are too many to write.
  template <class Each>
  std::vector<SignedTerm> terms_of_sum(std::size_t count, const Each& each) {
    std::vector<SignedTerm> kept;
    std::size_t written = 0;
    for (std::size_t i = 0; i < count && written <= most_terms_ && budget_ >= 0; ++i) {
      const int budget = budget_;
      SignedTerm next = each(i);
      const bool vanishes = next.vanishes == SignedTerm::Vanishes::Zero;
      if (!vanishes && !next.is_zero) {
        ++written;
      } else if (budget_ >= 0) {
        budget_ = budget;
      }
      if (!vanishes) kept.push_back(std::move(next));
    }
    return kept;
  }

  /// A sum of `count` terms, of which the first `available` can be written.
  template <class Each>
  SignedTerm sum(std::size_t count, std::size_t available, const Each& each) {
    constexpr std::size_t before_ellipsis = 3;
    std::vector<SignedTerm> kept = terms_of_sum(available, each);
    result_.has_long_sum = result_.has_long_sum || kept.size() >= before_ellipsis;
    const auto zeros = static_cast<std::size_t>(std::ranges::count_if(kept, &SignedTerm::is_zero));
    if (available == count && kept.size() >= before_ellipsis && 2 * zeros >= kept.size()) {
      std::erase_if(kept, [](const SignedTerm& term) { return term.is_zero; });
      result_.lacks_zeros = true;
    }
    const bool is_whole = kept.size() <= most_terms_ && available == count;
    if (!is_whole) kept.resize(std::min(kept.size(), before_ellipsis));
    SignedTerm opening = vanishing(false);
    for (const SignedTerm& next : kept) opening = binary(Kind::Add, opening, next);
    if (is_whole) return opening;
    result_.is_abridged = true;
    return joined(Kind::Add, {}, {opening, both(formula::combine(Kind::Ellipsis, {}))});
  }

  SignedTerm elementwise(const Node& node, std::size_t entry, std::size_t sample) {
    const std::vector<SignedTerm> args = terms(node.inputs, entry, sample);
    if (node.is(Operation::Identity)) return args[0];
    if (node.is(Operation::Negate) && args[0].vanishes == SignedTerm::Vanishes::Zero)
      return args[0];
    const Expr spelling = spelling_of(node.task.operation);
    if (!spelling) return unreadable();
    return spelling->text.empty() && args.size() == 2
               ? binary(spelling->kind, args[0], args[1])
               : joined(spelling->kind, spelling->text, args);
  }

  /// Cramer's rule, which is how a 2 x 2 system is solved by hand.
  SignedTerm small_system(const Node& node, std::size_t entry, std::size_t sample) {
    const auto at = [&](std::size_t i) { return term(node.inputs[0], i, sample); };
    const auto cross = [](const SignedTerm& a, const SignedTerm& d, const SignedTerm& b,
                          const SignedTerm& c) {
      return binary(Kind::Subtract, binary(Kind::Multiply, a, d), binary(Kind::Multiply, b, c));
    };
    SignedTerm determinant = node.task.rows == 1 ? at(0) : cross(at(0), at(3), at(1), at(2));
    if (node.is(Primitive::Determinant)) return determinant;
    const std::size_t columns = node.task.columns;
    const SignedTerm own = term(node.inputs[1], entry, sample);
    if (node.task.rows == 1) return binary(Kind::Divide, own, determinant);
    const bool first = entry < columns;
    const SignedTerm other =
        term(node.inputs[1], first ? entry + columns : entry - columns, sample);
    return binary(Kind::Divide, cross(at(first ? 3 : 0), own, at(first ? 1 : 2), other),
                  determinant);
  }

  SignedTerm kernel(NodeId id, std::size_t entry, std::size_t sample) {
    const Node& node = graph_[id];
    const number::Task& task = node.task;
    const NodeId x = node.inputs[0];
    switch (task.primitive) {
      case Primitive::Elementwise: return elementwise(node, entry, sample);
      case Primitive::MatMul:
        return sum(task.inner, task.inner, [&](std::size_t k) {
          SignedTerm left = term(x, entry / task.columns * task.inner + k, sample);
          if (left.vanishes == SignedTerm::Vanishes::Zero) return left;
          return binary(Kind::Multiply, left,
                        term(node.inputs[1], k * task.columns + entry % task.columns, sample));
        });
      case Primitive::Gather:
        if (task.table[entry] >= 0) return term(x, task.table[entry], sample);
        if (is_derived_ || graph_[x].op == Op::Literal) return vanishing(false);
        // A convolution's padding is written out, as a student would.
        result_.has_padding = true;
        return {.written = formula::numeral("0"),
                .pattern = formula::numeral("0"),
                .is_zero = drops_zeros_};
      case Primitive::ScatterAdd: {
        std::vector<std::size_t> sources;
        for (std::size_t i = 0; i < task.table.size(); ++i) {
          if (task.table[i] == static_cast<std::int32_t>(entry)) sources.push_back(i);
        }
        return sum(sources.size(), sources.size(),
                   [&](std::size_t i) { return term(x, sources[i], sample); });
      }
      case Primitive::RowExtreme: {
        if (task.columns > most_terms_) return unreadable();
        std::vector<SignedTerm> row;
        for (std::size_t i = 0; i < task.columns; ++i) {
          row.push_back(term(x, entry * task.columns + i, sample));
        }
        return joined(Kind::Call, spelling_of(task.operation)->text, {joined(Kind::List, {}, row)});
      }
      case Primitive::RowWinners:
      case Primitive::OneHot: return selector(id, entry, sample);
      case Primitive::SumSamples:
        return sum(frame_.count(graph_[x].samples), frame_.recorded(graph_[x].samples),
                   [&](std::size_t each) { return term(x, entry, each); });
      case Primitive::StoreSamples: {
        const plan::EquationId named = graph_.equation_of(x);
        if (named == plan::none) return unreadable();
        return operand(
            notation_.symbol(named, frame_.time, {entry % task.entries, entry / task.entries}), id,
            entry, sample);
      }
      case Primitive::Solve:
      case Primitive::Determinant:
        if (task.rows <= 2) return small_system(node, entry, sample);
        return graph_.holder_of(root_) == id ? unreadable()
                                             : operand(formula::word("solved"), id, entry, sample);
      default: return operand(formula::word("given"), id, entry, sample);
    }
  }

  const Graph& graph_;
  const Notation& notation_;
  const Frame& frame_;
  const NodeId root_;
  /// A formula that differentiation made, where the 0s of a tensor's layout are only clutter.
  const bool is_derived_;
  const std::size_t most_terms_;
  const bool drops_zeros_;
  int budget_ = most_written_nodes;
  int depth_ = 0;
  EntryFormula result_;
};

}  // namespace

EntryFormula entry_formula(const plan::Plan& plan, const Notation& notation, const Frame& frame,
                           plan::EquationId equation, Part part, SumStyle style) {
  return EntryWalk(plan, notation, frame, plan.graph.equations[equation], style)
      .formula(part.entry.value_or(0), part.sample.value_or(0));
}

bool may_sum_zeros(const EntryFormula& formula, const Frame& frame) {
  const auto is_zero = [&](const Operand& operand) {
    return is_exact_zero(frame.values(operand.node, operand.sample)[operand.entry]);
  };
  return formula.has_long_sum &&
         (formula.has_padding || std::ranges::count_if(formula.operands, is_zero) >= 2);
}

std::vector<NodeId> operands_shown(const Graph& graph, plan::EquationId equation) {
  const NodeId root = graph.equations[equation].definition;
  std::vector<NodeId> read;
  if (const NodeId argument = long_argument(graph, root); argument != plan::none) {
    read.push_back(argument);
  }
  for (std::set<NodeId> pending = {root}; !pending.empty();) {
    const NodeId id = pending.extract(std::prev(pending.end())).value();
    const Node& node = graph[id];
    if (is_read(graph, id)) read.push_back(id);
    if (node.op == Op::Call) {
      const Call& call = graph.call_of(id);
      pending.insert(call.args.begin(), call.args.end());
      if (call.style != Call::Style::Slope) pending.insert(call.shown);
    } else if (!is_read(graph, id)) {
      pending.insert(node.inputs.begin(), node.inputs.end());
    }
  }
  return read;
}

}  // namespace gradstep::explain
