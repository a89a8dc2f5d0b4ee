// The largest and the best learning rate on a quadratic loss, from the optimizer's own equations.
//
// Along an eigenvector of the Hessian, with eigenvalue λ, the gradient is λ times the distance from
// the minimum. One step of the plan on that gradient gives a linear map M of the distance and the
// optimizer's state, such as its velocity. The steps converge if both roots of z² - T z + D, where
// T is M's trace and D its determinant, are smaller than 1 in size. That is so just when
//
//   1 - T + D > 0,   1 + T + D > 0   and   1 - D > 0.
//
// The larger size is the factor ρ by which the distance shrinks in each step.
#include <algorithm>

#include "number/enclosure.hpp"
#include "unknowns/task.hpp"

namespace gradstep::unknowns {
namespace {

using formula::Expr;
using plan::Role;

constexpr VariableId rate_id = 0, curvature_id = 1, distance_id = 2;

[[noreturn]] void refuse_rule() {
  throw Error("this optimizer's step is not one fixed linear map, so no single rate bounds it", {},
              "gd, momentum and nesterov are, without clipping or projection");
}

/// T and D, as polynomials in the rate and the eigenvalue; or in the rate alone, for one
/// eigenvalue.
struct Mode {
  Polynomial trace;
  Polynomial determinant;

  std::vector<Polynomial> conditions() const {
    const Polynomial one = Real(1);
    return {one - trace + determinant, one + trace + determinant, one - determinant};
  }
  Polynomial discriminant() const { return trace * trace - Real(4) * determinant; }
};

class RateFinder {
 public:
  explicit RateFinder(Task& task) : task_(task), working_(task.working), plan_(task.plan) {
    for (const char* name : {"learning_rate", "lambda", "theta"})
      letters_.add_letter(formula::name(name));
    const plan::EquationId first = plan_.parameters[0];
    for (const plan::Variable& variable : plan_.variables) {
      const plan::Equation& equation = plan_.graph.equations[variable.equation];
      const bool is_state =
          equation.role == Role::State && equation.subject == first && !equation.is_part;
      if (is_state) letters_.add_letter(formula::name(equation.drawn_name()));
      if (is_state || variable.equation == first) moving_.push_back(&variable);
    }
    if (moving_.size() > 2) refuse_rule();
  }

  Finding find() {
    task_.require_numbers();
    const Polynomial loss = task_.function();
    if (!task_.has_degree_at_most(loss, 2)) {
      throw Error("this needs a loss that is quadratic in the parameters", {},
                  "near a minimum of any other, plain gd needs a rate below 2/max(eigenvalues())");
    }
    const Matrix hessian = hessian_of(task_, loss);
    curvatures_ = worked_eigenvalues(working_, formula::name("H"), hessian);
    put_in_order(curvatures_);
    read_step();
    std::vector<Real> slope;
    for (VariableId id = 0; id < task_.count(); ++id) slope.push_back(-loss.coefficient({id}));
    // Nothing moves along a level direction, which is no obstacle unless the loss slopes along it.
    const std::size_t level = std::erase_if(curvatures_, [&](const Real& curvature) {
      return mode_at(curvature).conditions()[0].trimmed().is_zero();
    });
    if (curvatures_.empty() || (level > 0 && !solve_linear(hessian, slope).exists)) {
      return no_rate("the loss has no one lowest value to converge to");
    }
    const std::optional<Real> bound = largest();
    if (!bound) return no_rate("the steps diverge however small the rate is");
    if (task_.is(SearchKind::BestRate)) return best(*bound);
    return {.values = {*bound},
            .subject = marked_rate("max"),
            .remark = {"every rate between 0 and this converges"},
            .plot = {.largest_rate = bound->approximate()}};
  }

 private:
  Expr symbol(VariableId id) const { return working_.symbols(letters_[id].letter); }
  document::Term term(const Polynomial& p) const { return working_.term(letters_, p); }
  Expr marked_rate(const char* mark) const {
    return formula::combine(formula::Kind::Subscript, {symbol(rate_id), formula::word(mark)});
  }
  document::Prose for_curvature(const Real& curvature) const {
    return {"for ", equation_of(symbol(curvature_id), working_.number(curvature).expr)};
  }
  Finding no_rate(const char* why) const {
    return {.shape = {0}, .subject = symbol(rate_id), .remark = {why}};
  }

  /// One step in which only the first entry of the first parameter is away from the minimum.
  Tensor stepped(std::int64_t steps_done) {
    const plan::Graph& graph = plan_.graph;
    Expansion step(plan_, task_.numbers, letters_);
    for (const plan::Variable& variable : plan_.variables) {
      Tensor value(graph.size(variable.current));
      const auto place = std::ranges::find(moving_, &variable);
      if (place != moving_.end())
        value[0] = Polynomial::variable(distance_id + (place - moving_.begin()));
      if (graph.equations[variable.equation].role == Role::Setting) value[0] = Real(steps_done);
      step.set(variable.current, std::move(value));
    }
    for (const plan::Equation& equation : graph.equations) {
      if (equation.name == "learning_rate" && equation.role != Role::State &&
          equation.role != Role::Ask) {
        step.set(equation.reference, {Polynomial::variable(rate_id)});
      }
    }
    for (std::size_t i = 0; i < task_.search.gradients.size(); ++i) {
      Tensor gradient = step.value(task_.search.gradient_points[i]);
      for (Polynomial& entry : gradient) entry = entry * Polynomial::variable(curvature_id);
      step.set(task_.search.gradients[i], std::move(gradient));
    }
    Tensor next;
    for (const plan::Variable& variable : plan_.variables) {
      const plan::Equation& equation = graph.equations[variable.equation];
      if (equation.role == Role::Setting || equation.is_part) continue;
      const Tensor& value = step.value(variable.next);
      const bool moves = std::ranges::count(moving_, &variable) > 0;
      if (moves) next.push_back(value[0]);
      if (!std::all_of(value.begin() + (moves ? 1 : 0), value.end(),
                       std::mem_fn(&Polynomial::is_zero)))
        refuse_rule();
    }
    return next;
  }

  void read_step() {
    // PyTorch's first step differs from its later ones, which are what decide.
    constexpr std::int64_t late_step = 100;
    const Tensor next = stepped(late_step);
    const Tensor later = stepped(late_step + 1);
    PolynomialMatrix map(2, Tensor(2));
    for (std::size_t row = 0; row < next.size(); ++row) {
      Polynomial linear;
      for (std::size_t column = 0; column < next.size(); ++column) {
        map[row][column] = letters_.derivative(next[row], distance_id + column);
        linear += map[row][column] * Polynomial::variable(distance_id + column);
      }
      if (letters_.has_calls(next[row]) || !(next[row] - linear).trimmed().is_zero() ||
          !(next[row] - later[row]).trimmed().is_zero()) {
        refuse_rule();
      }
    }
    mode_ = {map[0][0] + map[1][1], determinant(map).trimmed()};

    const Hushed repeated(working_, "step of the rule");
    working_.stage(
        "Follow one direction",
        {"Along an eigenvector, let ", symbol(distance_id),
         " be the distance from the minimum. The gradient is then ",
         term(Polynomial::variable(curvature_id) * Polynomial::variable(distance_id)).expr,
         ", and one step gives"});
    for (std::size_t row = 0; row < next.size(); ++row) {
      const Expr sum = next.size() > 1
                           ? term(next[row]).expr
                           : formula::combine(formula::Kind::Multiply,
                                              {term(map[0][0]).expr, symbol(distance_id)});
      working_.show(formula::combine(formula::Kind::Subscript,
                                     {symbol(distance_id + row), formula::word("new")}),
                    {{sum, term(next[row]).exact}});
    }
    if (next.size() == 1) return;
    working_.say({"This is a linear map, whose trace and determinant are"});
    working_.show(formula::name("T"), {term(mode_.trace)});
    working_.show(formula::name("D"), {term(mode_.determinant)});
  }

  Mode mode_at(const Real& curvature) {
    return {letters_.replaced(mode_.trace, {{curvature_id, curvature}}),
            letters_.replaced(mode_.determinant, {{curvature_id, curvature}})};
  }

  static std::vector<Real> positive_roots(const Polynomial& p) {
    Coefficients coefficients = coefficients_of(p, rate_id);
    while (!coefficients.empty() && sign_of(coefficients[0]) == 0)
      coefficients.erase(coefficients.begin());
    std::vector<Real> found;
    for (const Root& root : real_roots(coefficients)) {
      if (sign_of(root.value) > 0) found.push_back(root.value);
    }
    return found;
  }

  /// The first rate at which a condition fails, if all hold below it.
  std::optional<Real> largest() {
    const Hushed repeated(working_, "largest rate");
    const bool is_plain = moving_.size() == 1;
    const auto condition = [](const char* text) { return formula::parse(text); };
    working_.stage("Keep every direction shrinking",
                   is_plain ? document::Prose{"The distance shrinks if that factor lies between ",
                                              formula::numeral(-1), " and 1."}
                            : document::Prose{"The steps converge if ", condition("abs(T) < 1 + D"),
                                              " and ", condition("D < 1"), "."});
    std::optional<Real> bound;
    std::vector<Polynomial> all;
    for (const Real& curvature : curvatures_) {
      for (const Polynomial& positive : mode_at(curvature).conditions()) {
        all.push_back(positive);
        const std::vector<Real> roots = positive_roots(positive);
        if (roots.empty()) continue;
        bound = bound ? apply(Operation::Min, *bound, roots[0]) : roots[0];
        if (curvatures_.size() > 3 && &curvature != &curvatures_.back()) continue;
        document::Prose line = for_curvature(curvature);
        line[0] = "For ";
        const document::Term root = working_.number(roots[0]);
        line.insert(
            line.end(),
            {" this needs ", equation_of(term(positive).expr, formula::numeral(0), ">"), ", so ",
             equation_of(symbol(rate_id), root.expr, "<"), root.exact ? "." : ", rounded."});
        working_.say(std::move(line));
      }
    }
    const Real inside = bound ? *bound / Real(2) : Real(1);
    for (const Polynomial& positive : all) {
      if (sign_of(letters_.value(positive, rate_id, inside)) > 0) continue;
      working_.say({"For one eigenvalue this needs ",
                    equation_of(term(positive).expr, formula::numeral(0), ">"),
                    ", which no small rate meets."});
      return std::nullopt;
    }
    if (!bound) throw Error("this optimizer converges at every rate, so there is no largest");
    return bound;
  }

  /// The larger root's size. It is √D where the roots are complex, and never less.
  Real shrinking(const Mode& mode, const Real& rate) {
    const auto root_of = [&](const Polynomial& p) {
      return apply(Operation::Sqrt,
                   apply(Operation::Max, letters_.value(p, rate_id, rate), Real()));
    };
    const Real size = apply(Operation::Abs, letters_.value(mode.trace, rate_id, rate));
    return apply(Operation::Max, (size + root_of(mode.discriminant())) / Real(2),
                 root_of(mode.determinant));
  }

  /// Where D varies, the slower of two directions is fastest where one direction is at its own
  /// best, or where the two are equally slow: with real roots of opposite signs, or one complex.
  Real best_of_candidates(const Mode& flat, const Mode& steep, const Real& bound) {
    const Polynomial sum = flat.determinant + steep.determinant;
    const Polynomial gap = flat.determinant - steep.determinant;
    std::vector<Polynomial> candidates = {flat.discriminant(), flat.trace};
    if (curvatures_.size() > 1) {
      candidates.insert(candidates.end(),
                        {steep.discriminant(),
                         gap * gap + (flat.trace + steep.trace) * (flat.trace * steep.determinant +
                                                                   steep.trace * flat.determinant),
                         sum * sum - steep.trace * steep.trace * flat.determinant,
                         sum * sum - flat.trace * flat.trace * steep.determinant, gap});
    }
    std::optional<Real> best_rate;
    Real least;
    for (const Polynomial& candidate : candidates) {
      for (const Real& rate : positive_roots(candidate)) {
        if (number::sign_if_proved(bound - rate) != 1) continue;
        const Real factor = apply(Operation::Max, shrinking(flat, rate), shrinking(steep, rate));
        if (best_rate && (compare(rate, *best_rate) == 0 || compare(factor, least) >= 0)) continue;
        best_rate = rate;
        least = factor;
      }
    }
    if (!best_rate) refuse_rule();
    return *best_rate;
  }

  Finding best(const Real& bound) {
    // If T and D are linear in each of η and λ, the two outer eigenvalues are the slowest.
    for (const Polynomial* p : {&mode_.trace, &mode_.determinant}) {
      if (p->in_powers_of(rate_id).size() > 2 || p->in_powers_of(curvature_id).size() > 2)
        refuse_rule();
    }
    const Mode flat = mode_at(curvatures_.front());
    const Mode steep = mode_at(curvatures_.back());
    working_.stage("Balance the flattest and the steepest direction",
                   {"The slower of the two sets the pace, and a rate that helps one more than this "
                    "slows the other."});
    Finding finding{.subject = marked_rate("best")};
    if (mode_.determinant.is_constant()) {
      // Then ρ grows with the size of T, so the best rate gives the two opposite traces.
      const Polynomial total = flat.trace + steep.trace;
      working_.show(term(flat.trace).expr, {{term(-steep.trace).expr, term(total).exact}});
      show_roots(working_, letters_, total, rate_id);
      finding.values = positive_roots(total);
      if (finding.values.empty()) refuse_rule();
    } else {
      finding.values = {best_of_candidates(flat, steep, bound)};
      working_.show(symbol(rate_id), {working_.number(finding.values[0])});
    }
    if (!working_.is_wanted()) return finding;
    const Real& rate = finding.values[0];
    finding.plot = {.largest_rate = bound.approximate(), .best_rate = rate.approximate()};
    working_.say(
        {"At this rate each step multiplies the distance, in the long run, by a factor of size"});
    working_.show(formula::name("rho"), {working_.number(shrinking(flat, rate))},
                  for_curvature(curvatures_.front()));
    if (curvatures_.size() > 1) {
      working_.show(formula::name("rho"), {working_.number(shrinking(steep, rate))},
                    for_curvature(curvatures_.back()));
    }
    if (mode_.determinant.is_constant() &&
        sign_of(letters_.value(flat.discriminant(), rate_id, rate)) < 0) {
      finding.remark = {"with this much momentum, every rate from ",
                        working_.number(positive_roots(flat.discriminant()).front()).expr, " to ",
                        working_.number(positive_roots(steep.discriminant()).back()).expr,
                        " is as fast"};
    }
    return finding;
  }

  Task& task_;
  Working& working_;
  const plan::Plan& plan_;
  Variables letters_;
  /// The first parameter, and then its piece of state if the rule has one.
  std::vector<const plan::Variable*> moving_;
  std::vector<Real> curvatures_;
  Mode mode_;
};

}  // namespace

Finding learning_rate(Task& task) {
  return RateFinder(task).find();
}

}  // namespace gradstep::unknowns
