// Reading one JSON value as the type that its key calls for. Each function throws a located Error.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "formula/parse.hpp"
#include "number/real.hpp"
#include "problem/keys.hpp"

namespace gradstep::problem {

/// `"steps" must be a whole number, not a list`
Error wrong_type(const Json& json, std::string_view expected, std::string hint = {});

/// As `did_you_mean`, but it also knows what other tools and courses call a key: "lr",
/// "iterations".
std::string suggest_key(std::string_view typed, const std::vector<std::string>& known);

/// `where` names the object, as in `unknown key "decimal" in "round"`.
Error unknown_key(const Text& key, std::string_view where, const std::vector<std::string>& known);

/// Requires an object with none but these keys.
void require_keys(const Json& json, Keys keys, std::string_view where);

const Json& required_member(const Json& object, std::string_view key, std::string_view where);

/// Refuses an object that has both keys.
void refuse_both(const Json& object, std::string_view one, std::string_view other,
                 std::string hint);

/// An object's members. `example` shows one such object.
std::span<const Json> members_of(const Json& json, std::string_view example);

/// A list's entries, or the value itself if it is not a list.
std::span<const Json> one_or_many(const Json& json);

/// The decimal that a number holds, whether it is in quotes or not.
std::optional<std::string> decimal_in(const Json& json);
number::Real read_real(std::string_view decimal, Span span);

/// Trimmed, and not empty.
Text read_text(const Json& json);
Text read_name(const Text& typed);
bool read_flag(const Json& json);
std::int64_t read_whole(const Json& json, std::int64_t least, std::int64_t most);
/// The word's place among `words`.
std::size_t read_word(const Json& json, Words words);
/// From a number or a string.
formula::Expr read_formula(const Json& json);
/// "name = formula", where the name is required.
formula::Definition read_equation(const Text& typed);

}  // namespace gradstep::problem
