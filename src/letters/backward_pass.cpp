#include "letters/backward_pass.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "algebra/spelling.hpp"
#include "formula/search.hpp"
#include "formula/symbol.hpp"
#include "letters/limits.hpp"

namespace gradstep::letters {
namespace {

/// The index variables of a line: of the user u, of the quantity q, and of the top.
constexpr std::size_t user_indices = 32, own_indices = 40, top_indices = 48;

/// Whether a part is too short to need a name: -z, 1 - a, ŷ - y, or in a model also cz.
bool is_short_part(algebra::Term part, bool has_other_names) {
  using algebra::Kind;
  const auto is_plain = [](algebra::Term term) {
    return term.is(Kind::Number) || term.is(Kind::Symbol) || (-term).is(Kind::Symbol);
  };
  if (part.is(Kind::Sum))
    return part->args.size() == 2 && std::ranges::all_of(part->args, is_plain);
  return is_plain(part) || (has_other_names && part.is(Kind::Product) && part->cost <= 12);
}

}  // namespace

using algebra::Tensor;
using algebra::Term;
using algebra::Terms;

BackwardPass::BackwardPass(SymbolicPlan& symbols, Setup chosen)
    : setup(std::move(chosen)),
      symbols_(symbols),
      varying_(setup.targets.begin(), setup.targets.end()),
      own_names_(symbols.facts()),
      all_names_(own_names_) {
  if (setup.top != nullptr) {
    for (const Term axis : setup.top->name.axes) {
      upper_.push_back(symbols.algebra.index(top_indices + upper_.size(), axis[0]));
    }
    visit(*setup.top);
  }
  for (const auto& [quantity, gradient] : setup.supplied) visit(*quantity);
}

/// A sample's loss and the penalty are written into the loss, since their lines would be 1/N and 1.
Term BackwardPass::definition_of(const Quantity& quantity) {
  if (&quantity == setup.top && setup.definition) return setup.definition->at(quantity.name.axes);
  const auto& equations = symbols_.graph.equations;
  const Term term = symbols_.read(equations[quantity.equation].definition).at(quantity.name.axes);
  return substituted(term, [&](Term entry) {
    const Quantity& used = symbols_.quantity(entry);
    const bool is_folded = used.equation != plan::none &&
                           equations[used.equation].role == plan::Role::Loss &&
                           (equations[used.equation].name == "sample_loss" ||
                            equations[used.equation].name == "penalty") &&
                           std::ranges::count(setup.targets, &used) == 0;
    return is_folded ? Tensor{definition_of(used), used.name.axes}.at(entry->args) : Term();
  });
}

void BackwardPass::visit(const Quantity& quantity) {
  const bool is_defined =
      symbols_.is_computed(quantity) || (&quantity == setup.top && setup.definition);
  if (!visited_.insert(&quantity).second || !is_defined) return;
  const Term definition = definition_of(quantity);
  any_part(definition, [&](Term part) {
    if (part.is(algebra::Kind::Symbol)) visit(symbols_.quantity(part));
    return false;
  });
  const Term shortened = with_inner_names(definition);
  add_forward(quantity, shortened);
  const bool is_loss = quantity.equation == plan::none ||
                       symbols_.graph.equations[quantity.equation].role == plan::Role::Loss;
  if (is_loss || (setup.in_letters_only && &quantity == setup.top && upper_.empty())) return;
  own_names_.define(quantity.name, definition, !setup.in_letters_only);
  all_names_.define(quantity.name, shortened, !setup.in_letters_only);
}

void BackwardPass::add_forward(const Quantity& quantity, Term definition) {
  definitions_[&quantity] = definition;
  forward.emplace_back(&quantity, definition);
  if (varies(definition)) varying_.insert(&quantity);
  any_part(definition, [&](Term part) {
    if (!part.is(algebra::Kind::Symbol)) return false;
    std::vector<const Quantity*>& users = users_[&symbols_.quantity(part)];
    if (users.empty() || users.front() != &quantity) users.insert(users.begin(), &quantity);
    return false;
  });
}

bool BackwardPass::varies(Term term) const {
  return any_part(term, [&](Term part) {
    return part.is(algebra::Kind::Symbol) && varying_.contains(&symbols_.quantity(part));
  });
}

Term BackwardPass::with_inner_names(Term term) {
  using algebra::Kind;
  if (term.is(Kind::Symbol) || term.is(Kind::List) || term->listed != 0) return term;
  const bool has_inner_parts = term.is(Kind::Call) || term.is(Kind::Power) || term.is(Kind::Whole);
  return mapped(term, [&](Term part) {
    const Term shortened = with_inner_names(part);
    return has_inner_parts && !part.is(Kind::Whole) ? inner_name(shortened) : shortened;
  });
}

Term BackwardPass::inner_name(Term part) {
  const bool has_other_names = !own_names_.empty() || !setup.in_letters_only;
  if (is_short_part(part, has_other_names) || !varies(part)) return part;
  const auto add = [&](const Quantity& inner) {
    if (!visited_.insert(&inner).second) return;
    const Term definition = symbols_.inner_names.unfolded(inner.name.entry);
    add_forward(inner, definition);
    all_names_.define(inner.name, definition, false);
  };
  if (const Term known = symbols_.inner_names.named(part); known.is(algebra::Kind::Symbol)) {
    add(symbols_.quantity(known));
    return known;
  }
  Terms indices = free_indices(part);
  const plan::Schedule& schedule = symbols_.plan.schedule;
  const auto is_sample = [&](Term index) {
    return schedule.batch_size > 1 && index[0] == symbols_.size(schedule.batch_size);
  };
  std::stable_partition(indices.begin(), indices.end(), is_sample);
  const bool by_sample = !indices.empty() && is_sample(indices[0]);
  if (indices.size() > (by_sample ? 3U : 2U) ||
      (setup.top != nullptr && setup.top->by_sample && !by_sample))
    return part;
  Terms shape;
  for (const Term index : indices) shape.push_back(index[0]);
  const std::string name = symbols_.free_name();
  const Quantity& inner = symbols_.declare({.written = formula::name(name),
                                            .look = formula::look_of_name(name),
                                            .is_inner = true,
                                            .by_sample = by_sample},
                                           shape);
  symbols_.inner_names.define(inner.name, Tensor{part, indices}.at(inner.name.axes), false);
  add(inner);
  return inner.name.at(indices);
}

Term BackwardPass::without_inner_names(Term term) {
  return substituted(term, [&](Term entry) {
    const auto line = by_derivative_.find(entry->id);
    if (line != by_derivative_.end() && line->second->by->is_inner) {
      return without_inner_names(
          Tensor{line->second->staged, line->second->derivative->name.axes}.at(entry->args));
    }
    const Quantity& inner = symbols_.quantity(entry);
    if (!inner.is_inner || !definitions_.contains(&inner)) return Term();
    return without_inner_names(Tensor{definitions_.at(&inner), inner.name.axes}.at(entry->args));
  });
}

/// A top with a value for each sample shares its sample index with all such values.
Terms BackwardPass::indices_for(const Quantity& quantity, std::size_t first) const {
  Terms indices;
  for (const Term axis : quantity.name.axes) {
    indices.push_back(symbols_.algebra.index(first + indices.size(), axis[0]));
  }
  if (quantity.by_sample && setup.top != nullptr && setup.top->by_sample) indices[0] = upper_[0];
  return indices;
}

Terms BackwardPass::with_upper(const Quantity& quantity, const Terms& own) const {
  Terms all = upper_;
  const bool shares_sample = quantity.by_sample && !upper_.empty() && own[0] == upper_[0];
  all.insert(all.end(), own.begin() + (shares_sample ? 1 : 0), own.end());
  return all;
}

Term BackwardPass::identity(const Terms& indices) const {
  Term result = symbols_.algebra.number(1);
  for (std::size_t i = 0; i < indices.size(); ++i) result = result * delta(upper_[i], indices[i]);
  return result;
}

const Quantity& BackwardPass::declare_derivative(const Quantity& by, const Terms& indices) {
  Terms shape;
  for (const Term index : indices) shape.push_back(index[0]);
  if (upper_.empty()) shape = symbols_.algebra.symbol_of(by.name.entry).shape;
  const bool looks_ahead = by.equation != plan::none &&
                           symbols_.graph.equations[by.equation].role == plan::Role::Lookahead;
  const formula::Expr name =
      looks_ahead ? symbols_.quantity(symbols_.graph.equations[by.equation].subject).written
                  : by.written;
  return symbols_.declare(
      {.written = setup.top_written ? formula::call("derivative", {setup.top_written, name})
                                    : formula::call("grad", {name}),
       .look = formula::combine(formula::Kind::Partial,
                                {explain::as_symbol(setup.top_look), explain::as_symbol(by.look)}),
       .is_inner = by.is_inner || setup.definition.has_value(),
       .by_sample = upper_.empty() ? by.by_sample : setup.top->by_sample,
       .upper_axes = upper_.size()},
      std::move(shape));
}

/// A given or a starting value is where derivatives stop, even if its formula has letters.
void BackwardPass::refuse_hidden_use(const Quantity& by) {
  if (!by.is_letter) return;
  for (const Quantity* input : visited_) {
    if (input->equation == plan::none || input->is_letter || symbols_.is_computed(*input)) continue;
    const plan::Equation& equation = symbols_.graph.equations[input->equation];
    const std::string& name = equation.role == plan::Role::Lookahead
                                  ? symbols_.graph.equations[equation.subject].name
                                  : equation.name;
    for (const auto* section : {&symbols_.structure.given, &symbols_.structure.parameters}) {
      const problem::NamedValue* stated = problem::find(*section, name);
      if (stated == nullptr || !stated->value.formula ||
          !formula::mentions(stated->value.formula, by.written->text))
        continue;
      throw Error(fmt::format("no derivative by {} passes through the stated value of {}",
                              by.written->text, name),
                  stated->value.span,
                  fmt::format("differentiate by {0}, or define {0} in \"equations\"", name));
    }
  }
}

const BackwardPass::Line& BackwardPass::line_for(const Quantity& by) {
  if (const auto known = by_quantity_.find(&by); known != by_quantity_.end()) return *known->second;
  if (by.is_letter && symbols_.stand_in.sizes.contains(by.written->text)) {
    throw Error(fmt::format("{} is a size, so there is no derivative by it", by.written->text),
                symbols_.structure.letter(by.written->text)->name.span);
  }
  refuse_hidden_use(by);
  algebra::Algebra& algebra = symbols_.algebra;
  const Terms own = indices_for(by, own_indices);
  const Terms indices = with_upper(by, own);
  Line line{.by = &by};
  Terms raw, parts;
  if (&by == setup.top) raw.push_back(identity(own));
  for (const auto& [quantity, gradient] : setup.supplied) {
    if (quantity != &by) continue;
    raw.push_back(gradient.at(own));
    line.is_supplied = true;
  }
  parts = raw;
  // A penalty's part goes last, as in Xᵀ(Xw - y) + λw.
  std::vector<const Quantity*> users = users_[&by];
  if (!own.empty())
    std::stable_partition(users.begin(), users.end(),
                          [&](const Quantity* user) { return user != setup.top; });
  for (const Quantity* user : users) {
    const bool is_top = user == setup.top;
    // A parameter's stated gradient already holds everything but the penalty.
    if (line.is_supplied && !symbols_.is_computed(by) && !is_top) continue;
    const Line* above = is_top ? nullptr : &line_for(*user);
    if (above != nullptr && above->full.is(0)) continue;
    Terms summed = is_top ? upper_ : indices_for(*user, user_indices);
    const Term entry = Tensor{definitions_.at(user), user->name.axes}.at(summed);
    Term part = derivative(entry, by.name.at(own), &line.rules);
    if (above != nullptr) {
      part = above->derivative->name.at(with_upper(*user, summed)) * part;
      if (!upper_.empty()) std::erase(summed, upper_[0]);
      part = total(summed, part);
    }
    if (part.is(0)) continue;
    line.through.push_back(above);
    raw.push_back(part);
    parts.push_back(in_all_names_(part));
    line.has_vanishing_path = line.has_vanishing_path || parts.back().is(0);
    const bool is_alike =
        user->name.axes == by.name.axes && (own.empty() || (by.by_sample && own.size() == 1));
    const Term link = above == nullptr ? parts.back()
                      : is_alike       ? parts.back() / above->derivative->name.at(indices)
                                       : Term();
    line.links.push_back(upper_.empty() ? link : Term());
  }
  line.derivative = &declare_derivative(by, indices);
  const auto in_line = [&](Term term) {
    return Tensor{term, indices}.at(line.derivative->name.axes);
  };
  line.unsimplified = in_line(algebra.sum(raw));
  line.staged = in_line(algebra.sum(parts));
  for (Term& link : line.links) link = link ? in_line(link) : link;
  const Term full = substituted(line.staged, [&](Term entry) {
    const auto above = by_derivative_.find(entry->id);
    if (above == by_derivative_.end()) return Term();
    return Tensor{above->second->full, above->second->derivative->name.axes}.at(entry->args);
  });
  line.full = full->cost > longest_in_one_piece ? line.derivative->name.entry : in_all_names_(full);
  if (const Term turned = with_sign_inside(line.full)) line.full = turned;
  const Line& kept = lines.emplace_back(std::move(line));
  by_derivative_[kept.derivative->name.entry->id] = by_quantity_[&by] = &kept;
  return kept;
}

Tensor BackwardPass::result(const Quantity& by) {
  const Line& line = line_for(by);
  const bool is_staged = any_part(line.full, [&](Term part) {
    return part.is(algebra::Kind::Symbol) && by_derivative_.contains(part->id);
  });
  const Term term = without_inner_names(is_staged ? line.staged : line.full);
  return {term == line.full ? term : in_own_names_(term), line.derivative->name.axes};
}

}  // namespace gradstep::letters
