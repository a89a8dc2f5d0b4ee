// The numbers of a question: its samples, its givens and where the parameters start.
#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "plan/asks/searches.hpp"
#include "question/question.hpp"

namespace gradstep::question {
namespace {

using document::Calculation;
using document::Prose;
using document::Table;
using formula::Expr;
using problem::NamedValue;

/// Samples that are in a file of their own are left there sooner.
constexpr std::size_t most_rows = 60, most_rows_of_a_file = 20;

/// "1 to 40, 153 and 277"
std::string in_ranges(const std::vector<std::size_t>& rows) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < rows.size(); first = ++last) {
    while (last + 1 < rows.size() && rows[last + 1] == rows[last] + 1) ++last;
    ranges.push_back(first == last ? std::to_string(rows[first])
                                   : fmt::format("{} to {}", rows[first], rows[last]));
  }
  return list_words(ranges);
}

Table table_of(const Statement& statement, const problem::Samples& samples) {
  Table table{.header = {{formula::name("i")}}};
  for (const NamedValue& column : samples.columns) {
    table.header.push_back(
        {explain::as_symbol(statement.context.notation.letter(column.name.text))});
  }
  for (std::size_t i = 0; i < std::min(samples.count, most_rows); ++i) {
    std::vector<Prose>& row = table.rows.emplace_back();
    row.push_back({formula::numeral(i + 1)});
    for (const NamedValue& column : samples.columns) {
      const Expr value = statement.typed(column.value, i);
      row.push_back(column.value.labels ? Prose{value->text} : Prose{value});
    }
  }
  if (samples.count > most_rows) {
    table.caption = {fmt::format("The first {} of {} samples", most_rows, samples.count)};
  }
  return table;
}

void state_set(Statement& statement, const problem::Samples& samples, std::string_view kind,
               const std::vector<std::size_t>* rows) {
  if (samples.columns.empty()) return;
  const std::string subject = samples.count == 1
                                  ? fmt::format("The {}sample is", kind)
                                  : fmt::format("The {} {}samples are", samples.count, kind);
  if (rows != nullptr && samples.count > most_rows_of_a_file) {
    statement.say(
        {fmt::format("{} its rows {}, counted below the header.", subject, in_ranges(*rows))});
    return;
  }
  statement.say({subject});
  statement.show(table_of(statement, samples));
}

std::vector<Calculation> listed(const Statement& statement, const problem::NamedValues& values) {
  std::vector<Calculation> equations;
  for (const auto& [name, value] : values) {
    if (statement.structure.letter(name.text) != nullptr ||
        statement.structure.is_unknown(name.text))
      continue;
    equations.push_back({statement.symbol(name.text, true), {{statement.typed(value)}}});
  }
  return equations;
}

std::string parameters_in_words(const problem::Structure& structure) {
  const bool is_one = structure.parameters.size() == 1;
  if (structure.steps_done > 0) {
    return fmt::format("After {} the {}",
                       count_of(static_cast<std::size_t>(structure.steps_done), "step"),
                       is_one ? "parameter is" : "parameters are");
  }
  if (structure.optimizer) return is_one ? "The parameter starts at" : "The parameters start at";
  return is_one ? "The parameter is" : "The parameters are";
}

void state_gradients(Statement& statement) {
  const problem::Structure& structure = statement.structure;
  std::int64_t step = statement.context.plan.schedule.start;
  for (const problem::NamedValues& gradients : structure.gradients) {
    std::vector<Calculation> equations;
    for (const auto& [name, value] : gradients) {
      equations.push_back(
          {formula::combine(formula::Kind::Partial,
                            {statement.context.notation.loss(), statement.symbol(name.text)}),
           {{statement.typed(value)}}});
    }
    const char* verb = gradients.size() == 1 ? "gradient is" : "gradients are";
    statement.tell(structure.gradients_by_step ? fmt::format("In step {} the {}", ++step, verb)
                                               : fmt::format("The {} given as", verb),
                   std::move(equations));
  }
}

}  // namespace

void state_samples(Statement& statement) {
  const problem::Structure& structure = statement.structure;
  const auto& dataset = structure.dataset;
  if (dataset) {
    statement.say({fmt::format("The data come from {}: ", dataset->file), statement.symbol("x"),
                   fmt::format(" holds {}, and ", list_words(dataset->features)),
                   statement.symbol("y"), fmt::format(" is {}.", dataset->target)});
    if (dataset->standardize) {
      statement.say(
          {"First standardize each feature by the mean and the standard deviation "
           "(dividing by N) of the training samples."});
    }
  }
  if (!structure.classes.empty()) {
    const plan::EquationId output = statement.context.plan.landmarks.output;
    const plan::Graph& graph = statement.context.plan.graph;
    const bool is_binary = output != plan::none && graph.value_of(output).size() == 1;
    statement.say({fmt::format("The classes are {}, {}.", list_words(structure.classes),
                               is_binary ? "coded as 0 and 1" : "one-hot coded in this order")});
  }
  problem::Samples numeric = structure.data;
  std::erase_if(numeric.columns, [&](const NamedValue& column) {
    return structure.letter(column.name.text) != nullptr;
  });
  state_set(statement, numeric, structure.test.count > 0 ? "training " : "",
            dataset ? &dataset->train_rows : nullptr);
  state_set(statement, structure.test, "test ", dataset ? &dataset->test_rows : nullptr);
}

void state_values(Statement& statement) {
  const problem::Structure& structure = statement.structure;
  problem::NamedValues given = structure.given;
  std::erase_if(given, [&](const problem::NamedValue& each) {
    return structure.is_only_a_size(each.name.text);
  });
  if (auto givens = listed(statement, given); !givens.empty()) {
    statement.tell("You are given", std::move(givens));
  }
  if (auto starts = listed(statement, structure.parameters);
      !starts.empty() && !ignores_start(statement.context.plan)) {
    statement.tell(parameters_in_words(structure), std::move(starts));
  }
  if (!structure.assume.empty()) {
    statement.tell(statement.context.plan.schedule.steps() > 1
                       ? "In the first step, whatever the model gives, go on with"
                       : "Whatever the model gives, go on with",
                   listed(statement, structure.assume));
  }
  state_gradients(statement);
}

}  // namespace gradstep::question
