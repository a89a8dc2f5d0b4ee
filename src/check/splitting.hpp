// Parting a typed list into its entries. A comma may also be a decimal point, and a space may stand
// inside a calculation, so the number of entries that is wanted decides between the readings.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gradstep::check {

/// Round brackets that hold a list become square ones, and so may those round the whole text. Those
/// of a function or of a calculation stay.
std::string with_square_brackets(std::string_view typed, bool takes_outermost);

/// The readings with `count` entries, likeliest first; if there are none, the usual readings.
std::vector<std::vector<std::string>> splittings(std::string_view text, std::size_t count,
                                                 bool are_labels);

}  // namespace gradstep::check
