// The largest and the best learning rate on a quadratic loss. linear_step.hpp has the mathematics.
#include <algorithm>

#include "number/enclosure.hpp"
#include "unknowns/kinds/linear_step.hpp"

namespace gradstep::unknowns {
namespace {

class RateFinder {
 public:
  RateFinder(Task& task, LinearStep& step) : task_(task), working_(task.working), step_(step) {}

  Finding find() {
    const Polynomial loss = task_.function();
    const Matrix hessian = hessian_of(task_, loss);
    curvatures_ = worked_eigenvalues(task_, formula::name("H"), hessian);
    put_in_order(curvatures_);
    step_.show();
    std::vector<Real> slope;
    for (VariableId id = 0; id < task_.count(); ++id) slope.push_back(-loss.coefficient({id}));
    // Nothing moves along a level direction, which is no obstacle unless the loss slopes along it.
    const std::size_t level = std::erase_if(curvatures_, [&](const Real& curvature) {
      return step_.mode_at(curvature).conditions()[0].trimmed().is_zero();
    });
    if (curvatures_.empty() || (level > 0 && !solve_linear(hessian, slope).exists)) {
      return no_rate("the loss has no one lowest value to converge to");
    }
    const std::optional<Real> bound = largest();
    if (!bound) return no_rate("the steps diverge however small the rate is");
    // A formula in letters is for the usual settings, so it is not compared at any others.
    const Polynomial usual_limit = step_.mode_at(curvatures_.back()).conditions()[1];
    if (task_.stands_in && sign_of(step_.letters.value(usual_limit, rate_id, *bound)) != 0) {
      return no_rate("these settings are outside their usual range");
    }
    if (task_.is(SearchKind::BestRate)) return best(*bound);
    return {.values = {*bound},
            .subject = step_.marked_rate("max"),
            .remark = {"every rate between 0 and this converges"},
            .plot = {.largest_rate = bound->approximate()}};
  }

 private:
  document::Prose for_curvature(const Real& curvature) const {
    return {"for ", equation_of(step_.symbol(curvature_id), working_.number(curvature).expr)};
  }
  Finding no_rate(const char* why) const {
    return {.shape = {0}, .subject = step_.symbol(rate_id), .remark = {why}};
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
    const bool is_plain = !step_.has_state();
    const auto condition = [](const char* text) { return formula::parse(text); };
    working_.stage("Keep every direction shrinking",
                   is_plain ? document::Prose{"The distance shrinks if that factor lies between ",
                                              formula::numeral(-1), " and 1."}
                            : document::Prose{"The steps converge if ", condition("abs(T) < 1 + D"),
                                              " and ", condition("D < 1"), "."});
    std::optional<Real> bound;
    std::vector<Polynomial> all;
    for (const Real& curvature : curvatures_) {
      for (const Polynomial& positive : step_.mode_at(curvature).conditions()) {
        all.push_back(positive);
        const std::vector<Real> roots = positive_roots(positive);
        if (roots.empty()) continue;
        bound = bound ? apply(Operation::Min, *bound, roots[0]) : roots[0];
        if (curvatures_.size() > 3 && &curvature != &curvatures_.back()) continue;
        document::Prose line = for_curvature(curvature);
        line[0] = "For ";
        const document::Term root = working_.number(roots[0]);
        line.insert(line.end(), {" this needs ",
                                 equation_of(step_.term(positive).expr, formula::numeral(0), ">"),
                                 ", so ", equation_of(step_.symbol(rate_id), root.expr, "<"),
                                 root.exact ? "." : ", rounded."});
        working_.say(std::move(line));
      }
    }
    const Real inside = bound ? *bound / Real(2) : Real(1);
    for (const Polynomial& positive : all) {
      if (sign_of(step_.letters.value(positive, rate_id, inside)) > 0) continue;
      working_.say({"For one eigenvalue this needs ",
                    equation_of(step_.term(positive).expr, formula::numeral(0), ">"),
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
                   apply(Operation::Max, step_.letters.value(p, rate_id, rate), Real()));
    };
    const Real size = apply(Operation::Abs, step_.letters.value(mode.trace, rate_id, rate));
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
    for (const Polynomial* p : {&step_.mode.trace, &step_.mode.determinant}) {
      if (p->in_powers_of(rate_id).size() > 2 || p->in_powers_of(curvature_id).size() > 2)
        refuse_rule();
    }
    const Mode flat = step_.mode_at(curvatures_.front());
    const Mode steep = step_.mode_at(curvatures_.back());
    working_.stage("Balance the flattest and the steepest direction",
                   {"The slower of the two sets the pace, and a rate that helps one more than this "
                    "slows the other."});
    Finding finding{.subject = step_.marked_rate("best")};
    if (step_.mode.determinant.is_constant()) {
      // Then ρ grows with the size of T, so the best rate gives the two opposite traces.
      const Polynomial total = flat.trace + steep.trace;
      working_.show(step_.term(flat.trace).expr,
                    {{step_.term(-steep.trace).expr, step_.term(total).exact}});
      show_roots(working_, step_.letters, total, rate_id);
      finding.values = positive_roots(total);
      if (finding.values.empty()) refuse_rule();
    } else {
      finding.values = {best_of_candidates(flat, steep, bound)};
      working_.show(step_.symbol(rate_id), {working_.number(finding.values[0])});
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
    if (step_.mode.determinant.is_constant() &&
        sign_of(step_.letters.value(flat.discriminant(), rate_id, rate)) < 0) {
      finding.remark = {"with this much momentum, every rate from ",
                        working_.number(positive_roots(flat.discriminant()).front()).expr, " to ",
                        working_.number(positive_roots(steep.discriminant()).back()).expr,
                        " is as fast"};
    }
    return finding;
  }

  Task& task_;
  Working& working_;
  LinearStep& step_;
  std::vector<Real> curvatures_;
};

}  // namespace

Finding learning_rate(Task& task) {
  if (!task.has_degree_at_most(task.function(), 2)) {
    throw Error("this needs a loss that is quadratic in the parameters", {},
                "near a minimum of any other, plain gd needs a rate below 2/max(eigenvalues())");
  }
  LinearStep step(task);
  if (task.in_letters || !step.open_settings().empty()) return rate_in_letters(task, step);
  return RateFinder(task, step).find();
}

}  // namespace gradstep::unknowns
