// Solutions in any format, among them those for scripts and spreadsheets: JSON Lines, CSV and bare
// values. Every function appends to `out`.
#pragma once

#include "render/render.hpp"
#include "solve/compare.hpp"

namespace gradstep::exporting {

/// What stands once before all solutions: a document's opening, or the CSV header.
void write_solutions_opening(std::string& out, const render::Style& style, std::string_view title);

/// One solved problem. `with_lines` adds the working to JSON; `number` is as for a document.
void write_solution(std::string& out, std::string_view source_name,
                    const solution::Solution& solution, const render::Style& style, bool with_lines,
                    std::size_t number = 0);

/// The JSON line of a problem that failed.
void write_error_json(std::string& out, std::string_view source_name, std::string_view message,
                      std::string_view hint, std::size_t line, std::size_t column);

/// One line of JSON, whose answers have the form of a solution's.
void write_json_comparison(std::string& out, std::string_view source_name,
                           const solve::Comparison& comparison);

}  // namespace gradstep::exporting
