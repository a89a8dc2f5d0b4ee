// The options are written out as a problem in letters, which is then solved as any other is.
#include "api/requests/derive.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "algebra/write.hpp"
#include "base/json_writer.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "formula/print.hpp"
#include "formula/search.hpp"
#include "formula/symbol.hpp"
#include "letters/stand_in.hpp"
#include "plan/graph/tensors.hpp"
#include "plan/lower/lower.hpp"
#include "problem/letters.hpp"

namespace gradstep::api {
namespace {

/// The letters of a formula: those that are declared, and a number for every other name.
class FormulaLetters {
 public:
  explicit FormulaLetters(const std::vector<std::string>& declarations) : all(declarations) {
    for (const std::string& declaration : declarations) {
      for (const problem::Letter& letter : problem::parse_letters({declaration})) {
        known.push_back(letter.name.text);
        if (!letter.sizes.empty()) tensors_.push_back(letter.name.text);
        for (const formula::Expr& size : letter.sizes) known.push_back(size->text);
      }
    }
  }

  void add(const formula::Expr& expr, std::vector<std::string> indices = {}) {
    using enum formula::Kind;
    const formula::Kind kind = expr->kind;
    if (kind == Keyword && expr->text == "per") return;
    if (kind == Call && plan::is_indexed_sum(expr)) indices.push_back(expr[1]->text);
    // Taken as single numbers, xᵀAx would get a derivative that looks right and is not.
    const bool needs_tensors =
        kind == Transpose || kind == MatMul ||
        (kind == Call && lists("sum mean dot outer norm softmax trace det inverse", expr->text));
    if ((needs_tensors && tensors_.empty()) || (kind == Index && expr[0]->kind == Name &&
                                                std::ranges::count(tensors_, expr[0]->text) == 0)) {
      throw Error(
          fmt::format(
              "{} needs a vector or a matrix, but a name is a single number unless it is declared",
              formula::print(expr)),
          {}, "give the shapes, as in `letters` 'A[n,n], x[n]'");
    }
    const bool is_new = kind == Name && expr->text != "pi" && expr->text != "e" &&
                        !has(expr->text) && std::ranges::count(indices, expr->text) == 0;
    const formula::Expr entry = is_new ? formula::as_entry(expr) : formula::Expr();
    if (entry && std::ranges::count(tensors_, entry[0]->text) > 0) return add(entry, indices);
    if (is_new) all.push_back(known.emplace_back(expr->text));
    for (const formula::Expr& arg : expr->args) add(arg, indices);
  }

  /// W[i,j], with index letters that are new.
  std::string general_entry(const std::string& name, std::size_t axes) {
    std::vector<std::string> indices;
    while (indices.size() < axes) {
      indices.push_back(algebra::next_index_name({.taken = {known.begin(), known.end()}}, {}));
      all.push_back(known.emplace_back(indices.back()));
    }
    return axes == 0 ? name : fmt::format("{}[{}]", name, fmt::join(indices, ","));
  }

  bool has(const std::string& name) const { return std::ranges::count(known, name) > 0; }

  std::vector<std::string> all;
  std::vector<std::string> known;

 private:
  std::vector<std::string> tensors_;
};

/// `key` is where the one equation goes.
std::string problem_of(const std::vector<std::string>& declared, std::string_view key,
                       const std::string& equation, const std::vector<std::string>& asks) {
  std::string text;
  JsonWriter json(text);
  json.object([&] {
    json.key("letters").strings(declared);
    if (key == "loss") {
      json.key(key).string(equation);
    } else {
      json.key(key).strings(std::vector{equation});
    }
    json.key("ask").strings(asks);
  });
  return text;
}

std::size_t axes_of(const letters::StandIn& planned, const std::string& name) {
  const plan::Graph& graph = planned.planner->plan.graph;
  for (const plan::Equation& equation : graph.equations) {
    if (equation.name == name && equation.role != plan::Role::Setting)
      return plan::squeezed(graph[equation.reference].shape).size();
  }
  return 0;
}

}  // namespace

OptionList DeriveRequest::options() {
  OptionList options = {
      {.name = "FORMULA",
       .help = "What to differentiate; put -- before one that starts with a minus",
       .target = &formula,
       .required = true},
      {"--by", "NAME", "Differentiate by this letter, or by an entry such as w[j]; may be repeated",
       &by},
      {"--letters", "LETTERS", "Vectors, matrices and unknown functions: 'W[m,n], x[n], f()'",
       &letters},
      {"--hessian", "", "Give the second derivative too", &hessian}};
  for (Option& option : solving.options()) {
    if (lists("--answers-only --detail", option.name)) options.push_back(std::move(option));
  }
  solving.output.add_to(options);
  return options;
}

std::string DeriveRequest::problem_text() const {
  const formula::Definition typed = formula::parse_definition(formula);
  FormulaLetters found(letters);
  found.add(typed.formula);
  std::vector<std::string> variables = by;
  if (by.empty() && found.known.size() == 1) variables = found.known;
  if (variables.empty()) {
    throw Error("say by what to differentiate", {},
                fmt::format("add, say, `by` {}", found.known.empty() ? "x" : found.known[0]));
  }
  std::vector<std::string> asks;
  for (const std::string& variable : variables) {
    const formula::Expr entry = formula::parse(variable);
    const std::string& letter = unindexed(entry)->text;
    if (!found.has(letter) && !formula::as_entry(entry)) {
      throw Error(fmt::format("the formula has no {}", in_quotes(variable)), {},
                  did_you_mean(letter, found.known, "its letters are " + list_words(found.known)));
    }
    found.add(entry);
  }
  std::string name = typed.name.text;
  for (const char* usual : {"f", "F", "phi", "psi"}) {
    if (name.empty() && !found.has(usual)) name = usual;
  }
  const std::string equation =
      typed.name.text.empty() ? fmt::format("{} = {}", name, formula) : formula;
  if (hessian) {
    for (const std::string& variable : variables) {
      asks.insert(asks.end(),
                  {fmt::format("grad({})", variable), fmt::format("hessian({})", variable)});
    }
    return problem_of(found.all, "loss", equation, asks);
  }
  // More than two axes have no matrix form, so such a derivative is given for a general entry.
  const auto source = std::make_shared<const Source>(
      Source{"<command line>", problem_of(found.all, "equations", equation, {name})});
  const letters::StandIn planned =
      in_source(source, [&] { return letters::StandIn(problem::load(*source), 0); });
  for (const std::string& variable : variables) {
    const bool is_entry = !found.has(variable);
    const std::size_t above = axes_of(planned, name),
                      below = is_entry ? 0 : axes_of(planned, variable);
    const bool by_entries = is_entry || above + below > 2;
    const std::string top = by_entries ? found.general_entry(name, above) : name;
    asks.push_back(fmt::format("derivative({}, {})", top,
                               by_entries ? found.general_entry(variable, below) : variable));
  }
  return problem_of(found.all, "equations", equation, asks);
}

Status DeriveRequest::carry_out(Host& host) const {
  SolveRequest request = solving;
  request.expand = true;
  return request.solve(host, {{Input::Kind::Text, "<command line>", problem_text()}});
}

}  // namespace gradstep::api
