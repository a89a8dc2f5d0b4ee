// An exam's tables: every version's answers for graders, and an empty one for the responses.
#include <fmt/format.h>

#include "export/exam.hpp"
#include "export/exam_wording.hpp"
#include "export/marks.hpp"

namespace gradstep::exporting {

void write_answer_table(const Sink& sink, generate::Exam& exam, generate::ItemStyle items,
                        const render::Style& style) {
  items.key = generate::Key::None;
  exam.for_each_version(items, items.printing.threads, [&](std::size_t version, const auto& all) {
    std::vector<std::string> header = {"variant"}, row = {std::to_string(version)};
    for (std::size_t problem = 0; problem < all.size(); ++problem) {
      for (const generate::Part& part : all[problem].parts) {
        // Two parts may ask for the same thing, so where there are parts their letters lead.
        const std::string prefix = all[problem].has_points
                                       ? fmt::format("Q{}{} ", problem + 1, part.letter)
                                   : all.size() > 1 ? fmt::format("{}: ", problem + 1)
                                                    : "";
        for (const generate::Asked& asked : part.asks) {
          header.push_back(prefix + asked.answer.ask);
          row.push_back(as_typed(asked.answer.entries, asked.answer));
          if (items.choices == 0) continue;
          header.push_back(prefix + asked.answer.ask + " (option)");
          row.push_back(asked.options.empty() ? "" : letter_of_right(asked.options));
        }
      }
    }
    std::string out;
    if (version == 1 && !style.fragment) append_csv_row(out, header);
    append_csv_row(out, row);
    sink(out);
  });
}

std::string blank_responses(std::span<const generate::Item> items) {
  std::vector<std::string> header = {"Name", "Student ID", "Version"};
  for (std::size_t problem = 0; problem < items.size(); ++problem) {
    for (const generate::Part& part : items[problem].parts)
      header.push_back(fmt::format("Q{}{}", problem + 1, part.letter));
  }
  std::string out;
  append_csv_row(out, header);
  return out;
}

std::vector<generate::RecordedOptions> recorded_options(const generate::Item& item) {
  std::vector<generate::RecordedOptions> recorded;
  for (const generate::Part& part : item.parts) {
    for (const generate::Asked& asked : part.asks) {
      generate::RecordedOptions& options = recorded.emplace_back();
      for (const generate::Option& option : asked.options) {
        if (option.is_right) options.right = options.values.size();
        options.values.push_back(as_typed(option.entries, asked.answer));
      }
    }
  }
  return recorded;
}

}  // namespace gradstep::exporting
