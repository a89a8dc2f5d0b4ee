#include "export/exam_paper.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "export/exam_wording.hpp"
#include "render/writers.hpp"

namespace gradstep::exporting {
namespace {

using document::Document;
using document::Section;
using generate::Asked;
using generate::Item;
using generate::Part;
using generate::points_text;

/// The right letters, and where each wrong option comes from.
Section explain_options(const Item& item) {
  document::Table table{.header = {{"Part"}, {"Option"}, {"Value"}, {"Source"}}};
  std::string letters;
  for (const Part& part : item.parts) {
    for (const Asked& asked : part.asks) {
      if (asked.options.empty()) continue;
      letters += fmt::format("{}{} {}", letters.empty() ? "" : ", ", part.letter,
                             letter_of_right(asked.options));
      for (std::size_t place = 0; place < asked.options.size(); ++place) {
        const generate::Option& option = asked.options[place];
        const std::string source = option.is_right       ? "right"
                                   : option.slip.empty() ? "made up: no slip gives it"
                                                         : "slip: " + option.slip;
        table.rows.push_back({{place == 0 ? part.letter : ""},
                              {letter_of_option(place)},
                              value_of(option, asked.answer.shape),
                              {source}});
      }
    }
  }
  return {.heading = "Options",
          .why = {"Right: " + std::string(trim(letters)) + "."},
          .blocks = {std::move(table)}};
}

/// A box for an answer, in millimetres.
struct BoxShape {
  std::size_t rows = 1;
  std::size_t columns = 1;
  std::size_t width = 30;
  std::size_t height = 9;
};

/// A cell for each entry, as the entries stand; or one large box where they are too many.
BoxShape box_shape(const solution::Answer& answer) {
  constexpr std::size_t most_columns = 6, most_rows = 8;
  const std::size_t entries = answer.entries.size();
  if (entries == 0) return {1, 1, 110, 14};
  if (entries == 1) return {};
  const std::size_t columns = answer.shape.back();
  if (columns > most_columns || entries / columns > most_rows) return {1, 1, 120, 40};
  return {entries / columns, columns, 20, 9};
}

}  // namespace

PaperWriter::PaperWriter(Sink sink, const generate::Exam& exam, render::Style style)
    : sink_(std::move(sink)),
      exam_(exam),
      style_(std::move(style)),
      markup_(page_markup(style_.format)) {
  style_.letter_paper = exam.settings.letter_paper;
  style_.preamble = exam.settings.preamble;
  render::write_opening(out_, style_, exam.title().empty() ? "Exam" : exam.title());
  if (style_.fragment && style_.format == render::Format::Latex) render::write_latex_macros(out_);
  out_ += markup_.definitions;
  if (style_.format == render::Format::Html && exam.settings.is_exam_file)
    put("<style>@page { size: #; }</style>\n", {style_.letter_paper ? "letter" : "A4"});
}

std::string PaperWriter::with(std::string_view markup,
                              std::initializer_list<std::string_view> filled) {
  std::string out;
  for (const std::string_view text : filled) {
    const std::size_t place = markup.find('#');
    if (place == std::string_view::npos) break;
    (out += markup.substr(0, place)) += text;
    markup.remove_prefix(place + 1);
  }
  return out += markup;
}

void PaperWriter::put(std::string_view markup, std::initializer_list<std::string_view> filled) {
  out_ += with(markup, filled);
}

std::string PaperWriter::escaped(std::string_view words) const {
  std::string out;
  markup_.escape(out, words);
  return out;
}

std::string PaperWriter::set(const document::Prose& prose) const {
  std::string out;
  render::write_prose(out, prose, style_.format);
  return out;
}

std::string PaperWriter::set(const Document& document) const {
  std::string out;
  render::write_document(out, document, {style_.format});
  return out;
}

void PaperWriter::start_pages(const std::string& label, const std::string& name,
                              std::size_t likely) {
  if (std::exchange(started_, true)) put(markup_.new_page);
  put(markup_.first_page, {label, escaped(name), std::to_string(likely), label});
}

void PaperWriter::end_pages(const std::string& label) {
  put(markup_.last_page, {label});
  sink_(std::exchange(out_, {}));
}

void PaperWriter::cover(const std::string& version, Items items) {
  put(markup_.cover, {escaped(exam_.title()), escaped(version)});
  if (!exam_.settings.instructions.empty())
    out_ += set(Document{{}, {{.heading = "Instructions", .blocks = exam_.settings.instructions}}});
  std::string rows;
  double total = 0;
  for (std::size_t i = 0; i < items.size(); ++i) {
    rows += with(markup_.points_row,
                 {std::to_string(i + 1), escaped(items[i].title), points_text(items[i].points())});
    total += items[i].points();
  }
  put(markup_.points_table, {rows + with(markup_.points_row, {"Total", "", points_text(total)})});
}

std::string PaperWriter::options_of(const Part& part) const {
  std::string out;
  for (const Asked& asked : part.asks) {
    std::string options = part.asks.size() > 1 ? set(asked.name) + ": " : "";
    for (std::size_t place = 0; place < asked.options.size(); ++place) {
      options += with(markup_.option, {letter_of_option(place),
                                       set(value_of(asked.options[place], asked.answer.shape))});
    }
    if (!asked.options.empty()) out += with(markup_.options, {options});
  }
  return out;
}

std::string PaperWriter::box_for(const Asked& asked, bool is_alone) const {
  const BoxShape shape = box_shape(asked.answer);
  std::string cells, rows;
  for (std::size_t i = 0; i < shape.columns; ++i)
    cells += with(markup_.cell, {std::to_string(shape.width), std::to_string(shape.height)});
  for (std::size_t i = 0; i < shape.rows; ++i) rows += with(markup_.box_row, {cells});
  document::Prose name = asked.name;
  name.emplace_back(is_symbol(asked.name) ? " =" : ":");
  return with(markup_.box, {is_symbol(asked.name) || !is_alone ? set(name) : "", rows});
}

void PaperWriter::part(const Part& part, bool shows_points) {
  const std::string text = set(Document{{}, {{.why = part.opening, .blocks = part.further}}});
  put(markup_.part, {part.letter, text + options_of(part),
                     shows_points ? escaped("[" + solve::points_in_words(part.points) + "]") : ""});
  if (part.asks.empty()) {
    for (int line = 0; line < std::clamp(2 * part.points, 3.0, 10.0); ++line)
      put(markup_.ruled_line);
    return;
  }
  // More points stand for more work. What is left of the page is shared in the same way.
  const double work = std::clamp(part.points, 1.0, 8.0);
  put(markup_.room, {points_text(shows_points ? 3 * work : 0), points_text(work)});
  std::string boxes;
  for (const Asked& asked : part.asks) {
    if (asked.options.empty()) boxes += box_for(asked, part.asks.size() == 1);
  }
  if (!boxes.empty()) put(markup_.boxes, {boxes});
}

void PaperWriter::sheet(std::size_t version, Items items) {
  const bool has_cover = exam_.settings.is_exam_file;
  const std::string name = fmt::format("Version {}", version);
  const std::string label = fmt::format("sheet{}", version);
  start_pages(label, name, items.size() + (has_cover ? 1 : 0));
  if (has_cover) {
    cover(name, items);
  } else {
    put(markup_.head, {escaped(exam_.title() == items[0].title ? "" : exam_.title()), name});
  }
  for (std::size_t problem = 0; problem < items.size(); ++problem) {
    const Item& item = items[problem];
    if (problem > 0 || has_cover) {
      put(markup_.new_page);
      put(markup_.page_name, {name});
    }
    const bool shows_points = has_cover || item.has_points;
    Document question{items.size() > 1 || has_cover ? problem_name(exam_, problem) : item.title,
                      {{.blocks = item.statement}}};
    if (shows_points && !question.title.empty())
      question.title += " (" + solve::points_in_words(item.points()) + ")";
    if (exam_.settings.choices > 0) {
      question.sections[0].blocks.emplace_back(document::Paragraph{
          {item.parts.size() == 1 ? "Circle one letter." : "Circle one letter in each row."}});
    }
    put(markup_.question_start);
    out_ += set(question);
    for (const Part& each : item.parts) part(each, shows_points);
    put(markup_.question_end);
  }
  end_pages(label);
}

void PaperWriter::key(std::size_t version, Items items, bool own_pages) {
  const std::string label = fmt::format("key{}", own_pages ? version : 0);
  if (own_pages || version == 1) {
    start_pages(
        label,
        fmt::format("Key{}, seed {}", own_pages ? fmt::format(" to version {}", version) : "",
                    exam_.settings.seed),
        1);
  }
  for (std::size_t problem = 0; problem < items.size(); ++problem) {
    Document key = items[problem].key;
    key.title = fmt::format("Key to version {}. {}", version, problem_name(exam_, problem));
    if (exam_.settings.choices > 0) key.sections.push_back(explain_options(items[problem]));
    (out_ += '\n') += set(key);
  }
  if (own_pages || version == exam_.versions()) return end_pages(label);
  sink_(std::exchange(out_, {}));
}

void PaperWriter::finish() {
  render::write_closing(out_, style_);
  sink_(std::exchange(out_, {}));
}

// All sheets come before all keys, so that the first pages can be handed out as they are.
void write_paper(const Sink& sink, generate::Exam& exam, const generate::ItemStyle& items,
                 const render::Style& style, bool with_sheets) {
  PaperWriter writer(sink, exam, style);
  generate::ItemStyle keyless = items;
  keyless.key = generate::Key::None;
  const std::size_t threads = items.printing.threads;
  if (with_sheets) {
    exam.for_each_version(keyless, threads, [&](std::size_t version, const auto& all) {
      writer.sheet(version, all);
    });
  }
  if (items.key != generate::Key::None) {
    exam.for_each_version(items, threads, [&](std::size_t version, const auto& all) {
      writer.key(version, all, items.key == generate::Key::Worked || items.choices > 0);
    });
  }
  writer.finish();
}

}  // namespace gradstep::exporting
