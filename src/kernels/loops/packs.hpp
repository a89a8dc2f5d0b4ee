// The loops in this folder are written once, over an `Arithmetic`: a struct that says how numbers
// are moved and combined, `width` neighbours (a `Pack`) at a time. It provides
//
//   load(place, count), store(place, pack, count)   `count` numbers; a short load is padded with 0
//   spread(number)                                  a pack of copies
//   total(pack)                                     the sum of its numbers
//   store_totals(place, packs, add)                 writes or adds the totals of a tile's row
//   max(a, b), min(a, b), peak(a, b)                peak may return either of two close values
//   mark_extremes(operation, out, row, count)       1 where a row has its Max or Min, else 0
//   tile_width                                      packs side by side in a matrix product's tile
//
// Packs have the four operators, and sums start from Pack{}: adding a Real to an exact 0 gives that
// very Real, so a sum of one term keeps its identity.
//
// Everything here must depend on the Arithmetic. Each instruction set has its own, which keeps the
// linker from taking one set's copy of a function for another's.
#pragma once

#include <cstddef>
#include <utility>

namespace gradstep::kernels::loops {

/// The count of a pack that is known, when compiling, to be full.
struct Full {};

/// `size` places, `stride` apart.
template <class Number>
struct Strided {
  const Number* first;
  std::size_t size;
  std::size_t stride;
};

/// Calls visit(start, count) for the packs that cover `size` numbers.
template <class Arithmetic, class Visit>
[[gnu::always_inline]] inline void for_each_pack(std::size_t size, Visit visit) {
  std::size_t start = 0;
  for (; start + Arithmetic::width <= size; start += Arithmetic::width) visit(start, Full{});
  if constexpr (Arithmetic::width > 1) {
    if (start < size) visit(start, size - start);
  }
}

/// A pack from `start` on if the operand `moves` along the run, otherwise copies of its one number.
template <class Arithmetic, class Number, class Count>
[[gnu::always_inline]] inline decltype(auto) read(const Number* run, bool moves, std::size_t start,
                                                  Count count) {
  return moves ? Arithmetic::load(run + start, count) : Arithmetic::spread(*run);
}

/// The part of an Arithmetic that is the same wherever a pack is a single number.
template <class Arithmetic, class Value>
struct OneAtATime {
  using Number = Value;
  using Pack = Value;
  static constexpr std::size_t width = 1;
  static constexpr std::size_t tile_width = 1;

  static const Value& load(const Value* place, Full) { return *place; }
  static void store(Value* place, Value value, Full) { *place = std::move(value); }
  static const Value& spread(const Value& value) { return value; }
  static const Value& total(const Value& value) { return value; }
  static void store_totals(Value* place, const Value (&sums)[1], bool add) {
    *place = add ? *place + sums[0] : sums[0];
  }
};

}  // namespace gradstep::kernels::loops
