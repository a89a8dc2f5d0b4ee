#include "solve/doubts.hpp"

#include <algorithm>
#include <cmath>

namespace gradstep::solve {

using solution::Answer;
using solution::Entry;

bool prints_noise(const std::vector<Answer>& answers) {
  constexpr double noise = 1e-9;
  return std::ranges::any_of(answers, [](const Answer& answer) {
    return std::ranges::any_of(answer.entries, [](const Entry& entry) {
      return !entry.is_label && std::abs(entry.number.approximate()) < noise &&
             entry.printed.text.find_first_of("123456789") != std::string::npos;
    });
  });
}

std::vector<number::Real> nudged_numbers(const problem::Problem& problem) {
  // Other whole numbers may be labels or indices, which must stay whole.
  std::vector<bool> is_parameter(problem.numbers.size());
  for (const problem::NamedValue& parameter : problem.structure->parameters) {
    if (parameter.value.formula) continue;
    std::fill_n(is_parameter.begin() + static_cast<std::ptrdiff_t>(parameter.value.first),
                number::size_of(parameter.value.shape), true);
  }
  std::vector<number::Real> numbers = problem.numbers;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (numbers[i].whole() && !is_parameter[i]) continue;
    const double nudge = i % 2 == 0 ? 0x1p-47 : -0x1p-47;
    numbers[i] = number::Real::uncertified(numbers[i].approximate() * (1 + nudge));
  }
  return numbers;
}

bool print_alike(const std::vector<Answer>& ours, const std::vector<Answer>& theirs) {
  // 0.5000 and 0.5 are alike: they differ only in whether the value is known to be exact.
  const auto digits = [](const Entry& entry) {
    std::string_view text = entry.printed.text;
    if (entry.is_label || text.find('.') == text.npos || text.find('e') != text.npos) return text;
    text = text.substr(0, text.find_last_not_of('0') + 1);
    return text.ends_with('.') ? text.substr(0, text.size() - 1) : text;
  };
  return std::ranges::equal(ours, theirs, [&](const Answer& a, const Answer& b) {
    return std::ranges::equal(a.entries, b.entries, {}, digits, digits);
  });
}

}  // namespace gradstep::solve
