// An exam on paper, for graders, and for quiz sites. Each writer hands its text on piece by piece.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "generate/exam.hpp"
#include "generate/record.hpp"
#include "render/render.hpp"

namespace gradstep::exporting {

using Sink = std::function<void(std::string_view)>;

/// Markdown, LaTeX or HTML: every version's sheet if `with_sheets`, then the keys that `items` asks
/// for.
void write_paper(const Sink& sink, generate::Exam& exam, const generate::ItemStyle& items,
                 const render::Style& style, bool with_sheets);

/// A row for each version and a column for each ask, as `gradstep check --class` reads them.
void write_answer_table(const Sink& sink, generate::Exam& exam, generate::ItemStyle items,
                        const render::Style& style);

/// A header alone, with a column for each part of one version.
std::string blank_responses(std::span<const generate::Item> items);

/// For the record of a multiple-choice exam.
std::vector<generate::RecordedOptions> recorded_options(const generate::Item& item);

/// Moodle XML, with a category for each problem.
void write_moodle(const Sink& sink, generate::Exam& exam, generate::ItemStyle items);

/// A zip file of QTI 1.2 for Canvas, with a group of variants for each number asked.
void write_qti(const Sink& sink, generate::Exam& exam, generate::ItemStyle items);

}  // namespace gradstep::exporting
