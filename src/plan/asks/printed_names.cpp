#include "plan/asks/printed_names.hpp"

#include <fmt/format.h>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "formula/print.hpp"
#include "formula/search.hpp"
#include "formula/symbol.hpp"
#include "plan/graph/tensors.hpp"

namespace gradstep::plan {
namespace {

using formula::Expr;
using formula::Kind;
using Ending = problem::Ask::Ending;

/// A symbol as a formula spells it: "alpha" for α, "x2" for x^[2]. Empty if it is no name.
std::string spelling_of(const problem::Symbol& symbol) {
  try {
    return formula::parse_name(symbol.look);
  } catch (const Error&) {
    return {};
  }
}

/// The indices that a subscript gives a tensor: "12" is [1,2] of a matrix and [12] of a vector.
std::vector<Expr> indices_in(const std::string& digits, std::size_t axes) {
  std::vector<Expr> indices;
  for (const std::string_view part : split(digits, '_')) {
    if (!part.empty()) indices.push_back(formula::numeral(std::string(part)));
  }
  if (indices.size() == 1 && indices[0]->text.size() == axes) {
    const std::string joined = indices[0]->text;
    indices.clear();
    for (const char digit : joined) indices.push_back(formula::numeral(std::string(1, digit)));
  }
  return indices.size() == axes ? indices : std::vector<Expr>{};
}

std::optional<std::int64_t> step_in(const std::string& digits) {
  return as_whole(std::string_view(digits).substr(digits.starts_with('_') ? 1 : 0));
}

std::size_t count_names(const Expr& expr) {
  std::size_t count = expr->kind == Kind::Name ? 1 : 0;
  for (const Expr& arg : expr->args) count += count_names(arg);
  return count;
}

}  // namespace

PrintedNames::PrintedNames(const AskNames& names, const Plan& plan, const problem::Ask& ask)
    : names_(names), plan_(plan), ask_(ask) {}

/// The name that `symbols` writes as `typed`, or else `typed`.
std::string PrintedNames::without_symbol(const std::string& typed) const {
  std::vector<std::string> owners;
  for (const problem::Symbol& symbol : names_.structure.symbols) {
    if (formula::same_spelling(spelling_of(symbol), typed)) owners.push_back(symbol.name.text);
  }
  if (owners.size() > 1) {
    throw Error(fmt::format("{} could mean two things", typed), ask_.typed.span,
                "write " + list_words(owners, "or"));
  }
  return owners.empty() ? typed : owners[0];
}

/// The problem's name for the value that is printed as `typed`; empty if there is none.
std::string PrintedNames::own_name(const std::string& typed) const {
  if (names_.is_defined(typed)) return typed;
  std::string name = without_symbol(typed);
  if (names_.is_defined(name)) return name;
  return names_.step.scope().respelt(name);
}

bool PrintedNames::varies_by_sample(const std::string& name) const {
  const NodeId value = names_.step.find(name);
  const bool by_sample =
      value != none ? names_.graph[value].samples != Samples::None : name == "sample_loss";
  return by_sample && plan_.schedule.samples > 1;
}

/// With "symbols": {"yhat": "y", "y": "t"}, the file's y is the target and a student's y is the
/// output. The file's own asks keep the file's names.
void PrintedNames::refuse_two_owners(const Expr& name) const {
  const auto is_this_ask = [&](const problem::Ask& ask) {
    return ask.typed.text == ask_.typed.text;
  };
  if (ask_.typed.span.known() || std::ranges::any_of(names_.structure.asks, is_this_ask)) return;
  const std::string other = without_symbol(name->text);
  if (other == name->text || names_.step.find(other) == names_.step.find(name->text)) return;
  std::string hint = fmt::format("write {} for what the solution calls {}", other, name->text);
  for (const problem::Symbol& symbol : names_.structure.symbols) {
    if (symbol.name.text == name->text)
      hint += fmt::format(", or {} for the file's {}", symbol.look, name->text);
  }
  throw Error(fmt::format("{} could mean two things", name->text), name->span, hint);
}

/// A subscript picks an entry of a tensor, and a step of a parameter that is one number.
auto PrintedNames::of_value(const std::string& name, const std::string& digits,
                            bool has_sample) const -> Meanings {
  const Expr value = formula::name(name);
  if (digits.empty()) return {{value}};
  const NodeId node = names_.is_loss(name) ? names_.step.loss() : names_.step.find(name);
  const std::size_t axes = squeezed(names_.graph[node].shape).size();
  const auto picked = [&](std::size_t count) {
    std::vector<Expr> args = indices_in(digits, count);
    if (args.empty()) return Meanings{};
    args.insert(args.begin(), value);
    return Meanings{{formula::combine(Kind::Index, std::move(args))}};
  };
  const bool by_sample = !names_.is_loss(name) && varies_by_sample(name) && !has_sample;
  if (axes > 0 && by_sample) {
    throw Error(fmt::format("{}{} could mean two things: an entry or a sample", name, digits),
                ask_.typed.span, fmt::format("write {0}[sample] or {0}[sample, entry]", name));
  }
  if (axes > 0) return picked(axes);
  Meanings found = by_sample ? picked(1) : Meanings{};
  const std::optional<std::int64_t> step = step_in(digits);
  if (!step || names_.update == nullptr || (is_digit(name.back()) && digits[0] != '_'))
    return found;
  if (problem::find(names_.structure.parameters, name) != nullptr)
    return {{value, Ending::After, step}};
  if (plan_.schedule.steps() > 1 && !names_.graph[node].constant) {
    found.push_back({value, Ending::In, step});
    found.push_back({value, Ending::After, step});
  }
  return found;
}

/// The letters that the working gives to its own lines: R, μ, H, and the perceptron's e.
auto PrintedNames::of_line(const std::string& letter, const std::string& digits) const -> Meanings {
  Meanings found;
  const auto add = [&](const Expr& value, std::size_t axes) {
    std::vector<Expr> args = indices_in(digits, axes);
    if (digits.empty()) found.push_back({value});
    if (args.empty()) return;
    args.insert(args.begin(), value);
    found.push_back({formula::combine(Kind::Index, std::move(args))});
  };
  if (letter == "H" && names_.step.has_loss()) {
    add(formula::call("hessian", {}), 2);
    return found;
  }
  for (const Equation& line : names_.graph.equations) {
    const Node& value = names_.graph[line.reference];
    if (!AskNames::is_line(line) || line.symbol != letter || line.phase > Phase::Step ||
        (line.is_part && letter == "s"))
      continue;
    if (digits.empty() || value.samples == Samples::None)
      add(formula::name(line.name), squeezed(value.shape).size());
  }
  return found;
}

/// Δw, w̃, w_new and ŷ_test.
auto PrintedNames::of_decorated(const std::string& stem, const std::string& digits) const
    -> Meanings {
  const auto inner = [&](const std::string& text) {
    const std::string name = text.empty() ? "" : own_name(text);
    return name.empty() ? Meanings{} : of_value(name, digits, false);
  };
  const auto before = [&](std::string_view ending) {
    return stem.ends_with(ending) ? inner(stem.substr(0, stem.size() - ending.size())) : Meanings{};
  };
  Meanings found;
  for (const Meaning& each : before("_test")) {
    if (digits.empty())
      found.push_back({formula::name(
          "test_" + (names_.is_loss(each.formula->text) ? "loss" : each.formula->text))});
  }
  if (names_.update == nullptr) return found;
  for (const auto& [ending, when] : {std::pair{"_new", Ending::After}, {"_old", Ending::In}}) {
    for (const Meaning& each : before(ending)) found.push_back({each.formula, when});
  }
  const auto add_step_value = [&](const char* function, const Meanings& parameters) {
    for (const Meaning& each : parameters) {
      found.push_back({formula::call(function, {each.formula}),
                       each.step ? Ending::In : Ending::None, each.step});
    }
  };
  add_step_value("lookahead", before("_tilde"));
  add_step_value("unprojected", before("_unprojected"));
  if (stem.starts_with("Delta"))
    add_step_value("change", inner(stem.substr(std::string_view("Delta").size())));
  return found;
}

/// η, and v₉(w), whose parameter may be left out if there is only one.
auto PrintedNames::of_optimizer(const std::string& stem, const std::string& digits,
                                Expr argument) const -> Meanings {
  if (names_.update == nullptr) return {};
  const std::string typed = without_symbol(stem);
  const auto is_it = [&](const std::string& name) {
    return name == typed ||
           formula::same_spelling(catalog::usual_letter(&*plan_.rule, name), typed);
  };
  std::optional<std::int64_t> step = step_in(digits);
  if (!digits.empty() && !step) return {};
  for (const auto& setting : names_.update->settings().names) {
    if (argument || !is_it(setting.first) || (step && setting.first != "learning_rate")) continue;
    return {{formula::name(setting.first), step ? Ending::In : Ending::None, step}};
  }
  std::vector<std::string> values = names_.update->value_names();
  if (std::ranges::count(values, typed) > 0) values = {typed};
  const auto value = std::ranges::find_if(values, is_it);
  if (value == values.end()) return {};
  const problem::NamedValues& parameters = names_.structure.parameters;
  if (!argument && parameters.size() > 1) {
    throw Error(fmt::format("each parameter has its own {}", stem), ask_.typed.span,
                fmt::format("name one, as in {}{}({})", stem, digits, parameters[0].name.text));
  }
  if (!argument) argument = formula::name(parameters[0].name.text);
  if (step) *step += plan_.rule->state_lag;
  const Ending ending = !step                           ? Ending::None
                        : *step == plan_.schedule.start ? Ending::After
                                                        : Ending::In;
  return {{formula::call(*value, {argument}), ending, step}};
}

auto PrintedNames::of_name(const std::string& typed, const Expr& argument, bool has_sample) const
    -> Meanings {
  if (const std::string name = argument ? "" : own_name(typed); !name.empty())
    return {{formula::name(name)}};
  Meanings found;
  const auto add = [&found](const Meanings& more) {
    found.insert(found.end(), more.begin(), more.end());
  };
  const std::size_t letters = typed.find_last_not_of("0123456789_") + 1;
  for (std::size_t cut = typed.size(); cut >= letters && cut > 0; --cut) {
    const std::string stem = typed.substr(0, cut), digits = typed.substr(cut);
    if (stem.back() == '_' || digits == "_") continue;
    if (const std::string name = argument ? "" : own_name(stem); !name.empty()) {
      add(of_value(name, digits, has_sample));
      continue;
    }
    const Meanings of_rule = of_optimizer(stem, digits, argument);
    add(of_rule);
    if (argument || !of_rule.empty()) continue;
    add(of_decorated(stem, digits));
    add(of_line(without_symbol(stem), digits));
    if (const std::string sum = "z" + digits;
        without_symbol(stem) == "delta" && !own_name(sum).empty()) {
      found.push_back({formula::call("delta", {formula::name(own_name(sum))})});
    } else if (without_symbol(stem) == "delta" && digits.empty() &&
               names_.structure.activations.size() == 1) {
      found.push_back({formula::call("delta", {formula::name(names_.structure.names_in(0).sum)})});
    }
  }
  if (found.empty() && !argument && typed == "steps") return {{formula::name("step_count")}};
  if (found.empty() && !argument && without_symbol(typed) != typed)
    return {{formula::name(without_symbol(typed))}};
  return found;
}

/// A number in brackets above a name is a layer's, a sample's or a step's.
auto PrintedNames::of_marked(const Expr& expr) const -> Meanings {
  const std::string& typed = expr[0]->text;
  const Expr& mark = expr[1][0];
  Meanings found;
  if (without_symbol(typed) == "delta") return of_name(typed + mark->text, {}, false);
  if (const std::string layer = own_name(typed + mark->text); !layer.empty())
    found.push_back({formula::name(layer)});
  for (const Meaning& each : of_name(typed, {}, true)) {
    const Expr& head = unindexed(each.formula->text == "delta" ? each.formula[0] : each.formula);
    const std::string name = names_.is_loss(head->text) ? "sample_loss" : head->text;
    if (varies_by_sample(name)) {
      std::vector<Expr> args = {each.formula->text == "delta" ? each.formula : formula::name(name),
                                mark};
      if (each.formula->kind == Kind::Index)
        args.insert(args.end(), each.formula->args.begin() + 1, each.formula->args.end());
      found.push_back({formula::combine(Kind::Index, std::move(args))});
    } else if (names_.update != nullptr &&
               problem::find(names_.structure.parameters, name) != nullptr) {
      found.push_back({each.formula, Ending::After, step_in(mark->text)});
    }
  }
  return found;
}

Expr PrintedNames::resolve(const Expr& expr) {
  Meanings found;
  if (expr->kind == Kind::Name && names_.is_defined(expr->text)) {
    refuse_two_owners(expr);
  } else if (expr->kind == Kind::Name) {
    found = of_name(expr->text, {}, false);
  } else if (expr->kind == Kind::Power && expr[0]->text.starts_with("sigma") &&
             expr[1]->text == "2" && own_name(expr[0]->text).empty()) {
    found = of_line("var", expr[0]->text.substr(std::string_view("sigma").size()));
  } else if (expr->text == "norm" && expr->args.size() == 1 && expr[0]->text == "g" &&
             !names_.is_defined("g")) {
    found = of_optimizer("gradient_norm", {}, {});
  } else if (expr->kind == Kind::Call && expr->args.size() == 1 &&
             catalog::find_function(expr->text) == nullptr &&
             names_.structure.own_function(expr->text) == nullptr &&
             unindexed(expr[0])->kind == Kind::Name) {
    found = of_name(expr->text, expr[0], false);
  } else if (expr->kind == Kind::Superscript && expr[0]->kind == Kind::Name &&
             expr[1][0]->kind == Kind::Number) {
    found = of_marked(expr);
  } else if (expr->kind == Kind::Power && expr[0]->kind == Kind::Name &&
             expr[1]->kind == Kind::Name && lists("new old", expr[1]->text) &&
             !names_.is_defined(expr[1]->text)) {
    for (const Meaning& each : of_name(expr[0]->text, {}, false)) {
      found.push_back({each.formula, expr[1]->text == "new" ? Ending::After : Ending::In});
    }
  }
  if (found.empty()) return expr;
  if (found.size() > 1) {
    std::vector<std::string> asks;
    for (const auto& [meant, ending, step] : found) {
      asks.push_back(in_quotes(
          formula::print(meant) +
          (step ? fmt::format(" {} {}", ending == Ending::In ? "in" : "after", *step) : "")));
    }
    throw Error(fmt::format("{} could mean two things", ask_.typed.text), expr->span,
                "write " + list_words(asks, "or"));
  }
  if (found[0].ending != Ending::None) timed_.push_back(found[0]);
  const Expr& meant = found[0].formula;
  return {meant->kind, meant->text, meant->args, expr->span};
}

problem::Ask PrintedNames::with_moment(const Expr& resolved) const {
  problem::Ask ask = ask_;
  if (timed_.empty()) return ask;
  const Meaning& timed = timed_[0];
  const bool ends_otherwise =
      ask.step || ask.every > 0 || (ask.ending != Ending::None && ask.ending != timed.ending);
  if (timed_.size() > 1 || count_names(resolved) > 1 || (timed.step && ends_otherwise)) {
    throw Error("an ask is about one moment, so a name with a step's mark must stand alone",
                ask.typed.span,
                fmt::format(R"(leave the mark out, and end the ask with "after {0}" or "in {0}")",
                            timed.step.value_or(plan_.schedule.last)));
  }
  ask.ending = timed.ending;
  if (timed.step) ask.step = timed.step;
  return ask;
}

}  // namespace gradstep::plan
