#include "letters/unknowns.hpp"

#include <algorithm>
#include <cmath>

#include "algebra/formulas.hpp"
#include "formula/changed.hpp"
#include "formula/search.hpp"
#include "letters/derivation.hpp"
#include "letters/points.hpp"

namespace gradstep::letters {
namespace {

using formula::Expr;
using unknowns::equation_of;
using unknowns::SearchKind;

Expr joined(formula::Kind kind, const Expr& a, const Expr& b) {
  return formula::combine(kind, {a, b});
}

/// A @ B, without brackets round a B that is a product too.
Expr chained(const Expr& a, const Expr& b) {
  using enum formula::Kind;
  const bool is_plain = b->kind == MatMul && b[0]->kind != Multiply && b[0]->kind != Divide;
  return is_plain ? joined(MatMul, chained(a, b[0]), b[1]) : joined(MatMul, a, b);
}

/// Tidies and differentiates formulas in a problem's letters, without its model.
class LetterAlgebra {
 public:
  explicit LetterAlgebra(const problem::Problem& problem) : numbers_(problem.numbers) {
    bare_.letters = problem.structure->letters;
    bare_.given = problem.structure->given;
    for (problem::Letter& letter : bare_.letters) {
      if (letter.use == problem::Letter::Use::Parameter ||
          letter.use == problem::Letter::Use::Sample) {
        letter.use = problem::Letter::Use::Value;
      }
    }
  }

  Expr tidied(const Expr& formula) const { return asked(bare_, formula); }

  Expr derivative(const Expr& formula, const Expr& by) const {
    problem::Structure named = bare_;
    named.model = problem::Structure::Model::Equations;
    named.equations.push_back({{"left_side"}, formula});
    return asked(std::move(named), formula::call("derivative", {formula::name("left_side"), by}));
  }

  /// The positive number, such as 2/N, that multiplies the first term of a formula.
  Expr scale_of(const Expr& formula) const {
    using enum formula::Kind;
    const problem::Letter* letter = formula->kind == Name ? bare_.letter(formula->text) : nullptr;
    const bool is_size = letter != nullptr && letter->use == problem::Letter::Use::Size;
    if (is_size || (formula->kind == Number && formula->text != "0")) return formula;
    switch (formula->kind) {
      case Multiply:
      case Divide: return joined(formula->kind, scale_of(formula[0]), scale_of(formula[1]));
      case Negate:
      case MatMul:
      case Add:
      case Subtract: return scale_of(formula[0]);
      default: return formula::numeral(1);
    }
  }

 private:
  Expr asked(problem::Structure structure, const Expr& formula) const {
    const auto shared = std::make_shared<const problem::Structure>(std::move(structure));
    return formula_for({shared, numbers_}, {{"this"}, formula}, true);
  }

  problem::Structure bare_;
  std::vector<number::Real> numbers_;
};

[[noreturn]] void refuse_open_sizes() {
  throw Error(
      "with sizes in letters, only a linear equation or a quadratic loss is solved", {},
      "its unknowns are one vector, or one or two numbers; give the sizes as numbers for more");
}

/// Whether the formula is the numeric answer wherever that exists, as it must somewhere.
bool holds_at_points(const problem::Problem& problem, const problem::Ask& ask,
                     const Expr& formula) {
  auto structure = std::make_shared<problem::Structure>(*problem.structure);
  structure->asks = {ask};
  std::size_t agreements = 0;
  for (const SamplePoints& set : sample_points({structure, problem.numbers})) {
    plan::Planner planner(*set.structure);
    const std::optional<plan::Question> ours =
        planner.query(formula, {true, planner.plan.schedule.start});
    if (!ours) return false;
    for (const Point& numbers : set.numbers) {
      std::vector<number::Real> truth;
      unknowns::Variables none;
      unknowns::Tensor value;
      try {
        truth = unknowns::values_of(planner.plan, planner.plan.questions[0], numbers).entries;
        if (truth.empty()) continue;
        value = unknowns::Expansion(planner.plan, numbers, none).answer(*ours);
      } catch (const Error&) {
        continue;  // As with fewer samples than weights, there is no one answer at this point.
      } catch (const number::MathError&) {
        return false;
      }
      const auto is_near = [](const number::Real& a, const unknowns::Polynomial& b) {
        return std::abs((a - b.coefficient()).approximate()) <=
               1e-12 * (1 + std::abs(a.approximate()));
      };
      if (!std::ranges::equal(truth, value, is_near)) return false;
      ++agreements;
    }
  }
  return agreements > 0;
}

}  // namespace

bool has_open_sizes(const problem::Structure& structure) {
  return std::ranges::any_of(structure.letters, [](const problem::Letter& letter) {
    return letter.use != problem::Letter::Use::Value &&
           letter.use != problem::Letter::Use::Parameter;
  });
}

unknowns::Finding find_with_open_sizes(const problem::Problem& problem, const problem::Ask& ask,
                                       const plan::Plan& plan, const plan::Question& question,
                                       unknowns::Working& working) {
  using enum formula::Kind;
  const plan::Searches& searches = *question.searches;
  const plan::Search& search = searches.calls[0];
  const bool is_equation = search.is(SearchKind::Solve);
  const bool is_optimum = search.is(SearchKind::Minimizer) || search.is(SearchKind::Maximizer);
  std::vector<Expr> names;
  for (const plan::Unknown& unknown : search.unknowns) {
    const Expr& name = unindexed(unknown.formula);
    if (problem.structure->letter(name->text) == nullptr) refuse_open_sizes();
    if (names.empty() || names.back()->text != name->text) names.push_back(name);
  }
  const bool is_vector =
      names.size() == 1 && search.point_shape.size() == 1 &&
      search.unknowns.size() == plan.graph.value_of(search.unknowns[0].equation).size();
  const bool are_numbers =
      names.size() <= 2 && std::ranges::all_of(search.unknowns, [](const plan::Unknown& each) {
        return each.formula->kind == Name;
      });
  if (searches.formula || !searches.indices.empty() || !search.arguments.empty() ||
      !(is_vector || are_numbers) ||
      !(is_equation || is_optimum || search.is(SearchKind::StationaryPoints)) ||
      (is_equation && search.operands.size() != 2 * names.size())) {
    refuse_open_sizes();
  }

  const LetterAlgebra letters(problem);
  const auto at_moment = [&](const Expr& formula) {
    const plan::Moment& moment = search.operands[0].moment;
    using enum problem::Ask::Ending;
    return formula_for(
        problem, {ask.typed, formula, moment.after ? After : In, moment.latest_step(plan.schedule)},
        true);
  };
  const auto shown = [&](const Expr& formula) { return document::Term{working.symbols(formula)}; };
  std::vector<Expr> zeros;
  working.stage(is_equation ? "Bring everything to one side" : "Set the gradient to zero");
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (is_equation) {
      zeros.push_back(at_moment(
          joined(Subtract, search.operands[2 * i].formula, search.operands[2 * i + 1].formula)));
      working.show(shown(zeros[i]).expr, {{formula::numeral(0)}});
      continue;
    }
    zeros.push_back(letters.derivative(at_moment(search.operands[0].formula), names[i]));
    working.show(joined(Partial, working.subject(search.operands[0]), shown(names[i]).expr),
                 {shown(zeros[i]), {formula::numeral(0)}});
  }

  const auto holds_unknown = [&](const Expr& formula) {
    return std::ranges::any_of(names,
                               [&](const Expr& name) { return mentions(formula, name->text); });
  };
  std::vector<std::vector<Expr>> rows;
  std::vector<Expr> right;
  working.stage("Gather the terms", {is_equation ? "" : "These are the normal equations."});
  for (std::size_t i = 0; i < names.size(); ++i) {
    // Taken from the terms without the unknown, it clears the 2/N of a mean from the right side.
    const Expr rest = letters.tidied(changed(zeros[i], [&](const Expr& part) {
      return part->kind == Name && holds_unknown(part) ? joined(Multiply, formula::numeral(0), part)
                                                       : part;
    }));
    Expr scale = letters.scale_of(rest);
    if (search.is(SearchKind::Maximizer)) scale = formula::combine(Negate, {scale});
    const Expr scaled = joined(Divide, zeros[i], scale);
    Expr left;
    std::vector<Expr>& row = rows.emplace_back();
    for (const Expr& name : names) {
      if (holds_unknown(row.emplace_back(letters.derivative(scaled, name)))) refuse_open_sizes();
      const Expr term = joined(is_vector ? MatMul : Multiply, row.back(), name);
      left = left ? joined(Add, left, term) : term;
    }
    right.push_back(letters.tidied(formula::combine(Negate, {joined(Divide, rest, scale)})));
    working.show(shown(left).expr, {shown(right[i])});
  }

  const auto cross = [&](const Expr& a, const Expr& b, const Expr& c, const Expr& d) {
    return letters.tidied(joined(Subtract, joined(Multiply, a, b), joined(Multiply, c, d)));
  };
  const Expr divisor =
      names.size() == 1 ? rows[0][0] : cross(rows[0][0], rows[1][1], rows[0][1], rows[1][0]);
  unknowns::Finding finding{
      .subject = shown(names.size() == 1 ? names[0] : formula::combine(List, names)).expr};
  if (is_vector) {
    finding.formula = chained(formula::call("inverse", {divisor}), right[0]);
    finding.remark = {"where ", shown(divisor).expr,
                      is_optimum ? " is positive definite" : " is invertible"};
  } else {
    finding.formula =
        names.size() == 1
            ? algebra::simplified(joined(Divide, right[0], divisor))
            : joined(List,
                     joined(Divide, cross(right[0], rows[1][1], rows[0][1], right[1]), divisor),
                     joined(Divide, cross(rows[0][0], right[1], right[0], rows[1][0]), divisor));
    finding.remark = {
        "where ", equation_of(shown(divisor).expr, formula::numeral(0), is_optimum ? ">" : "!=")};
  }
  if (divisor->kind == Number) finding.remark.clear();
  if (!holds_at_points(problem, ask, finding.formula)) {
    throw Error("this has no one answer for the letters in general", {},
                "give them values to see what it has");
  }
  working.stage("Solve");
  for (std::size_t i = 0; i < names.size(); ++i) {
    working.show(shown(names[i]).expr,
                 {shown(names.size() == 1 ? finding.formula : finding.formula[i])});
  }
  if (is_optimum) {
    document::Prose reason = {
        "The function is quadratic, and curves the same way in every direction",
        finding.remark.empty() ? "" : " "};
    reason.insert(reason.end(), finding.remark.begin(), finding.remark.end());
    reason.emplace_back(search.is(SearchKind::Minimizer) ? ". So this is its minimum."
                                                         : ". So this is its maximum.");
    working.say(std::move(reason));
  }
  return finding;
}

}  // namespace gradstep::letters
