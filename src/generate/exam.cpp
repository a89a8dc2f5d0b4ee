#include "generate/exam.hpp"

#include <algorithm>

#include "engine/thread_pool.hpp"
#include "generate/exam_selection.hpp"
#include "generate/hidden_numbers.hpp"

namespace gradstep::generate {

void Exam::add(const std::shared_ptr<const Source>& source, Json tree, const Folder& folder,
               const problem::Overrides& overrides) {
  in_source(source, [&] {
    problems_.push_back({source, Family(std::move(tree), folder, overrides)});
  });
}

void Exam::select_variants(std::size_t threads) {
  engine::ThreadPool pool(std::min(threads, problems_.size()));
  pool.run(problems_.size(), [&](std::size_t place, std::size_t) {
    ExamProblem& problem = problems_[place];
    in_source(problem.source, [&] {
      if (!problem.varies()) {
        // If it cannot be solved, that shows before anything is written.
        const Variant fixed = problem.family.variant({});
        fixed.plans->answers.solve(fixed.problem);
        return;
      }
      const auto choose = settings.is_exam_file ? select_for_exam : select;
      problem.selection = choose(problem.family, versions(), settings.seed, settings.allowed);
      refuse_hidden_numbers(problem.family, problem.selection.draws[0]);
    });
  });
  if (settings.is_exam_file) mend_versions(*this);
}

const std::string& Exam::title() const {
  return settings.title.empty() && problems_.size() == 1 ? problems_[0].title() : settings.title;
}

Item Exam::item(std::size_t problem, std::size_t version, const ItemStyle& style) {
  ExamProblem& chosen = problems_[problem];
  return in_source(chosen.source, [&] {
    return make_item(chosen.family.variant(chosen.draw(version)), style,
                     Random(settings.seed).branch(problem).branch(version));
  });
}

void Exam::for_each_version(const ItemStyle& style, std::size_t threads,
                            const std::function<void(std::size_t, std::vector<Item>&)>& take) {
  constexpr std::size_t at_a_time = 16;
  engine::ThreadPool pool(std::min(threads, problems_.size()));
  for (std::size_t done = 0; done < versions(); done += at_a_time) {
    std::vector<std::vector<Item>> some(std::min(at_a_time, versions() - done),
                                        std::vector<Item>(problems_.size()));
    pool.run(problems_.size(), [&](std::size_t problem, std::size_t) {
      for (std::size_t i = 0; i < some.size(); ++i)
        some[i][problem] = item(problem, done + i + 1, style);
    });
    for (std::size_t i = 0; i < some.size(); ++i) take(done + i + 1, some[i]);
  }
}

}  // namespace gradstep::generate
