// Arrays of numbers that start on a cache line, so that no vector register straddles two.
#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace gradstep::engine {

inline constexpr std::size_t cache_line = 64;

template <class Number>
struct LineAllocator {
  using value_type = Number;

  Number* allocate(std::size_t count) {
    return static_cast<Number*>(operator new (count * sizeof(Number),
                                              std::align_val_t{cache_line}));
  }
  void deallocate(Number* first, std::size_t) {
    operator delete (first, std::align_val_t{cache_line});
  }
  bool operator==(const LineAllocator&) const = default;
};

template <class Number>
using Memory = std::vector<Number, LineAllocator<Number>>;

}  // namespace gradstep::engine
