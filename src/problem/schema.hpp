// The JSON Schema of a problem file, with which editors complete and check it.
#pragma once

#include <string>

namespace gradstep::problem {

/// Draft 7, one definition a line, ending with a line break.
std::string json_schema();

}  // namespace gradstep::problem
