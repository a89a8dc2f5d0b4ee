// The shape of a network's function of its input: a neuron's decision boundary, the joints between
// straight pieces, and limits.
#include <algorithm>

#include "catalog/formulas.hpp"
#include "formula/changed.hpp"
#include "unknowns/task.hpp"

namespace gradstep::unknowns {
namespace {

using formula::Expr;

void show_pieces(Task& task, const std::vector<Piece>& pieces) {
  for (const Piece& piece : pieces) {
    if (piece.formula)
      task.working.show(task.subject(), {task.term(*piece.formula)},
                        range_in_words(task, piece.range));
  }
}

/// What each exponential, sigmoid and the like does at an infinite end.
void show_calls_at_end(Task& task, const Curve& curve, const Piece& piece, int side) {
  const Polynomial formula = piece.formula.value_or(Polynomial());
  for (const VariableId id : formula.variables()) {
    const auto [letter, operation, a, b] = task.variables[id];
    const Expr z = task.term(a).expr;
    if (operation == Operation::Logistic) {
      const Expr definition = catalog::formula_of(catalog::find_function("sigmoid")->definition);
      task.working.show(
          task.term(Polynomial::variable(id)).expr,
          {{changed(definition, [&](const Expr& part) { return part->text == "z" ? z : part; })}});
    }
    const Polynomial part = operation == Operation::Logistic
                                ? task.variables.apply(Operation::Exp, -a)
                                : Polynomial::variable(id);
    if (letter || !task.working.is_wanted() || part.is_same(formula)) continue;
    try {
      const Limit reached = curve.limit({piece.range, part}, side);
      task.working.say({task.term(part).expr, " goes to ",
                        reached.infinite != 0 ? infinity_of(reached.infinite)
                                              : task.working.number(reached.value).expr,
                        "."});
    } catch (const Error&) {
      continue;  // A part need have no limit for the whole to have one.
    }
  }
}

}  // namespace

Finding decision_boundary(Task& task) {
  Working& working = task.working;
  const Polynomial sum = task.function();
  working.stage("Set the weighted sum to zero",
                {"The neuron changes its decision where ", task.subject(), " changes its sign."});
  working.show(task.subject(), {task.term(sum), {formula::numeral(0)}});
  std::size_t inputs = task.count();
  while (inputs > 0 && !task.variables.depends(sum, inputs - 1)) --inputs;
  if (inputs == 0)
    return {.shape = {0},
            .subject = task.point_symbol(),
            .remark = {"every input gets the same decision"}};
  const VariableId last = inputs - 1;
  const std::vector<Polynomial> powers = sum.in_powers_of(last);
  const Polynomial line = task.variables.apply(Operation::Divide, -powers[0], powers[1]);
  if (task.in_letters) return {.formula = task.formula(line), .subject = task.symbol(last)};
  working.show(task.symbol(last), {task.term(line)});
  working.say(
      {task.subject(), " is positive where ", task.symbol(last),
       sign_of(powers[1].coefficient()) > 0 ? " is larger than that." : " is smaller than that."});
  Finding finding{.subject = task.symbol(last)};
  for (VariableId id = 0; id < last; ++id) finding.values.push_back(line.coefficient({id}));
  finding.values.push_back(line.coefficient());
  if (last == 0) return finding;
  finding.shape = {inputs};
  finding.subject = formula::word(last == 1 ? "slope and intercept" : "slopes and intercept");
  finding.remark = {"the boundary is ", equation_of(task.symbol(last), task.term(line).expr)};
  return finding;
}

Finding joints(Task& task) {
  task.require_numbers();
  task.require_one_unknown();
  const Curve curve(task.variables, 0, task.function());
  std::vector<Piece> pieces;
  for (const Piece& piece : curve.pieces()) {
    if (!piece.formula || !task.has_degree_at_most(*piece.formula, 1)) {
      throw Error("joints needs a function of straight pieces, as a network of ReLUs is");
    }
    // A unit may switch where that makes no difference to the output.
    if (!pieces.empty() &&
        (pieces.back().formula.value_or(Polynomial()) - *piece.formula).trimmed().is_zero()) {
      pieces.back().range.high = piece.range.high;
    } else {
      pieces.push_back(piece);
    }
  }
  task.working.stage("Write each piece", {"A unit switches on or off where its weighted sum is 0. "
                                          "Between two such inputs the function is straight."});
  task.working.show(task.subject(), {task.term(task.function())});
  show_pieces(task, pieces);
  document::Table table{
      .header = {{task.symbol(0)}, {task.subject()}, {"slope before"}, {"slope after"}}};
  std::vector<std::vector<Real>> found;
  BrokenLine line{task.symbol(0), task.subject()};
  bool is_unbroken = true;
  const auto slope = [&](const Piece& piece) {
    return task.working.number(piece.formula.value_or(Polynomial()).coefficient({0})).expr;
  };
  for (std::size_t i = 1; i < pieces.size(); ++i) {
    const Real at = pieces[i].range.low.value_or(Real());
    found.push_back({at});
    if (!task.working.is_wanted()) continue;
    const Real height = curve.value(at).value_or(Real());
    for (const Piece* side : {&pieces[i - 1], &pieces[i]}) {
      const Real end = task.variables.value(side->formula.value_or(Polynomial()), 0, at);
      is_unbroken = is_unbroken && std::abs((end - height).approximate()) <=
                                       1e-9 * (1 + std::abs(height.approximate()));
    }
    line.joints.push_back({at.approximate(), height.approximate()});
    table.rows.push_back({{task.working.number(at).expr},
                          {task.working.number(height).expr},
                          {slope(pieces[i - 1])},
                          {slope(pieces[i])}});
  }
  if (!found.empty()) {
    task.working.stage("List the joints");
    task.working.add(std::move(table));
  }
  Finding finding = task.points(found);
  const auto steepness = [](const Piece& piece) {
    return piece.formula.value_or(Polynomial()).coefficient({0}).approximate();
  };
  line.first_slope = steepness(pieces.front());
  line.last_slope = steepness(pieces.back());
  // Pieces that meet at a jump, as those of a step do, make no broken line.
  if (is_unbroken) finding.plot.line = std::move(line);
  finding.remark = {found.empty()       ? "the function is one straight line"
                    : found.size() == 1 ? "the joint"
                                        : "the joints"};
  return finding;
}

Finding limit(Task& task) {
  task.require_numbers();
  task.require_one_unknown();
  Working& working = task.working;
  if (!task.arguments.empty() && task.arguments[0].size() != 1)
    throw Error("a limit is taken at one number, inf or -inf");
  const std::optional<Real> point =
      task.arguments.empty() ? std::nullopt : std::optional(task.arguments[0][0].coefficient());
  const Expr target = point ? working.number(*point).expr : infinity_of(task.search.infinity);
  const bool is_named = task.search.operands[0].formula->kind != formula::Kind::Call;
  const Polynomial function = task.function();
  working.stage("Follow the formula to " + std::string(point ? "the point" : "the end"));
  std::optional<Limit> found;
  for (const int side : {1, -1}) {
    if (!point && side != task.search.infinity) continue;
    const Curve curve(task.variables, 0, function, side > 0 ? Range{{}, point} : Range{point, {}});
    const Piece& piece = side > 0 ? curve.pieces().back() : curve.pieces().front();
    if (!piece.formula) continue;
    if (is_named || curve.pieces().size() > 1 || point) show_pieces(task, {piece});
    const Limit reached = curve.limit(piece, side);
    if (!point) show_calls_at_end(task, curve, piece, side);
    working.say(
        {"As ", task.symbol(0), side > 0 ? " rises to " : " falls to ", target, ", ",
         task.subject(), " goes to ",
         reached.infinite != 0 ? infinity_of(reached.infinite) : working.number(reached.value).expr,
         "."});
    if (found &&
        (found->infinite != reached.infinite || compare(found->value, reached.value) != 0)) {
      return {.shape = {0},
              .subject = formula::word("limit"),
              .remark = {"the two sides differ, so there is no limit"}};
    }
    found = reached;
  }
  if (!found) throw Error("the function is not defined near there");
  Finding finding = found->infinite != 0
                        ? infinite(found->infinite, formula::word("limit"))
                        : Finding{.values = {found->value}, .subject = formula::word("limit")};
  finding.remark = {"of ", task.subject(), " as ", task.symbol(0), " goes to ", target};
  return finding;
}

}  // namespace gradstep::unknowns
