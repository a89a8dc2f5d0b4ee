#include <doctest/doctest.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "render/embed.hpp"
#include "render/escape.hpp"
#include "render/samples.hpp"

using namespace gradstep::render;
using namespace gradstep::render::samples;

namespace {

std::string escaped(void (*append)(std::string&, std::string_view), const std::string& text) {
  std::string out;
  append(out, text);
  return out;
}

bool tags_nest(const std::string& html) {
  std::vector<std::string> open;
  for (auto at = html.find('<'); at != html.npos; at = html.find('<', at + 1)) {
    const std::string tag = html.substr(at + 1, html.find('>', at) - at - 1);
    if (tag[0] == '/') {
      if (open.empty() || open.back() != tag.substr(1)) return false;
      open.pop_back();
    } else if (!tag.ends_with('/')) {
      open.push_back(tag.substr(0, tag.find(' ')));
    }
  }
  return open.empty();
}

}  // namespace

TEST_CASE("markup in users' text is disarmed") {
  CHECK(escaped(append_html, markup) == "50% of &lt;b&gt; &amp; $5_000 \\input{x} #1");
  CHECK(escaped(append_latex, markup) ==
        R"(50\% of \textless{}b\textgreater{} \& \$5\_000 \textbackslash{}input\{x\} \#1)");
  CHECK(escaped(append_latex, "é e\u0301 θ") == R"(é \'{e} \ensuremath{\theta})");
  CHECK(holds(escaped(append_latex, "中"), R"(\gschar{4E2D}{中})"));
  CHECK(escaped(append_web_latex, "5% a") == R"(\text{5}\%\text{ a})");
  CHECK(escaped(append_markdown, "1. *a* [b](c)") == R"(1\. \*a\* &#91;b&#93;(c))");
  CHECK(escaped(append_markdown, "    - a") == R"(\- a)");
}

TEST_CASE("no place in a document lets markup through") {
  CHECK_FALSE(holds(written(awkward(), {Format::Html}), "of <b>"));
  CHECK_FALSE(holds(written(awkward(), {Format::Markdown}), "<b>"));
  for (const Format format : {Format::Markdown, Format::Latex}) {
    CHECK_FALSE(holds(written(awkward(), {format}), "\\input"));
  }
}

TEST_CASE("HTML tags nest, however a formula is cut") {
  for (const auto& document : {neuron(), network(), awkward()}) {
    CHECK(tags_nest(written(document, {.format = Format::Html, .fragment = true})));
    std::string embedded;
    write_html_with_latex(embedded, document);
    CHECK(tags_nest(embedded));
    CHECK(holds(embedded, "\\(\\displaystyle \\boxed{"));
    CHECK_FALSE(holds(embedded, "<math"));
  }
}

TEST_CASE("Markdown lines up a stage's calculations and boxes the answers") {
  const std::string text = written(neuron(), {Format::Markdown});
  CHECK(holds(text, R"(
## 2. Forward pass

$$
\begin{aligned}
z &= \tilde{w} x + \tilde{b} = 1.78 \times 0.5 + (-0.72) = 0.17 \cr
\hat{y} &= \sigma(z) = \frac{1}{1 + e^{-0.17}} \approx 0.5424
\end{aligned}
$$
)"));
  CHECK(holds(text, R"($\displaystyle \boxed{\hat{y} \approx 0.5424}$ (before the update))"));
}

TEST_CASE("pdflatex sets every sample without an overfull box") {
  if (std::system("command -v pdflatex >/dev/null") != 0) {
    MESSAGE("skipped: pdflatex is not installed");
    return;
  }
  const Style style{Format::Latex};
  std::string source;
  write_opening(source, style, markup);
  std::size_t number = 0;
  for (const auto& document : {neuron(), network(), awkward()})
    write_document(source, document, style, ++number);
  write_closing(source, style);

  std::string folder = (std::filesystem::temp_directory_path() / "gradstep-XXXXXX").string();
  REQUIRE(mkdtemp(folder.data()) != nullptr);
  std::ofstream(folder + "/samples.tex") << source;
  const std::string command =
      "cd '" + folder + "' && pdflatex -interaction=batchmode samples.tex >/dev/null";
  CHECK(std::system(command.c_str()) == 0);
  std::ostringstream log;
  log << std::ifstream(folder + "/samples.log").rdbuf();
  CHECK(holds(log.str(), "Output written"));
  CHECK_FALSE(holds(log.str(), "Overfull"));
  CHECK_FALSE(holds(log.str(), "Missing character"));
  std::filesystem::remove_all(folder);
}
