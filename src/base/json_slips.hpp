// Names the slip that stopped the JSON parser, in the words of someone who typed the file.
#pragma once

#include <string_view>

#include "base/json.hpp"

namespace gradstep {

/// How far the parser had come.
struct JsonProgress {
  std::string_view text;
  Span last_token;   ///< The last key, value or bracket that it accepted, if any.
  const Json* open;  ///< The innermost array or object that is not closed, if any.
  bool after_key;
};

Error explain_slip(const JsonProgress& progress);

}  // namespace gradstep
