#include "plan/asks/searches.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/size.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "formula/changed.hpp"
#include "formula/print.hpp"
#include "formula/search.hpp"
#include "plan/asks/asks.hpp"
#include "plan/graph/tensors.hpp"

namespace gradstep::plan {
namespace {

using formula::Expr;
using formula::Kind;
using SearchKind = catalog::Search::Kind;

constexpr std::size_t max_unknowns = 100;

const catalog::Search* search_called(const Expr& formula, const problem::Structure& structure) {
  const bool is_free =
      formula->kind == Kind::Call && structure.own_function(formula->text) == nullptr;
  return is_free ? catalog::find_search(formula->text) : nullptr;
}

std::vector<Expr> items_of(const Expr& formula) {
  return formula->kind == Kind::List ? formula->args : std::vector{formula};
}

/// One for each entry of a named value.
std::vector<Unknown> entries_left_open(const Graph& graph, EquationId id, const std::string& name) {
  const Shape shape = graph.value_of(id).size() == 1 ? Shape{} : graph.value_of(id).shape;
  if (graph.value_of(id).size() > max_unknowns) {
    throw Error(fmt::format("{} has more than the limit of {} unknowns", name, max_unknowns),
                graph.here);
  }
  std::vector<Unknown> entries;
  for (std::size_t entry = 0; entry < graph.value_of(id).size(); ++entry) {
    std::vector<Expr> parts;
    for (std::size_t axis = shape.size(), rest = entry; axis-- > 0; rest /= shape[axis]) {
      parts.insert(parts.begin(), formula::numeral(rest % shape[axis] + 1));
    }
    parts.insert(parts.begin(), formula::name(name));
    entries.push_back({id, entry, shape.empty() ? parts[0] : formula::combine(Kind::Index, parts)});
  }
  return entries;
}

}  // namespace

class SearchReader {
 public:
  SearchReader(Planner& planner, const problem::Ask& ask)
      : planner_(planner),
        graph_(planner.plan.graph),
        structure_(planner.builder.structure),
        ask_(ask) {}

  Question read() {
    const ScopedValue place(graph_.here, ask_.typed.span);
    const ScopedValue setup(planner_.builder.phase, Phase::Setup);
    if (ask_.every > 0) refuse("an unknown is asked for at one step, not at every one");
    auto searches = std::make_shared<Searches>();
    for (const std::string& name : structure_.unknowns) {
      const EquationId id = graph_.equation_of(planner_.inputs_.parameters.find(name));
      std::ranges::copy(entries_left_open(graph_, id, name), std::back_inserter(searches->letters));
    }
    const auto is_size = [](const problem::Letter& letter) {
      return letter.use == problem::Letter::Use::Size;
    };
    for (const problem::Letter& letter : structure_.letters) {
      const NodeId value = planner_.inputs_.parameters.find(letter.name.text);
      if (value == none || std::ranges::any_of(structure_.letters, is_size)) continue;
      std::ranges::copy(entries_left_open(graph_, graph_.equation_of(value), letter.name.text),
                        std::back_inserter(searches->stand_ins));
    }
    const Expr& head = unindexed(ask_.formula);
    if (search_called(head, structure_) != nullptr) {
      searches->calls.push_back(read_call(head));
      read_indices(ask_.formula, searches->indices);
    } else {
      read_formula(*searches);
    }
    const NodeId value = placeholder_for({});
    const Schedule& schedule = planner_.plan.schedule;
    return {.typed = ask_.typed,
            .formula = ask_.formula,
            .moment = planner_.update_ ? Moment{true, schedule.start} : Moment{},
            .equation = graph_.equation_of(
                planner_.builder.define({ask_.typed.text, Role::Ask, value, ask_.typed.span})),
            .searches = std::move(searches)};
  }

 private:
  [[noreturn]] void refuse(const std::string& message, const std::string& hint = {}) const {
    throw Error(message, graph_.here, hint);
  }

  NodeId placeholder_for(const Shape& shape) {
    const NodeId ones = expanded(graph_, graph_.literal(1), shape);
    return planner_.builder.define(
        {.name = "unknown", .role = Role::Setting, .definition = ones, .is_part = true});
  }

  void read_indices(const Expr& formula, std::vector<std::size_t>& indices) const {
    if (formula->kind != Kind::Index) return;
    read_indices(formula[0], indices);
    for (std::size_t i = 1; i < formula->args.size(); ++i) {
      const std::int64_t index = as_whole(formula[i]->text).value_or(0);
      if (formula[i]->kind != Kind::Number || index < 1)
        refuse("an index here is a whole number from 1");
      indices.push_back(to_size(index));
    }
  }

  /// Each call becomes a name, which the formula round it can use as it would a given.
  void read_formula(Searches& searches) {
    Scope& givens = planner_.inputs_.givens;
    const ScopedValue restore(givens.names, givens.names);
    problem::Ask outer = ask_;
    outer.formula = changed(ask_.formula, [&](const Expr& part) {
      if (search_called(part, structure_) == nullptr) return part;
      const std::string name = formula::print(part);
      if (!givens.names.contains(name)) {
        Search& search = searches.calls.emplace_back(read_call(part));
        search.result = givens.names[name] = placeholder_for(usual_shape(search));
      }
      return formula::name(name);
    });
    searches.formula = read_at_known_step(outer);
  }

  /// The shape of the result where there is just one solution.
  Shape usual_shape(const Search& search) const {
    switch (search.function->kind) {
      case SearchKind::Eigenvalues: {
        const Shape& matrix = graph_.value_of(search.operands[0].equation).shape;
        return matrix.empty() ? Shape{} : Shape{matrix[0]};
      }
      case SearchKind::LeastValue:
      case SearchKind::Convex:
      case SearchKind::LargestRate:
      case SearchKind::BestRate:
      case SearchKind::Taylor: return {};
      default: return search.point_shape;
    }
  }

  Question read_at_known_step(const problem::Ask& ask) {
    Question question = read_ask(planner_, ask, true);
    if (!question.moment.known_step(planner_.plan.schedule)) {
      refuse("with \"until\", an unknown must be asked for at a stated step",
             "end it with \"after 3\", say");
    }
    return question;
  }

  /// A formula at the moment of the call that is being read.
  Question operand(const Expr& formula) {
    if (has_search(formula, structure_)) refuse("one unknown cannot be asked for inside another");
    problem::Ask ask = timing_;
    ask.formula = formula;
    return read_at_known_step(ask);
  }

  /// The loss as a function of the parameters is the same at every step, so it is read at the
  /// start. Anything else is read when its own formula would be.
  void choose_moment(const Expr& studied, bool is_of_parameters) {
    using enum problem::Ask::Ending;
    timing_ = ask_;
    if (ask_.ending != None) return;
    Moment moment{true, planner_.plan.schedule.start};
    if (!is_of_parameters) moment = operand(studied).moment;
    timing_.ending = moment.after ? After : In;
    if (moment.step != Moment::at_the_end) timing_.step = moment.step;
  }

  Expr default_unknowns() const {
    std::vector<Expr> names;
    for (const problem::NamedValue& each : structure_.parameters)
      names.push_back(formula::name(each.name.text));
    for (const std::string& name : structure_.unknowns) {
      if (structure_.parameters.empty()) names.push_back(formula::name(name));
    }
    if (names.empty())
      refuse("the problem has no parameters, so name the unknowns",
             "write it as minimizer(loss, w)");
    return formula::combine(Kind::List, std::move(names));
  }

  void read_unknowns(const Expr& typed, Search& search) {
    for (const Expr& item : items_of(typed)) {
      const Expr& name = unindexed(item);
      NodeId value =
          name->kind == Kind::Name ? graph_.equations[operand(name).equation].definition : none;
      if (value != none && graph_[value].is(Primitive::StoreSamples))
        value = graph_[value].inputs[0];
      const EquationId id = value == none ? none : graph_.equation_of(value);
      if (id == none) {
        refuse(fmt::format("{} cannot be an unknown", formula::print(item)),
               "name a letter or a parameter, or a list of them such as [w, b]");
      }
      std::vector<Unknown> entries = entries_left_open(graph_, id, name->text);
      if (item->kind == Kind::Index) {
        std::erase_if(entries, [&](const Unknown& each) {
          return formula::print(each.formula) != formula::print(item);
        });
        if (entries.empty()) refuse(fmt::format("there is no entry {}", formula::print(item)));
      }
      for (Unknown& entry : entries) {
        const auto is_same = [&](const Unknown& other) {
          return other.equation == id && other.entry == entry.entry;
        };
        if (std::ranges::any_of(search.unknowns, is_same)) refuse(name->text + " is listed twice");
        search.unknowns.push_back(std::move(entry));
      }
      const bool is_alone = items_of(typed).size() == 1 && item->kind != Kind::Index;
      search.point_shape =
          squeezed(is_alone ? graph_.value_of(id).shape : Shape{search.unknowns.size()});
    }
  }

  void read_equations(const Expr& typed, Search& search) {
    for (const Expr& equation : items_of(typed)) {
      if (equation->kind != Kind::Compare || equation->text != "==") {
        refuse("solve needs an equation",
               "write it as solve(p == r, q), or with a list of equations");
      }
      search.operands.push_back(operand(equation[0]));
      search.operands.push_back(operand(equation[1]));
      operand(equation);  // This refuses sides whose shapes do not fit.
    }
  }

  void read_rule(Search& search) {
    const Plan& plan = planner_.plan;
    if (!planner_.update_ || !structure_.optimizer || !plan.rule) {
      refuse("a learning rate needs an optimizer", R"(add "optimizer": {"name": "gd"})");
    }
    const problem::PerParameter& rates = structure_.optimizer->learning_rate;
    if (plan.rule->direction() != catalog::Direction::Gradient ||
        structure_.optimizer->line_search || !structure_.gradients.empty() ||
        (!rates.empty() && !rates[0].name.text.empty())) {
      refuse("this needs an optimizer that follows the loss's gradient at one learning rate");
    }
    if (plan.schedule.batches() > 1) {
      refuse("with mini-batches the steps do not settle at any fixed rate", "leave out batch_size");
    }
    search.gradients = planner_.model(Phase::Step).parameter_gradients();
    for (const EquationId parameter : plan.parameters) {
      search.gradient_points.push_back(planner_.update_->value("lookahead", parameter));
    }
  }

  /// The call's arguments, with those that were left out filled in.
  std::vector<Expr> with_defaults(const Expr& call, const catalog::Search& function) const {
    const std::size_t count = call->args.size();
    if (count > 9 || function.counts.find(std::to_string(count)) == std::string_view::npos) {
      refuse(fmt::format("this is written {}", function.signature));
    }
    if (count > 0) return call->args;
    switch (function.kind) {
      case SearchKind::Eigenvalues:
      case SearchKind::ConditionNumber: return {formula::call("hessian", {})};
      case SearchKind::Joints: return {formula::name("yhat"), formula::name("x")};
      case SearchKind::DecisionBoundary:
        if (structure_.model != problem::Structure::Model::Neuron) {
          refuse("decision_boundary() is for a single \"neuron\"",
                 "for another model, ask for solve(yhat == 0.5, x)");
        }
        return {formula::name("z"), formula::name("x")};
      default: return {formula::name("loss"), default_unknowns()};
    }
  }

  Search read_call(const Expr& call) {
    Search search{search_called(call, structure_)};
    const std::vector<Expr> args = with_defaults(call, *search.function);
    const bool is_of_parameters =
        args.size() > 1 &&
        std::ranges::any_of(structure_.parameters, [&](const problem::NamedValue& each) {
          return mentions(args[1], each.name.text);
        });
    // A network's boundary and joints are those that training leaves, as its weights are.
    const bool is_of_weights =
        search.is(SearchKind::DecisionBoundary) || search.is(SearchKind::Joints);
    choose_moment(is_of_weights                  ? args[1]
                  : search.is(SearchKind::Solve) ? items_of(args[0])[0]
                                                 : args[0],
                  is_of_parameters);
    if (search.is(SearchKind::Solve)) {
      read_equations(args[0], search);
    } else {
      search.operands.push_back(operand(args[0]));
    }
    if (args.size() > 1) read_unknowns(args[1], search);
    for (std::size_t i = 2; i < args.size(); ++i) {
      const bool is_negated = args[i]->kind == Kind::Negate;
      const Expr& size = is_negated ? args[i][0] : args[i];
      if (search.is(SearchKind::Limit) && size->kind == Kind::Name &&
          (size->text == "inf" || size->text == "infinity")) {
        search.infinity = is_negated ? -1 : 1;
      } else {
        search.arguments.push_back(operand(args[i]));
      }
    }
    if (search.function->is_rate()) read_rule(search);
    return search;
  }

  Planner& planner_;
  Graph& graph_;
  const problem::Structure& structure_;
  const problem::Ask& ask_;
  problem::Ask timing_;
};

bool has_search(const Expr& formula, const problem::Structure& structure) {
  return search_called(formula, structure) != nullptr ||
         std::ranges::any_of(formula->args,
                             [&](const Expr& arg) { return has_search(arg, structure); });
}

Question read_searches(Planner& planner, const problem::Ask& ask) {
  return SearchReader(planner, ask).read();
}

bool has_only_searches(const Plan& plan) {
  return std::ranges::all_of(plan.questions,
                             [](const Question& each) { return each.searches != nullptr; });
}

bool ignores_start(const Plan& plan) {
  const auto is_of_function = [&](const Search& search) {
    const Moment& moment = search.operands[0].moment;
    const auto open = std::ranges::count_if(search.unknowns, [&](const Unknown& unknown) {
      return plan.graph.equations[unknown.equation].role == Role::Parameter;
    });
    return std::cmp_equal(open, plan.parameter_entries()) &&
           (!plan.rule || (moment.after && moment.step == plan.schedule.start)) &&
           std::ranges::all_of(search.arguments, [&](const Question& argument) {
             return plan.graph.value_of(argument.equation).constant;
           });
  };
  return std::ranges::all_of(plan.questions, [&](const Question& each) {
    return each.searches && !each.searches->formula && is_of_function(each.searches->calls[0]);
  });
}

bool is_open(const Plan& plan, const problem::Structure& structure, NodeId value) {
  if (structure.unknowns.empty()) return false;
  std::vector<bool> needed = plan.graph.needed_for({value});
  std::vector<NodeId> targets = {value};
  for (const Variable& variable : plan.variables) {
    if (needed[variable.current]) targets.push_back(variable.start);
  }
  needed = plan.graph.needed_for(targets);
  return std::ranges::any_of(plan.graph.equations, [&](const Equation& equation) {
    return equation.phase == Phase::Setup && needed[equation.reference] &&
           structure.is_unknown(equation.name);
  });
}

Question require_values(const Planner& planner, Question question) {
  const Plan& plan = planner.plan;
  const problem::Structure& structure = planner.builder.structure;
  if (structure.unknowns.empty()) return question;
  const NodeId value = plan.graph.equations[question.equation].reference;
  const auto holds_unknown = [&](NodeId id) { return is_open(plan, structure, id); };
  const std::int64_t first_moment = plan.schedule.start + (question.moment.after ? 0 : 1);
  const bool follows_step =
      !plan.graph[value].constant && question.moment.latest_step(plan.schedule) > first_moment;
  if (holds_unknown(value) ||
      (follows_step && std::ranges::any_of(plan.next_values(), holds_unknown))) {
    throw Error(
        fmt::format("this depends on {}, which has no value", list_words(structure.unknowns, "or")),
        question.typed.span, "add it to the problem's own asks to get it as a formula");
  }
  return question;
}

}  // namespace gradstep::plan
