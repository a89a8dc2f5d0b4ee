#include "generate/exam.hpp"

namespace gradstep::generate {
namespace {

template <class Work>
auto about(const std::shared_ptr<const Source>& source, const Work& work) {
  try {
    return work();
  } catch (Error& error) {
    if (!error.source) error.source = source;
    throw;
  }
}

}  // namespace

const ExamProblem& Exam::add(Source source, const std::filesystem::path& folder,
                             const problem::Overrides& overrides) {
  const auto shared = std::make_shared<const Source>(std::move(source));
  about(shared, [&] { problems_.push_back({shared, Family(*shared, folder, overrides)}); });
  return problems_.back();
}

void Exam::select_variants(const Allowances& allowed) {
  for (ExamProblem& problem : problems_) {
    about(problem.source, [&] {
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
  return about(chosen.source, [&] {
    return make_item(chosen.family.variant(chosen.draw(version)), style,
                     Random(seed_).branch(problem).branch(version));
  });
}

}  // namespace gradstep::generate
