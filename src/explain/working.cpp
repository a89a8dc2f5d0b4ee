#include "explain/working.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "explain/substitution.hpp"
#include "explain/tensor_formula.hpp"
#include "plan/graph/tensors.hpp"
#include "solution/values.hpp"

namespace gradstep::explain {
namespace {

using document::Calculation;
using document::Term;
using formula::Expr;
using formula::Kind;
using number::Primitive;
using plan::Equation;
using plan::EquationId;
using plan::NodeId;
using plan::Role;
using solution::Detail;

/// How much of a large value gets working.
struct Depth {
  std::size_t all_entries;  ///< Up to this many, each entry is worked; past it, the first few.
  std::size_t all_samples;
  std::size_t terms;
  std::size_t operands;  ///< No further entry is begun once a tensor's have used this many.
};
constexpr std::size_t first_few = 2;

Depth depth_for(Detail detail) {
  return detail == Detail::Full ? Depth{256, 64, 256, SIZE_MAX} : Depth{9, 6, 32, 24};
}

/// Sums, multiples and products of a few small named tensors read well as matrices.
Matrices matrices_for(const plan::Graph& graph, NodeId id, int& operands) {
  const plan::Node& node = graph[id];
  if (node.op == plan::Op::Literal) return Matrices::Entrywise;
  if (node.op == plan::Op::Reference) {
    const bool fits =
        node.shape.size() <= 2 && std::ranges::all_of(node.shape, [](auto n) { return n <= 6; });
    return fits && (node.size() == 1 || ++operands <= 3) ? Matrices::Entrywise : Matrices::No;
  }
  const bool is_product = node.is(Primitive::MatMul) && graph[node.inputs[0]].shape.size() == 2 &&
                          graph[node.inputs[1]].shape.size() == 1;
  const bool is_linear = node.is(number::Operation::Add) || node.is(number::Operation::Subtract) ||
                         node.is(number::Operation::Negate) || node.is(number::Operation::Multiply);
  const bool is_same = node.op == plan::Op::View &&
                       plan::squeezed(node.shape) == plan::squeezed(graph[node.inputs[0]].shape);
  if (!is_product && !is_linear && !is_same) return Matrices::No;
  Matrices way = is_product ? Matrices::WithColumns : Matrices::Entrywise;
  for (const NodeId input : node.inputs) {
    const Matrices inner = matrices_for(graph, input, operands);
    if (inner == Matrices::No) return inner;
    way = std::max(way, inner);
  }
  return way;
}

number::Shape as_shown(const number::Shape& shape, bool as_columns) {
  return as_columns && shape.size() == 1 ? number::Shape{shape[0], 1} : shape;
}

bool look_alike(const Expr& a, const Expr& b) {
  if (!a || !b || a->kind != b->kind) return false;
  const bool is_drawn = a->kind == Kind::Subscript || (a->kind == Kind::Name && !a->args.empty());
  return (is_drawn || a->text == b->text) && std::ranges::equal(a->args, b->args, look_alike);
}

bool is_bare(const Expr& expr) {
  return expr->kind == Kind::Number ||
         (expr->kind == Kind::Negate && expr[0]->kind == Kind::Number);
}

}  // namespace

bool is_stated(const plan::Plan& plan, const Equation& equation, bool is_first_step) {
  if (equation.assumed != plan::none && is_first_step) return true;
  return equation.is_supplied && std::ranges::all_of(equation.uses, [&](EquationId used) {
           return plan.graph.equations[used].role == Role::Setting;
         });
}

Expr Working::formula_of(EquationId id, const Frame& frame, std::optional<Time> time,
                         bool* is_particular) const {
  const TensorWriter writer{
      plan_,
      [&](EquationId named, bool in_stack) {
        return notation_.symbol(named, time, in_stack ? Part{} : Part{.sample = Part::any_sample});
      },
      [&](NodeId factor) {
        if (is_particular != nullptr) *is_particular = true;
        for (std::size_t sample = 0; sample < frame.recorded(graph_[factor].samples); ++sample) {
          for (const number::Real& value : frame.values(factor, sample)) {
            if (value.whole() != 1) return false;
          }
        }
        return true;
      }};
  return writer(graph_.equations[id].definition);
}

auto Working::wording(EquationId id, const Frame& frame, Part part) -> const Wording& {
  constexpr std::size_t most_kept = 20'000;
  if (wordings_.size() > most_kept)
    std::erase_if(wordings_, [&](const auto& kept) { return std::get<0>(kept.first) != id; });
  const auto [place, is_new] =
      wordings_.try_emplace({id, frame.time.step, frame.time.after, part.entry, part.sample});
  Wording& wording = place->second;
  if (!is_new && !wording.is_particular) return wording;

  // Should more precision be needed half-way, the next try must not find a half-made wording.
  wording = {.is_particular = true};
  const Equation& equation = graph_.equations[id];
  bool is_particular = false;
  wording.symbol = notation_.symbol(id, frame.time, part);
  if (part.entry) {
    wording.entry =
        entry_formula(plan_, notation_, frame, id, part, depth_for(options_.detail).terms);
    wording.name = notation_.name(id, part);
    if (frame.time.after) wording.name += fmt::format(" after {}", frame.time.step);
  } else {
    wording.formula = formula_of(id, frame, frame.time, &is_particular);
    if (notation_.is_delta(equation)) {
      wording.chain = notation_.symbol(id, std::nullopt, part);
    } else if (!equation.is_share) {
      wording.chain = notation_.chain_rule(id, part);
    }
  }
  wording.is_particular = is_particular || wording.entry.is_particular;
  return wording;
}

number::Printed Working::printed(EquationId id, const Frame& frame, std::size_t entry,
                                 std::size_t sample) const {
  const Equation& equation = graph_.equations[id];
  number::Printed text = print(frame.values(equation.reference, sample)[entry], rounding_);
  // A carried value is exact only because it has been rounded.
  if (structure_.carry && frame.has(equation.definition)) {
    const number::Printed before =
        print(frame.values(equation.definition, sample)[entry], rounding_);
    text.exact = before.exact && before.text == text.text;
  }
  return text;
}

Term Working::result(EquationId id, const Frame& frame, std::size_t sample,
                     const number::Shape& shape) const {
  return solution::tensor_term(
      shape, [&](std::size_t entry) { return printed(id, frame, entry, sample); },
      options_.detail == Detail::Full ? 32 : solution::longest_axis_shown);
}

/// Works one entry, onto the end of `calculation` if there is one. Returns the digits it needed.
int Working::write_entry(EquationId id, Part part, const Page& page, Calculation* calculation,
                         bool with_formula) {
  const Wording& words = wording(id, page.frame, part);
  const EntryFormula& entry = words.entry;
  number::Printed value = printed(id, page.frame, part.entry.value_or(0), part.sample.value_or(0));
  const bool substitutes = entry.written && (options_.detail != Detail::Brief || options_.lines);
  const Substitution numbers =
      substitutes ? substitute(entry.pattern, entry, page.frame, value, rounding_) : Substitution{};
  if (options_.lines && numbers.expr && !entry.is_abridged) {
    page.lines.push_back({page.frame.time.step, page.section.heading, words.name, entry.written,
                          numbers.expr, value.text, words.symbol, numbers.exact && value.exact,
                          graph_.equations[id].name, part.entry.value_or(0)});
  }
  if (calculation == nullptr) return numbers.extra_digits;

  std::vector<Term>& terms = calculation->terms;
  const bool is_asked = graph_.equations[id].role == Role::Ask && entry.written;
  if (!calculation->subject) calculation->subject = is_asked ? entry.written : words.symbol;
  if (with_formula && !is_asked && entry.written && !entry.operands.empty())
    terms.push_back({entry.written});
  bool exact = value.exact;
  if (numbers.expr && !is_bare(numbers.expr) && options_.detail != Detail::Brief) {
    if (!entry.operands.empty() || terms.empty())
      terms.push_back({as_term(numbers.expr), numbers.exact});
    exact = exact && numbers.exact;
    const Substitution reduced =
        entry.reduced ? substitute(entry.reduced, entry, page.frame, value, rounding_)
                      : Substitution{};
    if (reduced.expr) terms.push_back({reduced.expr, reduced.exact && numbers.exact});
  }
  if (!terms.empty() && is_bare(terms.back().expr)) terms.pop_back();
  terms.push_back({formula::numeral(std::move(value.text)), exact});
  return numbers.extra_digits;
}

Term Working::in_matrices(EquationId id, const Frame& frame, int extra_digits,
                          bool as_columns) const {
  bool exact = true;
  const TensorWriter writer{plan_, [&](EquationId named, bool) {
                              const NodeId value = graph_.equations[named].reference;
                              const Term term = solution::operand_term(
                                  frame.values(value), as_shown(graph_[value].shape, as_columns),
                                  rounding_, extra_digits);
                              exact = exact && term.exact;
                              return term.expr;
                            }};
  Expr expr = writer(graph_.equations[id].definition);
  return {std::move(expr), exact};
}

/// `as_matrices`: the line above them substitutes whole matrices, which needs every entry's digits.
auto Working::work_entries(EquationId id, std::optional<std::size_t> sample, const Page& page,
                           bool has_formula, Matrices as_matrices) -> Entries {
  const Equation& equation = graph_.equations[id];
  const plan::Node& value = graph_.value_of(id);
  const Depth depth = depth_for(options_.detail);
  const bool is_entrywise = as_matrices == Matrices::Entrywise;
  const std::size_t most =
      is_entrywise || value.size() <= depth.all_entries ? value.size() : first_few;
  // A forward pass keeps all its sums, such as each window's: they are what exams ask for.
  const bool is_exhaustive =
      as_matrices != Matrices::No || !has_formula || options_.lines ||
      (equation.role == Role::Forward && value.samples == plan::Samples::None);
  const bool is_listed = !is_entrywise && options_.detail != Detail::Brief && options_.document &&
                         !(equation.role == Role::Ask && has_formula);
  Entries entries;
  for (std::size_t used = 0; entries.count < most && (used < depth.operands || is_exhaustive);
       ++entries.count) {
    const Part part{entries.count, sample};
    Calculation line{.nested = true};
    const int digits = write_entry(id, part, page, is_listed ? &line : nullptr, !has_formula);
    entries.extra_digits = std::max(entries.extra_digits, digits);
    const std::size_t length = wording(id, page.frame, part).entry.operands.size();
    used += length;
    // A second derivative has no named steps to shorten it, and a long one teaches nothing.
    const bool is_a_tangle = equation.role == Role::Curvature && length > depth.operands / 2;
    if (line.terms.size() > 1 && !is_a_tangle) entries.lines.push_back(std::move(line));
  }
  if (entries.count < value.size() && !entries.lines.empty())
    entries.lines.back().remark = {"the other entries alike"};
  return entries;
}

/// A tensor's line as far as it is in symbols.
Calculation Working::in_symbols(EquationId id, const Wording& whole) const {
  const bool is_asked = graph_.equations[id].role == Role::Ask && whole.formula;
  Calculation line{is_asked ? whole.formula : whole.symbol};
  if (whole.chain) line.terms.push_back({whole.chain});
  if (whole.formula && !is_asked && !is_bare(whole.formula)) line.terms.push_back({whole.formula});
  return line;
}

/// One line for the whole tensor, and below it the lines of its entries.
void Working::write_tensor(EquationId id, std::optional<std::size_t> sample, const Page& page,
                           bool with_entries) {
  const plan::Node& value = graph_.value_of(id);
  // The formula of one sample among many stands above them all.
  const bool is_one_of_many = sample && page.frame.count(value.samples) > 1;
  const Wording whole =
      wording(id, page.frame, {.sample = is_one_of_many ? Part::any_sample : sample});
  const bool may_substitute = !is_one_of_many && options_.detail != Detail::Brief &&
                              whole.formula && whole.formula->kind != Kind::Name;
  int operands = 0;
  const Matrices way = may_substitute
                           ? matrices_for(graph_, graph_.equations[id].definition, operands)
                           : Matrices::No;
  Entries entries = with_entries
                        ? work_entries(id, sample, page, static_cast<bool>(whole.formula), way)
                        : Entries{};
  if (!options_.document) return;

  Calculation head =
      is_one_of_many
          ? Calculation{.subject = notation_.symbol(id, page.frame.time, {.sample = sample}),
                        .nested = true}
          : in_symbols(id, whole);
  const bool as_columns = way == Matrices::WithColumns;
  Term outcome = result(id, page.frame, sample.value_or(0), as_shown(value.shape, as_columns));
  if (way != Matrices::No && entries.count == value.size() && operands > 0) {
    head.terms.push_back(in_matrices(id, page.frame, entries.extra_digits, as_columns));
    outcome.exact = outcome.exact && head.terms.back().exact;
  }
  head.terms.push_back(std::move(outcome));
  page.section.blocks.emplace_back(std::move(head));
  std::ranges::move(entries.lines, std::back_inserter(page.section.blocks));
}

/// The formula for sample i, and then the first samples worked.
void Working::write_samples(EquationId id, const Page& page) {
  const plan::Node& value = graph_.value_of(id);
  const Wording whole = wording(id, page.frame, {.sample = Part::any_sample});
  if (whole.formula) {
    Calculation head{whole.symbol};
    if (whole.chain) head.terms.push_back({whole.chain});
    head.terms.push_back({whole.formula});
    page.section.blocks.emplace_back(std::move(head));
  }
  const std::size_t count = page.frame.count(value.samples);
  const bool is_scalar = value.size() == 1;
  const bool all = count <= depth_for(options_.detail).all_samples &&
                   (is_scalar || count * value.size() <= 16 || options_.detail == Detail::Full);
  const std::size_t shown = all ? count : is_scalar ? first_few : 1;
  for (std::size_t sample = 0; sample < shown; ++sample) {
    if (!is_scalar) {
      write_tensor(id, sample, page, sample == 0 || options_.detail == Detail::Full);
      continue;
    }
    Calculation line{.nested = true};
    write_entry(id, {0, sample}, page, &line, !whole.formula);
    if (sample + 1 == shown && shown < count) line.remark = {"the other samples alike"};
    page.section.blocks.emplace_back(std::move(line));
  }
}

void Working::write_stated(EquationId id, const Page& page, const char* how) {
  const NodeId value = graph_.equations[id].reference;
  for (std::size_t sample = 0; sample < page.frame.recorded(graph_[value].samples); ++sample) {
    page.section.blocks.emplace_back(Calculation{
        notation_.symbol(id, page.frame.time, {.sample = sample}),
        {solution::given_term(page.frame.values(value, sample), graph_[value].shape, rounding_)},
        {how}});
  }
}

void Working::write(EquationId id, const Frame& frame, document::Section& section,
                    std::vector<solution::Line>& lines) {
  const Equation& equation = graph_.equations[id];
  const plan::Node& value = graph_[equation.reference];
  const Page page{frame, section, lines};
  if (is_stated(plan_, equation, frame.time.step == plan_.schedule.start + 1)) {
    write_stated(id, page, equation.is_supplied ? "given" : "assumed");
    return;
  }
  if (frame.count(value.samples) > 1) {
    write_samples(id, page);
    return;
  }
  const std::optional<std::size_t> sample =
      value.samples == plan::Samples::None ? std::nullopt : std::optional<std::size_t>(0);
  if (value.size() > 1) {
    write_tensor(id, sample, page, true);
    return;
  }
  const Wording& whole = wording(id, frame, {.sample = sample});
  // The loss of a batch of one is its sample's loss, which has just been shown.
  if (equation.role == Role::Loss && graph_[equation.definition].is(Primitive::SumSamples) &&
      whole.formula && whole.formula->kind == Kind::Name) {
    return;
  }
  // The gradient of ŷ₂ is the second entry of that of ŷ = [ŷ₁, ŷ₂], and has the same symbol.
  if (!whole.formula && options_.document &&
      look_alike(whole.symbol, wording(id, frame, {0, sample}).entry.written))
    return;
  Calculation line;
  if (equation.role == Role::Ask) {
    line.subject = whole.formula;
  } else {
    if (whole.chain) line.terms.push_back({whole.chain});
    if (whole.formula) line.terms.push_back({whole.formula});
  }
  write_entry(id, {0, sample}, page, options_.document ? &line : nullptr, !whole.formula);
  if (options_.document) section.blocks.emplace_back(std::move(line));
}

}  // namespace gradstep::explain
