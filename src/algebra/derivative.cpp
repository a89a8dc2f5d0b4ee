#include "algebra/derivative.hpp"

#include "algebra/read.hpp"
#include "formula/precedence.hpp"

namespace gradstep::algebra {
namespace {

class Differentiator {
 public:
  Differentiator(Term entry, RulesUsed& rules)
      : algebra_(*entry->algebra), entry_(entry), rules_(rules) {}

  Term of(Term term) {
    if (((term->symbols >> (entry_->id % 64)) & 1U) == 0) return algebra_.number(0);
    if (const auto known = done_.find(term); known != done_.end()) return known->second;
    const Term result = worked(term);
    return done_[term] = result;
  }

 private:
  Term worked(Term term) {
    switch (term->kind) {
      case Kind::Symbol: return of_symbol(term);
      case Kind::Sum: return of_sum(term);
      case Kind::Product: return of_product(term);
      case Kind::Power: {
        const Term inner = of(term[0]);
        if (inner.is(0)) return inner;
        rules_.power = true;
        return term->number * power(term[0], term->number - 1) * inner;
      }
      case Kind::Call: return of_call(term);
      case Kind::Total: {
        const auto [index, body] = opened(term, entry_->free);
        return total(index, of(body));
      }
      case Kind::List: {
        Terms items(term->args.begin() + 1, term->args.end());
        for (Term& item : items) item = of(item);
        return list(term[0], items);
      }
      default: return algebra_.number(0);
    }
  }

  Term of_symbol(Term term) {
    Term result = algebra_.number(term->id == entry_->id ? 1 : 0);
    for (std::size_t i = 0; !result.is(0) && i < term->args.size(); ++i) {
      result = result * delta(term[i], entry_[i]);
    }
    return result;
  }

  Term of_sum(Term term) {
    Terms parts = term->args;
    for (Term& part : parts) part = of(part);
    std::erase(parts, algebra_.number(0));
    rules_.sum = rules_.sum || parts.size() > 1;
    return algebra_.sum(parts);
  }

  Term of_product(Term term) {
    const bool had_power = rules_.power;
    bool divides = false;
    Terms parts;
    for (std::size_t i = 0; i < term->args.size(); ++i) {
      Terms factors = term->args;
      factors[i] = of(term[i]);
      if (factors[i].is(0)) continue;
      divides = divides || exponent_of(term[i]) < 0;
      parts.push_back(algebra_.product(factors));
    }
    if (divides) rules_.power = had_power;
    rules_.quotient = rules_.quotient || divides;
    rules_.product = rules_.product || (parts.size() > 1 && !divides);
    return term->number * algebra_.sum(parts);
  }

  Term of_call(Term term) {
    const Term result =
        term[0].is(Kind::Whole) ? of_tensor_function(term) : of_scalar_function(term);
    if (!result.is(0)) rules_.functions.insert(term->name);
    return result;
  }

  Term of_scalar_function(Term term) {
    Terms parts;
    for (std::size_t i = 0; i < term->args.size(); ++i) {
      const Term inner = of(term[i]);
      if (!inner.is(0)) parts.push_back(slope_of(term, i) * inner);
    }
    return algebra_.sum(parts);
  }

  Term of_tensor_function(Term term) {
    Tensor argument{term[0]};
    while (argument.entry.is(Kind::Whole)) {
      const auto [index, body] =
          opened(argument.entry, entry_->free | term->free | set_of(argument.axes));
      argument.axes.push_back(index);
      argument.entry = body;
    }
    const Terms& k = argument.axes;
    const Tensor change{of(argument.entry), k};
    const auto inverse = [&](Term i, Term j) { return algebra_.call("inverse", {term[0], i, j}); };
    if (term.calls("softmax")) {
      const Term weighted = total(k, algebra_.call("softmax", {term[0], k[0]}) * change.entry);
      return term * (change.at({term[1]}) - weighted);
    }
    if (term.calls("inverse")) {
      return -total(k, inverse(term[1], k[0]) * change.entry * inverse(k[1], term[2]));
    }
    if (term.calls("det")) return term * total(k, inverse(k[1], k[0]) * change.entry);
    // The largest or the smallest entry moves as that entry does.
    return total(k, algebra_.call("==", {argument.entry, term}) * change.entry);
  }

  Algebra& algebra_;
  Term entry_;
  RulesUsed& rules_;
  TermMap<Term> done_;
};

}  // namespace

Term slope_of(Term call, std::size_t argument) {
  Algebra& algebra = *call->algebra;
  if (std::ranges::count(formula::relations, call->name) > 0) return algebra.number(0);
  if (call.calls("^")) {
    if (argument == 1) return call * algebra.call("ln", {call[0]});
    return call[1] * algebra.call("^", {call[0], call[1] - algebra.number(1)});
  }
  const catalog::Function* row = catalog::find_function(call->name);
  // No formula of the user's may call erfc, so GELU's slope keeps its prime.
  if (row == nullptr || row->slopes[0].find("erfc") != std::string_view::npos) {
    return algebra.call(call->name + "'", call->args);
  }
  if (!row->slopes[0].empty())
    return read_catalog(*row, row->slopes.at(argument), call->args, call);
  Terms args = call->args;
  const Term variable = args[argument] = algebra.declare({formula::name("u")}).entry;
  return substituted(derivative(read_catalog(*row, row->definition, args), variable),
                     [&](Term entry) { return entry == variable ? call[argument] : Term(); });
}

Term derivative(Term term, Term entry, RulesUsed* rules) {
  RulesUsed unwanted;
  return Differentiator(entry, rules != nullptr ? *rules : unwanted).of(term);
}

}  // namespace gradstep::algebra
