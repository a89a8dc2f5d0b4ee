#include "check/unknowns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "formula/print.hpp"
#include "plan/asks/searches.hpp"

namespace gradstep::check {
namespace {

using SearchKind = catalog::Search::Kind;

/// "none", "inf" or "-inf" for the ways in which people write those, and else "".
std::string word_meant(std::string_view typed) {
  std::string text = to_lower(trim(last_side(typed)));
  for (const auto& [from, to] : {std::pair("−", "-"),
                                 {"∞", "inf"},
                                 {"\\infty", "inf"},
                                 {"infinity", "inf"},
                                 {"infinite", "inf"},
                                 {"+", ""},
                                 {"there is ", ""},
                                 {"there are ", ""},
                                 {".", ""}}) {
    replace_all(text, from, to);
  }
  if (text == "inf" || text == "-inf") return text;
  const bool is_none = text.starts_with("no ") || text == "none" || text == "does not exist" ||
                       text == "dne" || text == "[]" || text == "{}" || text == "∅";
  return is_none ? "none" : "";
}

std::string as_list_of_numbers(const std::string& text, const plan::Searches& searches) {
  const plan::Search& search = searches.calls[0];
  if (search.is(SearchKind::Convex)) {
    if (lists("yes true convex strictly_convex", text)) return "1";
    if (lists("no false not_convex nonconvex", text)) return "0";
  }
  std::string list = text;
  for (const char* joiner : {" or ", " and "}) replace_all(list, joiner, ", ");
  for (const char* both : {"+/-", "+-", "\\pm"}) replace_all(list, both, "±");
  if (list.starts_with('{') && list.ends_with('}')) list = list.substr(1, list.size() - 2);
  // ± stands for two solutions only where each is a single number.
  if (search.unknowns.size() > 1) return list;
  const std::string_view sign = "±";
  for (std::size_t at = 0; (at = list.find(sign)) != std::string::npos;) {
    const std::size_t first = list.find_last_of(",;=[", at) + 1;
    const std::size_t end = std::min(list.find_first_of(",;]", at), list.size());
    const std::string before = list.substr(first, at - first);
    const std::string after = list.substr(at + sign.size(), end - at - sign.size());
    if (after.find(sign) != std::string::npos) break;
    list.replace(first, end - first, fmt::format("{0}-{1}, {0}+{1}", before, trim(after)));
  }
  return list;
}

/// In the order of the right answer.
void sort_solutions(std::vector<Typed>& entries, const plan::Searches& searches) {
  const plan::Search& search = searches.calls[0];
  const std::size_t width = std::max<std::size_t>(search.unknowns.size(), 1);
  if (searches.formula || !searches.indices.empty() || search.is(SearchKind::DecisionBoundary) ||
      entries.size() % width != 0) {
    return;
  }
  std::vector<std::vector<Typed>> rows(entries.size() / width);
  for (std::size_t i = 0; i < entries.size(); ++i) rows[i / width].push_back(entries[i]);
  std::ranges::stable_sort(rows, [](const std::vector<Typed>& a, const std::vector<Typed>& b) {
    return std::ranges::lexicographical_compare(
        a, b, [](const Typed& x, const Typed& y) { return x.value < y.value; });
  });
  for (std::size_t i = 0; i < entries.size(); ++i) entries[i] = rows[i / width][i % width];
}

}  // namespace

bool mark_in_words(Finding& finding) {
  const solution::Answer& expected = finding.expected;
  const std::string right = !expected.entries.empty() ? ""
                            : expected.formula        ? word_meant(formula::print(expected.formula))
                                                      : "none";
  const std::string given = word_meant(finding.given);
  if (right.empty() && given.empty()) return false;
  finding.verdict = given == right ? Verdict::Correct : Verdict::Wrong;
  return true;
}

std::vector<Typed> read_solutions(const std::string& text, const AnswerForm& form,
                                  const plan::Searches& searches) {
  std::vector<Typed> entries = read_response(as_list_of_numbers(text, searches), form);
  sort_solutions(entries, searches);
  return entries;
}

std::vector<TestPoint> points_for_taylor(const problem::Problem& problem, const plan::Plan& plan,
                                         std::size_t ask) {
  const plan::Searches* searches = plan.questions[ask].searches.get();
  if (searches == nullptr || problem.structure->is_stand_in ||
      !searches->calls[0].is(SearchKind::Taylor))
    return {};
  const plan::Search& search = searches->calls[0];
  if (!plan.graph.value_of(search.arguments[0].equation).constant) return {};
  std::vector<TestPoint> points;
  for (std::int64_t place = 1; points.size() < 4;) {
    TestPoint& point = points.emplace_back(TestPoint{problem});
    for (const plan::Unknown& unknown : search.unknowns) {
      const plan::Node* value = &plan.graph[plan.graph.equations[unknown.equation].definition];
      if (value->op == plan::Op::Variable) value = &plan.graph[plan.variables[value->index].start];
      if (value->op != plan::Op::Numbers) return {};
      point.problem.numbers[value->index + unknown.entry] =
          number::Real(11 + place++ * 137 % 251) / number::Real(97);
    }
  }
  return points;
}

}  // namespace gradstep::check
