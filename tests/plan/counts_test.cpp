// Counts of an architecture, convolutions of every kind, and the rules that need no loss.
// tests/heavy holds random ones to PyTorch.
#include <doctest/doctest.h>

#include "formula/print.hpp"
#include "solve/compare.hpp"
#include "support/solving.hpp"

using namespace gradstep;
using namespace gradstep::testing;

namespace {

std::string stack_of(const std::string& input, const std::string& layers,
                     const std::string& convention = "textbook") {
  return R"({"given": {"n": 6}, "architecture": {"convention": ")" + convention +
         R"(", "input": )" + input + R"(, "layers": [)" + layers + "]}}";
}

bool is_refused_for(const std::string& problem, const char* words) {
  return refusal(problem).find(words) != std::string::npos;
}

}  // namespace

TEST_CASE("transposed, dilated and grouped convolutions are counted") {
  const std::string net =
      stack_of("[4, 10, 10]", R"({"conv": "n", "kernel": 3, "dilation": 2, "groups": 2},
    {"conv_transpose": 1, "kernel": 3, "stride": 2, "padding": 1, "output_padding": 1})");
  CHECK(printed(net, "shape(1)") == "6 6 6");
  CHECK(printed(net, "weight_shape(1)") == "6 2 3 3");
  CHECK(printed(net, "receptive_field(1)") == "5");
  CHECK(printed(net, "parameter_count(1)") == "114");
  CHECK(printed(net, "shape(2)") == "1 12 12");
  CHECK(printed(net, "multiplications()") == "5832");  // (108 + 54) weights at 36 places
  CHECK(printed(net, "activation_count()") == "360");
  CHECK(printed(net, "18 he_variance(1) + 72 xavier_variance(1)") == "4");
  CHECK(is_refused_for(stack_of("[4, 9]", R"({"conv": 6, "kernel": 3, "groups": 3})"),
                       "4 input channels"));
  CHECK(is_refused_for(stack_of("[4, 9]", R"({"conv": "m", "kernel": 3})"), "m is not defined"));
  CHECK(is_refused_for(R"x({"ask": "flops()"})x", "multiplications()"));
}

TEST_CASE("attention and transformer blocks are counted") {
  const std::string net =
      stack_of("[5, 8]", R"({"attention": 2}, {"transformer": 4, "feed_forward": 10})");
  CHECK(printed(net, "parameter_count(1)") == "288");
  CHECK(printed(net, "parameter_count(2)") == "498");   // 288 + 90 + 88 + 32
  CHECK(printed(net, "multiplications(1)") == "1680");  // 4·5·64 + 2·25·8
  CHECK(is_refused_for(stack_of("[5, 8]", R"({"attention": 3})"), "evenly"));
}

TEST_CASE("libraries differ in recurrent biases and in the order of axes") {
  const auto count = [](const char* layer, const char* convention) {
    return printed(stack_of("[7, 3]", layer, convention), "parameter_count()");
  };
  CHECK(count(R"({"gru": 2})", "textbook") == "36");
  CHECK(count(R"({"gru": 2})", "keras") == "42");
  CHECK(count(R"({"lstm": 2})", "keras") == "48");
  CHECK(count(R"({"lstm": 2, "bidirectional": true})", "pytorch") == "112");
  const std::string signal =
      stack_of("[9, 2]", R"({"conv": 5, "kernel": 3}, "batchnorm", {"lstm": 4})", "keras");
  CHECK(printed(signal, "shape(2)") == "7 5");
  CHECK(printed(signal, "parameter_count()") == "205");  // 35 + 10 + 160
  CHECK(printed(stack_of("[4, 4, 2]",
                         R"({"conv_transpose": 5, "kernel": 3, "stride": 2, "padding": "same"})",
                         "keras"),
                "shape(1)") == "8 8 5");

  const problem::Problem image =
      problem::load({"test.json", stack_of("[8, 8, 3]", R"({"conv": 5, "kernel": 3})", "keras")},
                    example_folder());
  const solve::Comparison comparison = solve::compare_conventions(image, {});
  REQUIRE(comparison.groups.size() == 2);
  CHECK(comparison.groups[0].conventions == std::vector<std::string>{"textbook", "pytorch"});
  CHECK(comparison.groups[0].answers[0].entries[0].printed.text == "5");
  CHECK(comparison.groups[1].answers[0].entries[2].printed.text == "5");
}

TEST_CASE("sizes that are letters give formulas, which agree with the counts in numbers") {
  const std::string network = R"("architecture": {"input": ["c", "h", 9], "layers": [
    {"conv": "2*c", "kernel": "k", "stride": 2}, {"conv_transpose": 3, "kernel": 2, "stride": 2}, "flatten", {"dense": "m"}]}})";
  const std::string numbers = R"({"given": {"c": 2, "h": 12, "k": 3, "m": 7}, )" + network;
  const std::pair<const char*, const char*> counts[] = {{"shape(2)", "3 10 8"},
                                                        {"shape(1)[2]", "5"},
                                                        {"parameter_count()", "1814"},
                                                        {"4*multiplications(1)", "5760"}};
  for (const auto& [ask, count] : counts) {
    const formula::Expr general =
        answer(R"({"letters": ["c", "h", "k", "m"], )" + network, ask).formula;
    CHECK(printed(numbers, ask) == count);
    CHECK(printed(numbers, formula::print(general)) == count);
  }
}

TEST_CASE("an epoch's last, smaller batch makes an update") {
  CHECK(printed("{}", "update_count(1000, 64, 3)") == "48");
  CHECK(printed("{}", "update_count(1024, 64)") == "16");
  CHECK(printed("{}", "epoch_count(40, 1000, 64)") == "2.5");
}

TEST_CASE("transposed and dilated convolutions in numbers") {
  const char* problem =
      R"x({"parameters": {"x": [1, 2, 3], "K": [1, -1]}, "loss": "sum(conv_transpose(x, K)^2)/2"})x";
  CHECK(printed(problem, "conv_transpose(x, K)") == "1 1 1 -3");
  CHECK(printed(problem, "conv_transpose(x, K, stride=2, padding=1)") == "-1 2 -2 3");
  CHECK(printed(problem, "conv(x, K, dilation=2)") == "-2");
  CHECK(printed(problem, "grad(K)") == "6 -6");
  CHECK(printed(problem, "grad(x)") == "0 0 4");
}

TEST_CASE("Hebb's rule adds the target, or the output, times the input") {
  const char* problem = R"({"neuron": "linear", "data": {"x": [[1, 2], [0, 1]], "y": [1, -1]},
    "parameters": {"w": [1, 0]}, "epochs": 1, "optimizer": {"name": "hebb", "learning_rate": 1}})";
  CHECK(printed(problem, "w") == "2 1");
  CHECK(values(problem, "w", {"optimizer.convention=output"}) == std::vector<double>{2, 4});
}

TEST_CASE("the perceptron takes several classes, and a course's own activation") {
  const char* classes = R"({"layers": ["identity"], "classes": ["a", "b", "c"], "epochs": 1,
    "data": {"x": [[1, 2], [1, 2]], "y": ["c", "c"]}, "parameters": {"W1": [[1, 0], [0, 1], [0, 0]], "b1": [0, 0, 0]},
    "optimizer": {"name": "perceptron", "learning_rate": 1}})";
  CHECK(printed(classes, "W1") == "1 0 -1 -1 1 2");
  CHECK(printed(classes, "b1") == "0 -1 1");
  const char* own = R"x({"functions": {"f(z)": "(z > 0.2) - (z < -0.2)"}, "neuron": "f", "steps": 1,
    "given": {"x": [1, 2], "y": 1}, "parameters": {"w": [0.1, 0]}, "optimizer": {"name": "perceptron", "learning_rate": 1}})x";
  CHECK(printed(own, "w") == "1.1 2");
  CHECK(printed(own, "e") == "1");
  CHECK(printed(own, "e^2") == "7.3891");
}
