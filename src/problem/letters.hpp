// The `letters` of a problem: numbers, vectors, matrices and functions that have no value.
#pragma once

#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "problem/problem.hpp"

namespace gradstep::problem {

inline constexpr std::size_t max_letters = 200;

/// One declaration, or several with commas between them: "W[m,n], x[n], f()". Throws Error.
std::vector<Letter> parse_letters(const Text& typed);

/// Reads `letters`, and leaves `root` as the other readers need it: without the columns of `data`
/// that are letters, and with an object for any list of names in `parameters`.
std::vector<Letter> take_letters(Json& root);

/// Gives the structure these letters, and one more for each name that is only a size.
void add_letters(Structure& structure, std::vector<Letter> letters);

/// Declares more letters in `root`. They take the place of any numbers that it has for them.
void declare_letters(Json& root, const Text& typed);

}  // namespace gradstep::problem
