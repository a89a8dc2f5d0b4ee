// Solutions in any format, among them those for scripts and spreadsheets: JSON Lines, CSV and bare
// values. Every function appends to `out`.
#pragma once

#include <span>

#include "base/json_writer.hpp"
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
void write_error_json(std::string& out, std::string_view source_name, const Error& error);
/// Its message and hint, and its line and column if it has a source.
void write_error_members(JsonWriter& json, const Error& error);

/// A tensor as nested lists, where `write_entry(i)` writes entry i.
void write_nested(JsonWriter& json, std::span<const std::size_t> shape, const auto& write_entry,
                  std::size_t first = 0) {
  if (shape.empty()) return write_entry(first);
  json.array([&] {
    for (std::size_t i = 0; i < shape[0]; ++i) {
      write_nested(json, shape.subspan(1), write_entry, first * shape[0] + i);
    }
  });
}

/// One line of JSON, whose answers have the form of a solution's.
void write_json_comparison(std::string& out, std::string_view source_name,
                           const solve::Comparison& comparison);

}  // namespace gradstep::exporting
