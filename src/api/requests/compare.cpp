#include "api/requests/compare.hpp"

#include <fmt/format.h>

#include "api/batch/problem_reader.hpp"
#include "export/data.hpp"

namespace gradstep::api {
namespace {

using solve::Comparison;

std::string comparison_json(const Comparison& comparison, std::string_view source_name) {
  std::string out;
  exporting::write_json_comparison(out, source_name, comparison);
  return out;
}

/// The rows that `solve` would give for each convention, which stands in the source's column.
std::string comparison_csv(Host& host, const Comparison& comparison, const render::Style& style) {
  std::string out;
  exporting::write_solutions_opening(out, style, "");
  for (const auto& group : comparison.groups) {
    for (const std::string& convention : group.conventions) {
      if (group.error.empty()) {
        exporting::write_solution(out, convention, {.answers = group.answers}, style, false);
        if (!group.certified) {
          host.notify(fmt::format("the digits under {} are not proved", convention));
        }
      } else {
        host.notify(fmt::format("no answers under {}: {}", convention, group.error));
      }
    }
  }
  return out;
}

}  // namespace

OptionList CompareRequest::options() {
  OptionList options = {{"PROBLEM", "", "A problem file, or - for standard input", &path}};
  changes.add_to(options);
  output.add_to(options);
  formula.add_to(options);
  return options;
}

Status CompareRequest::carry_out(Host& host) const {
  const Input input = formula.one_input(host, path);
  const problem::Overrides changed = overrides();
  const std::unique_ptr<Output> file = host.create(output.path);
  const render::Style style = output.style(host, *file);
  solution::Options solving = changes.solving(host);
  solving.figures = render::draws_figures(style);
  const auto source = std::make_shared<const Source>(read_one_problem(host, input));
  const Comparison comparison = in_source(source, [&] {
    return solve::compare_conventions(problem::load(*source, input.folder(host), changed), solving);
  });
  switch (style.format) {
    case render::Format::Json: file->write(comparison_json(comparison, source->name)); break;
    case render::Format::Csv: file->write(comparison_csv(host, comparison, style)); break;
    default: file->write(render_page(comparison.document, style));
  }
  file->commit();
  return Done;
}

}  // namespace gradstep::api
