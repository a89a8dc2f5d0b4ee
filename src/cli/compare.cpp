// gradstep compare: one problem's answers under every convention.
#include "solve/compare.hpp"

#include <fmt/core.h>

#include "base/diagnostic.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/formula_options.hpp"
#include "cli/output.hpp"
#include "cli/problem_reader.hpp"
#include "cli/shared_options.hpp"
#include "export/data.hpp"

namespace gradstep::cli {
namespace {

using solve::Comparison;

std::string as_json(const Comparison& comparison, std::string_view source_name) {
  std::string out;
  exporting::write_json_comparison(out, source_name, comparison);
  return out;
}

/// The rows that `solve` would give for each convention, which stands in the source's column.
std::string as_csv(const Comparison& comparison, const render::Style& style) {
  std::string out;
  exporting::write_solutions_opening(out, style, "");
  for (const auto& group : comparison.groups) {
    for (const std::string& convention : group.conventions) {
      if (group.error.empty()) {
        exporting::write_solution(out, convention, {.answers = group.answers}, style, false);
      } else {
        tell(fmt::format("gradstep: no answers under {}: {}\n", convention, harmless(group.error)));
      }
    }
  }
  return out;
}

class Compare final : public Command {
 public:
  OptionList options() override {
    OptionList options = {{"PROBLEM", "", "A problem file, or - for standard input", &path_}};
    problem_.add_to(options);
    output_.add_to(options);
    formula_.add_to(options);
    return options;
  }

  std::vector<Example> examples() const override {
    return {
        {"Find the convention that gives your course's answer", "gradstep compare problem.json"},
        {"One quantity, for a spreadsheet",
         "gradstep compare problem.json --ask w -o conventions.csv"}};
  }

  Status run() override {
    const Input input = formula_.one_input(path_);
    const problem::Overrides overrides = problem_.overrides();
    Output output(output_.path());
    output.protect(input.path);
    const render::Style style = output_.style(output);
    const Source source = read_one_problem(input);
    problem::Problem loaded;
    Comparison comparison;
    try {
      loaded = problem::load(source, input.folder(), overrides);
      solution::Options options = problem_.solving();
      options.figures = render::draws_figures(style);
      comparison = solve::compare_conventions(loaded, options);
    } catch (const Error& error) {
      report(error, source);
      return BadInput;
    }
    wipe_progress();
    protect_dataset(output, *loaded.structure, input);
    switch (style.format) {
      case render::Format::Json: output.write(as_json(comparison, source.name)); break;
      case render::Format::Csv: output.write(as_csv(comparison, style)); break;
      default: output.write(render_page(comparison.document, style));
    }
    output.commit();
    return Done;
  }

 private:
  std::string path_;
  ProblemOptions problem_;
  OutputOptions output_{{"text", "markdown", "latex", "html", "json", "csv"}};
  FormulaOptions formula_;
};

}  // namespace

std::unique_ptr<Command> compare_command() {
  return std::make_unique<Compare>();
}

}  // namespace gradstep::cli
