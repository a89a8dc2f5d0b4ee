// The leaves of a formula in each notation: names, words, and scripts on one line.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "render/spellings.hpp"

namespace gradstep::render {

/// A name taken whole: a letter in italics, a Greek letter, or a longer name upright.
void append_name(std::string& out, std::string_view name, Notation notation);

void append_word(std::string& out, std::string_view word, Notation notation);

enum class Script { Index, Mark, Exponent };

/// Turns the end of `out`, from `start`, into a script of a linear notation: in small Unicode
/// characters where they read well, and otherwise after "_" or "^".
void finish_script(std::string& out, std::size_t start, Script script, Notation notation);

}  // namespace gradstep::render
