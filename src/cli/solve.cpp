// gradstep solve: problems in, worked solutions out.
#include <fmt/format.h>
#include <unistd.h>

#include <memory>

#include "base/diagnostic.hpp"
#include "check/exercise.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/formula_options.hpp"
#include "cli/output.hpp"
#include "cli/pipeline.hpp"
#include "cli/shared_options.hpp"
#include "cli/solver_cache.hpp"
#include "export/data.hpp"
#include "question/question.hpp"

namespace gradstep::cli {
namespace {

using render::Format;

/// What all threads share and none changes.
struct Job {
  problem::Overrides overrides;
  solution::Options solving;
  render::Style style;
  const Output& output;
  const check::Slip* slip;  ///< To be made on purpose, or null.
  bool numbered = false;
};

class ChunkSolver {
 public:
  explicit ChunkSolver(const Job& job) : job_(job), cache_(job.overrides, job.solving) {}

  void solve(const Chunk& chunk, ChunkResult& result) {
    label_ = chunk.input->name();
    const std::size_t name_size = label_.size();
    std::size_t number = chunk.first_number;
    for (const Chunk::Piece& piece : chunk.pieces) {
      label_.resize(name_size);
      if (piece.line > 0) label_.append(1, ':').append(fmt::format_int(piece.line).c_str());
      const std::size_t kept = result.output.size();
      try {
        if (chunk.failure) std::rethrow_exception(chunk.failure);
        write(solution_of(chunk, piece), number, result.output);
      } catch (const std::exception& failure) {
        result.output.resize(kept);
        write_error(explain(failure), chunk.source_of(piece), result);
      }
      if (const auto structure = cache_.take_new_structure()) {
        protect_dataset(job_.output, *structure, *chunk.input);
      }
      ++number;
    }
  }

 private:
  solution::Solution solution_of(const Chunk& chunk, const Chunk::Piece& piece) {
    solution::Solution right = cache_.solve(chunk, piece);
    if (job_.slip == nullptr) return right;
    const problem::Problem problem =
        problem::load(chunk.source_of(piece), chunk.input->folder(), job_.overrides);
    return check::solve_with(*job_.slip, problem, job_.solving);
  }

  void write(solution::Solution solved, std::size_t number, std::string& out) const {
    if (job_.solving.question) question::open_with_question(solved);
    if (number == 1 && !job_.numbered && is_for_readers(job_.style.format)) {
      render::write_opening(out, job_.style, solved.title);
    }
    exporting::write_solution(out, label_, solved, job_.style, job_.solving.lines,
                              job_.numbered ? number : 0);
  }

  Error explain(const std::exception& failure) {
    if (const auto* error = dynamic_cast<const Error*>(&failure)) return *error;
    cache_.clear();
    if (dynamic_cast<const std::bad_alloc*>(&failure) != nullptr) {
      return Error("this problem needs more memory than there is", {},
                   "--answers-only needs less, and so does --jobs 1");
    }
    return Error(fmt::format("a fault in gradstep itself: {}", failure.what()), {},
                 "please report it, with this problem");
  }

  void write_error(const Error& error, const Source& source, ChunkResult& result) const {
    result.diagnostics += format_diagnostic(error, source, wants_colour(STDERR_FILENO));
    if (job_.style.format != Format::Json) return;
    const Position position = locate(error, source);
    exporting::write_error_json(result.output, label_, error.what(), error.hint, position.line,
                                position.column);
  }

  const Job& job_;
  SolverCache cache_;
  std::string label_;  ///< "set.jsonl:12"
};

/// Solves everything and commits the output, unless that would be empty.
Status solve_all(ProblemReader& reader, Job job, Output& output, std::size_t jobs) {
  Chunk first;
  reader.read(first, 1);
  // Problems are numbered if there are several, and a pipe that stays open counts as several.
  constexpr int patience_ms = 1000;
  const bool for_readers = is_for_readers(job.style.format);
  job.numbered = for_readers && (reader.more_ready(patience_ms) || !reader.at_end());

  // A lone problem's document opens with its title, so its solver writes that opening.
  std::string opening;
  if (job.numbered || !for_readers) {
    exporting::write_solutions_opening(opening, job.style,
                                       job.solving.document ? "Solutions" : "Questions");
  }
  bool started = false;
  Status status = Done;
  const auto make_worker = [&job]() -> Worker {
    return [solver = std::make_shared<ChunkSolver>(job)](const Chunk& chunk, ChunkResult& result) {
      solver->solve(chunk, result);
    };
  };
  const auto deliver = [&](const ChunkResult& result) {
    if (!result.output.empty()) {
      if (!std::exchange(started, true)) output.write(opening);
      output.write(result.output);
    }
    if (result.diagnostics.empty()) return;
    tell(result.diagnostics);
    status = BadInput;
  };
  run_pipeline(std::move(first), reader, jobs, {make_worker, deliver});

  if (!started && status != Done) return status;
  std::string closing;
  render::write_closing(closing, job.style);
  output.write(closing);
  output.commit();
  return status;
}

class Solve final : public Command {
 public:
  OptionList options() override {
    OptionList options = {
        {"INPUT", "",
         "A problem file, a .jsonl file with one problem a line, a folder of these, or - for "
         "standard input",
         &paths_},
        {"--answers-only", "", "Leave out the working", &answers_only_},
        {"--question-only", "", "Write the exam question, without its solution", &question_only_},
        {"--no-figures", "", "Leave out the pictures", &no_figures_},
        {"--detail", "DEPTH", "How much working to show", &detail_, {"brief", "normal", "full"}},
        {"--mistake", "NAME", "Make this slip on purpose; gradstep list mistakes names them",
         &mistake_},
        {"--every", "N", "Give a long run's table a row every N steps", WholeNumber{&every_, 1}}};
    problem_.add_to(options);
    output_.add_to(options);
    formula_.add_to(options);
    options.push_back({.name = "--jobs",
                       .value = "N",
                       .help = "Solve N problems at once (default: one a core)",
                       .target = WholeNumber{&jobs_, 1, 1024},
                       .letter = 'j'});
    return options;
  }

  std::vector<Example> examples() const override {
    return {
        {"A worked solution", "gradstep solve problem.json"},
        {"A formula needs no file",
         "gradstep solve --loss '(w-3)^2' --start w=0 --rate 0.1 --steps 3"},
        {"One number, with another learning rate",
         "gradstep solve problem.json --set learning_rate=0.5 --ask w --format value"},
        {"As on paper, rounding each line", "gradstep solve problem.json --decimals 3 --carry"},
        {"A folder of problems as one answer key", "gradstep solve homework/ -o key.html"},
        {"A find-the-error exercise", "gradstep solve problem.json --mistake no-lookahead"},
        {"Answers for a script", "gradstep solve set.jsonl --format json --answers-only"},
    };
  }

  Status run() override {
    std::vector<Input> inputs = formula_.inputs(paths_);
    Output output(output_.path());
    for (const Input& input : inputs) output.protect(input.path);
    const render::Style style = output_.style(output);
    ProblemReader reader(std::move(inputs));
    return solve_all(reader,
                     {problem_.overrides(), solving(style), style, output,
                      mistake_.empty() ? nullptr : &check::slip_named(mistake_)},
                     output, jobs_ ? *jobs_ : usable_cores());
  }

 private:
  solution::Options solving(const render::Style& style) const {
    const Format format = style.format;
    solution::Options options = problem_.solving();
    if (question_only_ && answers_only_) {
      throw Error("give --question-only or --answers-only, not both");
    }
    if (question_only_ && !is_for_readers(format)) {
      throw Error("a question is written as text, markdown, latex or html");
    }
    options.document = is_for_readers(format) && !question_only_;
    const bool is_worked = options.document && !answers_only_;
    options.question = question_only_ || (is_worked && format != Format::Text);
    options.figures = is_worked && !no_figures_ && render::draws_figures(style);
    options.sketch = is_worked && !no_figures_ && format == Format::Text;
    options.in_full = format == Format::Json || format == Format::Csv;
    options.lines = format == Format::Json && !answers_only_;
    options.working = (options.document || options.lines) && !answers_only_;
    if (detail_ == "brief") options.detail = solution::Detail::Brief;
    if (detail_ == "full") options.detail = solution::Detail::Full;
    options.every = every_.value_or(0);
    return options;
  }

  std::vector<std::string> paths_;
  bool answers_only_ = false;
  bool question_only_ = false;
  bool no_figures_ = false;
  std::string detail_;
  std::string mistake_;
  std::optional<std::int64_t> every_;
  std::optional<std::int64_t> jobs_;
  ProblemOptions problem_;
  OutputOptions output_{{"text", "markdown", "latex", "html", "json", "csv", "value"}};
  FormulaOptions formula_;
};

}  // namespace

std::unique_ptr<Command> solve_command() {
  return std::make_unique<Solve>();
}

}  // namespace gradstep::cli
