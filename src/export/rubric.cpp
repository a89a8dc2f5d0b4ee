// A page for whoever marks a version by hand: each right value, and those that the likely slips
// give, with the points that marking a table of responses would award for them.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "export/exam_paper.hpp"
#include "export/exam_wording.hpp"

namespace gradstep::exporting {
namespace {

using generate::points_text;

/// On one line, or wrapped at its commas, since a matrix set as one would take several rows.
document::Prose in_a_row(const std::vector<solution::Entry>& entries,
                         const solution::Answer& answer) {
  constexpr std::size_t most_entries = 16;
  if (entries.size() <= 1) return entries.empty() ? value_of(answer) : value_of({entries}, {});
  document::Prose row = {"["};
  for (std::size_t i = 0; i < std::min(entries.size(), most_entries); ++i) {
    if (i > 0) row.emplace_back(i % answer.shape.back() == 0 ? "; " : ", ");
    row.push_back(value_of({{entries[i]}}, {})[0]);
  }
  row.emplace_back(entries.size() > most_entries ? ", …]" : "]");
  return row;
}

/// About how many lines of the table a value takes.
std::size_t lines_for(const solution::Answer& answer) {
  return 1 + std::min<std::size_t>(answer.entries.size(), 16) / 5;
}

/// As many for each ask as leave the rubric on one page at its full size.
std::size_t slips_that_fit(PaperWriter::Items items) {
  constexpr std::size_t lines_on_a_page = 52, most_slips = 6;
  for (std::size_t slips = most_slips; slips > 1; --slips) {
    std::size_t lines = 2 * items.size();
    for (const generate::Item& item : items) {
      for (const generate::Part& part : item.parts) {
        lines += part.asks.empty() ? 3 : 0;
        for (const generate::Asked& asked : part.asks)
          lines += lines_for(asked.answer) * (1 + std::min(slips, asked.slips.size()));
      }
    }
    if (lines <= lines_on_a_page) return slips;
  }
  return 1;
}

/// The paragraphs of a model answer, run together.
document::Prose run_together(const std::vector<document::Block>& blocks) {
  document::Prose prose;
  for (const document::Block& block : blocks) {
    if (const auto* paragraph = std::get_if<document::Paragraph>(&block))
      std::ranges::copy(paragraph->text, std::back_inserter(prose));
    if (const auto* facts = std::get_if<document::Facts>(&block)) {
      std::ranges::copy(facts->remark, std::back_inserter(prose));
      for (const document::Calculation& line : facts->items) prose.emplace_back(line.terms[0].expr);
    }
    prose.emplace_back(" ");
  }
  return prose;
}

}  // namespace

std::string PaperWriter::rubric_rows(const generate::Part& part, std::size_t most_slips) const {
  if (part.asks.empty()) {
    return with(markup_.rubric_words,
                {part.letter, set(run_together(part.answer)), points_text(part.points)});
  }
  const generate::Credits& credits = exam_.settings.credits;
  const double points = part.points / static_cast<double>(part.asks.size());
  std::string rows;
  for (const generate::Asked& asked : part.asks) {
    const solution::Answer& answer = asked.answer;
    // Words are long, and the letter is enough to find a part's one ask by.
    const bool is_named = part.asks.size() > 1 || is_symbol(asked.name);
    const bool is_choice = !asked.options.empty();
    rows += with(
        markup_.rubric_right,
        {&asked == part.asks.data() ? part.letter : "", is_named ? set(asked.name) : "",
         set(in_a_row(answer.entries, answer)),
         is_choice ? "right: " + letter_of_right(asked.options) : "right", points_text(points)});
    // The slips that first show here matter most; the others come from an earlier answer.
    std::vector<generate::SlipValue> slips = asked.slips;
    std::stable_partition(slips.begin(), slips.end(),
                          [](const auto& slip) { return !slip.shows_earlier; });
    slips.resize(std::min(slips.size(), most_slips));
    for (const generate::SlipValue& slip : slips) {
      std::string name = slip.value.slip;
      if (slip.shows_earlier)
        name += slip.shows_earlier->empty() ? ", as above" : ", as in " + *slip.shows_earlier;
      const double credit =
          slip.shows_earlier ? credits.follow_through : credits.of_slip(slip.value.slip);
      const double share = generate::share_by_entry(is_choice ? 0 : slip.right_entries,
                                                    answer.entries.size(), credit);
      rows += with(markup_.rubric_slip, {set(in_a_row(slip.value.entries, answer)), escaped(name),
                                         points_text(points * share)});
    }
  }
  return rows;
}

void PaperWriter::rubric(std::size_t version, Items items) {
  const std::string name = fmt::format("Rubric to version {}", version);
  const std::string label = fmt::format("rubric{}", version);
  const std::size_t most_slips = slips_that_fit(items);
  std::string rows;
  for (std::size_t problem = 0; problem < items.size(); ++problem) {
    rows += with(markup_.rubric_question,
                 {escaped(fmt::format("{} ({})", problem_name(exam_, problem),
                                      solve::points_in_words(items[problem].points())))});
    for (const generate::Part& part : items[problem].parts) rows += rubric_rows(part, most_slips);
  }
  const generate::Credits& credits = exam_.settings.credits;
  const std::string rules = fmt::format(
      "A slip is charged once: a value that follows from an earlier wrong one earns {:g}% of its "
      "points. One that has too few digits earns {:g}%. Each right entry of a vector or a matrix "
      "earns its share.",
      100 * credits.follow_through, 100 * credits.too_few_digits);
  start_pages(label, name, 1);
  put(markup_.rubric, {escaped(exam_.title() + ": " + to_lower(name)), escaped(rules), rows});
  end_pages(label);
}

}  // namespace gradstep::exporting
