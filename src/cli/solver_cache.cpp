#include "cli/solver_cache.hpp"

#include <utility>

#include "problem/pattern.hpp"

namespace gradstep::cli {
namespace {

constexpr std::size_t max_entries = 128;
/// A solver's working memory grows with its problem, so large problems fill the cache sooner.
constexpr std::size_t max_numbers = 20'000;

}  // namespace

struct SolverCache::Entry {
  problem::Pattern pattern;
  solve::Solver solver;
};

SolverCache::SolverCache(problem::Overrides overrides, solution::Options options)
    : overrides_(std::move(overrides)), options_(std::move(options)) {}

SolverCache::~SolverCache() = default;

void SolverCache::clear() {
  entries_.clear();
  numbers_held_ = 0;
  recent_ = nullptr;
}

bool SolverCache::recognise(std::string_view text) {
  if (recent_ != nullptr && recent_->pattern.match(text, matched_)) return true;
  const auto found = entries_.find(problem::skeleton_hash(text));
  if (found == entries_.end()) return false;
  recent_ = found->second.get();
  return recent_->pattern.match(text, matched_);
}

solution::Solution SolverCache::load_and_solve(const Source& source) {
  if (entries_.size() >= max_entries || numbers_held_ > max_numbers) clear();
  problem::Pattern pattern = problem::Pattern::load(source, folder_, overrides_);
  new_structure_ = pattern.problem().structure;
  solve::Solver solver(new_structure_, options_);
  std::unique_ptr<Entry>& entry = entries_[problem::skeleton_hash(source.text)];
  entry = std::make_unique<Entry>(Entry{std::move(pattern), std::move(solver)});
  recent_ = entry.get();
  numbers_held_ += entry->pattern.problem().numbers.size();
  return entry->solver.solve(entry->pattern.problem());
}

solution::Solution SolverCache::solve(const Chunk& chunk, const Chunk::Piece& piece) {
  if (std::exchange(input_, chunk.input) != chunk.input && input_->folder() != folder_) {
    clear();
    folder_ = input_->folder();
  }
  try {
    if (recognise(chunk.text_of(piece))) return recent_->solver.solve(matched_);
  } catch (const Error&) {
    // Its span belongs to the text that the pattern came from. Loading this one mends that.
    return load_and_solve(chunk.source_of(piece));
  }
  return load_and_solve(chunk.source_of(piece));
}

}  // namespace gradstep::cli
