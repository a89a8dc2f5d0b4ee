#include "solve/counts_in_letters.hpp"

#include "algebra/formulas.hpp"
#include "base/size.hpp"
#include "base/text.hpp"
#include "formula/changed.hpp"
#include "letters/points.hpp"
#include "plan/asks/counts.hpp"
#include "problem/load.hpp"

namespace gradstep::solve {
namespace {

using formula::Expr;
using formula::Kind;

/// An ask with each count, and each given, replaced by what it stands for.
Expr with_counts(const Expr& ask, const problem::Architecture& network, bool expands) {
  const auto tidied = expands ? algebra::expanded : algebra::simplified;
  const Expr whole = changed(substitute(ask, network.names.givens), [&](const Expr& part) {
    if (part->kind == Kind::Index && part[0]->kind == Kind::List && as_whole(part[1]->text)) {
      return part[0][to_size(as_whole(part[1]->text).value_or(1) - 1)];
    }
    if (part->kind != Kind::Call || problem::find_count_ask(part->text) == nullptr) return part;
    std::vector<Expr> sizes;
    for (const problem::Size& size : plan::sizes_asked(network, part))
      sizes.push_back(tidied(size.expr()));
    return sizes.size() == 1 ? sizes[0] : formula::combine(Kind::List, std::move(sizes));
  });
  return whole->kind == Kind::List ? whole : tidied(whole);
}

}  // namespace

solution::Solution count_in_letters(const problem::Problem& problem,
                                    const solution::Options& options) {
  if (!problem.structure->has_letters()) {
    throw Error("this architecture has no size that is a letter", {},
                R"(write a size as a name, such as {"dense": "n"}, and list it in "letters")");
  }
  // Solving at one choice of sizes checks the asks, and writes all but the answers' values.
  const letters::SamplePoints points = letters::sample_points(problem, 1)[0];
  problem::Problem numeric = problem;
  numeric.structure = points.structure;
  numeric.numbers = points.numbers[0];
  solution::Options in_numbers = options;
  in_numbers.in_letters = in_numbers.exact = false;
  for (plan::Edit& edit : in_numbers.edits) edit.structure = {};
  solution::Solution solution = Solver(numeric.structure, in_numbers).solve(numeric);
  document::Section* section = solution.document.find(document::Section::Id::Answers);
  for (std::size_t i = 0; i < solution.answers.size(); ++i) {
    solution::Answer& answer = solution.answers[i];
    answer.formula = with_counts(problem::parse_ask(answer.ask).formula,
                                 *problem.structure->architecture, options.expand);
    answer.entries.clear();
    if (section != nullptr)
      std::get<document::Calculation>(section->blocks[i]).terms = {{answer.formula}};
  }
  return solution;
}

}  // namespace gradstep::solve
