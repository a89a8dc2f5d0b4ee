// Editing a problem's JSON tree by name, before it is loaded.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "problem/load.hpp"

namespace gradstep::problem {

/// The keys that lead from the top of a problem to one value.
using Path = std::vector<std::string>;

/// Where a name belongs: a parameter, a given, an optimizer's key or state, or a key of the
/// problem, whether or not the file has it yet. A dotted name is a path itself. Throws an Error at
/// the name.
Path path_of(const Json& root, const Text& name);

/// Whether two keys name one thing, as "θ" and "theta" do.
bool is_same_key(const std::string& one, const std::string& other);

/// Puts a value at the end of a path, adding the objects on the way. A list's entries count from 1.
void set_at(Json& root, const Path& path, Json value);

/// What is put in has its span in the option that gave it. Throws Error.
void apply_overrides(Json& root, const Overrides& overrides);

/// For a span that is in an option: a line such as `ask` 'grad(w)', and the span's place in it.
Text option_at(const Overrides& overrides, Span span);

}  // namespace gradstep::problem
