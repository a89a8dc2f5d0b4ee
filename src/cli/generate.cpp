// gradstep generate: a different, fair version of an exam for each student.
#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "base/diagnostic.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/output.hpp"
#include "cli/problem_reader.hpp"
#include "cli/shared_options.hpp"
#include "export/exam.hpp"

namespace gradstep::cli {
namespace {

namespace fs = std::filesystem;
using generate::Key;

constexpr std::int64_t max_versions = 100'000;
/// The zip file is made in memory.
constexpr std::int64_t max_qti_versions = 1000;
constexpr std::int64_t max_choices = 10;
constexpr std::size_t write_size = 1 << 16;

/// A file to write.
struct Destination {
  std::string path;
  std::string format;
  Key key = Key::None;
  bool is_key_alone = false;

  bool is_paper() const { return format == "markdown" || format == "latex" || format == "html"; }
  bool is_quiz() const { return format == "moodle" || format == "qti"; }
};

void write_lines(const exporting::Sink& sink, generate::Exam& exam,
                 const Destination& destination) {
  std::optional<fs::path> folder;
  if (!is_standard_output(destination.path)) folder = fs::path(destination.path).parent_path();
  generate::ExamProblem& problem = exam.problems()[0];
  for (std::size_t version = 1; version <= exam.versions(); ++version)
    sink(problem.family.line(problem.draw(version), folder) + '\n');
}

void tell_what_was_left_out(const generate::ExamProblem& problem) {
  const generate::Selection& selection = problem.selection;
  const auto say = [&](const std::string& text) {
    tell(harmless(problem.source->name + ": " + text) + '\n');
  };
  if (!problem.varies()) say("it has no \"vary\", so it is the same in every version");
  if (!selection.left_out.empty()) say("left out " + generate::reasons_in_words(selection));
  if (selection.second_best > 0) {
    say(
        fmt::format("in {} a common slip goes unnoticed that others would show; more values in "
                    "\"vary\" would help",
                    count_of(selection.second_best, "variant")));
  }
}

class Generate final : public Command {
 public:
  OptionList options() override {
    OptionList options = {
        {.name = "PROBLEM",
         .help = "Problem files with \"vary\", or a folder of them; several make one exam",
         .target = &paths_,
         .required = true},
        {"--count",
         "N",
         "How many versions to make (default 1)",
         WholeNumber{&count_, 1, max_versions},
         {},
         'n'},
        {"--seed", "S", "The same seed gives the same versions (default 1)", WholeNumber{&seed_}},
        {"--key",
         "DEPTH",
         "Add keys after the sheets, or as a quiz's feedback",
         &key_,
         {"none", "answers", "worked"}},
        {"--key-file", "FILE", "Write the keys to this .tex, .html, .md or .csv file instead",
         &key_path_},
        {"--choices", "N", "Make it multiple choice, with N options",
         WholeNumber{&choices_, 2, max_choices}},
        {"--title", "TEXT", "The exam's title", &title_},
        {"--allow",
         "FAULT",
         "Keep variants that have this; may be repeated",
         &allowed_,
         {"kinks", "ties", "no-gradient"}}};
    output_.add_to(options);
    std::erase_if(options, [](const Option& option) { return option.name == "--ascii"; });
    problem_.add_to(options);
    return options;
  }

  std::vector<Example> examples() const override {
    return {{"A sheet for each of 30 students, and worked keys apart",
             "gradstep generate q.json --count 30 --seed 7 -o exam.tex --key-file key.tex"},
            {"The same variants, to mark against with gradstep check --class",
             "gradstep generate q.json --count 30 --seed 7 -o variants.jsonl"},
            {"Two problems as one multiple-choice exam",
             "gradstep generate q1.json q2.json --count 4 --choices 4 -o exam.html"},
            {"A question bank for Moodle; quiz.zip would be for Canvas",
             "gradstep generate q.json --count 50 -o quiz.xml"}};
  }

  Status run() override {
    const std::vector<Input> inputs = expand_inputs(paths_);
    const std::vector<Destination> files = destinations(inputs.size());
    generate::Exam exam(title_, count_.value_or(1), seed_.value_or(1));
    try {
      for (const Input& input : inputs)
        exam.add(read_one_problem(input), input.folder(), problem_.overrides());
      std::deque<Output> outputs;
      for (const Destination& file : files)
        check_writable(file, outputs.emplace_back(file.path), inputs, exam);
      require_vary(exam);
      exam.select_variants({allows("kinks"), allows("ties"), allows("no-gradient")});
      // An exam must not be left without its key, so neither appears until both are written.
      for (std::size_t i = 0; i < files.size(); ++i) write(files[i], outputs[i], exam);
      for (Output& output : outputs) output.commit();
    } catch (const Error& error) {
      if (!error.source) throw;
      report(error, *error.source);
      return BadInput;
    }
    std::ranges::for_each(exam.problems(), tell_what_was_left_out);
    return Done;
  }

 private:
  bool allows(std::string_view fault) const { return std::ranges::count(allowed_, fault) > 0; }

  Key key_or(Key otherwise) const {
    if (key_.empty()) return otherwise;
    return key_ == "none" ? Key::None : key_ == "answers" ? Key::Answers : Key::Worked;
  }

  std::vector<Destination> destinations(std::size_t problems) const {
    Destination main{output_.path(), output_.format_name()};
    const bool holds_key = main.is_quiz() || key_path_.empty();
    if (holds_key) main.key = key_or(main.is_quiz() ? Key::Worked : Key::None);
    if (main.format == "jsonl" && main.key != Key::None) {
      throw Error("JSON Lines holds problems, not keys", {},
                  "add --format latex, html or markdown, or --key-file key.tex");
    }
    if (main.format == "jsonl" && problems > 1) {
      throw Error("JSON Lines holds the variants of one problem, a line for each version", {},
                  "run this once for each file: with the same seed, each gets the variants that it "
                  "has in the exam");
    }
    if (main.format == "qti" && count_ > max_qti_versions)
      throw Error(fmt::format("a Canvas quiz may have at most {} variants", max_qti_versions));
    if (problem_.solving().fractions && (main.is_quiz() || choices_))
      throw Error("quizzes and multiple choice use decimals, so they cannot take --fractions");
    if (key_path_.empty()) return {main};
    return {main, key_destination(main)};
  }

  Destination key_destination(const Destination& main) const {
    const std::string format = format_of(key_path_, {main.is_paper() ? main.format : "markdown",
                                                     "markdown", "latex", "html", "csv"});
    Destination key{key_path_, format, key_or(Key::Worked), true};
    if (key.key == Key::None) throw Error("give --key none or --key-file, not both");
    const auto place = [](const Destination& file) {
      return is_standard_output(file.path) ? fs::path()
                                           : fs::weakly_canonical(fs::absolute(file.path));
    };
    if (place(key) == place(main)) {
      throw Error("--key-file names the place that the exam goes to", {},
                  "for both in one file, give --key alone");
    }
    return key;
  }

  static void check_writable(const Destination& file, const Output& output,
                             const std::vector<Input>& inputs, generate::Exam& exam) {
    if (file.format == "qti" && output.shows_on_terminal())
      throw Error("a Canvas quiz is a zip file, which a terminal cannot show", {},
                  "add -o quiz.zip");
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      output.protect(inputs[i].path);
      protect_dataset(output, *exam.problems()[i].family.original().structure, inputs[i]);
    }
  }

  void require_vary(generate::Exam& exam) const {
    if (count_ == 1 || std::ranges::any_of(exam.problems(), &generate::ExamProblem::varies)) return;
    throw Error(
        "the problem has no \"vary\", so there is nothing to draw", {},
        R"(add one like "vary": {"x": {"from": 0.1, "to": 0.9, "step": 0.1}, "beta": [0.5, 0.9]})",
        exam.problems()[0].source);
  }

  void write(const Destination& file, Output& output, generate::Exam& exam) const {
    std::string waiting;
    const exporting::Sink sink = [&](std::string_view text) {
      if ((waiting += text).size() >= write_size) output.write(std::exchange(waiting, {}));
    };
    const generate::ItemStyle items{.key = file.key,
                                    .choices = static_cast<std::size_t>(choices_.value_or(0)),
                                    .printing = problem_.solving()};
    render::Style style = output_.style(output);
    style.format = format_named(file.format);
    if (file.is_paper()) exporting::write_paper(sink, exam, items, style, !file.is_key_alone);
    if (file.format == "jsonl") write_lines(sink, exam, file);
    if (file.format == "csv") exporting::write_answer_table(sink, exam, items, style);
    if (file.format == "moodle") exporting::write_moodle(sink, exam, items);
    if (file.format == "qti") exporting::write_qti(sink, exam, items);
    output.write(waiting);
    output.finish();
  }

  std::vector<std::string> paths_;
  std::optional<std::int64_t> count_;
  std::optional<std::int64_t> seed_;
  std::optional<std::int64_t> choices_;
  std::string key_;
  std::string key_path_;
  std::string title_;
  std::vector<std::string> allowed_;
  ProblemOptions problem_;
  OutputOptions output_{{"jsonl", "markdown", "latex", "html", "moodle", "qti", "csv"}};
};

}  // namespace

std::unique_ptr<Command> generate_command() {
  return std::make_unique<Generate>();
}

}  // namespace gradstep::cli
