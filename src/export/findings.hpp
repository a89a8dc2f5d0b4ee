// One student's findings as JSON.
#pragma once

#include "base/json_writer.hpp"
#include "check/finding.hpp"

namespace gradstep::exporting {

/// The members "results" and "first_wrong" of the open object. With `hint`, no right value.
void write_results(JsonWriter& json, const check::Findings& findings, bool hint);

}  // namespace gradstep::exporting
