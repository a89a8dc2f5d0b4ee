#include "api/requests/check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "api/batch/problem_reader.hpp"
#include "api/requests/check_job.hpp"
#include "base/file.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "check/report.hpp"
#include "export/findings.hpp"
#include "plan/planner.hpp"

namespace gradstep::api {
namespace {

/// An ask and a student's answer to it, with the place to blame for a fault in either.
struct Given {
  Text ask;
  Text answer;
  std::shared_ptr<const Source> source;

  Error blamed(const std::string& message, const Text& part, const std::string& hint) const {
    return Error(message, part.span, hint, source);
  }
};

/// Numbers keep their digits, and nested lists their brackets.
std::string text_of(const Json& value) {
  if (!value.is_array()) return value.is_object() ? write_json(value) : value.text;
  std::string text = "[";
  for (const Json& item : value.items)
    text.append(text.size() > 1 ? ", " : "").append(text_of(item));
  return text + "]";
}

std::vector<Given> answers_in_file(Host& host, const std::string& path) {
  const auto source = std::make_shared<const Source>(read_source(host, path));
  std::vector<Given> answers;
  try {
    const Json root = parse_json(source->text);
    if (!root.is_object()) {
      throw Error("the answers must be a JSON object", root.span,
                  R"(write {"z": 0.17, "w": 2.43})");
    }
    for (const Json& member : root.items) {
      if (member.type == Json::Type::Null || trim(text_of(member)).empty()) continue;
      answers.push_back({member.key, {text_of(member), member.span}, source});
    }
    if (answers.empty()) throw Error("the file holds no answers", root.span);
  } catch (Error& error) {
    error.source = source;
    if (to_lower(path).ends_with(".csv")) error.hint = "to mark a class, write `class` " + path;
    throw;
  }
  return answers;
}

Given answer_in_option(const Host& host, const std::string& text) {
  const std::size_t sign = check::end_of_ask(text);
  if (sign == std::string::npos || trim(text.substr(sign + 1)).empty() || sign == 0) {
    throw Error(fmt::format("`answer` takes ASK=VALUE, not {}", in_quotes(text)), {},
                "for example `answer` 'grad(w)=-0.057'");
  }
  return {{std::string(trim(text.substr(0, sign))), span_at(0, sign)},
          {text.substr(sign + 1), span_at(sign + 1, text.size() - sign - 1)},
          std::make_shared<const Source>(Source{host.option_name("answer"), text})};
}

std::vector<problem::Ask> asks_of(const std::vector<Given>& answers,
                                  const problem::Structure& structure) {
  plan::Planner planner(structure);
  std::vector<problem::Ask> asks;
  for (const Given& given : answers) {
    try {
      const auto is_same = [&](const problem::Ask& ask) {
        return ask.typed.text == given.ask.text;
      };
      if (std::ranges::any_of(asks, is_same)) throw Error(given.ask.text + " is answered twice");
      planner.ask(asks.emplace_back(problem::parse_ask(given.ask.text)));
    } catch (const Error& error) {
      throw given.blamed(error.what(), given.ask,
                         error.kind == Error::Kind::UndefinedName ? "" : error.hint);
    }
  }
  return asks;
}

Status mark_answers(const CheckJob& job, const problem::Problem& problem,
                    const std::vector<Given>& answers) {
  check::Checker checker(problem, asks_of(answers, *check::in_numbers(problem).structure),
                         job.solving, job.tolerance);
  std::vector<std::string> texts;
  texts.reserve(answers.size());
  for (const Given& given : answers) texts.push_back(given.answer.text);
  const check::Findings findings = checker.mark(problem, texts);
  for (const check::Finding& finding : findings) {
    const Given& given = answers[finding.ask];
    if (finding.verdict == check::Verdict::Unreadable)
      throw given.blamed(finding.remark, given.answer, "");
  }
  std::string out;
  if (job.style.format == render::Format::Json) {
    JsonWriter json(out);
    json.object([&] { exporting::write_results(json, findings, job.hint); });
    out += '\n';
  } else {
    out = render_page(check::report(checker, problem, findings, job.hint), job.style);
  }
  job.output.write(out);
  job.output.commit();
  return check::first_wrong(findings) != nullptr ? WrongAnswer : Done;
}

}  // namespace

OptionList CheckRequest::options() {
  OptionList options = {
      {"PROBLEM", "",
       "A problem file, a .jsonl file of variants, an exam's folder, or - for standard input",
       &path},
      {"ANSWERS", "", R"(A JSON file such as {"z": 0.17, "w": 2.43})", &answers_path},
      {"--answer", "ASK=VALUE", "One of your values, final or intermediate; may be repeated",
       &answers},
      {"--hint", "", "Name the step and the slip, but give no answer away", &hint},
      {"--tolerance", "MARGIN", "Also accept answers this near, such as 0.01 or 2%", &tolerance},
      {"--variant", "N", "Which of the file's problems was answered", WholeNumber{&variant, 1}},
      {"--class", "FILE", "Mark a CSV file of responses, with a row for each student", &class_path},
      {"--column", "HEADER=PART",
       "With --class, what a column holds, such as 2b, version or ignore", &columns},
      {"--follow-through", "MARK",
       "With --class, the mark for an answer that follows from a wrong one (default: 0.5)",
       &follow_through}};
  changes.add_to(options);
  output.add_to(options);
  formula.add_to(options);
  return options;
}

Status CheckRequest::carry_out(Host& host) const {
  refuse_clashes(host);
  if (!class_path.empty()) return mark_class(host);
  const std::unique_ptr<Output> file = host.create(output.path);
  const CheckJob job{host,
                     formula.one_input(host, path),
                     overrides(),
                     changes.solving(host),
                     tolerance.empty() ? check::Tolerance{} : check::read_tolerance(tolerance),
                     hint,
                     output.style(host, *file),
                     *file};
  const auto source = std::make_shared<const Source>(chosen_variant(host, job.input));
  std::vector<Given> given;
  if (!answers_path.empty()) given = answers_in_file(host, answers_path);
  auto place = given.begin();
  for (const std::string& text : answers)
    place = ++given.insert(place, answer_in_option(host, text));
  return in_source(source, [&] {
    const problem::Problem problem = problem::load(*source, job.input.folder(host), job.overrides);
    return given.empty() ? tutor_on_terminal(job, problem) : mark_answers(job, problem, given);
  });
}

void CheckRequest::refuse_clashes(Host& host) const {
  const bool has_answers = !answers.empty() || !answers_path.empty();
  if (path == "-" && (answers_path == "-" || class_path == "-")) {
    throw Error("the problem and the answers cannot both come from standard input");
  }
  if (!class_path.empty()) {
    if (has_answers || variant)
      throw Error("with `class`, answers and variants come from its file");
    return;
  }
  if (!columns.empty()) throw Error("`column` goes with `class`");
  if (!follow_through.empty()) throw Error("`follow-through` goes with `class`");
  if (output.format_name() == "csv")
    throw Error("csv is for the marks of `class`", {}, "use `format` json");
  const bool can_ask =
      host.is_interactive() && path != "-" && output.path.empty() && output.format_name() == "text";
  if (!has_answers && !can_ask) {
    throw Error(
        "there are no answers to check", {},
        "give `answer` 'ASK=VALUE' or a file of answers; on a terminal, gradstep asks for them");
  }
}

Source CheckRequest::chosen_variant(Host& host, const Input& input) const {
  std::vector<Source> variants = read_problems(host, input);
  const auto place = static_cast<std::size_t>(variant.value_or(1));
  if (place > variants.size() || (!variant && variants.size() > 1)) {
    throw Error(
        fmt::format("{} holds {}", in_quotes(input.name()), count_of(variants.size(), "problem")),
        {}, fmt::format("choose one with `variant`, from 1 to {}", variants.size()));
  }
  return std::move(variants[place - 1]);
}

}  // namespace gradstep::api
