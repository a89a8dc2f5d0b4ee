// Every version's answers as CSV, for graders.
#include <fmt/core.h>

#include "export/exam.hpp"
#include "export/exam_wording.hpp"
#include "render/escape.hpp"
#include "solution/entries.hpp"

namespace gradstep::exporting {

void write_answer_table(const Sink& sink, generate::Exam& exam, generate::ItemStyle items,
                        const render::Style& style) {
  items.key = generate::Key::None;
  const std::size_t problems = exam.problems().size();
  for (std::size_t version = 1; version <= exam.versions(); ++version) {
    std::string header = "variant", row = std::to_string(version);
    const auto add = [&](const std::string& name, const std::string& cell) {
      render::append_csv(header += ',', name);
      render::append_csv(row += ',', cell);
    };
    for (std::size_t problem = 0; problem < problems; ++problem) {
      const std::string prefix = problems > 1 ? fmt::format("{}: ", problem + 1) : "";
      for (const generate::Part& part : exam.item(problem, version, items).parts) {
        const auto printed = [&](std::size_t i) { return part.answer.entries[i].printed.text; };
        add(prefix + part.answer.ask, solution::nested(part.answer.shape, printed));
        if (items.choices > 0)
          add(prefix + part.answer.ask + " (option)",
              part.options.empty() ? "" : letter_of_right(part.options));
      }
    }
    if (version == 1 && !style.fragment) sink(header + '\n');
    sink(row + '\n');
  }
}

}  // namespace gradstep::exporting
