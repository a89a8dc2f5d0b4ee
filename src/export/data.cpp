#include "export/data.hpp"

#include <fmt/format.h>

#include <iterator>

#include "base/diagnostic.hpp"
#include "formula/print.hpp"
#include "render/escape.hpp"
#include "solution/entries.hpp"

namespace gradstep::exporting {
namespace {

using render::Format;
using render::Style;
using solution::Answer;
using solution::Entry;

void write_json_answer(JsonWriter& json, const Answer& answer) {
  const auto write_text = [&](std::size_t i) { json.string(answer.entries[i].printed.text); };
  json.object([&] {
    json.key("ask").string(answer.ask);
    if (answer.formula) json.key("formula").string(formula::print(answer.formula));
    if (answer.formula && answer.entries.empty()) return;
    write_nested(json.key("value"), answer.shape, [&](std::size_t i) {
      if (answer.entries[i].is_label) return write_text(i);
      json.raw(answer.entries[i].in_full);
    });
    write_nested(json.key("text"), answer.shape, write_text);
  });
}

void write_json_answers(JsonWriter& json, bool certified, const std::vector<Answer>& answers) {
  json.key("certified").boolean(certified);
  json.key("answers").array(answers,
                            [&](const Answer& answer) { write_json_answer(json, answer); });
}

void write_json_working(JsonWriter& json, const solution::Line& line) {
  json.object([&] {
    json.key("step").number(line.step);
    json.key("section").string(line.section);
    json.key("name").string(line.name);
    json.key("formula").string(line.formula ? formula::print(line.formula) : "");
    json.key("substitution")
        .string(line.substitution ? formula::print(line.substitution) : line.text);
    json.key("text").string(line.text);
  });
}

void write_json_group(JsonWriter& json, const solve::Comparison::Group& group) {
  json.object([&] {
    json.key("conventions").strings(group.conventions);
    json.key("equations").strings(group.equations);
    if (!group.error.empty()) return json.key("error").string(group.error);
    write_json_answers(json, group.certified, group.answers);
  });
}

/// One line of JSON: an object with the source's name and then the members that are written.
void write_record(std::string& out, std::string_view source_name, const auto& write_members) {
  JsonWriter json(out);
  json.object([&] {
    json.key("source").string(source_name);
    write_members(json);
  });
  out += '\n';
}

void write_json_line(std::string& out, std::string_view source_name,
                     const solution::Solution& solution, bool with_lines) {
  write_record(out, source_name, [&](JsonWriter& json) {
    json.key("title").string(solution.title);
    if (!solution.mistake.empty()) json.key("mistake").string(solution.mistake);
    write_json_answers(json, solution.certified, solution.answers);
    if (!with_lines) return;
    json.key("lines").array(solution.lines,
                            [&](const solution::Line& line) { write_json_working(json, line); });
  });
}

void write_csv(std::string& out, std::string_view source_name, const solution::Solution& solution) {
  for (const Answer& answer : solution.answers) {
    std::string first_cells;
    for (const std::string_view cell :
         {source_name, std::string_view(solution.title), std::string_view(answer.ask)}) {
      render::append_csv(first_cells, cell);
      first_cells += ',';
    }
    if (answer.formula && answer.entries.empty()) {
      render::append_csv(out += first_cells + ",,", formula::print(answer.formula));
      out += '\n';
    }
    for (std::size_t i = 0; i < answer.entries.size(); ++i) {
      const Entry& entry = answer.entries[i];
      out += first_cells;
      render::append_csv(out, solution::index_of(answer.shape, i));
      if (entry.is_label) {
        for (int cell = 0; cell < 2; ++cell) render::append_csv(out += ',', entry.printed.text);
      } else {
        fmt::format_to(std::back_inserter(out), ",{},{}", entry.in_full, entry.printed.text);
      }
      out += '\n';
    }
  }
}

void write_values(std::string& out, const solution::Solution& solution) {
  for (const Answer& answer : solution.answers) {
    if (answer.formula) {
      (out += formula::print(answer.formula)) += '\n';
      continue;
    }
    for (const Entry& entry : answer.entries) {
      if (&entry != answer.entries.data()) out += ' ';
      render::append_plain(out, entry.printed.text);
    }
    out += '\n';
  }
}

}  // namespace

void write_json_comparison(std::string& out, std::string_view source_name,
                           const solve::Comparison& comparison) {
  write_record(out, source_name, [&](JsonWriter& json) {
    json.key("groups").array(comparison.groups,
                             [&](const auto& group) { write_json_group(json, group); });
  });
}

void write_error_members(JsonWriter& json, const Error& error) {
  json.key("message").string(error.what());
  if (!error.hint.empty()) json.key("hint").string(error.hint);
  if (!error.source) return;
  const Position position = locate(error, *error.source);
  json.key("line").number(position.line);
  json.key("column").number(position.column);
}

void write_error_json(std::string& out, std::string_view source_name, const Error& error) {
  write_record(out, source_name, [&](JsonWriter& json) {
    json.key("error").object([&] { write_error_members(json, error); });
  });
}

void write_solutions_opening(std::string& out, const Style& style, std::string_view title) {
  if (style.format == Format::Csv && !style.fragment) out += "source,title,ask,index,value,text\n";
  render::write_opening(out, style, title);
}

void write_solution(std::string& out, std::string_view source_name,
                    const solution::Solution& solution, const Style& style, bool with_lines,
                    std::size_t number) {
  switch (style.format) {
    case Format::Json: return write_json_line(out, source_name, solution, with_lines);
    case Format::Csv: return write_csv(out, source_name, solution);
    case Format::Value: return write_values(out, solution);
    default: return render::write_document(out, solution.document, style, number);
  }
}

}  // namespace gradstep::exporting
