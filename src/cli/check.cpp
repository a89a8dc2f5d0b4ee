// gradstep check: marks a student's answers, and says where they went wrong.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "check/report.hpp"
#include "cli/check_job.hpp"
#include "cli/console.hpp"
#include "cli/formula_options.hpp"
#include "cli/pipeline.hpp"
#include "cli/problem_reader.hpp"
#include "cli/shared_options.hpp"
#include "plan/planner.hpp"

namespace gradstep::cli {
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
  for (const Json& item : value.items) text += text_of(item) + "; ";
  return text + "]";
}

std::vector<Given> answers_in_file(const std::string& path) {
  const auto source = std::make_shared<const Source>(read_answers_file(path));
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
    if (to_lower(path).ends_with(".csv")) error.hint = "to mark a class, write --class " + path;
    throw;
  }
  return answers;
}

Given answer_in_option(const std::string& text) {
  const std::size_t sign = text.rfind('=');
  if (sign == std::string::npos || trim(text.substr(sign + 1)).empty() || sign == 0) {
    throw Error(fmt::format("--answer takes ASK=VALUE, not {}", in_quotes(text)), {},
                "for example --answer 'grad(w)=-0.057'");
  }
  return {{std::string(trim(text.substr(0, sign))), span_at(0, sign)},
          {text.substr(sign + 1), span_at(sign + 1, text.size() - sign - 1)},
          std::make_shared<const Source>(Source{"--answer", text})};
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
                         error.hint.starts_with("give it") ? "" : error.hint);
    }
  }
  return asks;
}

Status mark_answers(const CheckJob& job, const problem::Problem& problem,
                    const std::vector<Given>& answers) {
  check::Checker checker(problem, asks_of(answers, *problem.structure), job.solving, job.tolerance);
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
    check::append_results(out += '{', findings, job.hint);
    out += "}\n";
  } else {
    out = render_page(check::report(checker, problem, findings, job.hint), job.style);
  }
  wipe_progress();
  job.output.write(out);
  job.output.commit();
  return check::first_wrong(findings) != nullptr ? WrongAnswer : Done;
}

double read_credit(const std::string& text) {
  const std::optional<std::string> decimal = as_decimal(text);
  const check::Figure credit = decimal ? check::figure_of(*decimal) : -1;
  if (credit < 0 || credit > 1)
    throw Error("--follow-through takes a mark from 0 to 1, such as 0.5");
  return static_cast<double>(credit);
}

class Check final : public Command {
 public:
  OptionList options() override {
    OptionList options = {
        {"PROBLEM", "", "A problem file, a .jsonl file of variants, or - for standard input",
         &path_},
        {"ANSWERS", "", R"(A JSON file such as {"z": 0.17, "w": 2.43})", &answers_path_},
        {"--answer", "ASK=VALUE", "One of your values, final or intermediate; may be repeated",
         &answers_},
        {"--hint", "", "Name the step and the slip, but give no answer away", &hint_},
        {"--tolerance", "MARGIN", "Also accept answers this near, such as 0.01 or 2%", &tolerance_},
        {"--variant", "N", "Which of the file's problems was answered", WholeNumber{&variant_, 1}},
        {"--class", "FILE", "Mark a CSV file with a row a student and a column an ask",
         &class_path_},
        {"--follow-through", "MARK",
         "With --class, the mark for an answer that follows from a wrong one (default: 0.5)",
         &credit_}};
    problem_.add_to(options);
    output_.add_to(options);
    formula_.add_to(options);
    return options;
  }

  std::vector<Example> examples() const override {
    return {{"Find where you went wrong",
             "gradstep check problem.json --answer 'grad(w)=-0.019' --answer w=2.43"},
            {"A nudge, without the answer", "gradstep check problem.json answers.json --hint"},
            {"Be asked for each value in turn", "gradstep check problem.json"},
            {"Mark a class, each on its own variant",
             "gradstep check variants.jsonl --class answers.csv -o marks.csv"}};
  }

  Status run() override {
    refuse_clashes();
    Output output(output_.path());
    const CheckJob job{formula_.one_input(path_),
                       problem_.overrides(),
                       problem_.solving(),
                       tolerance_.empty() ? check::Tolerance{} : check::read_tolerance(tolerance_),
                       hint_,
                       output_.style(output),
                       output};
    for (const std::string& path : {job.input.path, answers_path_, class_path_}) {
      if (!path.empty()) output.protect(path);
    }
    if (!class_path_.empty())
      return mark_class(job, class_path_, credit_.empty() ? 0.5 : read_credit(credit_));

    const Source source = chosen_variant(job.input);
    std::vector<Given> answers;
    for (const std::string& text : answers_) answers.push_back(answer_in_option(text));
    if (!answers_path_.empty())
      std::ranges::move(answers_in_file(answers_path_), std::back_inserter(answers));
    try {
      const problem::Problem problem = problem::load(source, job.input.folder(), job.overrides);
      protect_dataset(output, *problem.structure, job.input);
      return answers.empty() ? tutor(job, problem) : mark_answers(job, problem, answers);
    } catch (const Error& error) {
      report(error, source);
      return BadInput;
    }
  }

 private:
  void refuse_clashes() const {
    const bool has_answers = !answers_.empty() || !answers_path_.empty();
    if (path_ == "-" && (answers_path_ == "-" || class_path_ == "-")) {
      throw Error("the problem and the answers cannot both come from standard input");
    }
    if (!class_path_.empty()) {
      if (has_answers || variant_)
        throw Error("with --class, answers and variants come from its file");
      return;
    }
    if (!credit_.empty()) throw Error("--follow-through goes with --class");
    if (output_.format_name() == "csv")
      throw Error("csv is for the marks of --class", {}, "use --format json");
    const bool can_ask = isatty(STDIN_FILENO) != 0 && path_ != "-" && output_.path().empty() &&
                         output_.format_name() == "text";
    if (!has_answers && !can_ask) {
      throw Error(
          "there are no answers to check", {},
          "give --answer 'ASK=VALUE' or a file of answers; on a terminal, gradstep asks for them");
    }
  }

  Source chosen_variant(const Input& input) const {
    std::vector<Source> variants = read_variants(input);
    const auto place = static_cast<std::size_t>(variant_.value_or(1));
    if (place > variants.size() || (!variant_ && variants.size() > 1)) {
      throw Error(
          fmt::format("{} holds {}", in_quotes(input.name()), count_of(variants.size(), "problem")),
          {}, fmt::format("choose one with --variant, from 1 to {}", variants.size()));
    }
    return std::move(variants[place - 1]);
  }

  std::string path_;
  std::string answers_path_;
  std::vector<std::string> answers_;
  bool hint_ = false;
  std::string tolerance_;
  std::optional<std::int64_t> variant_;
  std::string class_path_;
  std::string credit_;
  ProblemOptions problem_;
  OutputOptions output_{{"text", "markdown", "latex", "html", "json", "csv"}};
  FormulaOptions formula_;
};

}  // namespace

Source read_answers_file(const std::string& path) {
  return path == "-" ? read_source(stdin, "<stdin>") : read_source(path);
}

std::unique_ptr<Command> check_command() {
  return std::make_unique<Check>();
}

}  // namespace gradstep::cli
