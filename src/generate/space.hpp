// All the problems that a file's `vary` describes.
#pragma once

#include <cstdint>
#include <vector>

#include "generate/choices.hpp"
#include "generate/random.hpp"
#include "problem/problem.hpp"

namespace gradstep::generate {

inline constexpr std::size_t max_varied_entries = 10'000;

/// One problem of a space: for each varied entry, the place of its value among the choices.
using Draw = std::vector<std::uint64_t>;

class Space {
 public:
  /// One entry that varies, or one tensor that varies as a whole.
  struct Slot {
    Json* value;
    std::size_t choices;
    Text name;  ///< In `vary`.
    bool is_method;
  };

  /// `root` loads as a problem. Throws a located Error for a bad `vary` or `require`.
  explicit Space(Json root);
  Space(const Space&) = delete;
  Space& operator=(const Space&) = delete;
  ~Space() = default;

  /// How many problems there are, or UINT64_MAX if there are more.
  std::uint64_t size() const { return size_; }
  /// The place of `vary` in the file; unknown if there is none.
  Span span() const { return span_; }
  /// Whether more than numbers differ: an activation, an optimizer or the number of steps.
  bool varies_method() const { return varies_method_; }
  const std::vector<problem::Ask>& requirements() const { return requirements_; }

  /// One number from `random` for each entry, in the order of `vary` and then row by row.
  Draw draw(Random& random) const;
  /// The problem without `vary` and `require`, until the next call. Its spans are the file's.
  Json& problem(const Draw& draw);
  /// In the order of a draw.
  const std::vector<Slot>& slots() const { return slots_; }

 private:
  void add_slot(Json& value, const Text& name);

  Json root_;
  std::vector<Choices> choices_;
  std::vector<Slot> slots_;
  std::vector<problem::Ask> requirements_;
  std::uint64_t size_ = 1;
  bool varies_method_ = false;
  Span span_;
};

}  // namespace gradstep::generate
