// The parts of a problem's JSON tree that a name in `vary` stands for: "w", "W1[2,1]", "test.x".
#pragma once

#include <vector>

#include "base/json.hpp"

namespace gradstep::generate {

/// Adds a setting that the file leaves to its default, and writes "zeros(2, 3)" out as lists.
/// Throws an Error at the name if it stands for nothing that can vary.
void make_room(Json& root, const Text& name);

/// One value, or one for each sample. Call `make_room` first. Throws an Error at the name.
std::vector<Json*> targets_of(Json& root, const Text& name);

/// Whether the name stands for how the problem is worked, as opposed to numbers that go into it.
bool names_method(const Json& root, const Text& name);

/// The single values inside a value, in the file's order.
std::vector<Json*> entries_of(Json& value);

}  // namespace gradstep::generate
