// Marking a class: every student's row against that student's variant.
#include <fmt/core.h>

#include <list>

#include "api/batch/problem_reader.hpp"
#include "api/requests/check_job.hpp"
#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "check/marks.hpp"
#include "problem/problem_template.hpp"
#include "render/escape.hpp"

namespace gradstep::api {
namespace {

/// Variants that differ only in their numbers share one checker, and so its plans.
class Examiner {
 public:
  Examiner(const CheckJob& job, const std::vector<Source>& variants, const check::ClassSheet& sheet)
      : job_(job), variants_(variants), sheet_(sheet) {}

  check::Paper mark(const check::Student& student) {
    if (!student.fault.empty()) return {&student, {}, student.fault};
    try {
      problem::Problem problem;
      check::Checker& checker = checker_for(variant_of(student), problem);
      return {&student, checker.mark(problem, student.answers)};
    } catch (const Error& error) {
      return {&student, {}, error.what()};
    }
  }

 private:
  struct Family {
    Family(problem::ProblemTemplate loaded, const CheckJob& job, const check::ClassSheet& sheet)
        : pattern(std::move(loaded)),
          checker(pattern.problem(), sheet.asks, job.solving, job.tolerance) {}

    problem::ProblemTemplate pattern;
    check::Checker checker;
  };

  const Source& variant_of(const check::Student& student) const {
    const std::string& text = student.variant;
    if (text.empty() && variants_.size() == 1) return variants_[0];
    const std::int64_t number =
        as_whole(text.ends_with(".0") ? text.substr(0, text.size() - 2) : text).value_or(0);
    if (number < 1 || number > std::ssize(variants_)) {
      throw Error(fmt::format("the variant is {}, but the problem file has {}",
                              text.empty() ? "blank" : in_quotes(text),
                              count_of(variants_.size(), "variant")));
    }
    return variants_[number - 1];
  }

  check::Checker& checker_for(const Source& source, problem::Problem& problem) {
    for (Family& family : families_) {
      if (family.pattern.match(source.text, problem)) return family.checker;
    }
    constexpr std::size_t most_at_work = 8;
    if (families_.size() >= most_at_work) {
      for (Family& family : families_) family.checker.rest();
    }
    Family& family = families_.emplace_front(
        problem::ProblemTemplate::load(source, job_.input.folder(job_.host), job_.overrides), job_,
        sheet_);
    problem = family.pattern.problem();
    return family.checker;
  }

  const CheckJob& job_;
  const std::vector<Source>& variants_;
  const check::ClassSheet& sheet_;
  std::list<Family> families_;
};

std::string as_csv(const check::Marks& marks) {
  std::string out;
  for (const std::vector<std::string>& row : check::class_rows(marks)) {
    for (const std::string& cell : row) {
      render::append_csv(out, cell);
      out += &cell == &row.back() ? '\n' : ',';
    }
  }
  return out;
}

}  // namespace

Status mark_class(const CheckJob& job, const std::string& path, double follow_through) {
  const std::vector<Source> variants = read_problems(job.host, job.input);
  const auto answers = std::make_shared<const Source>(read_source(job.host, path));
  problem::Problem first;
  check::ClassSheet sheet;
  in_source(std::make_shared<const Source>(variants[0]), [&] {
    first = problem::load(variants[0], job.input.folder(job.host), job.overrides);
    sheet = check::read_class_sheet(answers, *first.structure);
  });
  if (variants.size() > 1 && !sheet.has_variants) {
    throw Error(
        fmt::format("there are {} variants, but no column says who had which", variants.size()), {},
        "add a column \"variant\" with each student's number, from 1");
  }
  for (const std::string& column : sheet.ignored_columns) {
    job.host.notify(fmt::format("the column {} is no ask, and is left out", in_quotes(column)));
  }

  Examiner examiner(job, variants, sheet);
  check::Marks marks{sheet, {}, follow_through, job.hint};
  bool is_all_right = true;
  for (const check::Student& student : sheet.students) {
    const check::Paper& paper = marks.papers.emplace_back(examiner.mark(student));
    is_all_right = is_all_right && paper.fault.empty();
    for (const check::Finding& finding : paper.findings) {
      is_all_right = is_all_right && check::is_accepted(finding.verdict);
    }
    job.host.progress({.problems = marks.papers.size()});
  }
  switch (job.style.format) {
    case render::Format::Json: job.output.write(check::class_json(marks)); break;
    case render::Format::Csv: job.output.write(as_csv(marks)); break;
    default: job.output.write(render_page(check::class_report(marks, first.title), job.style));
  }
  job.output.commit();
  return is_all_right ? Done : WrongAnswer;
}

}  // namespace gradstep::api
