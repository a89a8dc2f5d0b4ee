// What has been planned for the structures of recent problems. A text that differs from an earlier
// one only in its numbers is neither parsed nor planned again.
#pragma once

#include <memory>
#include <unordered_map>

#include "problem/problem_template.hpp"

namespace gradstep::problem {

template <class Planned>
class StructureCache {
 public:
  /// If the text has a known structure, makes `problem` its problem and returns what was planned.
  std::shared_ptr<Planned> find(std::string_view text, Problem& problem) {
    if (recent_ != nullptr && recent_->loaded.match(text, problem)) return recent_->planned;
    const auto [first, last] = entries_.equal_range(skeleton_hash(text));
    for (auto entry = first; entry != last; ++entry) {
      if (!entry->second.loaded.match(text, problem)) continue;
      recent_ = &entry->second;
      return recent_->planned;
    }
    return nullptr;
  }

  /// `loaded` comes from `text`. A full cache starts again. Returns the problem, which lasts
  /// until the next change.
  const Problem& add(std::string_view text, ProblemTemplate loaded,
                     std::shared_ptr<Planned> planned) {
    // Working memory grows with a problem, so large problems fill the cache sooner.
    constexpr std::size_t most_entries = 128, most_numbers = 20'000;
    if (entries_.size() >= most_entries || numbers_held_ > most_numbers) clear();
    numbers_held_ += loaded.problem().numbers.size();
    recent_ = &entries_.emplace(skeleton_hash(text), Entry{std::move(loaded), std::move(planned)})
                   ->second;
    return recent_->loaded.problem();
  }

  void clear() {
    entries_.clear();
    numbers_held_ = 0;
    recent_ = nullptr;
  }

 private:
  struct Entry {
    ProblemTemplate loaded;
    std::shared_ptr<Planned> planned;
  };

  std::unordered_multimap<std::size_t, Entry> entries_;
  std::size_t numbers_held_ = 0;
  const Entry* recent_ = nullptr;
};

}  // namespace gradstep::problem
