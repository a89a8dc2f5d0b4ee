#include "api/requests/generate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "api/batch/problem_reader.hpp"
#include "api/requests/exam_folder.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "export/exam.hpp"
#include "generate/exam_file.hpp"

namespace gradstep::api {
namespace {

using generate::Key;

constexpr std::int64_t max_versions = 100'000;
/// The zip file is made in memory.
constexpr std::size_t max_qti_versions = 1000;

/// A file to write.
struct Destination {
  std::string path;
  std::string format;
  Key key = Key::None;
  bool is_key_alone = false;

  bool is_paper() const { return format == "markdown" || format == "latex" || format == "html"; }
  bool is_quiz() const { return format == "moodle" || format == "qti"; }
};

Key key_or(const GenerateRequest& request, Key otherwise) {
  if (request.key.empty()) return otherwise;
  return request.key == "none" ? Key::None : request.key == "answers" ? Key::Answers : Key::Worked;
}

Destination key_destination(Host& host, const GenerateRequest& request, const Destination& main) {
  const std::string format =
      format_of(request.key_path,
                {main.is_paper() ? main.format : "markdown", "markdown", "latex", "html", "csv"});
  Destination key{request.key_path, format, key_or(request, Key::Worked), true};
  if (key.key == Key::None) throw Error("give `key` none or `key-file`, not both");
  const auto place = [&](const Destination& file) {
    return is_main_output(file.path) ? "" : host.path_from("", file.path);
  };
  if (place(key) == place(main)) {
    throw Error("`key-file` names the place that the exam goes to", {},
                "for both in one file, give `key` alone");
  }
  return key;
}

std::vector<Destination> destinations(Host& host, const GenerateRequest& request,
                                      const generate::Exam& exam) {
  Destination main{request.output.path, request.output.format_name()};
  const bool holds_key = main.is_quiz() || request.key_path.empty();
  if (holds_key) main.key = key_or(request, main.is_quiz() ? Key::Worked : Key::None);
  if (main.format == "jsonl" && main.key != Key::None) {
    throw Error("JSON Lines holds problems, not keys", {},
                "add `format` latex, html or markdown, or `key-file` key.tex");
  }
  if (main.format == "jsonl" && exam.problems().size() > 1) {
    throw Error("JSON Lines holds the variants of one problem, a line for each version", {},
                "run this once for each file: with the same seed, each gets the variants that it "
                "has in the exam");
  }
  if (main.format == "qti" && exam.versions() > max_qti_versions)
    throw Error(fmt::format("a Canvas quiz may have at most {} variants", max_qti_versions));
  if (request.changes.fractions && (main.is_quiz() || exam.settings.choices > 0))
    throw Error("quizzes and multiple choice use decimals, so they cannot take `fractions`");
  if (request.key_path.empty()) return {main};
  return {main, key_destination(host, request, main)};
}

void require_vary(generate::Exam& exam) {
  if (std::ranges::any_of(exam.problems(), &generate::ExamProblem::varies)) return;
  throw Error(
      "the problem has no \"vary\", so there is nothing to draw", {},
      R"(add one like "vary": {"x": {"from": 0.1, "to": 0.9, "step": 0.1}, "beta": [0.5, 0.9]}, )"
      "or set the question as it is with `count` 1",
      exam.problems()[0].source);
}

void write_variant_lines(Host& host, const exporting::Sink& sink, generate::Exam& exam,
                         const Destination& destination) {
  generate::ExamProblem& problem = exam.problems()[0];
  std::string dataset_path;
  if (const auto& dataset = problem.family.original().structure->dataset) {
    dataset_path =
        host.path_from(destination.path, (problem.family.folder().path / dataset->file).string());
  }
  for (std::size_t version = 1; version <= exam.versions(); ++version)
    sink(problem.family.line(problem.draw(version), dataset_path) + '\n');
}

void write_exam(Host& host, const GenerateRequest& request, const Destination& file, Output& output,
                generate::Exam& exam) {
  constexpr std::size_t write_size = 1 << 16;
  std::string waiting;
  const exporting::Sink sink = [&](std::string_view text) {
    if ((waiting += text).size() >= write_size) output.write(std::exchange(waiting, {}));
  };
  const generate::ItemStyle items{
      .key = file.key, .choices = exam.settings.choices, .printing = request.changes.solving(host)};
  render::Style style = request.output.style(host, output);
  style.format = format_named(file.format);
  if (file.is_paper()) exporting::write_paper(sink, exam, items, style, !file.is_key_alone);
  if (file.format == "jsonl") write_variant_lines(host, sink, exam, file);
  if (file.format == "csv") exporting::write_answer_table(sink, exam, items, style);
  if (file.format == "moodle") exporting::write_moodle(sink, exam, items);
  if (file.format == "qti") exporting::write_qti(sink, exam, items);
  output.write(waiting);
  output.finish();
}

void tell_what_was_left_out(Host& host, const generate::Exam& exam, std::size_t place) {
  const generate::ExamProblem& problem = exam.problems()[place];
  const generate::Selection& selection = problem.selection;
  const auto say = [&](const std::string& text) {
    host.notify((exam.settings.is_exam_file ? fmt::format("question {}", place + 1)
                                            : problem.source->name) +
                ": " + text);
  };
  if (!problem.varies() && (exam.versions() > 1 || !exam.settings.is_exam_file))
    say("it has no \"vary\", so it is the same in every version");
  if (selection.repeated > 0) {
    say(fmt::format("it has only {}, so some versions share one",
                    count_of(exam.versions() - selection.repeated, "fair variant")));
  }
  if (!selection.drawn_again.empty()) {
    say(fmt::format("to suit the parts, it was drawn again in {}, which other parts could change",
                    count_of(selection.drawn_again.size(), "version")));
  }
  if (!selection.left_out.empty()) say("left out " + generate::reasons_in_words(selection));
  if (selection.second_best > 0) {
    say(
        fmt::format("in {} a common slip goes unnoticed that others would show; more values in "
                    "\"vary\" would help",
                    count_of(selection.second_best, "variant")));
  }
}

/// What the request gives replaces what an exam file says.
void load_exam(generate::Exam& exam, Host& host, const GenerateRequest& request) {
  const std::vector<Input> inputs = expand_inputs(host, request.paths);
  const problem::Overrides overrides = request.changes.overrides();
  for (const Input& input : inputs) {
    const auto source = std::make_shared<const Source>(read_one_problem(host, input));
    Json tree = in_source(source, [&] { return parse_json(source->text); });
    if (!generate::is_exam_file(tree)) {
      exam.add(source, std::move(tree), input.folder(host), overrides);
    } else if (inputs.size() == 1) {
      generate::read_exam_file(exam, source, tree, input.folder(host), overrides);
    } else {
      throw Error(fmt::format("{} is an exam file, so give it alone", source->name));
    }
  }
  generate::ExamSettings& settings = exam.settings;
  if (!request.title.empty()) settings.title = request.title;
  if (request.count) settings.versions = static_cast<std::size_t>(*request.count);
  if (request.seed) settings.seed = static_cast<std::uint64_t>(*request.seed);
  if (request.choices) settings.choices = static_cast<std::size_t>(*request.choices);
  for (const std::string& fault : request.allowed) generate::allow(settings.allowed, fault);
  for (const std::string& other : request.excluded) exclude(settings.allowed, {&host}, other);
  if (settings.is_exam_file && settings.versions > generate::max_exam_versions)
    throw Error(fmt::format("an exam may have at most {} versions", generate::max_exam_versions));
  if (settings.is_exam_file ? settings.versions > 1 : request.count != 1) require_vary(exam);
}

void write_files(Host& host, const GenerateRequest& request, generate::Exam& exam) {
  const std::vector<Destination> files = destinations(host, request, exam);
  std::vector<std::unique_ptr<Output>> outputs;
  for (const Destination& file : files) {
    if (outputs.emplace_back(host.create(file.path))->shows_on_terminal() && file.format == "qti") {
      throw Error("a Canvas quiz is a zip file, which a terminal cannot show", {},
                  "add `output` quiz.zip");
    }
  }
  exam.select_variants(host.threads());
  // An exam must not be left without its key, so neither appears until both are written.
  for (std::size_t i = 0; i < files.size(); ++i)
    write_exam(host, request, files[i], *outputs[i], exam);
  for (const std::unique_ptr<Output>& file : outputs) file->commit();
}

}  // namespace

OptionList GenerateRequest::options() {
  OptionList options = {
      {.name = "PROBLEM",
       .help = "An exam file; or problem files with \"vary\", or a folder of them",
       .target = &paths,
       .required = true},
      {"--count",
       "N",
       "How many versions to make (default 1)",
       WholeNumber{&count, 1, max_versions},
       {},
       'n'},
      {"--seed", "S", "The same seed gives the same versions (default 1)", WholeNumber{&seed}},
      {"--key",
       "DEPTH",
       "Add keys after the sheets, or as a quiz's feedback",
       &key,
       {"none", "answers", "worked"}},
      {"--key-file", "FILE", "Write the keys to this .tex, .html, .md or .csv file instead",
       &key_path},
      {"--choices", "N", "Make it multiple choice, with N options",
       WholeNumber{&choices, 2, generate::max_choices}},
      {"--title", "TEXT", "The exam's title", &title},
      {"--allow",
       "FAULT",
       "Keep variants that have this; may be repeated",
       &allowed,
       {"kinks", "ties", "no-gradient"}},
      {"--exclude", "FOLDER", "Leave out the variants of the exam in this folder; may be repeated",
       &excluded}};
  output.add_to(options);
  std::erase_if(options, [](const Option& option) { return option.name == "--ascii"; });
  changes.add_to(options);
  return options;
}

Status GenerateRequest::carry_out(Host& host) const {
  generate::Exam exam;
  load_exam(exam, host, *this);
  const bool is_exam_file = exam.settings.is_exam_file;
  if (names_folder(host, output.path, is_exam_file)) {
    if (!key_path.empty())
      throw Error("a folder has its own file of keys, so leave out `key-file`");
    write_exam_folder(host, exam, output,
                      {.key = key_or(*this, Key::Worked),
                       .choices = exam.settings.choices,
                       .printing = changes.solving(host)});
  } else if (is_exam_file && output.format_name() == "jsonl") {
    throw Error("an exam file gives several files", {},
                "name a folder for them, as in `output` exam/");
  } else {
    write_files(host, *this, exam);
  }
  for (std::size_t i = 0; i < exam.problems().size(); ++i) tell_what_was_left_out(host, exam, i);
  return Done;
}

}  // namespace gradstep::api
