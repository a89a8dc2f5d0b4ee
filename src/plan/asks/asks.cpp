#include "plan/asks/asks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "formula/search.hpp"
#include "plan/asks/counts.hpp"
#include "plan/asks/moment.hpp"
#include "plan/asks/notation.hpp"
#include "plan/graph/algebra.hpp"
#include "plan/graph/tensors.hpp"

namespace gradstep::plan {

using formula::Expr;
using formula::Kind;

/// Finds the node behind each name and call of one ask, at the ask's moment.
class AskReader {
 public:
  AskReader(Planner& planner, const problem::Ask& ask)
      : planner_(planner),
        graph_(planner.plan.graph),
        structure_(planner.builder.structure),
        schedule_(planner.plan.schedule),
        names_{structure_, graph_, planner.model(Phase::Step),
               planner.update_ ? &*planner.update_ : nullptr},
        ask_(ask) {}

  Question read(bool is_typed) {
    const ScopedValue place(graph_.here, ask_.typed.span);
    PrintedNames printed(names_, planner_.plan, ask_);
    question_ = {ask_.typed,
                 in_standard_notation(ask_.formula, names_, is_typed ? &printed : nullptr)};
    question_.moment =
        moment_of(printed.with_moment(question_.formula), question_.formula, names_, schedule_);
    const Moment& when = question_.moment;
    phase_ = when.after ? Phase::After : Phase::Step;
    const ScopedValue in_phase(planner_.builder.phase, phase_);

    const std::optional<std::int64_t> step = when.known_step(schedule_);
    question_.equation = lower(when.after ? schedule_.samples
                               : step     ? schedule_.samples_in(*step)
                                          : schedule_.batch_size);
    if (has_samples_ && !when.after && !step && schedule_.short_batch() > 0) {
      question_.on_short_batch = lower(schedule_.short_batch());
    }
    question_.is_label = is_label();
    return question_;
  }

 private:
  /// Whether the answer is a class's place, to be printed as its label.
  bool is_label() const {
    if (structure_.classes.empty() || structure_.classes_are_numbers) return false;
    const Expr& head = unindexed(question_.formula);
    if (head->kind != Kind::Name || names_.is_defined(head->text)) return false;
    const std::string name = without_test(head->text);
    return (name == "prediction" || name == "true_class") && !names_.is_defined(name);
  }

  static std::string without_test(const std::string& name) {
    return name.starts_with("test_") ? name.substr(name.find('_') + 1) : name;
  }

  EquationId lower(std::size_t batch) {
    batch_ = batch;
    Scope scope{.special = [this](const Expr& expr) {
      const NodeId value = expr->kind == Kind::Call ? called(expr) : named(expr->text);
      return value == none ? none : stacked_by_sample(value);
    }};
    scope.special_names = [this] {
      std::vector<std::string> names = names_.step.scope().known_names();
      names.insert(names.begin(),
                   {"loss", "sample_loss", "prediction", "accuracy", "learning_rate", "step_count",
                    "test_yhat", "test_prediction", "test_accuracy", "test_loss"});
      return names;
    };
    const NodeId value = Lowering(planner_.builder, scope)(question_.formula);
    return graph_.equation_of(
        planner_.builder.define({ask_.typed.text, Role::Ask, value, ask_.typed.span}));
  }

  NodeId stacked_by_sample(NodeId value) {
    if (graph_[value].samples == Samples::None) return value;
    const bool is_test = graph_[value].samples == Samples::Test;
    has_samples_ = has_samples_ || !is_test;
    return graph_.stack_samples(value, is_test ? schedule_.test_samples : batch_,
                                squeezed(graph_[value].shape));
  }

  static NodeId of_model(Model& model, const std::string& name) {
    if (const NodeId value = model.find(name); value != none) return value;
    if (name == "loss") return model.loss();
    if (name == "sample_loss") return model.sample_loss();
    if (name == "prediction") return model.prediction();
    if (name == "true_class") return model.true_class();
    return name == "accuracy" ? model.accuracy() : none;
  }

  NodeId named(const std::string& name) {
    // A parameter during a step is the value that the step starts from, not its look-ahead.
    if (const NodeId fixed = planner_.inputs_.parameters.find(name); fixed != none) return fixed;
    if (names_.is_loss(name)) return planner_.model(phase_).loss();
    if (names_.step.find(name) != none) return planner_.model(phase_).find(name);
    if (name == "step_count") {
      return phase_ == Phase::Step ? planner_.inputs_.step_number : planner_.inputs_.steps_done;
    }
    if (name.starts_with("test_")) return on_test_samples(name);
    if (planner_.update_ && name != "t" && name != "epoch") {
      if (const NodeId setting = planner_.update_->settings().find(name); setting != none) {
        return as_of_now(setting);
      }
      if (name == "learning_rate") {
        throw Error("there is no one learning rate", graph_.here,
                    "ask for a parameter's own, as in learning_rate(w)");
      }
    }
    const NodeId value = of_model(planner_.model(phase_), name);
    return value != none ? value : of_working(name);
  }

  NodeId of_working(const std::string& name) const {
    if (name == "penalty" && names_.step.has_loss()) planner_.model(phase_).loss();
    for (const Equation& equation : graph_.equations) {
      const bool is_line = AskNames::is_line(equation) &&
                           (equation.phase == phase_ || equation.phase == Phase::Setup);
      if (is_line && equation.name == name) return equation.reference;
    }
    return none;
  }

  NodeId on_test_samples(const std::string& name) {
    if (schedule_.test_samples == 0) {
      throw Error(fmt::format("{} needs test samples", name), graph_.here,
                  R"(add "test" to the problem or to its "dataset")");
    }
    // Without `data`, a given y is the one training sample's target, and no test sample's.
    const bool lacks_targets = schedule_.samples == 0 &&
                               problem::find(structure_.given, "y") != nullptr &&
                               problem::find(structure_.test.columns, "y") == nullptr;
    if (lacks_targets && (name == "test_loss" || name == "test_accuracy")) {
      throw Error(fmt::format("{} needs a y for each test sample", name), graph_.here,
                  R"(put y in "test")");
    }
    Model& test = planner_.model(Phase::Test);
    return name == "test_loss" ? test.loss() : of_model(test, without_test(name));
  }

  /// One of the optimizer's values: during a step, or as the last step left it.
  NodeId as_of_now(NodeId value) {
    if (phase_ == Phase::Step) return value;
    const NodeId left = planner_.update_->left_by_last_step(value);
    const Moment& when = question_.moment;
    const bool at_start =
        when.every > 0 ? schedule_.start % when.every == 0 : when.step == schedule_.start;
    if (at_start && graph_.equations[graph_.equation_of(left)].is_part) {
      throw Error("this has no value before the first step", graph_.here,
                  "write \"in\" for \"after\"");
    }
    return left;
  }

  void require_arguments(const Expr& call, std::size_t count, const char* form) const {
    const auto is_name = [](const Expr& arg) { return arg->kind == Kind::Name; };
    if (call->args.size() == count && std::ranges::all_of(call->args, is_name)) return;
    throw Error(fmt::format("this is written {}{}", call->text, form), graph_.here,
                count > 0 ? "to use a formula here, first name it in \"equations\"" : "");
  }

  NodeId differentiated(const Expr& call) {
    Model& model = planner_.model(phase_);
    const auto value = [&](const Expr& name) {
      if (name->text == "sample_loss" && !names_.is_defined(name->text)) return model.sample_loss();
      if (const NodeId line = names_.is_defined(name->text) ? none : of_working(name->text);
          line != none)
        return line;
      return names_.is_loss(name->text) ? model.loss()
                                        : Lowering(planner_.builder, model.scope())(name);
    };
    if (call->text == "hessian") {
      if (call->args.empty()) return model.hessian();
      require_arguments(call, 1, "(name)");
      return model.hessian(value(call[0]));
    }
    if (call->text == "delta") {
      require_arguments(call, 1, "(name)");
      const NodeId gradient = model.gradient(value(call[0]));
      return structure_.delta_descends ? negated(graph_, gradient) : gradient;
    }
    if (call->text == "grad") {
      require_arguments(call, 1, "(name)");
      return model.gradient(value(call[0]));
    }
    require_arguments(call, 2, "(name, name)");
    return model.derivative(value(call[0]), value(call[1]));
  }

  /// An unknown function of one parameter is likely a slip for one of the optimizer's values.
  void refuse_unknown_of_parameter(const Expr& call) const {
    const std::string& function = call->text;
    if (catalog::find_function(function) != nullptr ||
        catalog::find_activation(function) != nullptr || function.ends_with('\'') ||
        lists("tr Sigma", function) || call->args.size() != 1 ||
        problem::find(structure_.parameters, call[0]->text) == nullptr) {
      return;
    }
    std::vector<std::string> known;
    if (planner_.update_) known = planner_.update_->value_names();
    known.insert(known.begin(), "grad");
    throw Error(fmt::format("there is no function or optimizer value {}", function), graph_.here,
                did_you_mean(function, known,
                             "for a parameter you can ask for " + list_words(known, "or")));
  }

  NodeId called(const Expr& call) {
    if (AskNames::differentiates(call->text) && !names_.is_defined(call->text))
      return differentiated(call);
    if (names_.is_optimizer_value(call->text)) {
      require_arguments(call, 1, "(parameter)");
      const EquationId parameter = parameter_named(planner_.plan, {call[0]->text, call[0]->span});
      const NodeId value = names_.update->value(call->text, parameter);
      if (value != none) return as_of_now(value);
    }
    if (const NodeId count = count_asked(planner_.builder, planner_.inputs_.givens, call);
        count != none)
      return count;
    refuse_unknown_of_parameter(call);
    return none;
  }

  Planner& planner_;
  Graph& graph_;
  const problem::Structure& structure_;
  const Schedule& schedule_;
  const AskNames names_;
  const problem::Ask& ask_;
  Question question_;
  Phase phase_ = Phase::Step;
  std::size_t batch_ = 0;
  bool has_samples_ = false;
};

Question read_ask(Planner& planner, const problem::Ask& ask, bool is_typed) {
  return AskReader(planner, ask).read(is_typed);
}

}  // namespace gradstep::plan
