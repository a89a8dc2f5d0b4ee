// Marking a class: every student's row against that student's version.
#include <fmt/format.h>

#include <algorithm>

#include "api/batch/problem_reader.hpp"
#include "api/requests/check.hpp"
#include "api/requests/exam_folder.hpp"
#include "base/text.hpp"
#include "export/marks.hpp"

namespace gradstep::api {
namespace {

namespace fs = std::filesystem;

double read_credit(const std::string& text) {
  const std::optional<std::string> decimal = as_decimal(text);
  const double credit = decimal ? check::WideFloat::parse(*decimal).to_double() : -1;
  if (credit < 0 || credit > 1)
    throw Error("`follow-through` takes a mark from 0 to 1, such as 0.5");
  return credit;
}

/// The problems of a .jsonl file are the versions of one problem.
generate::Record record_of_lines(Host& host, const Input& input) {
  generate::Record record{.is_exam = false};
  for (Source& source : read_problems(host, input))
    record.versions.push_back({{std::move(source)}});
  return record;
}

marking::Scheme scheme_of(const generate::Record& record, const marking::CheckSettings& settings) {
  std::vector<problem::Problem> problems;
  for (const generate::RecordedProblem& recorded : record.versions[0]) {
    in_source(std::make_shared<const Source>(recorded.source), [&] {
      problems.push_back(problem::load(recorded.source, settings.folder, settings.overrides));
      // Planning finds any other fault while its file is known.
      const problem::Problem numeric = check::in_numbers(problems.back());
      const plan::Planner planned(*numeric.structure);
    });
  }
  return {problems, record.is_exam};
}

bool is_all_right(const marking::Marks& marks) {
  return std::ranges::all_of(marks.papers, [](const marking::Paper& paper) {
    return paper.fault.empty() && !paper.order.empty() &&
           std::ranges::all_of(paper.order, [&](const auto& place) {
             return is_accepted(paper.parts[place.first].answers[place.second].finding.verdict);
           });
  });
}

/// Reads the overrides that the folder holds, and writes it anew.
void write_marks_folder(Host& host, const CheckRequest& request, marking::Marks& marks) {
  const fs::path folder = request.output.path;
  const std::string review_path = (folder / "review.csv").string();
  const std::string gradebook_path = (folder / "gradebook.csv").string();
  const std::string unedited_path = (folder / ".gradebook-as-written.csv").string();
  const std::string format = request.output.format.empty() ? "html" : request.output.format;
  const render::Style style{.format = format_named(format), .ascii = request.output.ascii};
  if (!is_for_readers(style.format))
    throw Error("in a folder, the report and the feedback are text, markdown, latex or html");

  std::vector<marking::Override> overrides;
  if (const auto review = read_own_output(host, review_path))
    overrides = marking::overrides_in_review(review);
  const auto edited = read_own_output(host, gradebook_path);
  if (const auto unedited = read_own_output(host, unedited_path); edited && unedited)
    std::ranges::move(marking::overrides_in_gradebook(edited, unedited),
                      std::back_inserter(overrides));
  const std::vector<marking::Override> unmatched = marking::apply_overrides(overrides, marks);
  for (const marking::Override& each : unmatched) {
    host.notify(fmt::format("the override of {} for {} fits no one student and part", each.part,
                            in_quotes(each.student)));
  }

  // The review list goes first, since it keeps the edits that the new gradebook replaces.
  host.create_folder((folder / "feedback").string());
  const exporting::ReviewList review = exporting::review_list(marks, unmatched);
  host.write_whole(review_path, review.csv);
  const std::string gradebook = exporting::gradebook(marks);
  host.write_whole(gradebook_path, gradebook);
  host.write_whole(unedited_path, gradebook);
  host.write_whole((folder / "canvas.csv").string(), exporting::canvas_gradebook(marks));
  const std::string extension(extension_of(format));
  host.write_whole((folder / ("report" + extension)).string(),
                   render_page(exporting::class_report(marks), style));
  const std::vector<std::string> names = exporting::feedback_names(marks);
  for (std::size_t i = 0; i < names.size(); ++i) {
    host.write_whole(
        (folder / "feedback" / (names[i] + extension)).string(),
        render_page(exporting::feedback_sheet(marks, marks.papers[i], request.hint), style));
  }
  host.notify(
      fmt::format("the marks of {} are in {}", count_of(names.size(), "student"), gradebook_path));
  if (review.open > 0) {
    host.notify(fmt::format("{} in {} {} a person's eye", count_of(review.open, "row"), review_path,
                            review.open == 1 ? "needs" : "need"));
  }
}

void write_marks_file(Host& host, const CheckRequest& request, const marking::Marks& marks) {
  const std::unique_ptr<Output> output = host.create(request.output.path);
  const render::Style style = request.output.style(host, *output);
  if (style.format == render::Format::Json) {
    output->write(exporting::class_json(marks, request.hint));
  } else if (style.format == render::Format::Csv) {
    output->write(exporting::class_csv(marks, request.hint));
  } else {
    document::Document report = exporting::class_report(marks);
    exporting::add_feedback(report, marks, request.hint);
    output->write(render_page(report, style));
  }
  output->commit();
}

}  // namespace

Status CheckRequest::mark_class(Host& host) const {
  marking::CheckSettings settings{{}, overrides(), changes.solving(host)};
  if (!tolerance.empty()) settings.tolerance = check::read_tolerance(tolerance);
  generate::Record record;
  if (const std::optional<fs::path> folder = exam_folder_at(host, path)) {
    record = read_exam_record(host, *folder);
    settings.folder = {&host, *folder};
  } else {
    const Input input = formula.one_input(host, path);
    record = record_of_lines(host, input);
    settings.folder = input.folder(host);
  }
  if (!follow_through.empty()) record.credits.follow_through = read_credit(follow_through);

  marking::Scheme scheme = scheme_of(record, settings);
  const marking::ClassSheet sheet =
      marking::read_class_sheet(std::make_shared<const Source>(read_source(host, class_path)),
                                columns, record.versions.size(), scheme);
  for (const std::string& notice : sheet.notices) host.notify(notice);
  for (const Error& error : sheet.errors) host.report(in_host_words(error, host));
  if (!sheet.errors.empty()) return BadInput;

  marking::Marks marks(record, scheme, sheet, settings,
                       [&](std::size_t done) { host.progress({.problems = done}); });
  for (const marking::Paper& paper : marks.papers) {
    if (!paper.fault.empty())
      host.notify(fmt::format("{} is not marked: {}", paper.student->name, paper.fault));
  }
  if (names_folder(host, output.path, record.is_exam)) {
    write_marks_folder(host, *this, marks);
  } else {
    write_marks_file(host, *this, marks);
  }
  return is_all_right(marks) ? Done : WrongAnswer;
}

}  // namespace gradstep::api
