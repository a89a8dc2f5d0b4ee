// The tables of a solution: outputs beside targets, and a run step by step.
#include <fmt/format.h>

#include <algorithm>

#include "explain/context.hpp"
#include "plan/graph/tensors.hpp"
#include "solution/values.hpp"

namespace gradstep::explain {
namespace {

using document::Paragraph;
using document::Prose;
using document::Section;
using document::Table;
using document::Tone;
using formula::Expr;
using number::Real;
using plan::Equation;
using plan::EquationId;
using plan::none;
using plan::Role;
using Values = std::span<const Real>;

/// The columns of a table of samples, each a heading and a way to fill its cells.
class SampleTable {
 public:
  SampleTable(const Context& context, const Frame& frame, plan::Phase phase)
      : context_(context), graph_(context.plan.graph), frame_(frame), phase_(phase) {
    for (EquationId id = 0; id < static_cast<EquationId>(graph_.equations.size()); ++id) {
      const Equation& equation = graph_.equations[id];
      if (equation.phase != phase || !frame.has(equation.reference)) continue;
      if (equation.role == Role::Sample)
        (equation.name == "y" ? target_ : inputs_.emplace_back()) = id;
      if (equation.is_output()) output_ = id;
      if (equation.name == "prediction") prediction_ = id;
    }
  }

  std::optional<Table> table() {
    if (output_ == none || node(output_).samples == plan::Samples::None) return std::nullopt;
    const plan::Samples samples = node(output_).samples;
    if (samples == plan::Samples::Batch && frame_.count(samples) == 1) return std::nullopt;
    table_.rows.resize(frame_.recorded(samples));
    add_numbers(samples);
    // With three classes or more, their names and probabilities leave no room for the features.
    if (prediction_ == none || context_.structure.classes.size() <= 2) {
      for (const EquationId input : inputs_) add_given(input);
    }
    const std::vector<std::string>& classes = context_.structure.classes;
    const std::size_t outputs = node(output_).size();
    if (target_ != none && !classes.empty()) {
      add({"true class"},
          [&](std::size_t sample) { return Prose{classes[place_of(target_, sample)]}; });
    } else if (target_ != none) {
      add_given(target_);
    }
    if (classes.size() == outputs && outputs <= solution::widest_cell + 2) {
      for (std::size_t k = 0; k < outputs; ++k) {
        add({classes[k]},
            [&](std::size_t sample) { return cell(values(output_, sample).subspan(k, 1)); });
      }
    } else if (outputs <= solution::widest_cell) {
      add({symbol(output_)}, [&](std::size_t sample) { return cell(values(output_, sample)); });
    }
    add_verdicts(outputs);
    if (table_.rows.size() < frame_.count(samples)) {
      table_.caption = {
          fmt::format("The first {} of {} samples", table_.rows.size(), frame_.count(samples))};
    }
    return std::move(table_);
  }

 private:
  const plan::Node& node(EquationId id) const { return graph_.value_of(id); }
  Values values(EquationId id, std::size_t sample) const {
    return frame_.values(graph_.equations[id].reference, sample);
  }
  Expr symbol(EquationId id) const { return context_.notation.symbol(id, {}); }
  Prose cell(Values entries) const {
    return {solution::result_term(entries, {entries.size()}, context_.rounding).expr};
  }

  template <class Cell>
  void add(Prose heading, const Cell& cell_of) {
    table_.header.push_back(std::move(heading));
    for (std::size_t sample = 0; sample < table_.rows.size(); ++sample) {
      table_.rows[sample].push_back(cell_of(sample));
    }
  }

  void add_given(EquationId id) {
    if (node(id).size() > solution::widest_cell) return;
    add({symbol(id)}, [&](std::size_t sample) {
      return Prose{
          solution::operand_term(values(id, sample), {node(id).size()}, context_.rounding).expr};
    });
  }

  /// Samples are numbered as the working numbers them, or by their rows in a data set's file.
  void add_numbers(plan::Samples samples) {
    const std::size_t first =
        samples == plan::Samples::Batch ? context_.plan.schedule.first_sample(frame_.time.step) : 0;
    const auto number = [](std::size_t n) { return Prose{formula::numeral(n)}; };
    if (table_.rows.size() > 1)
      add({formula::name("i")}, [&](std::size_t sample) { return number(sample + 1); });
    if (const auto& dataset = context_.structure.dataset) {
      const auto& rows = phase_ == plan::Phase::Test ? dataset->test_rows : dataset->train_rows;
      if (!rows.empty())
        add({"row"}, [&](std::size_t sample) { return number(rows[first + sample]); });
    }
  }

  /// The class of a one-hot or 0-or-1 target.
  std::size_t place_of(EquationId id, std::size_t sample) const {
    const Values entries = values(id, sample);
    if (entries.size() == 1) return entries[0].approximate() >= 0.5 ? 1 : 0;
    const auto largest =
        std::ranges::max_element(entries, {}, &Real::approximate) - entries.begin();
    return std::min<std::size_t>(largest, context_.structure.classes.size() - 1);
  }

  void add_verdicts(std::size_t outputs) {
    if (prediction_ != none) {
      const problem::Structure& structure = context_.structure;
      add({"class"}, [&](std::size_t sample) {
        const Values predicted = values(prediction_, sample);
        if (structure.classes.empty() || structure.classes_are_numbers || predicted.size() > 1) {
          return Prose{solution::operand_term(predicted, {predicted.size()}, {}).expr};
        }
        return Prose{structure.label_at(predicted[0])};
      });
    } else if (target_ != none && outputs == 1 && node(target_).size() == 1) {
      add({formula::combine(formula::Kind::Subtract, {symbol(output_), symbol(target_)})},
          [&](std::size_t sample) {
            const Real error = values(output_, sample)[0] - values(target_, sample)[0];
            return cell({&error, 1});
          });
    }
  }

  const Context& context_;
  const plan::Graph& graph_;
  const Frame& frame_;
  const plan::Phase phase_;
  std::vector<EquationId> inputs_;
  EquationId target_ = none;
  EquationId output_ = none;
  EquationId prediction_ = none;
  Table table_;
};

/// One row of the history: the values during a step, if it is one, and after it.
struct Row {
  std::int64_t step;
  Values during;
  Values after;
};

std::vector<Row> rows_of(const History& history, const engine::Recording& recording,
                         std::int64_t start, bool thins) {
  const auto values = [&](std::size_t watch, std::size_t i) {
    return recording.values_of(recording.readings[watch][i]);
  };
  std::vector<Row> rows = {{start, {}, values(history.start, 0)}};
  const std::vector<engine::Reading>& during = recording.readings[history.during_rows];
  const std::size_t skipped = recording.readings[history.after_rows].size() - during.size();
  constexpr std::size_t all_rows = 25;
  const std::size_t stride = thins && during.size() > all_rows ? (during.size() / 100 + 1) * 10 : 1;
  for (std::size_t i = stride - 1; i < during.size(); i += stride) {
    rows.push_back(
        {during[i].step, values(history.during_rows, i), values(history.after_rows, i + skipped)});
  }
  if (rows.back().step != recording.last_step) {
    rows.push_back(
        {recording.last_step, values(history.during_last, 0), values(history.after_last, 0)});
  }
  return rows;
}

Table history_table(const Context& context, const History& history, const std::vector<Row>& rows) {
  Table table{.header = {{"step"}}};
  for (const History::Column& column : history.columns) {
    table.header.push_back({context.notation.symbol(column.named, {})});
  }
  for (Row row : rows) {
    std::vector<Prose>& cells = table.rows.emplace_back();
    cells.push_back({formula::numeral(row.step)});
    for (const History::Column& column : history.columns) {
      Values& rest = column.after ? row.after : row.during;
      if (rest.empty()) {
        cells.emplace_back();
        continue;
      }
      const std::size_t size = context.plan.graph.size(column.node);
      const bool is_given = context.plan.graph.equations[column.named].role == Role::Sample;
      cells.push_back({(is_given ? solution::operand_term(rest, {size}, context.rounding)
                                 : solution::result_term(rest, {size}, context.rounding))
                           .expr});
      rest = rest.subspan(size);
    }
  }
  return table;
}

/// Only what the printed digits show is claimed, so that equal losses need no proof of equality.
Paragraph loss_verdict(const Context& context, const std::vector<Row>& rows) {
  std::vector<std::string> texts;
  texts.reserve(rows.size());
  for (const Row& row : rows) texts.push_back(print(row.after.back(), context.rounding).text);
  const auto order = [&](std::size_t from, std::size_t to) {
    return compare(number::read_printed(texts[to]), number::read_printed(texts[from]));
  };
  const int overall = order(0, rows.size() - 1);
  const Expr first = formula::numeral(texts.front());
  if (overall == 0) return {{"To the digits shown, the loss ends where it began, at ", first, "."}};
  bool is_steady = true;
  for (std::size_t i = 1; i < rows.size(); ++i)
    is_steady = is_steady && order(i - 1, i) != -overall;
  const bool is_wanted = (overall > 0) == context.structure.optimizer->maximize;
  return {{overall < 0 ? "The loss fell from " : "The loss rose from ", first, " to ",
           formula::numeral(texts.back()), is_steady ? "." : ", though not at every step."},
          is_wanted ? Tone::Plain : Tone::Bad};
}

/// A perceptron is done once it has seen every sample without a change.
Paragraph convergence_verdict(const Context& context, const std::vector<Row>& rows) {
  const auto is_same = [](const Real& a, const Real& b) {
    return print_in_full(a) == print_in_full(b);
  };
  std::size_t last_change = rows.size() - 1;
  while (last_change > 0 &&
         std::ranges::equal(rows[last_change].after, rows[last_change - 1].after, is_same))
    --last_change;
  if (rows.size() - 1 - last_change < context.plan.schedule.batches()) {
    return {{last_change == 0 ? "No weight has changed yet, but some samples have not been seen."
                              : "The weights still change within the last pass over the samples."}};
  }
  return {{fmt::format(
      "No weight changes after step {}: a whole pass over the samples leaves them as they are.",
      rows[last_change].step)}};
}

}  // namespace

void write_outputs(const Context& context, const Frame& frame, plan::Phase phase,
                   Section& section) {
  if (std::optional<Table> table = SampleTable(context, frame, phase).table()) {
    section.blocks.emplace_back(std::move(*table));
  }
}

void write_history(const Context& context) {
  if (!context.outline.history || context.outline.history->columns.empty()) return;
  const History& history = *context.outline.history;
  const bool thins = context.plan.until && context.options.every == 0 &&
                     context.options.detail != solution::Detail::Full;
  const std::vector<Row> rows =
      rows_of(history, context.recording, context.plan.schedule.start, thins);
  const bool is_one_step = context.plan.schedule.steps() == 1;
  Section& section = context.add_section(Section::Kind::Plain);
  if (!is_one_step) {
    section.kind = Section::Kind::Part;
    section.heading = "The whole run";
    section.why = {history.columns[0].after
                       ? "Each row is after its step."
                       : "Each row has what its step works with, then what it leaves."};
    if (history.has_loss && context.plan.schedule.batches() > 1)
      section.why.emplace_back(" The loss is over all samples.");
    section.blocks.emplace_back(history_table(context, history, rows));

    const bool has_every_weight =
        rows.size() ==
            static_cast<std::size_t>(context.recording.last_step - context.plan.schedule.start) +
                1 &&
        std::ranges::count(history.columns, true, &History::Column::after) >=
            std::ssize(context.plan.parameters) + (history.has_loss ? 1 : 0);
    if (context.plan.rule->direction() == catalog::Direction::Perceptron && has_every_weight) {
      section.blocks.emplace_back(convergence_verdict(context, rows));
    }
  }
  if (history.has_loss) section.blocks.emplace_back(loss_verdict(context, rows));
}

}  // namespace gradstep::explain
