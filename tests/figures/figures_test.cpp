#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numbers>
#include <random>

#include "figures/canvas.hpp"
#include "figures/contour.hpp"
#include "figures/rates.hpp"
#include "solve/compare.hpp"
#include "support/solving.hpp"

using namespace gradstep;
using namespace gradstep::document;
using namespace gradstep::figures;
using namespace gradstep::solution;
using namespace gradstep::solve;

namespace {

std::vector<Figure> figures_in(const Document& document) {
  std::vector<Figure> figures;
  for (const Section& section : document.sections) {
    for (const Block& block : section.blocks) {
      if (const auto* figure = std::get_if<Figure>(&block)) figures.push_back(*figure);
    }
  }
  return figures;
}

std::vector<Figure> figures_of(const std::string& problem) {
  return figures_in(testing::solve(problem, {.figures = true}).document);
}

/// Its words and numbers, with "?" for each symbol.
std::string text_of(const Label& label) {
  std::string text;
  for (const auto& piece : label.text) {
    const auto* expr = std::get_if<formula::Expr>(&piece);
    text += expr == nullptr                          ? std::get<std::string>(piece)
            : (*expr)->kind == formula::Kind::Number ? (*expr)->text
                                                     : "?";
  }
  return text;
}

const Label* find_label(const Figure& figure, const std::string& text, Ink ink) {
  for (const Label& label : figure.labels) {
    if (label.ink == ink && text_of(label) == text) return &label;
  }
  return nullptr;
}

void check_is_tidy(const Figure& figure) {
  const auto is_inside = [&](Point point) {
    return point.x >= 0 && point.x <= figure.width && point.y >= 0 && point.y <= figure.height;
  };
  CHECK(figure.width < 700);
  for (const Shape& shape : figure.shapes) {
    for (const Path& path : shape.paths) CHECK(std::ranges::all_of(path, is_inside));
  }
  for (const Label& label : figure.labels) {
    const Box& a = label.box;
    const auto meets = [&](const Label& other) {
      const Box& b = other.box;
      return std::min(a.right(), b.right()) - std::max(a.left(), b.left()) > 1e-3 &&
             std::min(a.bottom(), b.bottom()) - std::max(a.top(), b.top()) > 1e-3;
    };
    CHECK_MESSAGE(std::ranges::count_if(figure.labels, meets) == 1, text_of(label));
  }
}

/// By the shoelace formula. A hole runs the other way round, and so counts against the rest.
double area_of(const std::vector<Path>& loops) {
  double twice = 0;
  for (const Path& loop : loops) {
    for (std::size_t i = 1; i < loop.size(); ++i) {
      twice += loop[i - 1].x * loop[i].y - loop[i].x * loop[i - 1].y;
    }
  }
  return std::abs(twice) / 2;
}

template <class Function>
Grid sampled(Function function) {
  Grid grid{81, 81, {{0, 0}, 4, 4}};
  grid.fill(function);
  return grid;
}

std::string random_network(std::mt19937& random) {
  const auto numbers = [&](std::size_t count) {
    std::vector<double> values(count);
    for (double& value : values) value = (static_cast<int>(random() % 4001) - 2000) / 1000.0;
    return fmt::format("[{}]", fmt::join(values, ","));
  };
  std::size_t inputs = 1 + random() % 4;
  const std::string x = numbers(inputs);
  std::vector<std::string> parameters;
  const std::vector<std::string> layers(1 + random() % 3, "\"tanh\"");
  for (std::size_t layer = 1; layer <= layers.size(); ++layer) {
    std::vector<std::string> rows(1 + random() % 4);
    for (std::string& row : rows) row = numbers(inputs);
    inputs = rows.size();
    parameters.push_back(
        fmt::format(R"("W{0}": [{1}], "b{0}": {2})", layer, fmt::join(rows, ","), numbers(inputs)));
  }
  return fmt::format(
      R"({{"layers": [{}], "given": {{"x": {}, "y": {}}}, "parameters": {{{}}}, "loss": "mse"}})",
      fmt::join(layers, ","), x, numbers(inputs), fmt::join(parameters, ","));
}

}  // namespace

TEST_CASE("no label overlaps another, in the examples or in random networks") {
  for (const api::Example& example : api::examples()) {
    CAPTURE(example.name);
    std::ranges::for_each(figures_of(std::string(example.text)), check_is_tidy);
  }
  std::mt19937 random(5);
  for (int i = 0; i < 60; ++i) {
    const std::string problem = random_network(random);
    CAPTURE(problem);
    const std::vector<Figure> figures = figures_of(problem);
    REQUIRE_FALSE(figures.empty());
    std::ranges::for_each(figures, check_is_tidy);
  }
}

TEST_CASE("a weight and its gradient stand on their own arrow, in either layout") {
  // yhat = (21, 43), so the gradient of the weight from x2 to the first unit is 21*10.
  for (const char* weights : {R"("parameters": {"W1": [[1, 2], [3, 4]]})",
                              R"("layout": "columns", "parameters": {"W1": [[1, 3], [2, 4]]})"}) {
    const Figure figure =
        figures_of(fmt::format(
                       R"({{"layers": ["identity"], "given": {{"x": [1, 10], "y": [0, 0]}}, {},
             "loss": "half_squared_error"}})",
                       weights))
            .at(0);
    const Label* weight = find_label(figure, "2", Ink::Text);
    const Label* gradient = find_label(figure, "210", Ink::Backward);
    REQUIRE((weight != nullptr && gradient != nullptr));
    CHECK(distance(weight->box.centre, gradient->box.centre) == doctest::Approx(12));
    const Point middle = between(weight->box.centre, gradient->box.centre, 0.5);
    CHECK(std::ranges::any_of(figure.shapes, [&](const Shape& arrow) {
      const Path& ends = arrow.paths[0];
      return arrow.kind == Shape::Kind::Arrow && ends[0].y > ends[1].y + 40 &&
             distance(ends[0], middle) + distance(middle, ends[1]) <
                 distance(ends[0], ends[1]) + 1e-6;
    }));
  }
}

TEST_CASE("a computation graph has each value with the sum of its gradient's paths") {
  // L = a*b + a, so dL/da = b + 1.
  const Figure figure =
      figures_of(R"({"parameters": {"a": 3, "b": 7}, "equations": ["p = a*b"], "loss": "p + a"})")
          .at(0);
  for (const char* value : {"21", "24"}) CHECK(find_label(figure, value, Ink::Forward) != nullptr);
  for (const char* slope : {"8", "3"}) CHECK(find_label(figure, slope, Ink::Backward) != nullptr);
}

TEST_CASE("without a loss, a computation graph has the derivatives of the value asked about") {
  const Figure figure = figures_of(R"j({"parameters": {"a": 3, "b": 7},
      "equations": ["p = a*b", "f = p^2"], "ask": ["derivative(f, a)"]})j")
                            .at(0);
  for (const char* slope : {"42", "294"})
    CHECK(find_label(figure, slope, Ink::Backward) != nullptr);
}

TEST_CASE("a big network is drawn in blocks") {
  const Figure figure = figures_of(R"j({"layers": ["relu", "sigmoid"], "given": {"x": "ones(30)"},
      "parameters": {"W1": "ones(20, 30)", "W2": "ones(1, 20)"}, "ask": ["yhat"]})j")
                            .at(0);
  CHECK(find_label(figure, "20 units", Ink::Text) != nullptr);
}

TEST_CASE("a contour encloses the area of its level set") {
  using doctest::Approx;
  const auto disc = [](Point p) { return p.x * p.x + p.y * p.y; };
  const auto ring = [](Point p) { return std::abs(std::hypot(p.x, p.y) - 1); };
  const auto wedge = [](Point p) { return p.x + p.y; };
  CHECK(area_of(outline_below(sampled(disc), 1)) == Approx(std::numbers::pi).epsilon(0.002));
  CHECK(area_of(outline_below(sampled(ring), 0.5)) == Approx(2 * std::numbers::pi).epsilon(0.002));
  CHECK(area_of(outline_below(sampled(wedge), 1)) == Approx(16 - 4.5).epsilon(0.002));
  CHECK(outline_below(sampled([](Point) { return NAN; }), 1).empty());
}

TEST_CASE("the trail follows Nesterov's recurrence") {
  // On w^2/2 from 1, with v = v/2 - w_ahead/2: w is 1, 1/2, 1/8 and it looks ahead to 1, 1/4.
  const Trail trail = testing::solve(R"({"parameters": {"w": 1}, "loss": "w^2/2", "steps": 2,
      "optimizer": {"name": "nesterov", "convention": "velocity", "learning_rate": 0.5,
                    "beta": 0.5}})",
                                     {.figures = true})
                          .trail;
  CHECK(trail.points == Path{{1, 0}, {0.5, 0}, {0.125, 0}});
  CHECK(trail.ahead == Path{{1, 0}, {0.25, 0}});
}

TEST_CASE("a path is drawn where the loss is undefined nearby, and where it diverges") {
  for (const char* problem :
       {R"j("parameters": {"w": 2}, "loss": "w - 0.01*ln(w)", "steps": 2)j",
        R"j("parameters": {"u": 2, "v": 0.1}, "loss": "u + sqrt(u) - 0.1*ln(v)", "steps": 1)j",
        R"j("parameters": {"u": 2, "v": 1}, "loss": "u^4 + v^2", "steps": 3)j"}) {
    CAPTURE(problem);
    const std::vector<Figure> figures = figures_of(
        fmt::format(R"({{{}, "optimizer": {{"name": "gd", "learning_rate": 0.9}}}})", problem));
    REQUIRE(figures.size() == 1);
    check_is_tidy(figures[0]);
  }
}

TEST_CASE("decision regions share the plane as the classifier does") {
  // The view is from -0.3 to 1.3 on both axes, and x1 > 0.9 is a quarter of it.
  const Figure figure = figures_of(R"({"neuron": "sigmoid", "parameters": {"w": [10, 0], "b": -9},
      "data": {"x": [[0, 0], [1, 1]], "y": [0, 1]}, "ask": ["accuracy"]})")
                            .back();
  const double lower = area_of(figure.shapes[0].paths);
  const double upper = area_of(std::ranges::find(figure.shapes, Ink::Backward, &Shape::ink)->paths);
  CHECK(upper / (lower + upper) == doctest::Approx(0.25).epsilon(0.01));
}

TEST_CASE("compare draws each different path once") {
  const problem::Problem problem = problem::load(
      {"test.json", R"j({"parameters": {"u": 2, "v": 1}, "loss": "u^2 + 3v^2", "steps": 3,
                        "ask": ["velocity(u)"],
                        "optimizer": {"name": "momentum", "learning_rate": 0.1}})j"},
      {}, {});
  const Comparison comparison = compare_conventions(problem, {.figures = true});
  const Figure figure = figures_in(comparison.document).at(0);
  const auto is_key = [](const Label& label) { return text_of(label).find(". ") == 1; };
  // At a fixed rate the forms of momentum all move alike, but for the one that averages.
  CHECK(comparison.groups.size() > 2);
  CHECK(std::ranges::count_if(figure.labels, is_key) == 2);
  CHECK(figures_in(compare_conventions(problem, {}).document).empty());
}

TEST_CASE("a network's diagram comes before its algebra") {
  const Document document =
      testing::solve(R"({"neuron": "tanh", "given": {"x": [1, 2]}, "parameters": {"w": [3, 4]}})",
                     {.figures = true})
          .document;
  REQUIRE(document.sections.size() > 2);
  CHECK(std::holds_alternative<Figure>(document.sections[1].blocks.at(0)));
  CHECK(document.sections[2].id == Section::Id::FirstForwardPass);
}

TEST_CASE("the second window lies a stride from the first, on the padded input") {
  // With one 0 on each side, the windows are (0, 11), (12, 13) and (14, 0).
  const Figure figure = figures_of(R"j({"given": {"x": [11, 12, 13, 14], "k": [2, 3]},
      "equations": ["z = conv(x, k, stride=2, padding=1)"]})j")
                            .back();
  const auto is_in_dashed = [&](const char* text) {
    const Label* label = find_label(figure, text, Ink::Text);
    REQUIRE(label != nullptr);
    return std::ranges::any_of(figure.shapes, [&](const Shape& shape) {
      return shape.dashed && shape.paths[0][0].x < label->box.centre.x &&
             label->box.centre.x < shape.paths[0][1].x;
    });
  };
  for (const char* inside : {"12", "13", "63"}) CHECK(is_in_dashed(inside));
  for (const char* outside : {"11", "14", "33", "28"}) CHECK_FALSE(is_in_dashed(outside));
}

TEST_CASE("attention is shaded by its weights, and a classifier's softmax is not drawn so") {
  const auto last_figure = [](const char* use) {
    return figures_of(
               fmt::format(R"j({{"given": {{"S": [[0, 0], [0, "ln(4)"]], "V": [[1, 2], [3, 4]]}},
        "equations": ["A = softmax(S)", "Y = {}"]}})j",
                           use))
        .back();
  };
  std::vector<double> shades;
  const Figure heat_map = last_figure("A @ V");
  for (const Shape& shape : heat_map.shapes) {
    if (shape.fill > 0) shades.push_back(shape.fill);
  }
  CHECK(shades == std::vector{0.25, 0.25, 0.1, 0.4});
  CHECK(find_label(last_figure("A .* V"), "key", Ink::Faint) == nullptr);
}

TEST_CASE("gates are known by what they do, not by their names") {
  // The gate on the old state is sigmoid(1) = 0.7311, and the others are 1/2.
  const Figure figure =
      figures_of(
          R"j({"given": {"z": 0, "old": 2}, "equations": ["a = sigmoid(z)", "b = sigmoid(z + 1)",
      "c = sigmoid(z)", "d = tanh(z)", "s = d*a + old*b", "r = tanh(s)*c"]})j")
          .at(0);
  const Label* name = find_label(figure, "forget gate", Ink::Faint);
  const Label* value = find_label(figure, "0.7311", Ink::Forward);
  REQUIRE((name != nullptr && value != nullptr));
  CHECK(name->box.centre.x == value->box.centre.x);
}

TEST_CASE("a recurrence is unrolled, and a stack of layers is not") {
  const auto description = [](const char* second) {
    return figures_of(
               fmt::format(
                   R"j({{"given": {{"x1": 1, "x2": 2, "u": 3}}, "equations": ["h1 = u*x1", "h2 = {}"]}})j",
                   second))
        .at(0)
        .description;
  };
  CHECK(description("u*h1 + x2").find("recurrent") != std::string::npos);
  CHECK(description("u*h1").find("recurrent") == std::string::npos);
}

TEST_CASE("a one-input network's function bends at its joints") {
  // relu(x - 1) - 2 relu(x - 3) is 0 up to 1, rises to 2 at 3, and then falls.
  const Figure figure = figures_of(R"({"layers": ["relu", "identity"], "given": {"x": 2},
      "parameters": {"W1": [[1], [1]], "b1": [-1, -3], "W2": [[1, -2]]}, "ask": ["yhat"]})")
                            .back();
  const Path& curve = std::ranges::find(figure.shapes, Ink::Forward, &Shape::ink)->paths[0];
  const Point peak = std::ranges::min(curve, {}, &Point::y);
  CHECK(peak.x == doctest::Approx(find_label(figure, "3", Ink::Faint)->box.centre.x).epsilon(0.01));
}

TEST_CASE("the rates that converge end at the limit, with the best one in proportion") {
  const Figure figure = draw_rates({formula::name("eta"), 0.2, 0.05, 0.21}).value();
  check_is_tidy(figure);
  const auto place = [&](const char* text, Ink ink) {
    return find_label(figure, text, ink)->box.centre.x;
  };
  const double zero = place("0", Ink::Faint);
  CHECK(figure.shapes[0].paths[0][1].x == doctest::Approx(place("limit 0.2", Ink::Text)));
  CHECK((place("fastest 0.05", Ink::Third) - zero) / (place("limit 0.2", Ink::Text) - zero) ==
        doctest::Approx(0.25));
  CHECK(place("this problem's 0.21", Ink::Forward) > place("limit 0.2", Ink::Text));
}

TEST_CASE("asks for rates and for joints get their pictures") {
  // The curvatures are 2 and 8, so the limit is 2/8 and the best rate is 2/(2 + 8).
  const Figure rates = figures_of(R"j({"loss": "u^2 + 4v^2", "parameters": {"u": 1, "v": 1},
      "optimizer": {"name": "gd", "learning_rate": 0.3}, "ask": ["largest_rate()", "best_rate()"]})j")
                           .at(0);
  CHECK(find_label(rates, "limit 0.25", Ink::Text) != nullptr);
  CHECK(find_label(rates, "fastest 0.2", Ink::Third) != nullptr);
  CHECK(find_label(rates, "this problem's 0.3", Ink::Forward) != nullptr);
  const Figure joints =
      figures_of(R"j({"letters": ["x"], "equations": ["f = relu(x - 1) - 2*relu(x - 3)"],
      "ask": ["joints(f, x)"]})j")
          .at(0);
  check_is_tidy(joints);
  for (const char* joint : {"(1, 0)", "(3, 2)"})
    CHECK(find_label(joints, joint, Ink::Backward) != nullptr);
}

TEST_CASE("a filled grid follows its function over kinks, and asks a smooth one for few values") {
  const auto worst_error = [](const auto& function) {
    const Grid grid = sampled(function);
    double worst = 0;
    for (std::size_t i = 0; i < grid.values.size(); ++i) {
      const double truth = function(grid.point(i % grid.columns, i / grid.columns));
      worst = std::max(worst, std::abs(grid.values[i] - truth));
    }
    return worst;
  };
  // With slopes of about 1, an error of 0.01 moves a contour by a fifth of a cell.
  for (int i = 0; i < 30; ++i) {
    const double shift = i / 150.0;
    CHECK(worst_error([&](Point p) {
            return std::abs(p.x - shift) + std::max(0.0, p.y + p.x / 3);
          }) < 0.01);
    CHECK(worst_error([&](Point p) { return std::tanh(2 * p.x + p.y + shift); }) < 0.01);
  }
  int calls = 0;
  sampled([&](Point p) { return ++calls, p.x * p.x + 3 * p.x * p.y; });
  CHECK(calls < 81 * 81 / 10);
}
