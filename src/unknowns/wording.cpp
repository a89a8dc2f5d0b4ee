// An ask for an unknown, as an exam would put it. It reads no numbers, so it gives no answer away.
#include "unknowns/unknowns.hpp"

namespace gradstep::unknowns {

document::Prose thing_asked(const plan::Question& question, const Style& style) {
  using document::Prose;
  using formula::Expr;
  const plan::Searches& searches = *question.searches;
  if (searches.formula || !searches.indices.empty()) return {style.in_symbols(question.formula)};
  const plan::Search& search = searches.calls[0];
  const Expr p = style.subject(search.operands[0]);
  std::vector<Expr> names;
  for (const plan::Unknown& unknown : search.unknowns)
    names.push_back(style.in_symbols(unknown.formula));
  const Expr q = names.size() == 1 ? names[0] : formula::combine(formula::Kind::List, names);
  const auto argument = [&](std::size_t i) {
    return style.in_symbols(search.arguments[i].formula);
  };
  const auto in_range = [&](Prose words) {
    if (!search.arguments.empty()) words.insert(words.end(), {", for ", q, " in ", argument(0)});
    return words;
  };
  const bool is_hessian = search.operands[0].formula->text == "hessian";
  const Prose::value_type matrix = is_hessian ? Prose::value_type("the Hessian") : p;
  switch (search.function->kind) {
    case SearchKind::Solve: {
      Prose words = {"every ", q, " at which "};
      for (std::size_t i = 0; i < search.operands.size(); i += 2) {
        if (i > 0) words.emplace_back(" and ");
        words.emplace_back(
            equation_of(style.subject(search.operands[i]), style.subject(search.operands[i + 1])));
      }
      return in_range(words);
    }
    case SearchKind::Minimizer: return in_range({"the ", q, " at which ", p, " is least"});
    case SearchKind::Maximizer: return in_range({"the ", q, " at which ", p, " is greatest"});
    case SearchKind::LeastValue: return in_range({"the least value of ", p, " over all ", q});
    case SearchKind::StationaryPoints:
      return in_range({"every stationary point ", q, " of ", p, ", and its kind"});
    case SearchKind::LocalMinima:
      return in_range({"every ", q, " at which ", p, " has a local minimum"});
    case SearchKind::LocalMaxima:
      return in_range({"every ", q, " at which ", p, " has a local maximum"});
    case SearchKind::SaddlePoints:
      return in_range({"every ", q, " at which ", p, " has a saddle point"});
    case SearchKind::Convex: return {"whether ", p, " is convex in ", q};
    case SearchKind::Eigenvalues: return {"the eigenvalues of ", matrix, ", in increasing order"};
    case SearchKind::ConditionNumber: return {"the condition number of ", matrix};
    case SearchKind::LargestRate:
      return {"the bound on the learning rate below which this method converges"};
    case SearchKind::BestRate: return {"the learning rate at which this method converges fastest"};
    case SearchKind::Taylor:
      return {"the Taylor polynomial of ", p, " of order ", argument(1), " about ",
              equation_of(q, argument(0))};
    case SearchKind::DecisionBoundary:
      if (names.size() == 1) return {"the input ", q, " at the decision boundary"};
      return {names.size() == 2 ? "the slope" : "the slopes",
              " and the intercept of the decision boundary, solved for ", names.back()};
    case SearchKind::Joints: return {"every ", q, " at which two straight pieces of ", p, " meet"};
    case SearchKind::Limit:
      return {"the limit of ", p,
              " as ",          q,
              " goes to ",     search.infinity != 0 ? infinity_of(search.infinity) : argument(0)};
  }
  return {};
}

}  // namespace gradstep::unknowns
