#include "problem/limits.hpp"
#include "problem/loading.hpp"
#include "problem/values.hpp"

using namespace gradstep;
using namespace gradstep::problem;

TEST_CASE("plain numbers are kept apart, and a formula takes its whole value") {
  const Problem p = loaded(R"x({"title": "T", "layers": ["ReLU", "tanh"], "layout": "Columns",
    "parameters": {"W₁": [[1, "−0.5"], [".25", 2e1]], "θ": [[-1, "1/3"], "zeros(2)"]},
    "loss": " Cross entropy", "reduction": "SUM", "epochs": "3", "batch_size": 2.0,
    "kinks": {"relu": "1/2", "ties": "split"}, "round": {"significant": 3, "carry": true},
    "functions": {"f(a, b)": "a*b"}, "symbols": {"loss": "C"}, "ask": "W1", "vary": 1})x");
  const Structure& s = *p.structure;
  CHECK(shown(p, s.parameters) == "W1[2,2] 1 -0.5 0.25 20; theta = [[-1, 1/3], zeros(2)]");
  CHECK(p.numbers.size() == 4);
  CHECK(p.title == "T");
  CHECK(s.activations.at(0).text == "ReLU");
  CHECK(s.loss.text == "Cross entropy");
  CHECK((s.column_layout && s.sum_samples && s.carry));
  CHECK(s.epochs == 3);
  CHECK(s.batch_size == 2);
  CHECK(s.kinks.ties == number::Ties::Split);
  CHECK(s.rounding.digits == 3);
  CHECK(s.functions.at(0).parameters == std::vector<std::string>{"a", "b"});
  CHECK(s.symbols.at(0).look == "C");
  CHECK(s.asks.at(0).typed.text == "W1");
}

TEST_CASE("faults of form are refused where they stand") {
  CHECK(refusal(R"({"paramters": {}})") ==
        R"(1:3: unknown key "paramters" in the problem | did you mean "parameters"?)");
  CHECK(refusal(R"({"beta": 1})") ==
        R"(1:3: unknown key "beta" in the problem | it goes inside "optimizer")");
  CHECK(refusal("[]") ==
        "1:1: a problem is one JSON object, in { } | put several problems in a .jsonl file, one a "
        "line");
  CHECK(refusal(R"({"given": {"A": [[1, 2], [3]]}})") ==
        "1:26: A[2] has 1 entry, but A[1] has 2 entries | every row of A needs the same length");
  CHECK(
      refusal(R"({"given": {"A": [1, [3]]}})") ==
      "1:21: A[2] has 1 entry, but A[1] is a single number | every row of A needs the same length");
  CHECK(refusal(R"({"given": {"A": [1, null]}})") ==
        R"(1:21: "A[2]" must be a number, a formula or a list of them, not null)");
  CHECK(refusal(R"({"given": {"θ": 1, "theta": 2}})") ==
        "1:21: this is another spelling of theta, which is here already | keep one of them");
  CHECK(
      refusal(R"({"parameters": {"w": 1}, "given": {"w": 2}})") ==
      R"(1:37: w is in both "parameters" and "given" | keep it in one, or rename one of the two)");
  CHECK(refusal(R"({"layers": ["relu"], "neuron": "relu"})") ==
        R"(1:23: "neuron" and "layers" cannot be used together | a problem has one model)");
  CHECK(
      refusal(R"({"steps": 1, "epochs": 1})") ==
      R"(1:15: "steps" and "epochs" cannot be used together | keep the one that the question gives)");
  CHECK(refusal(R"({"steps": 2.5})") ==
        R"(1:11: "steps" must be a whole number from 1 to 1000000000, not 2.5)");
  CHECK(refusal(R"({"loss": 3})") ==
        R"(1:10: "loss" must be a loss's name or a formula, in quotes, not 3)");
  CHECK(refusal(R"({"reduction": "max"})") ==
        R"(1:15: "reduction" must be "mean" or "sum", not "max")");
}

TEST_CASE("numbers that would fill the memory are refused") {
  Numbers numbers{.exponent_sum = max_exponent_sum - 9999};
  numbers.add("1e-9999", {});
  CHECK(testing::failure_of({}, [&] { numbers.add("1E+100", {}); }) ==
        "1:1: the numbers' exponents may add up to at most 100000000");
}

TEST_CASE("an optimizer's names pass through, and its other numbers are settings") {
  const Problem p = loaded(R"x({"optimizer": {"name": "Any Name", "β": 0.5, "weight_decy": 1,
    "learning_rate": {"w": [1, 2], "b": "1/t"}, "state": {"m": 3, "v": {"w": 4}},
    "project": "max(theta, 0)", "maximize": true}})x");
  const Optimizer o = p.structure->optimizer.value_or(Optimizer{});
  CHECK(o.name.text == "Any Name");
  CHECK(shown(p, o.settings) == "beta[] 0.5; weight_decy[] 1");
  CHECK(shown(p, o.learning_rate) == "w[2] 1 2; b = 1/t");
  CHECK(shown(p, o.state.at(0).values) == "[] 3");
  CHECK(shown(p, o.state.at(1).values) == "w[] 4");
  CHECK(shown(o.project) == " = max(theta, 0)");
  CHECK(o.maximize);
  CHECK(loaded(R"({"optimizer": {"name": "gd", "learning_rate": "Line search"}})")
            .structure->optimizer.value_or(o)
            .line_search);
}

TEST_CASE("a misspelt optimizer key is told from a rule's own setting") {
  CHECK(refusal(R"({"optimizer": {"nmae": "gd"}})") ==
        R"(1:17: unknown key "nmae" in "optimizer" | did you mean "name"?)");
  CHECK(refusal(R"({"optimizer": {"learning rate": 1}})") ==
        R"(1:17: unknown key "learning rate" in "optimizer" | did you mean "learning_rate"?)");
  CHECK(refusal(R"({"optimizer": {"rule": "theta = theta - rate*g", "rate": "1/3"}})") ==
        "no error");
  CHECK(refusal(R"({"optimizer": {"rule": "theta - g"}})") ==
        "1:25: this equation does not name its result | write it as name = formula");
}

TEST_CASE("each step's gradients come in the first step's order") {
  const Problem p = loaded(R"({"gradients": [{"a": 1, "b": 2}, {"b": 3, "a": "2*a"}]})");
  CHECK(p.structure->gradients_by_step);
  CHECK(shown(p, p.structure->gradients.at(1)) == "a = 2*a; b[] 3");
  CHECK(refusal(R"({"gradients": [{"a": 1}, {"b": 3}]})") ==
        "1:26: every step needs gradients for the same names | the first step has a");
}

TEST_CASE("an ask splits into its formula and its moment") {
  const auto parts = [](const char* text) {
    const Ask ask = parse_ask(text);
    const char* endings[] = {"none", "in", "after"};
    return fmt::format("{}|{}|{}|{}", formula::print(ask.formula),
                       endings[static_cast<int>(ask.ending)], ask.step.value_or(-1), ask.every);
  };
  CHECK(parts("margin + inner") == "margin + inner|none|-1|0");
  CHECK(parts("grad(w) in 3") == "grad(w)|in|3|0");
  CHECK(parts("loss < 1 in") == "loss < 1|in|-1|0");
  CHECK(parts("w After step 0 ") == "w|after|0|0");
  CHECK(parts("w[1]after every 500") == "w[1]|after|-1|500");
  CHECK(parts("w * in after") == "w*in|after|-1|0");
  for (const std::string ending : {"in -1", "after 2.5", "in every 0", "in 2 - w in 1"}) {
    CHECK(
        refusal(R"({"ask": "w )" + ending + "\"}") ==
        R"(1:12: this ending does not name a step | an ask has one ending, such as "in 3", "after 3", "after" or "after every 10")");
  }
}

TEST_CASE("repeats unroll") {
  const auto unrolled = [](const std::string& repeat) {
    return shown(loaded(R"({"equations": [)" + repeat + "]}").structure->equations);
  };
  CHECK(
      unrolled(
          R"({"repeat": "t", "from": 1, "to": 2, "equations": ["h{t} = h{t-1} + x[{2*t+1}]"]})") ==
      "h1 = h0 + x[3]; h2 = h1 + x[5]");
  CHECK(unrolled(R"({"repeat": "t", "from": 2, "to": 1, "equations": "h{t} = h{t + 1}"})") ==
        "h2 = h3; h1 = h2");
  CHECK(
      unrolled(
          R"({"repeat": "i", "to": 3, "equations": [{"repeat": "j", "from": 1, "to": "i - 1", "equations": "s{i}{j} = {j}"}]})") ==
      "s21 = 1; s31 = 1; s32 = 2");
}

TEST_CASE("an unrolled equation points at its template") {
  const std::string text =
      R"({"equations": {"repeat": "t", "to": 1, "equations": "h{t} = h{t - 1} + bias"}})";
  const Problem p = loaded(text);
  const formula::Expr sum = p.structure->equations.at(0).formula;
  CHECK(text.substr(sum[0]->span.offset, sum[0]->span.length) == "h{t - 1}");
  CHECK(text.substr(sum[1]->span.offset, sum[1]->span.length) == "bias");
}

TEST_CASE("a repeat that would go wrong is refused") {
  const auto refused = [](const std::string& to, const std::string& equation) {
    return refusal(R"({"equations": {"repeat": "t", "to":)" + ("\n" + to) + ", \"equations\":\n\"" +
                   equation + "\"}}");
  };
  CHECK(refused("2", "h{t} = h{t-2}") ==
        "3:10: the subscript {t-2} is -1 when t is 1 | a subscript cannot be negative: start the "
        "repeat later");
  CHECK(refused("2", "h{k} = 1") == R"(3:3: "k" is not the counter of a repeat | choose "t")");
  CHECK(refused("2", "h{t} = 2{t}") ==
        "3:10: {t} would become digits of the number before it | put * between them");
  CHECK(refused("2", "h = {t}") ==
        "3:2: h is defined twice | give each result its own name, as in h1, h2 or, in a repeat, "
        "h{t}");
  CHECK(refused("999999999", "h{t} = 1") ==
        "2:1: a model may unroll to at most 20000 equations and 2000000 characters");
}

TEST_CASE("overrides find their place by name") {
  const std::string text = R"({"parameters": {"θ": 1, "beta": 2}, "epochs": 4, "ask": ["a", "b"],
    "optimizer": {"name": "gd", "beta": 3}, "round": {"significant": 2}})";
  const Problem p = loaded(text, {.asks = {"c"},
                                  .settings = {"theta=[1, 2]", "optimizer.beta = 1/3", "steps=7",
                                               "velocity=.5", "convention=keras", "optimizer=adam"},
                                  .decimals = 5,
                                  .carry = true});
  const Structure& s = *p.structure;
  const Optimizer o = s.optimizer.value_or(Optimizer{});
  CHECK(shown(p, s.parameters) == "theta[2] 1 2; beta[] 2");
  CHECK(shown(p, o.settings) == "beta = 1/3");
  CHECK(shown(p, o.state.at(0).values) == "[] 0.5");
  CHECK(o.name.text + " " + o.convention.text == "adam keras");
  CHECK(s.steps == 7);
  CHECK_FALSE(s.epochs);
  CHECK(s.asks.size() == 1);
  CHECK(s.asks.at(0).formula->span.is_in_option());
  CHECK(s.rounding.kind == number::Rounding::Kind::Decimals);
  CHECK(s.carry);
  CHECK(refusal(text, {.settings = {"beta=1"}}) ==
        R"(1:1: the problem has "beta" in two places | write parameters.beta or optimizer.beta)");
  CHECK(refusal(text, {.settings = {"lerning_rate=1"}}) ==
        R"(1:1: the problem has no "lerning_rate" to set | did you mean "learning_rate"?)");
  CHECK(refusal(text, {.settings = {"steps"}}) ==
        R"(1:1: `set` needs NAME=VALUE, not "steps" | write it like `set` learning_rate=0.1)");
}
