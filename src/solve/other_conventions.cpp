#include "solve/other_conventions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "explain/forms.hpp"
#include "formula/print.hpp"

namespace gradstep::solve {

using solution::Answer;

bool print_alike(const std::vector<Answer>& ours, const std::vector<Answer>& theirs) {
  // 0.5000 and 0.5 are alike: they differ only in whether the value is known to be exact.
  const auto digits = [](const solution::Entry& entry) {
    std::string_view text = entry.printed.text;
    if (entry.is_label || text.find('.') == text.npos || text.find('e') != text.npos) return text;
    text = text.substr(0, text.find_last_not_of('0') + 1);
    return text.ends_with('.') ? text.substr(0, text.size() - 1) : text;
  };
  return std::ranges::equal(ours, theirs, [&](const Answer& a, const Answer& b) {
    if (a.formula && b.formula) return formula::print(a.formula) == formula::print(b.formula);
    return std::ranges::equal(a.entries, b.entries, {}, digits, digits);
  });
}

std::shared_ptr<const problem::Structure> under(const problem::Structure& structure,
                                                std::string_view convention) {
  auto changed = std::make_shared<problem::Structure>(structure);
  changed->optimizer->convention = {std::string(convention)};
  return changed;
}

OtherConventions::OtherConventions(const problem::Structure& structure,
                                   const solution::Options& options)
    : structure_(structure), options_(solution::without_working(options)) {
  options_.figures = false;
  const std::optional<problem::Optimizer>& optimizer = structure.optimizer;
  if (!optimizer || !optimizer->rule.empty() || !optimizer->convention.text.empty()) return;
  const catalog::Rule usual = explain::rule_in_force(*optimizer);
  if (usual.convention != nullptr) {
    form_ = fmt::format("the \"{}\" form of {} ({})", usual.convention->name,
                        usual.optimizer->title, usual.convention->title);
  } else if (problem::find(optimizer->settings, "weight_decay") != nullptr) {
    form_ = "a weight decay that is added to the gradient";
  } else {
    return;
  }
  for (const explain::Form& form : explain::other_forms(*optimizer, explain::rule_in_force))
    conventions_.push_back(form.conventions[0]);
  solvers_.resize(conventions_.size());
}

std::string OtherConventions::warning(const problem::Problem& problem,
                                      const solution::Solution& solution) {
  // A long run is not repeated just to find out.
  const bool is_long = structure_.steps.value_or(structure_.epochs.value_or(1)) > 100;
  for (std::size_t i = 0; i < conventions_.size(); ++i) {
    try {
      std::optional<Solver>& solver = solvers_[i];
      if (!is_long && !solver) solver.emplace(under(structure_, conventions_[i]), options_);
      if (solver && print_alike(solver->solve(problem).answers, solution.answers)) continue;
    } catch (const Error&) {
      continue;
    }
    return fmt::format(
        "The problem names no convention, so this is {}. Other courses {}get other "
        "answers; gradstep compare shows them all.",
        form_, is_long ? "may " : "");
  }
  return {};
}

}  // namespace gradstep::solve
