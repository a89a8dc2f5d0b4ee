// The writers of figures, and what they share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "document/figure.hpp"

namespace gradstep::render {

/// A whole image on white paper, or an element of a page whose style sheet may recolour it.
void write_svg(std::string& out, const document::Figure& figure, bool standalone);
void write_tikz(std::string& out, const document::Figure& figure);
/// Rows of characters, for a figure made for the terminal.
std::vector<std::string> sketch_rows(const document::Figure& figure, bool ascii);

/// In the order of solution::Ink. The last six stay apart for colour-blind readers.
inline constexpr std::string_view ink_colours[] = {"1C2128", "68727E", "FFFFFF", "1C5D99", "C2410C",
                                                   "0B7F5C", "9A4A9C", "A07800", "3AA0C9"};

/// Appends a length to a tenth of a point.
void append_length(std::string& out, double points);

/// The figure's shapes, with each arrow as its shaft and the triangle of its head.
std::vector<document::Shape> plain_shapes(const document::Figure& figure);

}  // namespace gradstep::render
