// From what a cell holds to what the checker reads: one text for each ask.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "solution/solution.hpp"

namespace gradstep::marking {

/// The gaps of Moodle's "part 1: 42; part 2: "; none for any other text.
std::vector<std::string> cloze_gaps(const std::string& text);

/// A list in one cell, such as "0.5; [1, 2]" or "b = 1, w = 2", as a text for each of `answers`.
/// Nothing if it cannot be told which value is whose.
std::optional<std::vector<std::string>> split_among(
    const std::string& text, std::span<const solution::Answer* const> answers, bool decimal_commas);

/// One answer of `entries` numbers without what a spreadsheet or a site made of it: (0.06) is
/// -0.06, 2,434 is 2.434 where the table has decimal commas, and an option loses its LaTeX.
std::string as_typed_alone(std::string text, const solution::Answer& right, std::size_t entries,
                           bool decimal_commas);

/// 1 for "B", "(b)" or "B) 0.25".
std::optional<std::size_t> option_in(std::string_view text);

/// The points in "1.5", "1,5" or "1.50 / 2".
std::optional<double> points_in(std::string_view text);

}  // namespace gradstep::marking
