#include "plan/asks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "catalog/formulas.hpp"
#include "plan/tensors.hpp"

namespace gradstep::plan {

using formula::Expr;
using formula::Kind;

class AskReader {
 public:
  AskReader(Planner& planner, const problem::Ask& ask)
      : planner_(planner),
        graph_(planner.plan.graph),
        structure_(planner.workshop.structure),
        schedule_(planner.plan.schedule),
        step_(planner.model(Phase::Step)),
        ask_(ask) {}

  Question read() {
    const Meanwhile place(graph_.here, ask_.typed.span);
    question_ = {ask_.typed, with_derivatives(ask_.formula)};
    question_.moment = moment();
    // Without an optimizer there is one pass, and "after" it nothing has changed.
    if (!planner_.update_ && schedule_.batches() == 1 && question_.moment.every == 0) {
      question_.moment = {};
    }
    const Moment& when = question_.moment;
    phase_ = when.after ? Phase::After : Phase::Step;
    const Meanwhile in_phase(planner_.workshop.phase, phase_);

    const bool is_one_step = when.every == 0 && (!when.is_last() || !structure_.until);
    const std::int64_t step = when.is_last() ? schedule_.last : when.step;
    question_.equation = lower(when.after    ? schedule_.samples
                               : is_one_step ? schedule_.samples_in(step)
                                             : schedule_.batch_size);
    if (has_samples_ && !when.after && !is_one_step && schedule_.short_batch() > 0) {
      question_.on_short_batch = lower(schedule_.short_batch());
    }
    Expr head = question_.formula;
    while (head->kind == Kind::Index) head = head[0];
    question_.is_label =
        !structure_.classes.empty() && !structure_.classes_are_numbers &&
        catalog::lists("prediction test_prediction true_class test_true_class", head->text);
    return question_;
  }

 private:
  enum class Tense { Fixed, Model, During };

  bool is_loss(const std::string& name) const {
    return step_.has_loss() && (name == "loss" || name == step_.landmarks().loss_name) &&
           (step_.find(name) == none ||
            graph_.equation_of(step_.find(name)) == step_.landmarks().sample_loss);
  }

  bool is_defined(const std::string& name) const {
    return step_.find(name) != none || is_loss(name);
  }

  /// The q of a "dq" that is no name of its own, with any index after it.
  Expr differential(const Expr& expr) const {
    if (expr->kind == Kind::Index) {
      std::vector<Expr> args = expr->args;
      args[0] = differential(expr[0]);
      return args[0] ? Expr(Kind::Index, {}, args, expr->span) : Expr();
    }
    const std::string& name = expr->text;
    if (expr->kind != Kind::Name || name.size() < 2 || name[0] != 'd' || is_defined(name))
      return {};
    return {Kind::Name, name.substr(1), {}, expr->span};
  }

  /// "dp" at the right end of a product, read together with the "/dq" after it.
  Expr leibniz(const Expr& left, const Expr& q) const {
    if (const Expr p = differential(left)) return {Kind::Call, "derivative", {p, q}, left->span};
    if (left->kind != Kind::Multiply && left->kind != Kind::Negate) return {};
    std::vector<Expr> args = left->args;
    args.back() = leibniz(args.back(), q);
    return args.back() ? Expr(left->kind, {}, args, left->span) : Expr();
  }

  /// Writes dy/da as derivative(y, a) and dL/dw as grad(w), with indices moved to the end.
  Expr with_derivatives(const Expr& expr) const {
    if (expr->kind == Kind::Divide) {
      const Expr q = differential(expr[1]);
      if (const Expr read = q ? leibniz(expr[0], q) : Expr()) return with_derivatives(read);
    }
    std::vector<Expr> args;
    for (const Expr& arg : expr->args) args.push_back(with_derivatives(arg));
    std::string text = expr->text;
    std::vector<Expr> indices;
    if (expr->kind == Kind::Call &&
        (text == "grad" || text == "derivative" || is_optimizer_value(text))) {
      for (Expr& arg : args) {
        if (arg->kind != Kind::Index) continue;
        const bool is_alone = &arg == &args.back() && args.size() == 2 && indices.empty();
        const NodeId of = is_alone ? step_.find(args[0]->text) : none;
        if (of != none && (graph_.size(of) > 1 || graph_[of].samples != Samples::None)) {
          throw Error("this derivative has further axes before that index", arg->span,
                      "ask for derivative(p, q) and index the result");
        }
        indices.insert(indices.end(), arg->args.begin() + 1, arg->args.end());
        arg = Expr(arg[0]);
      }
      // L is the usual name for a loss, also where only its gradients are supplied.
      if (text == "derivative" && args.size() == 2 &&
          (is_loss(args[0]->text) || (args[0]->text == "L" && !is_defined("L")))) {
        text = "grad";
        args.erase(args.begin());
      }
    }
    Expr result(expr->kind, text, std::move(args), expr->span);
    if (indices.empty()) return result;
    indices.insert(indices.begin(), result);
    return {Kind::Index, {}, indices, expr->span};
  }

  bool is_optimizer_value(const std::string& name) const {
    return planner_.update_ && std::ranges::count(planner_.update_->value_names(), name) > 0;
  }

  Tense tense_of(const Expr& expr) const {
    const std::string& name = expr->text;
    if (expr->kind == Kind::Call &&
        (catalog::lists("grad derivative hessian", name) || is_optimizer_value(name))) {
      return Tense::During;
    }
    if (expr->kind == Kind::Name) {
      const NodeId value = step_.find(name);
      if (value != none) {
        const Role role = graph_.equations[graph_.equation_of(value)].role;
        return role <= Role::Scaling ? Tense::Fixed : Tense::Model;
      }
      if (name == "learning_rate") return Tense::During;
      if (is_loss(name) || name == "sample_loss" || name == "prediction") return Tense::Model;
    }
    Tense tense = Tense::Fixed;
    for (const Expr& arg : expr->args) tense = std::max(tense, tense_of(arg));
    return tense;
  }

  Moment moment() const {
    using enum problem::Ask::Ending;
    const Tense tense = tense_of(question_.formula);
    const bool runs_on = schedule_.steps() > 1 || structure_.until;
    const bool after = ask_.ending == None
                           ? tense == Tense::Fixed || (tense == Tense::Model && runs_on)
                           : ask_.ending == After;
    const std::int64_t earliest = schedule_.start + (after ? 0 : 1);
    const bool misses = ask_.every > 0 && schedule_.last / ask_.every * ask_.every < earliest;
    if (misses || (ask_.step && (*ask_.step < earliest || *ask_.step > schedule_.last))) {
      const std::string steps =
          schedule_.steps() == 1
              ? fmt::format("only step {} is run", schedule_.last)
              : fmt::format("only steps {} to {} are run", schedule_.start + 1, schedule_.last);
      throw Error(
          fmt::format("step {} is asked for, but {}", ask_.step.value_or(ask_.every), steps),
          ask_.typed.span,
          fmt::format("\"steps\" sets how many to run, and \"after {}\" is the start",
                      schedule_.start));
    }
    return {after, ask_.step.value_or(Moment::at_the_end), ask_.every};
  }

  EquationId lower(std::size_t batch) {
    batch_ = batch;
    Scope scope{.special = [this](const Expr& expr) {
      const NodeId value = expr->kind == Kind::Call ? called(expr) : named(expr->text);
      return value == none ? none : stacked_by_sample(value);
    }};
    scope.special_names = [this] {
      std::vector<std::string> names = step_.scope().known_names();
      names.insert(names.begin(),
                   {"loss", "sample_loss", "prediction", "accuracy", "learning_rate", "step_count",
                    "test_yhat", "test_prediction", "test_accuracy", "test_loss"});
      return names;
    };
    const NodeId value = Lowering(planner_.workshop, scope)(question_.formula);
    return graph_.equation_of(
        planner_.workshop.define({ask_.typed.text, Role::Ask, value, ask_.typed.span}));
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
    if (is_loss(name)) return planner_.model(phase_).loss();
    if (step_.find(name) != none) return planner_.model(phase_).find(name);
    if (name == "step_count") {
      return phase_ == Phase::Step ? planner_.inputs_.step_number : planner_.inputs_.steps_done;
    }
    if (name.starts_with("test_")) {
      if (schedule_.test_samples == 0) {
        throw Error(fmt::format("{} needs test samples", name), graph_.here,
                    "add \"test\" to the problem or to its \"dataset\"");
      }
      Model& test = planner_.model(Phase::Test);
      return name == "test_loss" ? test.loss() : of_model(test, name.substr(name.find('_') + 1));
    }
    if (planner_.update_ && name != "t" && name != "epoch") {
      if (const NodeId setting = planner_.update_->settings().find(name); setting != none) {
        return as_of_now(setting);
      }
      if (name == "learning_rate") {
        throw Error("there is no one learning rate", graph_.here,
                    "ask for a parameter's own, as in learning_rate(w)");
      }
    }
    return of_model(planner_.model(phase_), name);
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

  NodeId called(const Expr& call) {
    const std::string& function = call->text;
    if (catalog::lists("grad derivative hessian", function)) {
      Model& model = planner_.model(phase_);
      const auto value = [&](const Expr& name) {
        if (name->text == "sample_loss" && !is_defined(name->text)) return model.sample_loss();
        return is_loss(name->text) ? model.loss()
                                   : Lowering(planner_.workshop, model.scope())(name);
      };
      if (function == "hessian") {
        require_arguments(call, 0, "()");
        return model.hessian();
      }
      if (function == "grad") {
        require_arguments(call, 1, "(name)");
        return model.gradient(value(call[0]));
      }
      require_arguments(call, 2, "(name, name)");
      return model.derivative(value(call[0]), value(call[1]));
    }
    if (is_optimizer_value(function)) {
      require_arguments(call, 1, "(parameter)");
      const EquationId parameter = parameter_named(planner_.plan, {call[0]->text, call[0]->span});
      const NodeId value = planner_.update_->value(function, parameter);
      if (value != none) return as_of_now(value);
    }
    if (structure_.architecture &&
        catalog::lists("shape parameter_count receptive_field", function)) {
      return counted(call, *structure_.architecture);
    }
    if (catalog::find_function(function) == nullptr &&
        catalog::find_activation(function) == nullptr && call->args.size() == 1 &&
        problem::find(structure_.parameters, call[0]->text) != nullptr) {
      std::vector<std::string> names;
      if (planner_.update_) names = planner_.update_->value_names();
      names.insert(names.begin(), "grad");
      const std::string guess = did_you_mean(function, names);
      throw Error(
          fmt::format("there is no function or optimizer value {}", function), graph_.here,
          guess.empty() ? "for a parameter you can ask for " + list_words(names, "or") : guess);
    }
    return none;
  }

  NodeId counted(const Expr& call, const problem::Architecture& network) {
    const bool is_total = call->text == "parameter_count" && call->args.empty();
    const std::optional<std::int64_t> number =
        call->args.size() == 1 && call[0]->kind == Kind::Number
            ? graph_.literal_of(graph_.literal(call[0]->text))->whole()
            : std::nullopt;
    const auto layers = static_cast<std::int64_t>(network.layers.size());
    if (!is_total && (!number || *number < 1 || *number > layers)) {
      throw Error(fmt::format("{} takes a layer's number, from 1 to {}", call->text, layers),
                  graph_.here);
    }
    const problem::CountedLayer* layer =
        is_total ? nullptr : &network.layers[number.value_or(1) - 1];
    NodeId value = none;
    if (call->text == "parameter_count") {
      value = graph_.literal(is_total ? network.parameters : layer->parameters);
    } else if (call->text == "shape") {
      const std::vector<number::Real> sizes(layer->shape.begin(), layer->shape.end());
      value = graph_.literal({sizes.size()}, sizes);
    } else if (layer->receptive_field > 0) {
      value = graph_.literal(layer->receptive_field);
    } else {
      throw Error("this layer has no spatial axes, so it has no receptive field", graph_.here);
    }
    const std::string name = fmt::format("{}({})", call->text, is_total ? "" : call[0]->text);
    return planner_.workshop.define(
        {.name = name, .role = Role::Given, .definition = value, .is_part = true});
  }

  Planner& planner_;
  Graph& graph_;
  const problem::Structure& structure_;
  const Schedule& schedule_;
  Model& step_;
  const problem::Ask& ask_;
  Question question_;
  Phase phase_ = Phase::Step;
  std::size_t batch_ = 0;
  bool has_samples_ = false;
};

Question read_ask(Planner& planner, const problem::Ask& ask) {
  return AskReader(planner, ask).read();
}

}  // namespace gradstep::plan
