// The formats for scripts and spreadsheets: JSON Lines, CSV and bare values.
#include <fmt/core.h>

#include <iterator>

#include "base/json.hpp"
#include "formula/print.hpp"
#include "render/escape.hpp"
#include "render/writers.hpp"

namespace gradstep::render {
namespace {

using solution::Answer;
using solution::Entry;

/// Writes the entries from `next` on as arrays nested by the shape's axes from `axis` on.
template <class Write>
void write_nested(std::string& out, const number::Shape& shape, std::size_t axis,
                  const Entry*& next, Write write) {
  if (axis == shape.size()) return write(*next++);
  out += '[';
  for (std::size_t i = 0; i < shape[axis]; ++i) {
    if (i > 0) out += ", ";
    write_nested(out, shape, axis + 1, next, write);
  }
  out += ']';
}

void write_json_answer(std::string& out, const Answer& answer) {
  const auto write_text = [&](const Entry& entry) { append_json_string(out, entry.printed.text); };
  out += "{\"ask\": ";
  append_json_string(out, answer.ask);
  out += ", \"value\": ";
  const Entry* next = answer.entries.data();
  write_nested(out, answer.shape, 0, next, [&](const Entry& entry) {
    if (entry.is_label) return write_text(entry);
    out += entry.in_full;
  });
  out += ", \"text\": ";
  next = answer.entries.data();
  write_nested(out, answer.shape, 0, next, write_text);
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

template <class Item>
void write_array(std::string& out, const std::vector<Item>& items,
                 void (*write)(std::string&, const Item&)) {
  out += '[';
  for (const Item& item : items) {
    if (&item != items.data()) out += ", ";
    write(out, item);
  }
  out += ']';
}

}  // namespace

std::string index_of(std::size_t entry, const number::Shape& shape) {
  std::string index;
  for (std::size_t axis = shape.size(); axis-- > 0; entry /= shape[axis]) {
    index.insert(0, (axis == 0 ? "[" : ",") + std::to_string(entry % shape[axis] + 1));
  }
  return shape.empty() ? index : index + "]";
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
  out += line == 0 ? ", \"line\": null, \"column\": null"
                   : fmt::format(", \"line\": {}, \"column\": {}", line, column);
  out += "}}\n";
}

void write_csv_header(std::string& out) {
  out += "source,title,ask,index,value,text\n";
}

void write_csv(std::string& out, std::string_view source_name, const solution::Solution& solution) {
  for (const Answer& answer : solution.answers) {
    std::string first_cells;
    for (const std::string_view cell :
         {source_name, std::string_view(solution.title), std::string_view(answer.ask)}) {
      append_csv(first_cells, cell);
      first_cells += ',';
    }
    for (std::size_t i = 0; i < answer.entries.size(); ++i) {
      const Entry& entry = answer.entries[i];
      out += first_cells;
      append_csv(out, index_of(i, answer.shape));
      if (entry.is_label) {
        for (int cell = 0; cell < 2; ++cell) append_csv(out += ',', entry.printed.text);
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
      append_plain(out, entry.printed.text);
    }
    out += '\n';
  }
}

}  // namespace gradstep::render
