#include "generate/record.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/json_writer.hpp"
#include "problem/fields.hpp"

namespace gradstep::generate {
namespace {

void write_recorded(JsonWriter& json, const RecordedProblem& problem) {
  json.object([&] {
    json.key("problem").raw(problem.source.text);
    if (problem.options.empty()) return;
    json.key("options").array(problem.options, [&](const RecordedOptions& options) {
      json.object([&] {
        json.key("values").strings(options.values);
        json.key("right").string(std::string(1, static_cast<char>('A' + options.right)));
      });
    });
  });
}

const std::vector<Json>& recorded_list(const Json& object, std::string_view key) {
  const Json& list = problem::required_member(object, key, "the record of an exam");
  if (!list.is_array() || list.items.empty()) throw problem::wrong_type(list, "a list");
  return list.items;
}

RecordedProblem read_recorded(const Json& json, std::string name) {
  RecordedProblem problem{
      {std::move(name), write_json(problem::required_member(json, "problem", "a version"))}};
  if (json.find("options") == nullptr) return problem;
  for (const Json& ask : recorded_list(json, "options")) {
    RecordedOptions& options = problem.options.emplace_back();
    for (const Json& value : problem::required_member(ask, "values", "an ask's options").items)
      options.values.push_back(value.text);
    const Text letter = problem::read_text(problem::required_member(ask, "right", "options"));
    options.right = static_cast<std::size_t>(letter.text[0] - 'A');
  }
  return problem;
}

}  // namespace

std::string write_record(const Record& record) {
  std::string out = "{";
  JsonWriter head(out);
  head.key("exam").string(record.title);
  head.key("follow_through").raw(fmt::format("{}", record.credits.follow_through));
  head.key("too_few_digits").raw(fmt::format("{}", record.credits.too_few_digits));
  head.key("slip").object([&] {
    for (const auto& [name, credit] : record.credits.slips)
      head.key(name).raw(fmt::format("{}", credit));
  });
  head.key("versions").raw("[");
  for (std::size_t i = 0; i < record.versions.size(); ++i) {
    JsonWriter line(out += i == 0 ? "\n" : ",\n");
    line.object([&] {
      line.key("version").number(i + 1);
      line.key("problems").array(record.versions[i], [&](const RecordedProblem& problem) {
        write_recorded(line, problem);
      });
    });
  }
  return out + "\n]}\n";
}

Record read_record(const std::shared_ptr<const Source>& source) {
  return in_source(source, [&] {
    const Json root = parse_json(source->text);
    Record record{problem::required_member(root, "exam", "the record of an exam").text,
                  read_credits(root)};
    for (const Json& json : recorded_list(root, "versions")) {
      RecordedVersion& version = record.versions.emplace_back();
      for (const Json& problem : recorded_list(json, "problems")) {
        version.push_back(
            read_recorded(problem, fmt::format("{} (version {}, question {})", source->name,
                                               record.versions.size(), version.size() + 1)));
      }
      if (version.size() != record.versions[0].size())
        throw Error("every version must have as many problems as the first", json.span);
    }
    return record;
  });
}

std::string numbers_of(Json problem) {
  for (const char* key : {"title", "note", "$schema", "text", "parts", "ask", "symbols", "round"})
    problem.erase(key);
  if (Json* dataset = problem.find("dataset")) dataset->erase("csv");
  std::ranges::sort(problem.items, {}, [](const Json& member) { return member.key.text; });
  return write_json(problem);
}

void add_numbers(const Record& record, std::set<std::string>& numbers) {
  for (const RecordedVersion& version : record.versions) {
    for (const RecordedProblem& problem : version)
      numbers.insert(numbers_of(parse_json(problem.source.text)));
  }
}

std::string quiz_label(std::size_t problem, std::size_t version, std::size_t answer) {
  return fmt::format("Q{}, version {}{}", problem, version,
                     answer == 0 ? "" : fmt::format(", answer {}", answer));
}

}  // namespace gradstep::generate
