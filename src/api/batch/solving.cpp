#include "api/batch/solving.hpp"

#include <fmt/format.h>

#include "api/batch/pipeline.hpp"
#include "api/batch/solver_cache.hpp"
#include "api/output_options.hpp"
#include "check/exercise.hpp"
#include "export/data.hpp"
#include "question/question.hpp"
#include "render/drawn_formulas.hpp"

namespace gradstep::api {
namespace {

class ChunkSolver {
 public:
  ChunkSolver(const BatchJob& job, solution::Options solving, bool numbered)
      : job_(job),
        style_(job.style),
        numbered_(numbered),
        cache_(job.host, job.overrides, std::move(solving)) {
    style_.drawn = &drawn_;
  }
  ChunkSolver(const ChunkSolver&) = delete;
  ChunkSolver& operator=(const ChunkSolver&) = delete;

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
        write(solution_of(chunk, piece), number, result);
      } catch (const Stopped&) {
        throw;
      } catch (const std::exception& failure) {
        result.output.resize(kept);
        write_error(as_error(failure), chunk.source_of(piece), result);
      }
      ++number;
    }
  }

 private:
  solution::Solution solution_of(const Chunk& chunk, const Chunk::Piece& piece) {
    solution::Solution right = cache_.solve(chunk, piece);
    if (job_.slip == nullptr) return right;
    const problem::Problem problem =
        problem::load(chunk.source_of(piece), chunk.input->folder(job_.host), job_.overrides);
    return check::solve_with(*job_.slip, problem, job_.solving);
  }

  void write(solution::Solution solved, std::size_t number, ChunkResult& result) const {
    if (!numbered_ && !job_.title.empty()) solved.title = solved.document.title = job_.title;
    if (!solved.question.sections.empty()) question::open_with_question(solved);
    if (number == 1 && !numbered_ && is_for_readers(style_.format)) {
      render::write_opening(result.output, style_, solved.title);
    }
    exporting::write_solution(result.output, label_, solved, style_, job_.solving.lines,
                              numbered_ ? number : 0);
    const bool has_no_room =
        style_.format == render::Format::Value || style_.format == render::Format::Csv;
    if (has_no_room && !solved.unproved.empty()) {
      result.notices.push_back(fmt::format("{}: {}", label_, solved.unproved));
    }
  }

  Error as_error(const std::exception& failure) {
    if (const auto* error = dynamic_cast<const Error*>(&failure)) return *error;
    cache_.clear();
    if (dynamic_cast<const std::bad_alloc*>(&failure) != nullptr) {
      return Error("this problem needs more memory than there is", {},
                   "`answers-only` needs less, and so does `jobs` 1");
    }
    return Error(fmt::format("a fault in gradstep itself: {}", failure.what()), {},
                 "please report it, with this problem");
  }

  void write_error(const Error& raised, Source source, ChunkResult& result) const {
    Error& error = result.errors.emplace_back(in_host_words(raised, job_.host, job_.overrides));
    if (!error.source) error.source = std::make_shared<const Source>(std::move(source));
    if (style_.format == render::Format::Json) {
      exporting::write_error_json(result.output, label_, error);
    }
  }

  const BatchJob& job_;
  render::DrawnFormulas drawn_;
  render::Style style_;
  bool numbered_;
  SolverCache cache_;
  std::string label_;  ///< "set.jsonl:12"
};

}  // namespace

Status solve_all(std::vector<Input> inputs, const BatchJob& job, Output& output) {
  ProblemReader reader(job.host, std::move(inputs));
  Chunk first;
  reader.read(first, 1);
  // Problems are numbered if there are several, and a pipe that stays open counts as several.
  constexpr int patience_ms = 1000;
  const bool for_readers = is_for_readers(job.style.format);
  const bool numbered = for_readers && (reader.more_ready(patience_ms) || !reader.at_end());

  // A lone problem's document opens with its title, so its solver writes that opening.
  std::string opening;
  if (numbered || !for_readers) {
    exporting::write_solutions_opening(opening, job.style,
                                       !job.title.empty()     ? job.title
                                       : job.solving.document ? "Solutions"
                                                              : "Questions");
    if (numbered && !job.title.empty()) {
      render::Style heading = job.style;
      // A fragment of LaTeX gets its macros with the first problem.
      heading.fragment = false;
      render::write_document(opening, {job.title}, heading);
      opening += '\n';
    }
  }
  const auto make_worker = [&](std::size_t threads) -> Worker {
    solution::Options solving = job.solving;
    solving.threads = threads;
    return [solver = std::make_shared<ChunkSolver>(job, std::move(solving), numbered)](
               const Chunk& chunk, ChunkResult& result) { solver->solve(chunk, result); };
  };
  bool started = false;
  std::size_t done = 0;
  Status status = Done;
  const auto deliver = [&](const ChunkResult& result) {
    if (!result.output.empty()) {
      if (!std::exchange(started, true)) output.write(opening);
      output.write(result.output);
    }
    for (const std::string& notice : result.notices) job.host.notify(notice);
    for (const Error& error : result.errors) job.host.report(error);
    if (!result.errors.empty()) status = BadInput;
    job.host.progress({.problems = done += result.problems});
  };
  run_pipeline(std::move(first), reader, job.threads, {make_worker, deliver});

  if (!started && status != Done) return status;
  std::string closing;
  render::write_closing(closing, job.style);
  output.write(closing);
  output.commit();
  return status;
}

}  // namespace gradstep::api
