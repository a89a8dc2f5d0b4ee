#include "export/data.hpp"

#include <fmt/core.h>

#include <iterator>

#include "base/json.hpp"
#include "formula/print.hpp"
#include "render/escape.hpp"
#include "solution/entries.hpp"

namespace gradstep::exporting {
namespace {

using render::Format;
using render::Style;
using solution::Answer;
using solution::Entry;

void write_json_answer(std::string& out, const Answer& answer) {
  const auto write_text = [&](std::size_t i) {
    append_json_string(out, answer.entries[i].printed.text);
  };
  out += "{\"ask\": ";
  append_json_string(out, answer.ask);
  out += ", \"value\": ";
  solution::append_nested(out, answer.shape, [&](std::size_t i) {
    if (answer.entries[i].is_label) return write_text(i);
    out += answer.entries[i].in_full;
  });
  out += ", \"text\": ";
  solution::append_nested(out, answer.shape, write_text);
  out += '}';
}

void write_json_working(std::string& out, const solution::Line& line) {
  const auto member = [&](std::string_view key, std::string_view text) {
    out += key;
    append_json_string(out, text);
  };
  out += "{\"step\": ";
  out += std::to_string(line.step);
  member(", \"section\": ", line.section);
  member(", \"name\": ", line.name);
  member(", \"formula\": ", line.formula ? formula::print(line.formula) : "");
  member(", \"substitution\": ", line.substitution ? formula::print(line.substitution) : line.text);
  member(", \"text\": ", line.text);
  out += '}';
}

template <class Item, class Write>
void write_array(std::string& out, const std::vector<Item>& items, const Write& write) {
  out += '[';
  for (const Item& item : items) {
    if (&item != items.data()) out += ", ";
    write(out, item);
  }
  out += ']';
}

void write_json_group(std::string& out, const solve::Comparison::Group& group) {
  out += "{\"conventions\": ";
  write_array(out, group.conventions, append_json_string);
  out += ", \"equations\": ";
  write_array(out, group.equations, append_json_string);
  if (group.error.empty()) {
    out += fmt::format(", \"certified\": {}", group.certified);
    out += ", \"answers\": ";
    write_array(out, group.answers, write_json_answer);
  } else {
    out += ", \"error\": ";
    append_json_string(out, group.error);
  }
  out += '}';
}

void write_json_line(std::string& out, std::string_view source_name,
                     const solution::Solution& solution, bool with_lines) {
  out += "{\"source\": ";
  append_json_string(out, source_name);
  out += ", \"title\": ";
  append_json_string(out, solution.title);
  if (!solution.mistake.empty()) append_json_string(out += ", \"mistake\": ", solution.mistake);
  out += solution.certified ? ", \"certified\": true" : ", \"certified\": false";
  out += ", \"answers\": ";
  write_array(out, solution.answers, write_json_answer);
  if (with_lines) {
    out += ", \"lines\": ";
    write_array(out, solution.lines, write_json_working);
  }
  out += "}\n";
}

void write_csv(std::string& out, std::string_view source_name, const solution::Solution& solution) {
  for (const Answer& answer : solution.answers) {
    std::string first_cells;
    for (const std::string_view cell :
         {source_name, std::string_view(solution.title), std::string_view(answer.ask)}) {
      render::append_csv(first_cells, cell);
      first_cells += ',';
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
  out += "{\"source\": ";
  append_json_string(out, source_name);
  out += ", \"groups\": ";
  write_array(out, comparison.groups, write_json_group);
  out += "}\n";
}

void write_error_json(std::string& out, std::string_view source_name, std::string_view message,
                      std::string_view hint, std::size_t line, std::size_t column) {
  out += "{\"source\": ";
  append_json_string(out, source_name);
  out += ", \"error\": {\"message\": ";
  append_json_string(out, message);
  if (!hint.empty()) {
    out += ", \"hint\": ";
    append_json_string(out, hint);
  }
  out += fmt::format(", \"line\": {}, \"column\": {}", line, column);
  out += "}}\n";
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
