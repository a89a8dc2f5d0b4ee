// The formulas are never simplified. A small edit is made to one of them, such as dropping a term,
// and the values at the test points say whether that turns it into the other.
#include "check/formula_difference.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/spelling.hpp"
#include "check/attempt.hpp"
#include "formula/print.hpp"
#include "solution/entries.hpp"

namespace gradstep::check {
namespace {

using formula::combine;
using formula::Expr;
using formula::Kind;
using solution::Answer;

constexpr std::size_t most_edits_tried = 60;
constexpr std::size_t most_entries_listed = 40;

struct FormulaEdit {
  enum class Change { DropTerm, DropFactor, DropDivisor, DropTranspose, TurnSign, SwapFactors };

  Change change;
  Expr part;
  Expr result;
};

/// The edits of a formula's outermost operation.
std::vector<FormulaEdit> edits_at(const Expr& formula) {
  using enum FormulaEdit::Change;
  if (formula->args.empty()) return {};
  const Expr& left = formula[0];
  const Expr& right = formula->args.back();
  switch (formula->kind) {
    case Kind::Add:
    case Kind::Subtract: {
      const bool adds = formula->kind == Kind::Add;
      return {{DropTerm, right, left},
              {DropTerm, left, adds ? right : combine(Kind::Negate, {right})},
              {TurnSign, right, combine(adds ? Kind::Subtract : Kind::Add, {left, right})},
              {TurnSign, left, combine(formula->kind, {combine(Kind::Negate, {left}), right})}};
    }
    case Kind::Multiply:
    case Kind::Hadamard:
    case Kind::MatMul:
      return {{DropFactor, right, left},
              {DropFactor, left, right},
              {SwapFactors, formula, {formula->kind, formula->text, {right, left}}}};
    case Kind::Divide: return {{DropDivisor, right, left}};
    case Kind::Transpose: return {{DropTranspose, left, left}};
    default: return {};
  }
}

/// Every edit of one part, outermost first.
std::vector<FormulaEdit> edits_of(const Expr& formula) {
  std::vector<FormulaEdit> edits = edits_at(formula);
  for (std::size_t i = 0; i < formula->args.size() && edits.size() < most_edits_tried; ++i) {
    for (FormulaEdit& edit : edits_of(formula[i])) {
      std::vector<Expr> args = formula->args;
      args[i] = edit.result;
      edit.result = {formula->kind, formula->text, std::move(args)};
      edits.push_back(std::move(edit));
    }
  }
  if (edits.size() > most_edits_tried) edits.erase(edits.begin() + most_edits_tried, edits.end());
  return edits;
}

/// `is_missing`: the edit turns the right formula into the student's, and not the other way round.
std::string in_words(const FormulaEdit& edit, bool is_missing) {
  using enum FormulaEdit::Change;
  const bool needs_brackets = edit.part->kind == Kind::Add || edit.part->kind == Kind::Subtract ||
                              edit.part->kind == Kind::Compare;
  const std::string part =
      needs_brackets ? "(" + formula::print(edit.part) + ")" : formula::print(edit.part);
  if (edit.change == TurnSign) return fmt::format("The term {} has the wrong sign.", part);
  if (edit.change == SwapFactors) {
    return fmt::format("The order of the factors {} {}.", is_missing ? "should be" : "is wrong in",
                       part);
  }
  const char* what = edit.change == DropTerm      ? "term"
                     : edit.change == DropFactor  ? "factor"
                     : edit.change == DropDivisor ? "division by"
                                                  : "transpose of";
  return fmt::format("The {} {} {}.", what, part,
                     is_missing ? "is missing" : "should not be there");
}

/// "2" or "1/3" where a number is such a fraction, else four digits of it.
std::string as_factor(double factor) {
  for (int below = 1; below <= 16; ++below) {
    const double above = std::round(factor * below);
    if (above == 0 || std::abs(above) > 1e6 || std::abs(above / below - factor) > 1e-8) continue;
    return below == 1 ? fmt::format("{}", above) : fmt::format("{}/{}", above, below);
  }
  return fmt::format("{:.4g}", factor);
}

std::string text_of(const Answer& answer) {
  return solution::nested(answer.shape,
                          [&](std::size_t i) { return answer.entries[i].printed.text; });
}

/// "an m x n matrix", where those sizes are letters.
std::string shape_in_words(const number::Shape& shape, const TestPoint& point) {
  std::vector<std::string> sizes;
  for (const std::size_t size : shape) {
    const auto letter =
        std::ranges::find(point.sizes, size, [](auto& each) { return each.second; });
    sizes.push_back(letter == point.sizes.end() ? std::to_string(size) : letter->first);
  }
  if (sizes.empty()) return "a single number";
  if (sizes.size() == 1) return "a vector of " + sizes[0];
  return fmt::format("{}", fmt::join(sizes, " x "));
}

class DifferenceFinder {
 public:
  explicit DifferenceFinder(const FormulaComparison& comparison) : compared_(comparison) {
    for (std::size_t i = 0; i < compared_.points.size(); ++i) {
      const std::optional<Answer>& given = compared_.given_values[i];
      const std::optional<Answer>& right = compared_.right_values[i];
      if (given && right) pairs_.push_back({i, *given, *right});
    }
  }

  std::string in_shape() const {
    for (const auto& [point, given, right] : pairs_) {
      if (have_same_shape(given, right)) continue;
      const TestPoint& at = compared_.points[point];
      return fmt::format("{}: it is {}, but the answer is {}.",
                         is_transposed() ? "It is transposed" : "Its shape is wrong",
                         shape_in_words(given.shape, at), shape_in_words(right.shape, at));
    }
    return {};
  }

  std::string in_value() const {
    const auto differing = std::ranges::find_if(
        pairs_, [](const Pair& pair) { return !agree(pair.given, pair.right); });
    if (differing == pairs_.end()) return "It has no value at some numbers where the answer has.";
    if (is_transposed()) return "It is transposed.";
    if (const std::optional<double> factor = constant_factor()) {
      return as_factor(*factor) == "-1"
                 ? "Only the sign is wrong."
                 : fmt::format("It is {} times the right answer.", as_factor(*factor));
    }
    const std::string edit = by_one_edit(differing->point);
    return edit.empty() ? at_point(*differing) : edit;
  }

 private:
  struct Pair {
    std::size_t point;
    const Answer& given;
    const Answer& right;
  };

  bool is_transposed() const {
    return std::ranges::all_of(pairs_, [](const Pair& pair) {
      const number::Shape& shape = pair.right.shape;
      return shape.size() == 2 && pair.given.shape == number::Shape{shape[1], shape[0]} &&
             agree(values_of(pair.given), transposed(values_of(pair.right), shape));
    });
  }

  std::optional<double> constant_factor() const {
    std::optional<WideFloat> factor;
    for (const Pair& pair : pairs_) {
      const Values given = values_of(pair.given);
      const Values right = values_of(pair.right);
      for (std::size_t i = 0; i < right.size() && !factor; ++i) {
        if (right[i] != 0) factor = given[i] / right[i];
      }
      if (!agree(given, scaled(right, factor.value_or(1)))) return std::nullopt;
    }
    if (!factor || *factor == 0 || pairs_.size() < 2) return std::nullopt;
    return factor->to_double();
  }

  /// Most formulas fail at the first point, which is the one to be tried alone.
  bool gives(const Expr& formula, const PointValues& wanted, std::size_t first) const {
    problem::Ask ask = compared_.given;
    ask.formula = formula;
    return agree(values_at(compared_.points.subspan(first, 1), ask), {wanted[first]}, 1) &&
           agree(values_at(compared_.points, ask), wanted, 2);
  }

  std::string by_one_edit(std::size_t first) const {
    const Expr& given = compared_.given.formula;
    for (const FormulaEdit& edit : edits_of(given)) {
      if (gives(edit.result, compared_.right_values, first)) return in_words(edit, false);
    }
    if (compared_.right_formula) {
      for (const FormulaEdit& edit : edits_of(compared_.right_formula)) {
        if (gives(edit.result, compared_.given_values, first)) return in_words(edit, true);
      }
      return {};
    }
    // Without a right formula to edit, each stated value is tried as the factor that is missing.
    for (const TestPoint& point : compared_.stated_values) {
      const Expr name = formula::name(point.moved);
      if (gives(combine(Kind::Hadamard, {given, name}), compared_.right_values, first)) {
        return in_words({FormulaEdit::Change::DropFactor, name}, true);
      }
    }
    return {};
  }

  /// "At n = 3, w = 0.4 and x = [1, 2, 5]"
  std::string point_in_words(std::size_t place) const {
    const TestPoint& point = compared_.points[place];
    const problem::Structure& structure = *point.problem.structure;
    if (!structure.is_stand_in) {
      return point.moved.empty() ? "With the problem's numbers"
                                 : fmt::format(
                                       "It is right at the problem's numbers by chance. "
                                       "With {} a little different",
                                       point.moved);
    }
    std::vector<std::string> values;
    std::size_t entries = 0;
    for (const problem::Letter& letter : structure.letters) {
      problem::Ask ask = compared_.given;
      ask.formula = formula::name(letter.name.text);
      if (letter.use == problem::Letter::Use::Function) return "At one test point";
      const std::optional<Answer> value = values_at({&point, 1}, ask)[0];
      if (!value) continue;
      entries += value->entries.size();
      values.push_back(fmt::format("{} = {}", letter.name.text, text_of(*value)));
    }
    return entries > most_entries_listed ? "At one test point" : "At " + list_words(values);
  }

  std::string at_point(const Pair& pair) const {
    const Values given = values_of(pair.given);
    const Values right = values_of(pair.right);
    std::size_t entry = 0;
    while (entry + 1 < right.size() && agree(Values{given[entry]}, Values{right[entry]})) ++entry;
    std::string ours = pair.given.entries[entry].printed.text;
    std::string theirs = pair.right.entries[entry].printed.text;
    if (ours == theirs) {
      ours = fmt::format("{:.9g}", given[entry].to_double());
      theirs = fmt::format("{:.9g}", right[entry].to_double());
    }
    const std::string index = solution::index_of(pair.right.shape, entry);
    return fmt::format("{}, {} is {}, but it should be {}.", point_in_words(pair.point),
                       index.empty() ? "your value" : "your entry " + index, ours, theirs);
  }

  const FormulaComparison& compared_;
  std::vector<Pair> pairs_;  ///< For the points at which both have a value.
};

}  // namespace

std::string difference_in_shape(const FormulaComparison& comparison) {
  return DifferenceFinder(comparison).in_shape();
}

std::string difference_in_value(const FormulaComparison& comparison) {
  return DifferenceFinder(comparison).in_value();
}

}  // namespace gradstep::check
