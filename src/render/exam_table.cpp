// Every version's answers as CSV, for graders.
#include <fmt/core.h>

#include "render/escape.hpp"
#include "render/exam.hpp"
#include "render/exam_wording.hpp"

namespace gradstep::render {
namespace {

/// "0.5" or "[[1, 2], [3, 4]]", as a student would type it.
std::string nested(std::span<const solution::Entry> entries, std::span<const std::size_t> shape) {
  if (shape.empty()) return entries[0].printed.text;
  std::string text = "[";
  for (std::size_t i = 0; i < shape[0]; ++i) {
    const std::size_t size = entries.size() / shape[0];
    text += (i == 0 ? "" : ", ") + nested(entries.subspan(i * size, size), shape.subspan(1));
  }
  return text + "]";
}

}  // namespace

void write_answer_table(const Sink& sink, generate::Exam& exam, generate::ItemStyle items,
                        const Style& style) {
  items.key = generate::Key::None;
  const std::size_t problems = exam.problems().size();
  for (std::size_t version = 1; version <= exam.versions(); ++version) {
    std::string header = "variant", row = std::to_string(version);
    const auto add = [&](const std::string& name, const std::string& cell) {
      append_csv(header += ',', name);
      append_csv(row += ',', cell);
    };
    for (std::size_t problem = 0; problem < problems; ++problem) {
      const std::string prefix = problems > 1 ? fmt::format("{}: ", problem + 1) : "";
      for (const generate::Part& part : exam.item(problem, version, items).parts) {
        add(prefix + part.answer.ask, nested(part.answer.entries, part.answer.shape));
        if (items.choices > 0)
          add(prefix + part.answer.ask + " (option)",
              part.options.empty() ? "" : letter_of_right(part.options));
      }
    }
    if (version == 1 && !style.fragment) sink(header + '\n');
    sink(row + '\n');
  }
}

}  // namespace gradstep::render
