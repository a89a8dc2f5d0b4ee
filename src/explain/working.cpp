// Choosing which lines an equation gets: one for a number; for a tensor or a batch, one for the
// whole and some for its entries or samples.
#include "explain/working.hpp"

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
constexpr const char* zeros_left_out = "without the terms that are 0";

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

/// Whether a line would only repeat its subject, as for a value that goes by its formula.
bool repeats_symbol(const Wording& whole) {
  return look_alike(whole.symbol[0], whole.formula);
}

}  // namespace

bool is_stated(const plan::Plan& plan, const Equation& equation, bool is_first_step) {
  if (equation.assumed != plan::none && is_first_step) return true;
  return equation.is_supplied && std::ranges::all_of(equation.uses, [&](EquationId used) {
           return plan.graph.equations[used].role == Role::Setting;
         });
}

Working::Working(const plan::Plan& plan, const Notation& notation, const solution::Options& options,
                 const number::Rounding& rounding)
    : plan_(plan),
      graph_(plan.graph),
      notation_(notation),
      options_(options),
      rounding_(rounding),
      wordings_(plan, notation, depth_for(options.detail).terms) {}

const document::Section& Working::stage(const Frame& frame, EquationId first,
                                        const std::function<document::Section()>& make) {
  auto& [step, section] = stages_[{&frame.scene, first}];
  if (section.heading.empty() || step != frame.time.step) section = make();
  step = frame.time.step;
  return section;
}

Term Working::result(EquationId id, const Frame& frame, std::size_t sample,
                     const number::Shape& shape) const {
  const auto printed = [&](std::size_t entry) {
    return printed_result(graph_.equations[id], frame, {entry, sample}, rounding_);
  };
  return solution::tensor_term(shape, printed,
                               options_.detail == Detail::Full ? 32 : solution::longest_axis_shown);
}

/// Works out one entry's digits, and adds it to the page's lines for scripts if those are wanted.
WorkedEntry Working::work_entry(EquationId id, Part part, const Page& page) {
  const Frame& frame = page.frame;
  WorkedEntry entry{.shortened = wordings_.without_zeros(id, frame, part),
                    .wording = wordings_.of(id, frame, part),
                    .result = printed_result(graph_.equations[id], frame, part, rounding_)};
  const EntryFormula& formula = entry.formula();
  const bool is_shown = options_.detail != Detail::Brief;
  if (!formula.written || (!is_shown && !options_.lines)) return entry;
  entry.numbers = substitute(formula.pattern, formula, frame, entry.result, rounding_);
  if (formula.reduced && is_shown && options_.document) {
    entry.reduced = substitute(formula.reduced, formula, frame, entry.result, rounding_);
  }
  if (options_.lines && entry.numbers.expr && !formula.is_abridged) {
    page.lines.push_back({frame.time.step, page.section.heading, entry.wording.name,
                          formula.written, entry.numbers.expr, entry.result.text,
                          entry.wording.symbol, entry.numbers.exact && entry.result.exact,
                          graph_.equations[id].name, part.entry.value_or(0)});
  }
  if (!is_shown) entry.numbers.expr = {};
  return entry;
}

/// Ends a line with an entry's numbers, and gives it a subject if it has none.
void Working::finish_line(Calculation& line, EquationId id, const WorkedEntry& entry,
                          bool with_formula) const {
  const EntryFormula& formula = entry.formula();
  const bool is_asked = graph_.equations[id].role == Role::Ask && formula.written;
  if (!line.subject) line.subject = is_asked ? entry.wording.entry.written : entry.wording.symbol;
  if (!line.subject) line.subject = entry.wording.symbol;
  if (with_formula && !is_asked && formula.written && !formula.operands.empty()) {
    line.terms.push_back({formula.written});
  }
  append_numbers(line.terms, entry);
}

Term Working::in_matrices(EquationId id, const Frame& frame, int extra_digits,
                          bool as_columns) const {
  bool exact = true;
  const TensorWriter writer{plan_, [&](EquationId named, Part) {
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
  bool has_told_of_zeros = false;
  for (std::size_t used = 0; entries.count < most && (used < depth.operands || is_exhaustive);
       ++entries.count) {
    const WorkedEntry entry = work_entry(id, {entries.count, sample}, page);
    Calculation line{.nested = true};
    if (is_listed) finish_line(line, id, entry, !has_formula);
    entries.extra_digits = std::max(entries.extra_digits, entry.numbers.extra_digits);
    const std::size_t length = entry.wording.entry.operands.size();
    used += length;
    // A second derivative has no named steps to shorten it, and a long one teaches nothing.
    const bool is_too_long = equation.role == Role::Curvature && length > depth.operands / 2;
    if (line.terms.size() < 2 || is_too_long) continue;
    if (entry.shortened && !std::exchange(has_told_of_zeros, true)) line.remark = {zeros_left_out};
    entries.lines.push_back(std::move(line));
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
  if (whole.formula && !is_asked && !is_bare(whole.formula) && !repeats_symbol(whole))
    line.terms.push_back({whole.formula});
  return line;
}

/// One line for the whole tensor, and below it the lines of its entries.
void Working::write_tensor(EquationId id, std::optional<std::size_t> sample, const Page& page,
                           bool with_entries) {
  const plan::Node& value = graph_.value_of(id);
  // The formula of one sample among many stands above them all.
  const bool is_one_of_many = sample && page.frame.count(value.samples) > 1;
  const Wording whole =
      wordings_.of(id, page.frame, {.sample = is_one_of_many ? Part::any_sample : sample});
  const bool may_substitute = !is_one_of_many && options_.detail != Detail::Brief &&
                              whole.formula && whole.formula->kind != Kind::Name &&
                              !whole.is_gathered;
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
  const Wording whole = wordings_.of(id, page.frame, {.sample = Part::any_sample});
  if (whole.formula && !repeats_symbol(whole)) {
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
    finish_line(line, id, work_entry(id, {0, sample}, page), !whole.formula);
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

void Working::write_scalar(EquationId id, std::optional<std::size_t> sample, const Page& page) {
  const Equation& equation = graph_.equations[id];
  const Frame& frame = page.frame;
  const Wording whole = wordings_.of(id, frame, {.sample = sample});
  // The loss of a batch of one is its sample's loss, which has just been shown.
  if (equation.role == Role::Loss && graph_[equation.definition].is(Primitive::SumSamples) &&
      whole.formula && whole.formula->kind == Kind::Name) {
    return;
  }
  // The gradient of ŷ₂ is the second entry of that of ŷ = [ŷ₁, ŷ₂], and has the same symbol.
  if (!whole.formula && options_.document &&
      look_alike(whole.symbol, wordings_.of(id, frame, {0, sample}).entry.written))
    return;
  Calculation line;
  line.terms.reserve(4);  // The chain rule, the formula, the substitution and the result.
  if (equation.role == Role::Ask) {
    line.subject = whole.formula;
  } else {
    if (whole.chain) line.terms.push_back({whole.chain});
    if (whole.formula && !repeats_symbol(whole)) line.terms.push_back({whole.formula});
  }
  const WorkedEntry entry = work_entry(id, {0, sample}, page);
  if (!options_.document) return;
  finish_line(line, id, entry, !whole.formula);
  if (entry.shortened) line.remark = {zeros_left_out};
  page.section.blocks.emplace_back(std::move(line));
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
  write_scalar(id, sample, page);
}

}  // namespace gradstep::explain
