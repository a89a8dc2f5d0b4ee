#include "check/formula_reading.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "check/formula_flaws.hpp"
#include "check/rewriting.hpp"
#include "check/run_together.hpp"
#include "check/splitting.hpp"
#include "formula/print.hpp"
#include "formula/search.hpp"

namespace gradstep::check {
namespace {

using plan::EquationId;
using plan::Question;

problem::Ask at_right_moment(const Reruns& reruns, AskId answered, const Expr& formula) {
  const problem::Structure& structure = *reruns.structure();
  problem::Ask ask{{formula::print(formula)}, formula};
  if (!structure.optimizer) return ask;
  const plan::Moment& moment = reruns.plan().questions[answered].moment;
  const bool is_after = moment.after && !reruns.is_updated(answered) && !structure.is_stand_in;
  ask.ending = is_after ? problem::Ask::Ending::After : problem::Ask::Ending::In;
  if (structure.is_stand_in) {
    ask.step = structure.steps_done + 1;
  } else if (moment.every > 0) {
    ask.every = moment.every;
  } else if (!moment.is_last()) {
    ask.step = moment.step;
  }
  return ask;
}

/// 1[z > 0] is 1 where its condition holds. The parser takes it for a list.
Expr parsed(const std::string& text) {
  return changed(formula::parse(text), [](const Expr& part) {
    const bool is_indicator =
        part->kind == Kind::List && part->args.size() == 1 && part[0]->kind == Kind::Compare;
    return is_indicator ? part[0] : part;
  });
}

class FormulaReader {
 public:
  FormulaReader(const Reruns& reruns, AskId answered)
      : reruns_(reruns),
        structure_(*reruns.structure()),
        answered_(answered),
        planner_(structure_) {}

  /// The text is first read as any ask is, and only then as books abbreviate it.
  FormulaAsk read(std::string_view typed) {
    const std::string text = with_list_brackets(typed);
    Expr formula = parsed(text);
    if (std::optional<FormulaAsk> plain = try_planning(formula)) return *plain;
    try {
      formula = parsed(with_names_parted(
          text, [&](std::string_view word, bool is_called) { return kind_of(word, is_called); }));
    } catch (const Error&) {
      return planned(formula);
    }
    formula = changed(formula, [&](const Expr& part) { return with_kronecker_delta(part); });
    if (formula::mentions(formula, "I") && !is_value(formula::name("I"))) {
      for (const Expr& size : square_sizes()) {
        const auto sized = [&](const Expr& part) {
          return part->kind == Kind::Name && part->text == "I" ? formula::call("eye", {size})
                                                               : part;
        };
        if (std::optional<FormulaAsk> found = try_planning(changed(formula, sized))) return *found;
      }
    }
    if (const Expr chosen = with_products_chosen(formula, text.find("·") != std::string::npos)) {
      return planned(chosen);
    }
    try {
      return planned(formula);
    } catch (const Error& error) {
      if (has_unknown_name(formula)) throw;
      return {at_right_moment(reruns_, answered_, formula), FormulaAsk::Flaw::Invalid,
              error.what()};
    }
  }

 private:
  const number::Shape& answer_shape() const {
    return planner_.plan.graph.value_of(planner_.plan.questions[answered_].equation).shape;
  }

  /// (a, b) as [a, b], and so too a layer's shape that is written c × h × w.
  std::string with_list_brackets(std::string_view typed) const {
    std::string text =
        typed.starts_with('(') ? with_square_brackets(typed, false) : std::string(typed);
    if (structure_.architecture && number::size_of(answer_shape()) > 1 && !text.starts_with('[')) {
      replace_all(text, "×", ",");
      return "[" + text + "]";
    }
    return text;
  }

  /// δᵢⱼ is 1 where i = j, and otherwise 0.
  Expr with_kronecker_delta(const Expr& part) {
    const auto equal = [](const Expr& i, const Expr& j) {
      return Expr(Kind::Compare, "==", {i, j});
    };
    const std::string& name = part->text;
    if (part->kind == Kind::Name && name.size() == 8 && name.starts_with("delta_") &&
        !is_value(part)) {
      return equal(formula::name(name.substr(6, 1)), formula::name(name.substr(7)));
    }
    const bool is_indexed =
        part->kind == Kind::Index && part->args.size() == 3 && part[0]->text == "delta";
    return is_indexed && !is_value(part[0]) ? equal(part[1], part[2]) : part;
  }

  /// The sizes that an identity matrix I may have: the answer's own first.
  std::vector<Expr> square_sizes() const {
    std::vector<std::size_t> sizes(answer_shape().begin(), answer_shape().end());
    for (const auto* values : {&structure_.parameters, &structure_.given}) {
      for (const problem::NamedValue& named : *values) {
        sizes.insert(sizes.end(), named.value.shape.begin(), named.value.shape.end());
      }
    }
    std::vector<Expr> names;
    for (const std::size_t size : sizes) {
      const auto letter =
          std::ranges::find_if(structure_.given, [&](const problem::NamedValue& given) {
            return structure_.letter(given.name.text) != nullptr && given.value.formula &&
                   given.value.formula->text == std::to_string(size);
          });
      names.push_back(letter != structure_.given.end() ? formula::name(letter->name.text)
                                                       : formula::numeral(size));
    }
    return names;
  }

  std::optional<number::Shape> shape_of(const Expr& formula) {
    try {
      const Question question = planner_.ask(at_right_moment(reruns_, answered_, formula));
      return planner_.plan.graph.value_of(question.equation).shape;
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  /// A problem must say which product of two tensors it means, but an answer may leave that to
  /// their shapes. Two vectors multiply entry by entry, or else to their dot product.
  Expr with_products(const Expr& formula, bool takes_dot_products) {
    return changed(formula, [&](const Expr& part) {
      if (part->kind != Kind::Multiply || shape_of(part)) return part;
      const std::optional<number::Shape> left = shape_of(part[0]);
      const bool are_vectors = left && left->size() == 1 && left == shape_of(part[1]);
      const Expr product = formula::combine(Kind::MatMul, part->args);
      const bool is_entrywise = are_vectors ? !takes_dot_products : !shape_of(product);
      return !left ? part : is_entrywise ? formula::combine(Kind::Hadamard, part->args) : product;
    });
  }

  /// The reading that has the answer's size, or else any that makes sense; empty if none does.
  Expr with_products_chosen(const Expr& formula, bool prefers_dot_products) {
    Expr chosen;
    for (const bool takes_dot_products : {prefers_dot_products, !prefers_dot_products}) {
      Expr reading = with_products(formula, takes_dot_products);
      const std::optional<number::Shape> shape = shape_of(reading);
      if (shape && number::size_of(*shape) == number::size_of(answer_shape())) return reading;
      if (shape && !chosen) chosen = reading;
    }
    return chosen;
  }

  std::optional<FormulaAsk> try_planning(const Expr& formula) {
    try {
      return planned(formula);
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  FormulaAsk planned(const Expr& formula) {
    FormulaAsk read{at_right_moment(reruns_, answered_, formula)};
    const Question given = planner_.ask(read.ask);
    const Graph& graph = planner_.plan.graph;
    for (const EquationId id : graph.equations[given.equation].uses) {
      const Equation& used = graph.equations[id];
      if (used.role < Role::Lookahead || used.role == Role::Rate) {
        read.inputs.push_back(used.name);
      } else {
        read.names_computed_values = true;
      }
    }
    read.flaw = flaw_of(structure_, planner_.plan, answered_, given);
    return read;
  }

  bool is_function(const std::string& name) const {
    return catalog::find_function(name) != nullptr || structure_.own_function(name) != nullptr ||
           name.ends_with('\'') || name == "grad" || name == "derivative";
  }

  /// The name as the planner reads it, which is a call for δ₂ and for velocity; empty if unknown.
  Expr meaning_of(const Expr& name) {
    try {
      return planner_.ask({{name->text}, name}).formula;
    } catch (const Error&) {
      return {};
    }
  }

  bool is_value(const Expr& name) { return static_cast<bool>(meaning_of(name)); }

  /// A value may carry an index, as x_i does.
  WordKind kind_of(std::string_view word, bool is_called) {
    try {
      if (is_called && is_function(formula::parse(std::string(word) + "(0)")->text)) {
        return WordKind::FunctionName;
      }
      if (const Expr meaning = meaning_of(formula::unindexed(formula::parse(word)))) {
        const bool takes_parameter = meaning->kind == Kind::Call && meaning->text != "delta";
        return is_called && takes_parameter ? WordKind::FunctionName : WordKind::ValueName;
      }
    } catch (const Error&) {
      return WordKind::Unknown;
    }
    if (word == "I") return WordKind::ValueName;
    const std::size_t mark = word.find('_');
    return mark != std::string_view::npos && word.size() == mark + 2
               ? kind_of(word.substr(0, mark), false)
               : WordKind::Unknown;
  }

  /// Indices are left aside, since a sum may bind them.
  bool has_unknown_name(const Expr& formula) {
    if (formula->kind == Kind::Name) return !is_value(formula);
    const bool is_call = formula->kind == Kind::Call;
    if (is_call && !is_function(formula->text) && !is_value(formula::name(formula->text)))
      return true;
    if (formula->kind == Kind::Keyword) return false;
    if (formula->kind == Kind::Index || (formula->text == "sum" && !formula->args.empty())) {
      return has_unknown_name(formula[0]);
    }
    return std::ranges::any_of(formula->args,
                               [&](const Expr& arg) { return has_unknown_name(arg); });
  }

  const Reruns& reruns_;
  const problem::Structure& structure_;
  const AskId answered_;
  plan::Planner planner_;
};

}  // namespace

FormulaAsk read_formula(const Reruns& reruns, AskId answered, std::string_view text) {
  return FormulaReader(reruns, answered).read(text);
}

}  // namespace gradstep::check
