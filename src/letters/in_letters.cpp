// The general problem behind a numeric one.
#include <fmt/format.h>

#include <set>

#include "base/spelling.hpp"
#include "formula/print.hpp"
#include "letters/stand_in.hpp"
#include "plan/update/rule.hpp"
#include "problem/letters.hpp"

namespace gradstep::letters {
namespace {

/// Whether an ask is about classes, the data set or the count of steps, which need numbers.
bool needs_numbers(const formula::Expr& ask) {
  if (ask->text.starts_with("test_")) return true;
  if (ask->kind == formula::Kind::Name)
    return lists("prediction true_class accuracy step_count feature_mean feature_std", ask->text);
  return std::ranges::any_of(ask->args, needs_numbers);
}

class Generaliser {
 public:
  explicit Generaliser(const problem::Structure& numeric)
      : general(numeric), planner_(numeric), graph_(planner_.plan.graph) {
    for (const plan::Equation& equation : graph_.equations) taken_.insert(equation.name);
    replace_values();
    replace_gradients();
    if (general.optimizer) replace_settings();
    keep_one_step();
    problem::add_letters(general, letters_);
  }

  problem::Structure general;

 private:
  std::string free_name(std::string name) {
    while (!taken_.insert(name).second) name += name.find('_') == std::string::npos ? "_0" : "0";
    return name;
  }

  const plan::Node* node_of(const std::string& name) const {
    for (const plan::Equation& equation : graph_.equations) {
      if (equation.name == name && equation.role != plan::Role::Setting)
        return &graph_[equation.reference];
    }
    return nullptr;
  }

  /// A letter with the shape of a value of the numeric problem.
  formula::Expr declare(const Text& name, const plan::Node* like, problem::Letter::Use use) {
    problem::Letter letter{name, {}, use};
    // A rule that takes one sample at a time is worked for one sample.
    const bool is_online = planner_.plan.schedule.batch_size == 1;
    if (is_online && use == problem::Letter::Use::Sample) letter.use = problem::Letter::Use::Value;
    if (like != nullptr && like->samples != plan::Samples::None && !is_online) {
      if (count_.empty()) count_ = node_of("N") == nullptr ? "N" : free_name("N");
      letter.sizes.push_back(formula::name(count_));
    }
    for (std::size_t i = 0; like != nullptr && i < like->shape.size(); ++i) {
      letter.sizes.push_back(formula::numeral(like->shape[i]));
    }
    letters_.push_back(std::move(letter));
    return formula::name(name.text);
  }

  void replace_values() {
    using enum problem::Letter::Use;
    for (problem::NamedValue& parameter : general.parameters) {
      parameter.value = {.formula =
                             declare(parameter.name, node_of(parameter.name.text), Parameter)};
    }
    std::erase_if(general.given, [&](const problem::NamedValue& given) {
      const bool is_size =
          given.value.formula && given.value.formula->kind == formula::Kind::Number;
      if (!is_size) declare(given.name, node_of(given.name.text), Value);
      return !is_size;
    });
    for (const problem::NamedValue& column : general.data.columns) {
      const auto sample = std::ranges::find_if(graph_.equations, [&](const plan::Equation& each) {
        return each.name == column.name.text && each.phase == plan::Phase::Step;
      });
      if (sample != graph_.equations.end())
        declare(column.name, &graph_[sample->reference], Sample);
    }
    general.data = general.test = {};
    general.dataset.reset();
    general.classes.clear();
    general.assume.clear();
    general.carry = false;
    general.wording.reset();
  }

  void replace_gradients() {
    general.gradients.resize(std::min<std::size_t>(general.gradients.size(), 1));
    general.gradients_by_step = false;
    for (problem::NamedValues& step : general.gradients) {
      for (auto& [name, value] : step) {
        const Text letter{free_name(step.size() == 1 ? "g" : "g_" + name.text)};
        value = {.formula = declare(letter, node_of(name.text), problem::Letter::Use::Value)};
      }
    }
  }

  void replace_settings() {
    problem::Optimizer& optimizer = *general.optimizer;
    const auto letter_for = [&](const std::string& name, const problem::Value& old) {
      const auto is_old = [&](const problem::Letter& letter) {
        return old.formula && formula::print(old.formula) == letter.name.text;
      };
      if (std::ranges::any_of(letters_, is_old)) return old;
      taken_.erase(node_of(name) == nullptr ? name : "");
      return problem::Value{.formula =
                                declare({free_name(name)}, nullptr, problem::Letter::Use::Value)};
    };
    const catalog::Rule& rule = *planner_.plan.rule;
    for (const auto& [name, usual] : rule.defaults) {
      const bool is_setting = name.text != "learning_rate" && plan::reads(rule, name.text) &&
                              !plan::sets(rule, name.text);
      if (is_setting && problem::find(optimizer.settings, name.text) == nullptr) {
        optimizer.settings.push_back({name});
      }
    }
    for (auto& [name, value] : optimizer.settings) value = letter_for(name.text, value);
    if (!optimizer.learning_rate.empty())
      optimizer.learning_rate = {{{}, letter_for("eta", optimizer.learning_rate[0].value)}};
    if (!optimizer.state.empty() && rule.convention != nullptr)
      optimizer.convention.text = rule.convention->name;
    for (auto& [name, values] : optimizer.state) {
      values.clear();
      const std::string stem =
          name.text == "velocity" ? std::string(rule.velocity_letter) : name.text;
      for (const problem::NamedValue& parameter : general.parameters) {
        const std::string& owner = parameter.name.text;
        if (!optimizer.shared_state.text.empty() && optimizer.shared_state.text != owner) continue;
        const Text letter{free_name(fmt::format("{}_{}", stem, owner))};
        values.push_back(
            {parameter.name,
             {.formula = declare(letter, node_of(owner), problem::Letter::Use::Value)}});
      }
    }
  }

  void keep_one_step() {
    general.steps = 1;
    general.epochs.reset();
    general.batch_size.reset();
    general.until.reset();
    std::vector<problem::Ask> asks;
    for (problem::Ask ask : general.asks) {
      const std::string text = formula::print(ask.formula);
      const auto is_same = [&](const problem::Ask& other) { return other.typed.text == text; };
      if (needs_numbers(ask.formula) || std::ranges::any_of(asks, is_same)) continue;
      asks.push_back({{text, ask.typed.span}, ask.formula});
    }
    general.asks = std::move(asks);
  }

  plan::Planner planner_;
  const plan::Graph& graph_;
  std::set<std::string> taken_;
  std::vector<problem::Letter> letters_;
  std::string count_;  ///< The letter for the number of samples.
};

}  // namespace

problem::Problem in_letters(const problem::Problem& problem) {
  if (problem.structure->has_letters()) return problem;
  return {std::make_shared<problem::Structure>(Generaliser(*problem.structure).general),
          problem.numbers, problem.title, problem.note};
}

}  // namespace gradstep::letters
