#include "generate/exam_file.hpp"

#include <fmt/format.h>

#include "base/spelling.hpp"
#include "generate/record.hpp"
#include "problem/fields.hpp"
#include "question/question.hpp"

namespace gradstep::generate {
namespace {

constexpr std::size_t max_exam_problems = 100;

/// An error that points nowhere, such as that of a missing file, then points at `json`.
template <class Work>
auto blaming(const Json& json, const Work& work) {
  try {
    return work();
  } catch (Error& error) {
    if (!error.source && !error.span.known()) error.span = json.span;
    throw;
  }
}

void read_settings(ExamSettings& settings, const Json& root, const Folder& folder) {
  using problem::read_text;
  using problem::read_whole;
  settings.is_exam_file = true;
  settings.title = read_text(problem::required_member(root, "exam", "an exam file")).text;
  settings.credits = read_credits(root);
  if (const Json* json = root.find("instructions")) {
    read_text(*json);
    settings.instructions =
        question::as_blocks(problem::parse_markup({json->text, json->content_span()}));
  }
  if (const Json* json = root.find("versions"))
    settings.versions = static_cast<std::size_t>(read_whole(*json, 1, max_exam_versions));
  if (const Json* json = root.find("seed"))
    settings.seed = static_cast<std::uint64_t>(read_whole(*json, 0, INT64_MAX));
  if (const Json* json = root.find("choices"))
    settings.choices = static_cast<std::size_t>(read_whole(*json, 2, max_choices));
  if (const Json* json = root.find("paper"))
    settings.letter_paper = problem::read_word(*json, problem::paper_words) == 1;
  if (const Json* json = root.find("preamble"))
    settings.preamble = blaming(*json, [&] { return folder.read(read_text(*json).text).text; });
  if (const Json* json = root.find("allow")) {
    for (const Json& fault : problem::one_or_many(*json)) {
      if (!allow(settings.allowed, read_text(fault).text))
        throw problem::wrong_type(fault, R"("kinks", "ties" or "no-gradient")");
    }
  }
  if (const Json* json = root.find("exclude")) {
    for (const Json& other : problem::one_or_many(*json))
      blaming(other, [&] { exclude(settings.allowed, folder, read_text(other).text); });
  }
}

}  // namespace

bool is_exam_file(const Json& root) {
  return root.find("exam") != nullptr || root.find("problems") != nullptr;
}

void read_exam_file(Exam& exam, const std::shared_ptr<const Source>& source, const Json& root,
                    const Folder& folder, const problem::Overrides& overrides) {
  in_source(source, [&] {
    problem::require_keys(root, problem::exam_keys, "an exam file");
    read_settings(exam.settings, root, folder);
    const Json& problems = problem::required_member(root, "problems", "an exam file");
    if (!problems.is_array() || problems.items.empty() ||
        problems.items.size() > max_exam_problems) {
      throw problem::wrong_type(problems,
                                fmt::format("a list of 1 to {} problems", max_exam_problems),
                                R"(write it like ["q1.json", "q2.json"])");
    }
    for (const Json& json : problems.items) {
      if (json.is_object()) {
        exam.add(source, json, folder, overrides);
        continue;
      }
      const std::string path = problem::read_text(json).text;
      const auto file =
          std::make_shared<const Source>(blaming(json, [&] { return folder.read(path); }));
      exam.add(file, in_source(file, [&] { return parse_json(file->text); }),
               {folder.files, (folder.path / path).parent_path()}, overrides);
    }
  });
}

bool allow(Allowances& allowed, std::string_view fault) {
  bool* flag = same_name(fault, "kinks")         ? &allowed.kinks
               : same_name(fault, "ties")        ? &allowed.ties
               : same_name(fault, "no-gradient") ? &allowed.no_gradient
                                                 : nullptr;
  if (flag != nullptr) *flag = true;
  return flag != nullptr;
}

void exclude(Allowances& allowed, const Folder& from, const std::string& exam_folder) {
  std::filesystem::path path = exam_folder;
  if (path.filename() != record_file) path /= record_file;
  add_numbers(read_record(std::make_shared<const Source>(from.read(path.string()))),
              allowed.excluded);
}

}  // namespace gradstep::generate
