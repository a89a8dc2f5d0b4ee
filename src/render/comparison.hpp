// A comparison of conventions, for scripts.
#pragma once

#include <string>
#include <string_view>

#include "solution/compare.hpp"

namespace gradstep::render {

/// data.cpp: appends one line of JSON, whose answers have the form of a solution's.
void write_json_comparison(std::string& out, std::string_view source_name,
                           const solution::Comparison& comparison);

}  // namespace gradstep::render
