#include "api/memory_host.hpp"
#include "problem/loading.hpp"

using namespace gradstep;
using namespace gradstep::problem;

namespace {

std::string data_of(const std::string& text) {
  const Problem p = loaded(text);
  return fmt::format("{}: {}", p.structure->data.count, shown(p, p.structure->data.columns));
}

constexpr const char* trees =
    "Trees\n\nH;W;Kind\n1;1,5;oak\n2;NA;elm\n;;\n3;3,5;elm\n4;4,5;ash\n5;x;Oak\n";

Problem load_trees(const std::string& keys, const std::string& others = "") {
  api::MemoryHost host;
  host.files["t.csv"] = trees;
  return load({"", "{" + others + "\"dataset\": {\"csv\": \"t.csv\",\n" + keys + "}}"}, {&host});
}

std::string trees_refusal(const std::string& keys, const std::string& others = "") {
  return testing::failure_of({"", "\n" + keys}, [&] { load_trees(keys, others); });
}

}  // namespace

TEST_CASE("samples become columns") {
  CHECK(data_of(R"({"data": [{"x": [1, 2], "y": 3}, {"y": 6, "x": [4, 5]}]})") ==
        "2: x[2,2] 1 2 4 5; y[2] 3 6");
  CHECK(data_of(R"x({"data": {"x": "eye(2)", "y": ["1/3", "pi"]}})x") ==
        "2: x = eye(2); y = [1/3, pi]");
  CHECK(refusal(R"({"data": {"x": [1, 2], "y": [1]}})") ==
        "1:29: y has 1 sample, but x has 2 | every column needs one entry for each sample");
  CHECK(refusal(R"({"data": [{"x": 1, "y": 1}, {"x": 2}]})") ==
        R"(1:29: sample 2 has no "y", but sample 1 does | give every sample the same names)");
  CHECK(
      refusal(R"({"data": {"x": 1}})") ==
      R"(1:16: "x" must be a list with one entry a sample, not 1 | a value that all samples share goes under "given")");
}

TEST_CASE("labels become places among the classes") {
  CHECK(data_of(R"({"classes": ["b", "a"], "data": {"y": ["a", "B"]}})") == "2: y labels[2] 2 1");
  CHECK(data_of(R"({"classes": [-1, 1], "data": {"y": [1.0, "-1"]}})") == "2: y labels[2] 2 1");
  CHECK(data_of(R"({"classes": ["b", "a"], "data": {"y": [[0, 1]]}})") == "1: y[1,2] 0 1");
  CHECK(data_of(R"({"data": {"y": ["red fox", "e", ">50"]}})") == "3: y labels[3] 3 2 1");
  const Problem p = loaded(R"({"classes": ["u", "v"], "given": {"y": "v"}})");
  CHECK(shown(p, p.structure->given) == "y labels[] 2");
  CHECK(refusal(R"({"classes": ["oak", "elm"], "given": {"y": "oka"}})") ==
        R"(1:45: the label "oka" is not one of the classes | did you mean "oak"?)");
  CHECK(refusal(R"({"classes": ["a", "a"]})") == R"(1:20: the class "a" is listed twice)");
}

TEST_CASE("a data set keeps the rows' order and leaves out those dropped") {
  const Problem p = load_trees(
      R"("x": ["w", "h"], "y": "kind", "missing": "Drop", "train": [3, "1-2"], "test": 4)");
  const Structure& s = *p.structure;
  CHECK(shown(p, s.data.columns) == "x[2,2] 3.5 3 1.5 1; y labels[2] 2 3");
  CHECK(shown(p, s.test.columns) == "x[1,2] 4.5 4; y labels[1] 1");
  CHECK(s.classes == std::vector<std::string>{"ash", "elm", "oak"});
  const Dataset dataset = s.dataset.value_or(Dataset{});

  CHECK(dataset.dropped == 1);
  CHECK(dataset.train_rows == std::vector<std::size_t>{3, 1});
}

TEST_CASE("one column gives flat samples, and training rows default to the rest") {
  const Problem p = load_trees(R"("x": "h", "test": "2, 4-5")");
  CHECK(shown(p, p.structure->data.columns) == "x[2] 1 3");
}

TEST_CASE("a data set's faults point into the file that has them") {
  CHECK(
      trees_refusal(R"("x": "w")") ==
      R"(t.csv:5:3: row 2, column "W": the value is missing | fill it in, or add "missing": "drop" to "dataset")");
  CHECK(
      trees_refusal(R"("x": "w", "train": 5)") ==
      R"(t.csv:9:3: row 5, column "W": "x" is not a number | an input is a plain number, with no unit or thousands separator)");
  CHECK(
      trees_refusal(R"("x": "h", "y": "kind")") ==
      R"(t.csv:9:5: row 5, column "Kind": the labels "oak" and "Oak" differ only in letter case | spell them alike, or list the labels under "classes")");
  CHECK(
      trees_refusal(R"("x": "h", "y": "kind")", R"("classes": ["oak", "elm"], )") ==
      R"(t.csv:8:7: row 4, column "Kind": the label "ash" is not one of the classes | choose "oak" or "elm")");
  const auto cause = [](const std::string& keys) {
    const std::string refused = trees_refusal(keys);
    return refused.substr(refused.find(' ') + 1);
  };
  CHECK(cause(R"("x": "h", "test": "4-6")") ==
        "there is no row 6: the file has 5 rows | rows count from 1 below the header, and empty "
        "rows do not count");
  CHECK(cause(R"("x": "h", "train": "1-3", "test": 3)") ==
        R"(row 3 is in "train" already | name each row once)");
  CHECK(cause(R"("x": "h", "y": "H")") == R"(the column "H" is used twice)");
  CHECK(cause(R"("x": "h", "test": "1-5")") == "the data set leaves no row to train on");
}
