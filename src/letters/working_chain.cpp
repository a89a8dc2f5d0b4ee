// A backward pass as a teacher writes it: the chain rule in symbols, then with the line above put
// in, then simplified.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "algebra/read.hpp"
#include "base/spelling.hpp"
#include "catalog/formulas.hpp"
#include "explain/tensor_formula.hpp"
#include "formula/print.hpp"
#include "formula/symbol.hpp"
#include "letters/points.hpp"
#include "letters/working.hpp"

namespace gradstep::letters {
namespace {

using algebra::Term;
using algebra::Terms;
using document::Prose;
using formula::Expr;

std::string function_in_words(const std::string& function) {
  if (function == "sigmoid") return "the sigmoid";
  if (function == "^") return "a power";
  if (function == "inverse" || function == "det")
    return function == "det" ? "the determinant" : "the inverse";
  return std::string(formula::written_name(function));
}

std::size_t names_in(const Expr& expr) {
  std::size_t count = expr->kind == formula::Kind::Name ? 1 : 0;
  for (std::size_t i = 0; expr->kind != formula::Kind::Name && i < expr->args.size(); ++i)
    count += names_in(expr[i]);
  return count;
}

/// The names of the rules that a line uses.
std::vector<std::string> rules_in_words(const BackwardPass::Line& line) {
  std::vector<std::string> words;
  const algebra::RulesUsed& rules = line.rules;
  if (!line.is_first()) words.emplace_back("chain rule");
  if (rules.sum && words.empty()) words.emplace_back("sum rule");
  if (rules.product) words.emplace_back("product rule");
  if (rules.quotient) words.emplace_back("quotient rule");
  if (rules.power) words.emplace_back("power rule");
  std::vector<std::string> functions;
  for (const std::string& function : rules.functions)
    functions.push_back(function_in_words(function));
  if (!functions.empty()) words.push_back("derivative of " + list_words(functions));
  if (words.empty())
    words.emplace_back(line.through.empty() ? "it is not used" : "a linear function");
  return words;
}

/// The sizes of the two factors, where a vector or a matrix is one matrix or outer product.
std::vector<Terms> factor_shapes(Term term, const Layout& layout) {
  Terms factors = factors_of(term);
  std::erase_if(factors, [&](Term factor) { return (factor->free & set_of(layout.axes)) == 0; });
  const Term one = term->algebra->number(1);
  const Term rows = layout.axes[0][0], columns = layout.axes.size() == 2 ? layout.axes[1][0] : one;
  if (factors.size() == 1 && factors[0].is(algebra::Kind::Total) && !layout.is_row) {
    return {{rows, factors[0][0][0]}, {factors[0][0][0], columns}};
  }
  const auto is_vector = [&](Term factor) {
    return !factor.has(layout.axes[0]) || !factor.has(layout.axes.back());
  };
  if (layout.axes.size() == 2 && factors.size() == 2 && std::ranges::all_of(factors, is_vector)) {
    return {{rows, one}, {one, columns}};
  }
  return {};
}

}  // namespace

void Working::open(std::string heading, Prose why) {
  solution_.document.sections.push_back(
      {document::Section::Kind::Stage, std::move(heading), std::move(why)});
}

bool Working::has_shown(const Expr& subject, const Expr& formula) const {
  return shown_.contains({formula::print(subject), formula::print(formula)});
}

void Working::add(const Expr& subject, const std::vector<Expr>& terms, Prose remark,
                  std::int64_t step) {
  document::Calculation line{subject, {}, std::move(remark)};
  const std::string name = formula::print(subject);
  std::string before = name;
  for (const Expr& term : terms) {
    if (!term) continue;
    std::string text = formula::print(term);
    std::string bare = text;
    std::erase_if(bare, [](char c) { return c == '(' || c == ')'; });
    // Of two terms that differ only in brackets round a product, the later one is the tidier.
    if (!line.terms.empty() &&
        (bare == before || explain::look_alike(term, line.terms.back().expr)))
      line.terms.pop_back();
    if (text != name || step != 0) line.terms.push_back({term});
    before = std::move(bare);
    shown_.emplace(name, std::move(text));
  }
  if (line.terms.empty()) return;
  document::Section& section = solution_.document.sections.back();
  if (options_.lines) {
    const Expr& last = line.terms.back().expr;
    solution_.lines.push_back({step, section.heading, name, line.terms[0].expr, last,
                               formula::print(last), subject, true});
  }
  section.blocks.emplace_back(std::move(line));
}

/// Reading a formula gathers its like terms, which a reader should see before it is differentiated.
void Working::write_gathered(BackwardPass& pass) {
  bool is_open = false;
  for (const auto& [quantity, definition] : pass.forward) {
    if (quantity->equation == plan::none || !quantity->name.axes.empty() ||
        any_part(definition, [](Term part) { return part.is(algebra::Kind::Index); }))
      continue;
    const auto name = [](plan::EquationId, explain::Part) { return formula::name("x"); };
    const Expr typed =
        explain::TensorWriter{symbols_.plan, name, [](plan::NodeId) { return true; }}(
            symbols_.graph.equations[quantity->equation].definition);
    const Expr gathered = display_.shown(definition, {});
    if (!typed || names_in(gathered) >= names_in(typed)) continue;
    if (!std::exchange(is_open, true)) open("Gather like terms");
    add(display_.shown(quantity->name.entry, {}), {gathered});
  }
}

/// The question has stated the model. It is written again where this pass sees it otherwise: with
/// an index for the sample, or with names for inner parts.
void Working::write_forward(BackwardPass& pass) {
  const auto has_inner_name = [&](Term term) {
    return any_part(term, [&](Term part) {
      return part.is(algebra::Kind::Symbol) && symbols_.quantity(part).is_inner;
    });
  };
  const bool has_inner =
      std::ranges::any_of(pass.forward, [](auto& each) { return each.first->is_inner; });
  const bool has_samples = !pass.setup.definition && symbols_.plan.schedule.batch_size > 1;
  if (!has_inner && !has_samples && !pass.setup.stands_for) return write_gathered(pass);
  open(pass.setup.stands_for ? "The gradient as a function"
       : has_samples         ? "Forward pass"
                             : "Inner parts",
       {pass.setup.stands_for ? "Its derivative is the Hessian."
        : has_samples         ? "Each sample has values of its own."
                              : "Name them, so that the chain rule can take one at a time."});
  for (const auto& [quantity, definition] : pass.forward) {
    const bool is_gradient = quantity == pass.setup.top && pass.setup.stands_for != nullptr;
    if (!has_samples && !is_gradient && !quantity->is_inner && !has_inner_name(definition))
      continue;
    if (!forward_shown_.insert(quantity).second) continue;
    const Layout layout = display_.for_line(*quantity, {definition});
    const Expr same =
        is_gradient ? display_.shown(pass.setup.stands_for->name.entry, layout) : Expr();
    add(display_.shown(quantity->name.entry, layout), {same, display_.shown(definition, layout)});
  }
  if (solution_.document.sections.back().blocks.empty()) solution_.document.sections.pop_back();
}

void Working::write_slopes(const BackwardPass& pass) {
  std::vector<std::string> functions;
  for (const BackwardPass::Line& line : pass.lines) {
    for (const std::string& function : line.rules.functions) {
      const bool is_activation =
          catalog::find_activation(function) != nullptr && function != "gelu";
      if (is_activation && slopes_shown_.insert(function).second) functions.push_back(function);
    }
  }
  if (functions.empty()) return;
  open(functions.size() == 1 ? "The activation's derivative" : "The activations' derivatives");
  algebra::Algebra& algebra = symbols_.algebra;
  const auto symbol = [&](const std::string& name, Terms shape = {}) {
    return symbols_
        .declare({.written = formula::name(name), .look = formula::name(name)}, std::move(shape))
        .name;
  };
  for (const std::string& function : functions) {
    if (function != "softmax") {
      Terms args;
      for (const Expr& parameter :
           catalog::formula_of(catalog::find_function(function)->signature)->args) {
        args.push_back(symbol(parameter->text).entry);
      }
      add(formula::call(function + "'", {formula::name("z")}),
          {display_.shown(slope_of(algebra.call(function, args), 0), {})});
      continue;
    }
    const algebra::Tensor z = symbol("z", {symbol("K").entry}), p = symbol("p", {z.axes[0][0]});
    const Term i = symbol("i").entry, j = symbol("j").entry, k = z.axes[0];
    const Term raised = algebra.call("exp", {z.entry});
    const algebra::Tensor share{raised / total(k, raised), {k}};
    algebra::Names names;
    names.define(p, share.entry, true);
    const Term slope = derivative(share.at({i}), z.at({j}));
    const Layout layout{.named = {{algebra.index(1, k[0]), "i"}, {algebra.index(2, k[0]), "j"}},
                        .indexes_sums = true};
    add(display_.shown(p.at({i}), layout), {display_.shown(share.at({i}), layout)}, {"softmax"});
    add(formula::combine(formula::Kind::Partial,
                         {display_.shown(p.at({i}), layout), display_.shown(z.at({j}), layout)}),
        {display_.shown(slope, layout), display_.shown(algebra::Simplifier(names)(slope), layout)},
        {"quotient rule"});
  }
}

Expr Working::link_of(const BackwardPass::Line& above, const BackwardPass::Line& line,
                      const Layout& layout) {
  return formula::combine(formula::Kind::Partial, {display_.shown(above.by->name.entry, layout),
                                                   display_.shown(line.by->name.entry, layout)});
}

/// ∂L/∂a · ∂a/∂z for each path; empty unless all of these are single numbers. With
/// `puts_in`, each has its formula in its place.
Expr Working::chain_of(const BackwardPass::Line& line, const Layout& layout, bool puts_in) {
  if (!layout.axes.empty() || line.is_supplied || line.derivative->upper_axes > 0) return {};
  if (line.through.size() == 1 && line.through[0] == nullptr) return {};
  Expr sum;
  for (std::size_t i = 0; i < line.through.size(); ++i) {
    const BackwardPass::Line* above = line.through[i];
    if (!line.links[i]) return {};
    Expr path = above == nullptr || puts_in ? display_.shown(line.links[i], layout)
                                            : link_of(*above, line, layout);
    if (above != nullptr) {
      const Expr first =
          display_.shown(puts_in ? above->full : above->derivative->name.entry, layout);
      path = puts_in && line.links[i].is(1)
                 ? first
                 : formula::combine(formula::Kind::Multiply, {first, as_factor(path)});
    }
    sum = sum ? formula::combine(formula::Kind::Add, {sum, path}) : path;
  }
  return sum;
}

Prose Working::remark_for(const BackwardPass::Line& line, const Layout& layout) {
  if (line.is_supplied && line.through.empty()) return {"given"};
  Prose remark = {fmt::format("{}", fmt::join(rules_in_words(line), ", "))};
  if (chain_of(line, layout)) {
    remark = {"chain rule"};
    for (std::size_t i = 0; i < line.through.size(); ++i) {
      if (line.through[i] == nullptr) continue;
      remark.emplace_back(remark.size() == 1 ? ", with " : " and ");
      remark.emplace_back(Expr(
          formula::Kind::Compare,
          "==", {link_of(*line.through[i], line, layout), display_.shown(line.links[i], layout)}));
    }
  }
  const Expr by = explain::as_symbol(line.by->look);
  if (const std::size_t paths = line.through.size(); paths > 1) {
    remark.insert(remark.end(),
                  {"; ", by,
                   fmt::format(" is used {}, so the paths add",
                               paths == 2 ? "twice" : fmt::format("{} times", paths))});
  }
  if (line.has_vanishing_path) remark.emplace_back(", and one comes to 0");
  const bool is_shared = !line.by->by_sample && !line.derivative->by_sample &&
                         std::ranges::any_of(line.through, [](auto* above) {
                           return above != nullptr && above->by->by_sample;
                         });
  if (is_shared) remark.insert(remark.end(), {"; all samples share ", by});
  if (layout.axes.empty()) return remark;
  remark.emplace_back("; ");
  const bool has_index = !symbols_.style.indexed_sizes.empty();
  const std::vector<Terms> factors =
      has_index ? std::vector<Terms>() : factor_shapes(line.staged, layout);
  for (const Terms& sizes : factors) {
    remark.emplace_back("(");
    display_.append_shape(remark, sizes);
    remark.emplace_back(")");
  }
  Terms sizes;
  for (const Term axis : layout.axes) sizes.push_back(axis[0]);
  if (sizes.size() == 1)
    sizes.insert(layout.is_row ? sizes.begin() : sizes.end(), symbols_.algebra.number(1));
  if (!factors.empty()) remark.emplace_back(" = ");
  display_.append_shape(remark, sizes);
  return remark;
}

void Working::claim(BackwardPass& pass, const BackwardPass::Line& line, Term term) {
  if (line.derivative->is_inner || line.derivative->name.axes.size() > 2) return;
  const plan::Moment moment = moment_of_formulas(symbols_.plan.schedule);
  const Term known = pass.without_inner_names(term);
  const bool is_askable = !any_part(known, [&](Term part) {
    const plan::EquationId id =
        part.is(algebra::Kind::Symbol) ? symbols_.quantity(part).equation : plan::none;
    return id != plan::none && (symbols_.graph.equations[id].role == plan::Role::Gradient);
  });
  if (!is_askable) return;
  try {
    claims.push_back({line.derivative->written, moment,
                      display_.plain(known, Display::whole(*line.derivative)), moment});
  } catch (const algebra::NoMatrixForm&) {
    // Such a line is in index form, and is checked through the lines that use it.
    return;
  }
}

/// The line with the lines above put in as they stand, if something then cancels. Else empty.
Expr Working::with_lines_put_in(const BackwardPass::Line& line, const Layout& layout) {
  constexpr std::size_t noticeable = 6;
  std::size_t cost = line.staged->cost;
  for (const BackwardPass::Line* above : line.through) {
    if (above != nullptr) cost += above->full->cost - above->derivative->name.entry->cost;
  }
  if (line.full->cost + noticeable >= cost || cost > 2 * longest_line) return {};
  if (Expr chain = chain_of(line, layout, true)) return chain;
  if (line.has_vanishing_path || !layout.named.empty() || !symbols_.style.indexed_sizes.empty())
    return {};
  return display_.shown(line.staged, layout, [&](const Quantity& quantity) {
    for (const BackwardPass::Line* above : line.through) {
      if (above != nullptr && above->derivative == &quantity)
        return as_factor(display_.shown(above->full, Display::whole(quantity)));
    }
    return Expr();
  });
}

void Working::write_line(BackwardPass& pass, const BackwardPass::Line& line) {
  const Term subject = line.derivative->name.entry;
  const std::size_t longest =
      options_.detail == solution::Detail::Full ? longest_answer_shown : longest_line;
  const bool is_first = line.is_first();
  const bool is_whole = is_first || (line.full != subject && line.full->cost <= longest);
  const bool shows_rules = (is_first || line.has_vanishing_path) && line.unsimplified->tied == 0;
  const Term start = shows_rules ? line.unsimplified : line.staged;
  const Term end = is_whole ? line.full : line.staged;
  const Layout layout = display_.for_line(*line.derivative, {start, end});
  const Expr name = display_.shown(subject, layout), result = display_.shown(end, layout);
  if (has_shown(name, result)) return;

  std::vector<Expr> terms;
  if (options_.detail != solution::Detail::Brief) {
    terms.push_back(chain_of(line, layout));
    if (!terms[0] && start != end) terms.push_back(display_.shown(start, layout));
    if (is_whole && !is_first) terms.push_back(with_lines_put_in(line, layout));
  }
  terms.push_back(result);
  // What was asked for ends in the problem's own names.
  if (is_whole && std::ranges::count(pass.setup.targets, line.by) > 0) {
    const Term own = pass.result(*line.by).entry;
    if (own != end && own->cost <= longest_answer_shown)
      terms.push_back(display_.shown(own, layout));
  }
  add(name, terms, remark_for(line, layout));
  claim(pass, line, line.staged);
  if (end != line.staged) claim(pass, line, end);
}

void Working::write(BackwardPass& pass) {
  write_forward(pass);
  write_slopes(pass);
  const bool has_chain = !std::ranges::all_of(pass.lines, &BackwardPass::Line::is_first);
  const Expr top = explain::as_symbol(pass.setup.top_look);
  open(pass.setup.stands_for != nullptr ? "Hessian"
       : !has_chain                     ? "Differentiate"
       : pass.setup.top_written         ? "Chain rule"
                                        : "Backward pass",
       has_chain ? Prose{"Go back from ", top, ", one value at a time."} : Prose{});
  for (const BackwardPass::Line& line : pass.lines) write_line(pass, line);
  if (solution_.document.sections.back().blocks.empty()) solution_.document.sections.pop_back();
}

}  // namespace gradstep::letters
