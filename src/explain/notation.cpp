// Choosing each value's symbol, and adding its indices and its marks for the step and the sample.
#include "explain/notation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "explain/context.hpp"
#include "explain/counts.hpp"
#include "explain/tensor_formula.hpp"
#include "formula/symbol.hpp"
#include "plan/graph/tensors.hpp"
#include "solution/entries.hpp"

namespace gradstep::explain {
namespace {

using formula::combine;
using formula::Expr;
using formula::Kind;
using formula::numeral;
using plan::Equation;
using plan::EquationId;
using plan::none;
using plan::Role;

Expr in_brackets(const Expr& mark) {
  return {Kind::Bracketed, "(", {mark}};
}

/// `look` with a mark above its letter, before any index in square brackets.
Expr with_mark(const Expr& look, const Expr& mark) {
  // The square of σ² is part of its name, and no mark.
  const Expr& letter = look->kind == Kind::Subscript ? look[0] : look;
  if (letter->kind == Kind::Superscript && letter[1]->kind == Kind::Number) {
    return combine(Kind::Superscript, {in_brackets(look), mark});
  }
  if (look->kind != Kind::Index) return combine(Kind::Superscript, {look, mark});
  std::vector<Expr> args = look->args;
  args[0] = combine(Kind::Superscript, {args[0], mark});
  return combine(Kind::Index, std::move(args));
}

/// How many symbols and numbers a formula has, with those of the parts that go by their formulas.
std::size_t symbols_in(const Expr& formula) {
  if (formula->args.empty()) return 1;
  if (formula->kind == Kind::Name) {
    const Kind look = formula[0]->kind;
    if (look == Kind::Name || look == Kind::Subscript || look == Kind::Superscript ||
        look == Kind::Accent)
      return 1;
  }
  std::size_t count = 0;
  for (const Expr& arg : formula->args) count += symbols_in(arg);
  return count;
}

}  // namespace

bool has_free_subscript(const Expr& look) {
  if (look->kind == Kind::Accent || look->kind == Kind::Superscript)
    return has_free_subscript(look[0]);
  return look->kind == Kind::Name &&
         (look->text.size() == 1 || !formula::greek_letter(look->text).empty());
}

Expr marked(const Expr& look, const Expr& step) {
  return has_free_subscript(look) ? combine(Kind::Subscript, {look, step})
                                  : combine(Kind::Superscript, {look, in_brackets(step)});
}

Expr accented(const Expr& look, const char* accent) {
  if (look->kind != Kind::Subscript && look->kind != Kind::Superscript) {
    return {Kind::Accent, accent, {look}};
  }
  std::vector<Expr> args = look->args;
  args[0] = accented(args[0], accent);
  return {look->kind, look->text, std::move(args)};
}

Expr slope_of(std::string_view function, const Expr& argument) {
  const Expr primed(Kind::Accent, "prime",
                    {formula::word(std::string(formula::written_name(function)))});
  return argument ? combine(Kind::Applied, {primed, argument}) : primed;
}

Expr as_symbol(Expr look, std::string name) {
  return {Kind::Name, std::move(name), {std::move(look)}};
}

Notation::Notation(const plan::Plan& plan, const problem::Structure& structure)
    : plan_(plan), structure_(structure) {
  for (const EquationId id : plan.parameters) {
    const Equation& parameter = plan.graph.equations[id];
    numbers_steps_ = numbers_steps_ && plan.graph.size(parameter.reference) == 1 &&
                     has_free_subscript(own_letter(parameter));
  }
}

Expr Notation::letter_or(std::string_view name, std::string_view usual) const {
  for (const problem::Symbol& symbol : structure_.symbols) {
    if (symbol.name.text == name || symbol.name.text == usual) {
      return formula::look_of_symbol(symbol.look);
    }
  }
  // A phrase such as test_accuracy is no letter with a subscript.
  const bool is_phrase = usual.find('_') != std::string_view::npos && usual.find('_') > 2 &&
                         formula::greek_letter(usual.substr(0, usual.find('_'))).empty() &&
                         !usual.starts_with("var_");
  return is_phrase ? formula::word(std::string(usual)) : formula::look_of_name(usual);
}

Expr Notation::letter(std::string_view name) const {
  if (name == "gradient_norm") return formula::call("norm", {formula::name("g")});
  return letter_or(name, catalog::usual_letter(plan_.rule ? &*plan_.rule : nullptr, name));
}

Expr Notation::own_letter(const Equation& equation) const {
  if (equation.name == "sample_loss") {
    const bool varies = plan_.graph[equation.reference].samples != plan::Samples::None;
    return varies ? loss() : combine(Kind::Subscript, {loss(), formula::word("data")});
  }
  if (equation.role == Role::Setting || equation.role == Role::Adjustment)
    return letter(equation.name);
  if (equation.role == Role::Rate) return letter(equation.drawn_name());
  return letter_or(equation.name, equation.drawn_name());
}

Expr Notation::indexed(Expr look, EquationId id, Part part) const {
  const plan::Node& value = plan_.graph.value_of(id);
  const number::Shape shape = plan::squeezed(value.shape);
  if (part.slice != 0) {
    const bool below = has_free_subscript(look) || look->kind == Kind::Bracketed;
    look = combine(below ? Kind::Subscript : Kind::Index, {look, formula::name({part.slice})});
  } else if (part.entry && !shape.empty()) {
    const bool below = has_free_subscript(look) || look->kind == Kind::Bracketed;
    std::vector<Expr> args = {std::move(look)};
    for (const std::size_t index : solution::indices_of(shape, *part.entry)) {
      args.push_back(numeral(index));
    }
    const char* separator = std::ranges::max(shape) > 9 ? "," : "";
    look = below ? Expr(Kind::Subscript, separator, std::move(args))
                 : combine(Kind::Index, std::move(args));
  }
  if (!part.sample || plan_.count(value.samples) == 1) return look;
  const Expr mark =
      *part.sample == Part::any_sample ? formula::name("i") : numeral(*part.sample + 1);
  return with_mark(look, in_brackets(mark));
}

Expr Notation::parameter_look(EquationId id, std::optional<std::int64_t> number, Part part,
                              bool is_new) const {
  Expr look = indexed(own_letter(plan_.graph.equations[id]), id, part);
  if (!number || !plan_.rule) return look;
  if (numbers_steps_) return marked(look, numeral(*number));
  // A mark in brackets would look like a sample's. The heading says which step this is.
  return is_new ? with_mark(look, formula::word("new")) : look;
}

bool Notation::is_delta(const Equation& equation) const {
  if (equation.is_descent_delta()) return true;
  return structure_.model == problem::Structure::Model::Layers &&
         structure_.activations.size() > 1 && equation.role == Role::Gradient &&
         equation.of == none && !equation.is_share && !equation.is_supplied &&
         plan_.graph.equations[equation.subject].role == Role::Forward &&
         plan_.graph.equations[equation.subject].name.starts_with('z');
}

Expr Notation::chain_rule(EquationId gradient, Part part) const {
  const Equation& equation = plan_.graph.equations[gradient];
  if (equation.via == none || equation.via == equation.of) return {};
  const Equation& via = plan_.graph.equations[equation.via];
  const Expr by = look(equation.subject, {}, part);
  if (via.name == "penalty") return combine(Kind::Partial, {own_letter(via), by});
  // Between tensors the two factors would be Jacobians, which serve only to name one of several
  // paths.
  if (via.role == Role::Loss || (plan_.graph.size(via.reference) > 1 && !equation.is_share))
    return {};
  const bool sums = plan_.graph[equation.reference].samples == plan::Samples::None &&
                    plan_.count(plan_.graph[via.reference].samples) > 1;
  const Expr middle = look(equation.via, {}, {.sample = sums ? Part::any_sample : part.sample});
  const Expr top = equation.of == none ? loss() : look(equation.of, {}, {.sample = part.sample});
  const Expr chain = combine(Kind::Multiply, {combine(Kind::Partial, {top, middle}),
                                              combine(Kind::Partial, {middle, by})});
  return sums ? combine(Kind::Sum, {chain, formula::name("i")}) : chain;
}

Expr Notation::gradient_look(EquationId id, Part part) const {
  const Equation& equation = plan_.graph.equations[id];
  if (Expr chain = equation.is_share ? chain_rule(id, part) : Expr()) return chain;
  Part above = {.sample = part.sample};
  if (equation.of != none && part.entry) {
    const std::size_t columns = plan_.graph.value_of(equation.subject).size();
    above.entry = *part.entry / columns;
    part.entry = *part.entry % columns;
  }
  const Expr top = equation.of == none ? loss() : look(equation.of, {}, above);
  Expr partial = combine(Kind::Partial, {top, look(equation.subject, {}, part)});
  if (equation.is_descent_delta()) return combine(Kind::Negate, {partial});
  if (!equation.is_share) return partial;
  const Expr path = formula::word(equation.via == none ? "given" : "direct");
  return combine(Kind::Subscript, {in_brackets(partial), path});
}

/// The first of these letters that the problem does not use. It is numbered if other parts have the
/// same symbol.
Expr Notation::numbered_letter(EquationId id, std::string_view letters) const {
  const std::deque<Equation>& equations = plan_.graph.equations;
  const auto is_free = [&](std::string_view candidate) {
    return std::ranges::none_of(equations, [&](const Equation& other) {
      return other.name.substr(0, other.name.find_first_of("0123456789")) == candidate;
    });
  };
  const auto is_alike = [&](const Equation& other) {
    return other.is_part && other.symbol == equations[id].symbol &&
           other.phase == equations[id].phase;
  };
  const std::vector<std::string_view> candidates = split(letters);
  const auto chosen = std::ranges::find_if(candidates, is_free);
  Expr look = chosen != candidates.end()
                  ? formula::name(std::string(*chosen))
                  : accented(formula::name(std::string(candidates[0])), "prime");
  if (std::ranges::count_if(equations, is_alike) == 1) return look;
  const auto number = std::count_if(equations.begin(), equations.begin() + id + 1, is_alike);
  return combine(Kind::Subscript, {look, numeral(number)});
}

/// A value that the planner named and the user did not. A short one goes by its formula: Ax.
Expr Notation::part_look(EquationId id, std::optional<Time> time, Part part) const {
  constexpr std::size_t most_symbols = 6;
  const Equation& equation = plan_.graph.equations[id];
  if (equation.symbol == "mu") return indexed(numbered_letter(id, "mu m"), id, part);
  if (equation.symbol == "one_hot") return indexed(numbered_letter(id, "y t e"), id, part);
  if (equation.symbol == "var") {
    return indexed(combine(Kind::Superscript, {numbered_letter(id, "sigma s"), numeral("2")}), id,
                   part);
  }
  const auto named = [&](EquationId used, Part inner) {
    return symbol(used, time, {.sample = part.sample, .slice = inner.slice});
  };
  Expr written = TensorWriter{plan_, named}(equation.definition);
  if (!written || symbols_in(written) > most_symbols) {
    return indexed(numbered_letter(id, "u s q r"), id, part);
  }
  if (!part.entry && part.slice == 0) return written;
  return indexed(in_brackets(written), id, {.entry = part.entry, .slice = part.slice});
}

/// v₉(w): one of the optimizer's values for one parameter.
Expr Notation::optimizer_look(EquationId id, std::optional<Time> time, Part part) const {
  const Equation& equation = plan_.graph.equations[id];
  const Expr parameter = parameter_look(equation.subject, {}, part);
  if (equation.role == Role::Lookahead) {
    return indexed(accented(parameter_look(equation.subject, {}, {}), "tilde"), id, part);
  }
  if (equation.symbol == "unprojected" || equation.symbol == "interim") {
    return combine(Kind::Subscript, {parameter, formula::word(equation.symbol)});
  }
  Expr look = letter(equation.symbol);
  if (time && (equation.role == Role::State || equation.role == Role::Rule)) {
    const bool is_old = equation.role == Role::State && !time->after;
    look = marked(look, numeral(time->step - (is_old ? 1 : 0) - plan_.rule->state_lag));
  }
  const bool is_only_one = plan_.parameters.size() == 1 && equation.symbol != "change" &&
                           (!part.entry || plan_.graph.size(equation.reference) == 1);
  const bool is_shared = !structure_.optimizer->shared_state.text.empty() &&
                         (equation.role == Role::State || equation.role == Role::Rule) &&
                         !part.entry;
  return is_only_one || is_shared ? look : combine(Kind::Applied, {look, parameter});
}

Expr Notation::look(EquationId id, std::optional<Time> time, Part part) const {
  const Equation& equation = plan_.graph.equations[id];
  if (plan_.graph.size(equation.reference) == 1) part.entry.reset();
  const auto number = [&](std::int64_t behind) {
    return time ? std::optional(time->step - (time->after ? 0 : behind)) : std::nullopt;
  };
  if (equation.role == Role::Parameter) {
    const plan::Schedule& schedule = plan_.schedule;
    return parameter_look(id, number(1), part, schedule.steps() == 1 && number(1) == schedule.last);
  }
  if (equation.role == Role::Update && equation.symbol == "theta") {
    return parameter_look(equation.subject, number(0), part, true);
  }
  if (time && is_delta(equation)) {
    const std::string& z = plan_.graph.equations[equation.subject].name;
    const std::string layer = z.substr(std::min(z.find_first_of("0123456789"), z.size()));
    return indexed(layer.empty() ? letter("delta") : marked(letter("delta"), numeral(layer)), id,
                   part);
  }
  if (equation.role == Role::Gradient) return gradient_look(id, part);
  if (equation.subject != none) return optimizer_look(id, time, part);
  if (equation.role == Role::Forward && equation.is_part && !equation.symbol.empty()) {
    return part_look(id, time, part);
  }
  if (equation.role == Role::Given && equation.is_part) {
    // It stands for an ask that the run does not compute: a count, or else an unknown.
    const bool is_count =
        problem::find_count_ask(equation.name.substr(0, equation.name.find('('))) != nullptr;
    return formula::word(is_count ? count_in_brief(formula::parse(equation.name)) : equation.name);
  }
  return indexed(own_letter(equation), id, part);
}

std::string Notation::name(EquationId id, Part part) const {
  const Equation& equation = plan_.graph.equations[id];
  const plan::Node& value = plan_.graph[equation.reference];
  std::vector<std::size_t> indices;
  if (part.entry) indices = solution::indices_of(plan::squeezed(value.shape), *part.entry);
  if (part.sample && *part.sample != Part::any_sample && value.samples != plan::Samples::None) {
    indices.insert(indices.begin(), *part.sample + 1);
  }
  const std::string name = (equation.phase == plan::Phase::Test ? "test_" : "") + equation.name;
  return indices.empty() ? name : fmt::format("{}[{}]", name, fmt::join(indices, ","));
}

Expr Notation::symbol(EquationId id, std::optional<Time> time, Part part) const {
  constexpr std::size_t most_kept = 4096;
  const Key key{id, time ? std::optional(time->step) : std::nullopt, time && time->after, part};
  if (const auto known = symbols_.find(key); known != symbols_.end()) return known->second;
  if (symbols_.size() >= most_kept) symbols_.clear();
  const Equation& equation = plan_.graph.equations[id];
  // The state before the step has no ask of its own: velocity(w) is the new one.
  const bool is_old_velocity = equation.role == Role::State && equation.symbol == "velocity";
  const Expr made =
      as_symbol(look(id, time, part),
                is_old_velocity ? std::string(plan_.rule->velocity_letter) : name(id, part));
  return symbols_[key] = made;
}

const std::vector<document::Calculation>& Notation::rule() const {
  if (!rule_.empty()) return rule_;
  const std::string& first = plan_.graph.equations[plan_.parameters[0]].name;
  const bool has_own_letter =
      plan_.parameters.size() == 1 && first.find_first_of("0123456789_") == first.npos;
  Expr parameter = letter(structure_.model == problem::Structure::Model::Neuron ? "w"
                          : has_own_letter                                      ? first
                                                                                : "theta");
  // Where θ₁ is a parameter or an entry, it cannot also be θ after step 1: the step goes above.
  const bool has_subscripts = std::ranges::any_of(plan_.parameters, [&](EquationId id) {
    const Expr first_entry = look(id, std::nullopt, {.entry = 0});
    return first_entry->kind == Kind::Subscript && first_entry[0]->text == parameter->text;
  });
  if (has_subscripts) parameter = as_symbol(parameter);
  return rule_ = rule_equations(
             *plan_.rule,
             [&](std::string_view name) {
               // A layer's weights move by an outer product with its input.
               const bool is_row =
                   name == "x" && structure_.model == problem::Structure::Model::Layers;
               return is_row ? combine(Kind::Transpose, {letter(name)}) : letter(name);
             },
             parameter, loss());
}

}  // namespace gradstep::explain
