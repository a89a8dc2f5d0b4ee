#include "letters/stand_in.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "letters/limits.hpp"
#include "problem/load.hpp"

namespace gradstep::letters {
namespace {

using problem::Letter;
using Use = Letter::Use;

/// The whole numbers that a problem has of its own, which no stand-in size may be mistaken for.
struct OwnNumbers {
  std::set<std::size_t> all;
  std::size_t largest_index = 0;
  formula::Expr listed_call;  ///< A call whose result has a size that is worked out from others.

  void add(const formula::Expr& expr, bool is_index = false) {
    if (!expr) return;
    const std::int64_t whole =
        expr->kind == formula::Kind::Number ? as_whole(expr->text).value_or(0) : 0;
    if (whole > 0 && whole <= static_cast<std::int64_t>(max_letter_entries)) {
      all.insert(static_cast<std::size_t>(whole));
      if (is_index) largest_index = std::max(largest_index, static_cast<std::size_t>(whole));
    }
    if (expr->kind == formula::Kind::Call &&
        lists("concat flatten conv conv_transpose maxpool avgpool", expr->text))
      listed_call = expr;
    if (expr->kind == formula::Kind::List) all.insert(expr->args.size());
    for (std::size_t i = 0; i < expr->args.size(); ++i) {
      add(expr[i], expr->kind == formula::Kind::Index && i > 0);
    }
  }

  void add(const problem::NamedValues& values) {
    for (const auto& [name, value] : values) {
      add(value.formula);
      all.insert(value.shape.begin(), value.shape.end());
    }
  }

  explicit OwnNumbers(const problem::Structure& structure) {
    for (const auto* values : {&structure.given, &structure.parameters, &structure.data.columns})
      add(*values);
    for (const problem::NamedValues& values : structure.gradients) add(values);
    for (const formula::Definition& equation : structure.equations) add(equation.formula);
    for (const problem::UserFunction& function : structure.functions) add(function.body);
    for (const problem::Ask& ask : structure.asks) add(ask.formula);
    for (const Letter& letter : structure.letters) {
      for (const formula::Expr& size : letter.sizes) add(size);
    }
    add(structure.penalty);
    if (!structure.loss.text.empty() && catalog::find_loss(structure.loss.text) == nullptr) {
      add(formula::parse_definition(structure.loss.text, structure.loss.span).formula);
    }
  }
};

/// A size that the problem states: a number, or a given that is a whole number.
std::size_t stated_size(const formula::Expr& size, const problem::Problem& problem) {
  std::optional<std::int64_t> whole = as_whole(size->text);
  if (const problem::NamedValue* given = problem::find(problem.structure->given, size->text)) {
    const problem::Value& value = given->value;
    whole = value.formula         ? as_whole(value.formula->text)
            : value.shape.empty() ? problem.numbers[value.first].whole()
                                  : std::nullopt;
  }
  if (whole.value_or(0) < 1 || *whole > static_cast<std::int64_t>(max_letter_entries)) {
    throw Error(
        fmt::format("a letter's size must be a whole number from 1 to {}", max_letter_entries),
        size->span, "or make the size a letter, as in x[n]");
  }
  return static_cast<std::size_t>(*whole);
}

/// Without any asks: the gradient by each letter but the inputs and the targets.
void add_usual_asks(problem::Structure& structure) {
  if (!structure.asks.empty() || !structure.parameters.empty()) return;
  const auto is_loss = [](const formula::Definition& each) {
    return each.name.text == "L" || each.name.text == "loss";
  };
  if (structure.loss.text.empty() && std::ranges::none_of(structure.equations, is_loss)) return;
  for (const bool takes_all : {false, true}) {
    for (const Letter& letter : structure.letters) {
      const std::string& name = letter.name.text;
      if (letter.use != Use::Value || (!takes_all && (name == "x" || name == "X" || name == "y")))
        continue;
      structure.asks.push_back(problem::parse_ask("grad(" + name + ")"));
    }
    if (!structure.asks.empty()) return;
  }
}

}  // namespace

StandIn::StandIn(const problem::Problem& problem, int set) : numeric(problem) {
  auto structure = std::make_shared<problem::Structure>(*problem.structure);
  structure->is_stand_in = true;
  choose_sizes(problem, set);
  add_values(problem, *structure, set);
  add_usual_asks(*structure);
  numeric.structure = structure;
  try {
    planner = std::make_unique<plan::Planner>(*structure);
  } catch (const Error& error) {
    const formula::Expr call = OwnNumbers(*problem.structure).listed_call;
    if (!call || sizes.empty()) throw in_letters(error);
    throw Error(fmt::format("{} is worked entry by entry, so it needs sizes that are whole numbers",
                            call->text),
                call->span, "declare the letters like x[3], not x[n]");
  }
}

void StandIn::choose_sizes(const problem::Problem& problem, int set) {
  OwnNumbers own(*problem.structure);
  std::vector<std::string> names;
  for (const Letter& letter : problem.structure->letters) {
    if (letter.use == Use::Size) names.push_back(letter.name.text);
    for (const formula::Expr& size : letter.sizes) {
      if (problem::find(problem.structure->given, size->text) != nullptr)
        own.all.insert(stated_size(size, problem));
    }
  }
  // Sets 0 and 2 rise and sets 1 and 3 fall. No size has one value in set 0 and in set 1.
  const std::size_t count = names.size(), shift = set < 2 ? 0 : 1;
  std::vector<std::size_t> values;
  for (std::size_t value = std::max<std::size_t>(3, own.largest_index); values.size() < count + 2;
       ++value) {
    if (!own.all.contains(value)) values.push_back(value);
  }
  for (std::size_t i = 0; i < count; ++i) {
    sizes[names[i]] = values[shift + (set % 2 == 0 ? i : count - 1 - i + count % 2)];
  }
}

void StandIn::add_values(const problem::Problem& problem, problem::Structure& structure, int set) {
  problem::NamedValues givens;
  for (const Letter& letter : structure.letters) {
    if (letter.use == Use::Function) {
      const std::size_t count = structure.functions.size() + 1;
      const std::string body = fmt::format("sin(1.{}{}3*u + 0.{}) + u^3/7", set, count, count + 2);
      structure.functions.push_back({letter.name, {"u"}, formula::parse(body)});
      continue;
    }
    problem::NamedValue named{letter.name,
                              {.first = numeric.numbers.size(), .span = letter.name.span}};
    if (letter.use == Use::Size) {
      named.value.formula = formula::numeral(sizes.at(letter.name.text));
      givens.push_back(std::move(named));
      continue;
    }
    number::Shape& shape = named.value.shape;
    for (const formula::Expr& size : letter.sizes) {
      shape.push_back(sizes.contains(size->text) ? sizes.at(size->text)
                                                 : stated_size(size, problem));
    }
    const std::size_t entries = numeric.numbers.size() - problem.numbers.size();
    if (number::size_of(shape) > max_letter_entries - entries) {
      throw Error(fmt::format("the letters may have at most {} entries in all", max_letter_entries),
                  letter.name.span, "use letters for large sizes, as in W[m,n]");
    }
    numeric.numbers.resize(numeric.numbers.size() + number::size_of(shape));
    if (letter.use == Use::Value) givens.push_back(named);
    for (problem::NamedValue& parameter : structure.parameters) {
      if (parameter.name.text == letter.name.text) parameter = named;
    }
    if (letter.use != Use::Sample) continue;
    if (structure.data.count == 0) structure.data.count = shape[0];
    structure.data.columns.push_back(std::move(named));
  }
  structure.given.insert(structure.given.begin(), givens.begin(), givens.end());
}

const problem::Value* StandIn::value_of(const Letter& letter) const {
  const problem::Structure& structure = *numeric.structure;
  for (const auto* values : {&structure.given, &structure.parameters, &structure.data.columns}) {
    const problem::NamedValue* found = problem::find(*values, letter.name.text);
    if (found != nullptr && !found->value.formula) return &found->value;
  }
  return nullptr;
}

std::string StandIn::sizes_in_words() const {
  std::vector<std::string> words;
  words.reserve(sizes.size());
  for (const auto& [name, size] : sizes) words.push_back(fmt::format("{} = {}", name, size));
  return fmt::format("{}", fmt::join(words, ", "));
}

/// The planner speaks of "a 3 x 4 matrix", where the user wrote m and n.
Error StandIn::in_letters(const Error& error) const {
  const auto with_names = [&](const std::string& text) {
    std::string result;
    for (std::size_t at = 0; at < text.size();) {
      const std::size_t end = std::min(text.find_first_not_of("0123456789", at), text.size());
      const bool is_word =
          end > at && (at == 0 || text[at - 1] == ' ') && text.compare(end, 1, ".") != 0;
      const std::int64_t whole = is_word ? as_whole(text.substr(at, end - at)).value_or(0) : 0;
      const std::string name = numeric.structure->size_letter(static_cast<std::size_t>(whole));
      const std::size_t length = std::max<std::size_t>(end - at, 1);
      result += name.empty() ? text.substr(at, length) : name;
      at += length;
    }
    return result;
  };
  Error changed(with_names(error.what()), error.span, with_names(error.hint), error.source);
  return changed;
}

}  // namespace gradstep::letters
