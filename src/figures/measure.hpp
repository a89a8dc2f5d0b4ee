// The room that a label needs, in whichever of the formats' fonts is the widest.
#pragma once

#include "document/figure.hpp"

namespace gradstep::figures {

/// In points. Formulas are measured as set on one line.
double width_of(const document::Prose& text);

/// Whether a formula is low enough for a label: no matrix, sum or stacked fraction.
bool is_flat(const formula::Expr& expr);

/// A coordinate or a level, to at most this many significant digits.
formula::Expr short_number(double value, int digits);

/// Users' text, cut to a length that a picture has room for.
std::string shortened(std::string_view text);

}  // namespace gradstep::figures
