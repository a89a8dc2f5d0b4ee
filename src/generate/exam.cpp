#include "generate/exam.hpp"

namespace gradstep::generate {

const ExamProblem& Exam::add(Source source, const Folder& folder,
                             const problem::Overrides& overrides) {
  const auto shared = std::make_shared<const Source>(std::move(source));
  in_source(shared, [&] { problems_.push_back({shared, Family(*shared, folder, overrides)}); });
  return problems_.back();
}

void Exam::select_variants(const Allowances& allowed) {
  for (ExamProblem& problem : problems_) {
    in_source(problem.source, [&] {
      if (problem.varies()) {
        problem.selection = select(problem.family, versions_, seed_, allowed);
      } else {
        // If it cannot be solved, that shows before anything is written.
        const Variant fixed = problem.family.variant({});
        fixed.plans->answers.solve(fixed.problem);
      }
    });
  }
}

const std::string& Exam::title() const {
  return title_.empty() && problems_.size() == 1 ? problems_[0].title() : title_;
}

Item Exam::item(std::size_t problem, std::size_t version, const ItemStyle& style) {
  ExamProblem& chosen = problems_[problem];
  return in_source(chosen.source, [&] {
    return make_item(chosen.family.variant(chosen.draw(version)), style,
                     Random(seed_).branch(problem).branch(version));
  });
}

}  // namespace gradstep::generate
