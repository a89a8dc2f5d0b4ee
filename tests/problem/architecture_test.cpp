#include "problem/loading.hpp"

using namespace gradstep;
using namespace gradstep::problem;

namespace {

/// The input is on line 1 and the layers are on line 2.
std::string network(const std::string& input, const std::string& layers) {
  return R"({"architecture": {"input": )" + input + ", \"layers\": [\n" + layers + "]}}";
}

Architecture counted(const std::string& input, const std::string& layers) {
  return loaded(network(input, layers)).structure->architecture.value_or(Architecture{});
}

/// "shape parameters field" for each layer.
std::string summary(const std::string& input, const std::string& layers) {
  std::string text;
  for (const CountedLayer& layer : counted(input, layers).layers) {
    const auto count = [&](Count::Topic topic) {
      return layer.results.contains(topic) ? join_sizes(layer.results.at(topic), "x") : "0";
    };
    text += fmt::format("{} {} {}; ", count(Count::Topic::Shape), count(Count::Topic::Parameters),
                        count(Count::Topic::ReceptiveField));
  }
  return text;
}

}  // namespace

TEST_CASE("LeNet-5 with full connections has 61,706 parameters") {
  const std::string layers =
      R"({"conv": 6, "kernel": 5}, "Tanh", {"pool": 2}, {"conv": 16, "kernel": 5},
    {"avg pool": 2}, "flatten", {"dense": 120}, {"dense": 84}, {"dropout": 0.5}, {"dense": 10})";
  CHECK(counted("[1, 32, 32]", layers).total(Count::Topic::Parameters) == 61706);
  CHECK(summary("[1, 32, 32]", layers) ==
        "6x28x28 156 5; 6x28x28 0 5; 6x14x14 0 6; 16x10x10 2416 14; 16x5x5 0 16; 400 0 0; "
        "120 48120 0; 84 10164 0; 84 0 0; 10 850 0; ");
}

TEST_CASE("windows take pairs, strides and same padding") {
  CHECK(summary("[3, 224, 224]",
                R"({"conv": 64, "kernel": 7, "stride": 2, "padding": 3, "bias": false},
    "batchnorm", {"maxpool": 3, "stride": 2, "padding": 1}, "global_pool")") ==
        "64x112x112 9408 7; 64x112x112 128 7; 64x56x56 0 11; 64 0 0; ");
  CHECK(summary("[2, 9, 8]",
                R"({"conv": 4, "kernel": [2, 3], "stride": [2, 1], "padding": "same"})") ==
        "4x5x8 52 3; ");
  CHECK(summary("[2, 11]", R"({"conv": 4, "kernel": 3, "padding": "valid"}, {"pool": 2})") ==
        "4x9 28 3; 4x4 0 4; ");
}

TEST_CASE("recurrent layers have one bias a gate, and tied weights count once") {
  CHECK(summary("[10]", R"({"rnn": 4}, {"gru": 2})") == "4 60 0; 2 42 0; ");
  CHECK(summary("[7]", R"({"embedding": 8, "vocabulary": 100}, {"lstm": 8}, "layernorm",
    {"dense": 100, "tied_to": 1}, {"rnn": 1, "sequences": false})") ==
        "7x8 800 0; 7x8 544 0; 7x8 16 0; 7x100 100 0; 1 102 0; ");
}

TEST_CASE("each count is a formula, a substitution and a result") {
  const CountedLayer layer =
      counted("[3, 32]", R"({"conv": 16, "kernel": 5, "stride": 2})").layers.at(0);
  std::string lines;
  for (const Count& count : layer.working) {
    lines += fmt::format("{} = {} = {} = {}\n", count.name, formula::print(count.formula),
                         formula::print(count.substitution), count.result.text());
  }
  CHECK(layer.description() == "1-D convolution, 16 filters of 5, stride 2, padding 0");
  CHECK(lines ==
        "length = floor((L + 2*P - K)/S) + 1 = floor((32 + 2*0 - 5)/2) + 1 = 14\n"
        "receptive field = R + (K - 1)*J = 1 + (5 - 1)*1 = 5\n"
        "jump = J*S = 1*2 = 2\n"
        "parameters = K*C_in*C_out + C_out = 5*3*16 + 16 = 256\n"
        "multiplications = K*C_in*C_out*L_out = 5*3*16*14 = 3360\n"
        "Xavier variance = 2/(K*C_in + K*C_out) = 2/(5*3 + 5*16) = 2/95\n"
        "He variance = 2/(K*C_in) = 2/(5*3) = 2/15\n"
        "activations = C*L = 16*14 = 224\n");
}

TEST_CASE("a layer that does not fit is refused") {
  CHECK(refusal(network("[1, 4, 4]", R"({"dense": 2})")) ==
        R"(2:1: layer 1 needs a vector, but its input is 1 x 4 x 4 | put "flatten" before it)");
  CHECK(refusal(network("[1, 4, 4]", R"({"pool": 5})")) ==
        "2:1: layer 1 needs room for a window of 5 x 5, but its input is 1 x 4 x 4 | add padding, "
        "or use a smaller window");
  CHECK(refusal(network("[1, 4, 4]", R"({"pool": 2, "strid": 1})")) ==
        R"(2:14: unknown key "strid" in this pooling layer | did you mean "stride"?)");
  CHECK(
      refusal(network("[28, 28, 3]", R"("flatten")")) ==
      "1:28: this input seems to have its channels last | channels come first: write [3, 28, 28], "
      R"(or add "convention": "keras")");
  CHECK(refusal(network("4", R"("flaten")")) ==
        R"(2:2: unknown layer "flaten" | did you mean "flatten"?)");
  CHECK(refusal(network("4", R"({"dense": 2}, {"dense": 3, "tied_to": 1})")) ==
        "2:39: this layer needs 3 x 2 weights, but layer 1 has 2 x 4");
  CHECK(refusal(network("1e9", R"({"lstm": 1e9})")) ==
        "2:1: a count here is past the limit of 9000000000000000");
}
