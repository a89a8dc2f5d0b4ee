// Places in JSON strings that hold escapes.
#pragma once

#include <string_view>

#include "base/error.hpp"

namespace gradstep {

/// A span into a JSON string counts the bytes of its content. This gives the bytes of `text` that
/// it stands for, which differ after an escape such as \u03b8. Any other span stays as it is.
Span span_as_typed(std::string_view text, Span span);

}  // namespace gradstep
