// The readers of a problem file's larger sections. Each throws a located Error.
#pragma once

#include <vector>

#include "base/json.hpp"
#include "problem/load.hpp"
#include "problem/problem.hpp"
#include "problem/values.hpp"

namespace gradstep::problem {

/// `given`, `data` and `test` of the problem `root`, after `classes` and `dataset` have been read.
void read_samples(const Json& root, Structure& structure, Numbers& numbers);

/// Fills `dataset`, `data` and `test`, and `classes` if the targets are text.
void read_dataset(const Json& json, const Folder& folder, Structure& structure, Numbers& numbers);

/// With each `repeat` unrolled.
std::vector<formula::Definition> read_equations(const Json& json);

Optimizer read_optimizer(const Json& json, Numbers& numbers);

Architecture read_architecture(const Json& json, const SizeNames& names);

/// The givens that are whole numbers.
Bindings whole_givens(const Structure& structure, const Numbers& numbers);
/// Makes each given that decides a shape a part of the structure.
void fix_sizes(Structure& structure, Numbers& numbers);

/// Applies the overrides to `root` and reads it. `tokens` tells where the numbers stand.
Problem read_problem(Json& root, const Folder& folder, const Overrides& overrides,
                     std::vector<NumberToken>& tokens);

}  // namespace gradstep::problem
