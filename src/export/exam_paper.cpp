// Question sheets and their keys. All sheets come before all keys, so that the first pages can be
// handed out as they are.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "export/exam.hpp"
#include "export/exam_wording.hpp"
#include "render/escape.hpp"
#include "render/writers.hpp"
#include "solution/solution.hpp"

namespace gradstep::exporting {
namespace {

using document::Document;
using document::Prose;
using document::Section;
using generate::Item;
using generate::Part;
using render::Format;
using render::Style;

/// What a page needs beyond its documents. A "#" is a place for text.
struct Furniture {
  void (*escape)(std::string&, std::string_view);
  std::string_view new_page;
  std::string_view running_head;  ///< Starts a version's pages, and numbers them from 1.
  std::string_view head;          ///< With the exam's title and the version.
  std::string_view answers;       ///< Round the places for the answers.
  std::string_view line;          ///< For one number, with the ask's letter.
  std::string_view box;           ///< The same for a vector or a matrix.
  std::string_view room;          ///< To work in.
};

// clang-format off
constexpr Furniture latex_furniture{
    render::append_latex,
    "\\clearpage\n",
    // Under the class option twoside, this starts each version on a sheet of its own.
    "\\cleardoublepage\\setcounter{page}{1}\\pagestyle{myheadings}\\markboth{#}{#}\n",
    R"(\thispagestyle{empty}\parbox[b]{0.7\linewidth}{\raggedright\large\bfseries\strut #}\hfill
\fbox{\large\bfseries #}\par\bigskip
Name \hrulefill\quad Student number \rule{35mm}{0.4pt}\par
)",
    "\\begingroup\\raggedright\\baselineskip=10mm\\lineskiplimit=2mm\\lineskip=3mm\n#\\par\\endgroup\n",
    "\\mbox{\\makebox[2em][l]{#}\\rule{27mm}{0.4pt}}\\quad\n",
    "\\mbox{\\makebox[2em][l]{#}\\framebox[66.5mm]{\\rule{0pt}{16mm}}}\\quad\n",
    "\\par\\bigskip\\vbox to 70mm{\\hbox{\\bfseries Working}\\vss}\n"};

constexpr std::string_view html_page_break = "\n<div style=\"break-before: page\"></div>\n\n";

constexpr Furniture html_furniture{
    render::append_html,
    html_page_break,
    "",
    R"(<header><p style="display: flex; justify-content: space-between; gap: 1em; font-size: 1.2em">
<b>#</b> <b style="white-space: nowrap">#</b></p>
<p style="display: flex; gap: .5em; margin-top: 1.5em">
Name <span style="flex: 2; border-bottom: 1px solid"></span>
Student number <span style="flex: 1; border-bottom: 1px solid"></span></p></header>
)",
    "<div style=\"display: flex; flex-wrap: wrap; align-items: end; gap: 1.2em; margin: 1.5em 0\">\n#</div>\n",
    "<span style=\"width: 9em; border-bottom: 1px solid\">#</span>\n",
    "<span style=\"width: 19em; height: 5em; border: 1px solid\">&nbsp;#</span>\n",
    "<div style=\"height: 70mm; break-inside: avoid\"><b>Working</b></div>\n"};

constexpr Furniture markdown_furniture{
    render::append_markdown,
    html_page_break,
    "",
    R"(---

#

**#** &emsp; Name: \_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_ &emsp; Student number: \_\_\_\_\_\_\_\_\_\_

)",
    "\n#",
    R"(#&nbsp;\_\_\_\_\_\_\_\_\_\_\_\_ &emsp;
)",
    R"(#&nbsp;\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_ &emsp;
)",
    "\n**Working**\n\n<div style=\"height: 70mm\"></div>\n"};
// clang-format on

std::string letter_of_part(const Item& item, std::size_t part) {
  return item.parts.size() == 1 ? "" : solution::letter_of_ask(part);
}

/// Single values stand side by side, and vectors and matrices one below another.
void add_options(const Part& part, Section& section) {
  constexpr std::size_t in_a_row = 5;
  document::Table table;
  for (std::size_t place = 0; place < part.options.size(); ++place) {
    Prose value = value_of(part.options[place], part.answer.shape);
    value.insert(value.begin(), letter_of_option(place) + ") ");
    if (part.answer.entries.size() > 1) {
      section.blocks.emplace_back(document::Paragraph{std::move(value)});
      continue;
    }
    if (place % in_a_row == 0) table.rows.emplace_back();
    table.rows.back().push_back(std::move(value));
  }
  if (!table.rows.empty()) section.blocks.emplace_back(std::move(table));
}

/// Takes the place of the list of what to find.
Section list_options(const Item& item) {
  Section section{
      .blocks = {document::Paragraph{
          {item.parts.size() == 1 ? "Circle one letter." : "Circle one letter in each part."}}}};
  for (std::size_t i = 0; i < item.parts.size(); ++i) {
    const Part& part = item.parts[i];
    Prose wording = part.wording;
    if (item.parts.size() > 1) wording.insert(wording.begin(), letter_of_part(item, i) + " ");
    section.blocks.emplace_back(document::Paragraph{std::move(wording)});
    add_options(part, section);
  }
  return section;
}

/// The right letters, and where each wrong option comes from.
Section explain_options(const Item& item) {
  document::Table table{.header = {{"Part"}, {"Option"}, {"Value"}, {"Source"}}};
  std::string letters;
  for (std::size_t i = 0; i < item.parts.size(); ++i) {
    const Part& part = item.parts[i];
    if (part.options.empty()) continue;
    letters += fmt::format("{}{} {}", letters.empty() ? "" : ", ", letter_of_part(item, i),
                           letter_of_right(part.options));
    for (std::size_t place = 0; place < part.options.size(); ++place) {
      const generate::Option& option = part.options[place];
      const std::string source = option.is_right       ? "right"
                                 : option.slip.empty() ? "made up: no slip gives it"
                                                       : "slip: " + option.slip;
      table.rows.push_back({{place == 0 ? solution::letter_of_ask(i) : ""},
                            {letter_of_option(place)},
                            value_of(option, part.answer.shape),
                            {source}});
    }
  }
  return {.heading = "Options",
          .why = {"Right: " + std::string(trim(letters)) + "."},
          .blocks = {std::move(table)}};
}

class PaperWriter {
 public:
  PaperWriter(const Sink& sink, generate::Exam& exam, const generate::ItemStyle& items,
              const Style& style)
      : sink_(sink),
        exam_(exam),
        items_(items),
        style_(style),
        furniture_(style.format == Format::Latex  ? latex_furniture
                   : style.format == Format::Html ? html_furniture
                                                  : markdown_furniture) {}

  void write(bool with_sheets) {
    render::write_opening(out_, style_, exam_.title().empty() ? "Exam" : exam_.title());
    if (style_.fragment && style_.format == Format::Latex) render::write_latex_macros(out_);
    for (std::size_t version = 1; with_sheets && version <= exam_.versions(); ++version)
      sheet(version);
    for (std::size_t version = 1; items_.key != generate::Key::None && version <= exam_.versions();
         ++version)
      key(version);
    render::write_closing(out_, style_);
    sink_(out_);
  }

 private:
  auto text(std::string_view words) {
    return [this, words] { furniture_.escape(out_, words); };
  }

  void start_pages(std::string_view name) {
    if (std::exchange(started_, true)) out_ += furniture_.new_page;
    if (!furniture_.running_head.empty())
      render::spell(out_, furniture_.running_head, text(name), text(name));
  }

  void document(const Document& content) {
    render::write_document(out_, content, {style_.format});
    sink_(out_);
    out_.clear();
  }

  void places_for_answers(const Item& item) {
    for (std::size_t i = 0; i < item.parts.size(); ++i) {
      render::spell(out_,
                    item.parts[i].answer.entries.size() > 1 ? furniture_.box : furniture_.line,
                    text(item.parts.size() > 1 ? solution::letter_of_ask(i) : "Ans."));
    }
  }

  void sheet(std::size_t version) {
    generate::ItemStyle items = items_;
    items.key = generate::Key::None;
    const std::string name = fmt::format("Version {}", version);
    const std::size_t problems = exam_.problems().size();
    for (std::size_t problem = 0; problem < problems; ++problem) {
      Item item = exam_.item(problem, version, items);
      if (problem == 0) {
        start_pages(name);
        render::spell(out_, furniture_.head,
                      text(exam_.title() == item.question.title ? "" : exam_.title()), text(name));
      } else {
        out_ += furniture_.new_page;
      }
      item.question.title = render::title_of(item.question, problems > 1 ? problem + 1 : 0);
      if (items.choices > 0) item.question.at(document::Section::Id::Asks) = list_options(item);
      document(item.question);
      if (items.choices == 0)
        render::spell(out_, furniture_.answers, [&] { places_for_answers(item); });
      out_ += furniture_.room;
    }
  }

  /// Bare answers are short, so their keys share pages.
  void key(std::size_t version) {
    const bool has_own_pages = items_.key == generate::Key::Worked || items_.choices > 0;
    for (std::size_t problem = 0; problem < exam_.problems().size(); ++problem) {
      Item item = exam_.item(problem, version, items_);
      if (problem == 0 && (has_own_pages || version == 1)) {
        start_pages(fmt::format("Key{}, seed {}",
                                has_own_pages ? fmt::format(" to version {}", version) : "",
                                exam_.seed()));
      } else {
        out_ += '\n';
      }
      item.key.title = fmt::format("Key to version {}. {}", version, problem_name(exam_, problem));
      if (items_.choices > 0) item.key.sections.push_back(explain_options(item));
      document(item.key);
    }
  }

  const Sink& sink_;
  generate::Exam& exam_;
  const generate::ItemStyle& items_;
  const Style& style_;
  const Furniture& furniture_;
  std::string out_;
  bool started_ = false;
};

}  // namespace

void write_paper(const Sink& sink, generate::Exam& exam, const generate::ItemStyle& items,
                 const Style& style, bool with_sheets) {
  PaperWriter(sink, exam, items, style).write(with_sheets);
}

}  // namespace gradstep::exporting
