// Class labels, and the places in `Structure::classes` that they stand for.
#pragma once

#include <string>
#include <vector>

#include "base/json.hpp"
#include "problem/problem.hpp"
#include "problem/values.hpp"

namespace gradstep::problem {

/// Fills `classes` and `classes_are_numbers` from the list in the file.
void read_classes(const Json& json, Structure& structure);

/// A number or a string as a label. Numbers come in JSON's spelling.
Text read_label(const Json& json);

/// The different labels in sorted order. Refuses two that differ only in letter case.
std::vector<std::string> sorted_classes(const std::vector<Text>& labels);

/// Stores each label's place among the classes, as a vector. A label may differ from its class in
/// letter case, or as 1.0 does from 1.
Value store_labels(const std::vector<Text>& labels, const std::vector<std::string>& classes,
                   Span span, Numbers& numbers);

}  // namespace gradstep::problem
