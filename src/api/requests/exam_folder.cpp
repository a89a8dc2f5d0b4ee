#include "api/requests/exam_folder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "export/exam_paper.hpp"

namespace gradstep::api {
namespace {

/// The files of a folder, none of which appears until all are written.
class FolderFiles {
 public:
  FolderFiles(Host& host, std::filesystem::path folder) : host_(host), folder_(std::move(folder)) {
    host.create_folder(folder_.string());
  }

  exporting::Sink create(const std::string& name) {
    Output* output = outputs_.emplace_back(host_.create((folder_ / name).string())).get();
    names_.push_back(name);
    return [output](std::string_view bytes) { output->write(bytes); };
  }

  std::shared_ptr<const Source> old(const std::string& name) {
    return read_own_output(host_, (folder_ / name).string());
  }

  void commit() {
    for (const std::unique_ptr<Output>& output : outputs_) output->finish();
    for (const std::unique_ptr<Output>& output : outputs_) output->commit();
    host_.notify(fmt::format("{} holds {}", folder_.string(), list_words(names_)));
  }

 private:
  Host& host_;
  std::filesystem::path folder_;
  std::vector<std::unique_ptr<Output>> outputs_;
  std::vector<std::string> names_;
};

/// Copies each problem's data set into the folder, and returns its name there or "".
std::vector<std::string> copy_data_sets(const generate::Exam& exam, FolderFiles& files) {
  std::vector<std::string> names;
  for (const generate::ExamProblem& problem : exam.problems()) {
    const std::optional<problem::Dataset>& dataset = problem.family.original().structure->dataset;
    names.push_back(dataset ? fmt::format("data-{}.csv", names.size() + 1) : "");
    if (dataset) files.create(names.back())(problem.family.folder().read(dataset->file).text);
  }
  return names;
}

/// Whether each version of an earlier record is still there, with its numbers and its options.
bool keeps_versions(const generate::Record& record, const std::shared_ptr<const Source>& earlier) {
  const auto is_same = [](const generate::RecordedProblem& a, const generate::RecordedProblem& b) {
    return std::ranges::equal(a.options, b.options, {}, &generate::RecordedOptions::values,
                              &generate::RecordedOptions::values) &&
           (a.source.text == b.source.text || generate::numbers_of(parse_json(a.source.text)) ==
                                                  generate::numbers_of(parse_json(b.source.text)));
  };
  try {
    const generate::Record old = generate::read_record(earlier);
    for (std::size_t i = 0; i < old.versions.size(); ++i) {
      if (i == record.versions.size() ||
          !std::ranges::equal(old.versions[i], record.versions[i], is_same))
        return false;
    }
    return true;
  } catch (const Error&) {
    return false;
  }
}

void write_record(Host& host, FolderFiles& files, const generate::Record& record) {
  const std::string name(generate::record_file);
  const std::string text = generate::write_record(record);
  if (text.size() > max_json_values) parse_json(text);  // It must not be too large to read back.
  // An exam may have been sat already, and then the old record is all that can mark it.
  if (const auto old = files.old(name); old && old->text != text && !keeps_versions(record, old)) {
    std::string kept;
    for (int copy = 1; kept.empty() || files.old(kept); ++copy)
      kept = fmt::format("versions-earlier-{}.json", copy);
    files.create(kept)(old->text);
    host.notify(
        fmt::format("these versions differ from those that were there, which {} keeps", kept));
  }
  files.create(name)(text);
}

}  // namespace

void write_exam_folder(Host& host, generate::Exam& exam, const OutputOptions& output,
                       generate::ItemStyle items) {
  const std::string format = output.format.empty() ? "latex" : output.format;
  const bool is_quiz = format == "moodle" || format == "qti";
  if (format == "jsonl" || format == "csv")
    throw Error("a folder holds an exam in latex, html or markdown, or a quiz in moodle or qti");
  if (items.printing.fractions && (is_quiz || items.choices > 0))
    throw Error("quizzes and multiple choice use decimals, so they cannot take `fractions`");
  exam.select_variants(host.threads());

  FolderFiles files(host, output.path);
  const std::string extension(extension_of(format));
  const render::Style style{.format = format_named(format), .fragment = output.fragment};
  std::optional<exporting::PaperWriter> sheets, keys, rubrics;
  if (is_quiz) {
    const auto write = format == "qti" ? exporting::write_qti : exporting::write_moodle;
    write(files.create("quiz" + extension), exam, items);
    items.key = generate::Key::None;
  } else {
    sheets.emplace(files.create("sheets" + extension), exam, style);
    if (items.key != generate::Key::None)
      keys.emplace(files.create("keys" + extension), exam, style);
    rubrics.emplace(files.create("rubrics" + extension), exam, style);
    items.slips = true;
  }
  const std::vector<std::string> data_sets = copy_data_sets(exam, files);
  generate::Record record{exam.title(), exam.settings.credits};
  std::string blank;
  exam.for_each_version(items, host.threads(), [&](std::size_t version, const auto& all) {
    if (version == 1) blank = exporting::blank_responses(all);
    if (sheets) sheets->sheet(version, all);
    if (keys) keys->key(version, all, true);
    if (rubrics) rubrics->rubric(version, all);
    generate::RecordedVersion& recorded = record.versions.emplace_back();
    for (generate::ExamProblem& problem : exam.problems()) {
      const std::size_t place = recorded.size();
      recorded.push_back({{"", problem.family.line(problem.draw(version), data_sets[place])}});
      if (items.choices > 0) recorded.back().options = exporting::recorded_options(all[place]);
    }
    host.progress({.problems = version});
  });
  for (std::optional<exporting::PaperWriter>* writer : {&sheets, &keys, &rubrics}) {
    if (*writer) (*writer)->finish();
  }
  write_record(host, files, record);
  // A table that someone has begun to fill in stays as it is.
  const auto responses = files.old("responses.csv");
  if (!is_quiz && (!responses || trim(responses->text).find_first_of("\r\n") == std::string::npos))
    files.create("responses.csv")(blank);
  files.commit();
}

std::optional<std::filesystem::path> exam_folder_at(Host& host, const std::string& path) {
  const std::filesystem::path named = path;
  if (named.filename() == generate::record_file) return named.parent_path();
  if (!is_main_output(path) && host.kind_of(path) == Host::Kind::Folder) return named;
  return std::nullopt;
}

generate::Record read_exam_record(Host& host, const std::filesystem::path& folder) {
  const std::string path = (folder / generate::record_file).string();
  if (host.kind_of(path) == Host::Kind::Missing) {
    throw Error(fmt::format("there is no {}", path), {},
                "give the folder that gradstep generate wrote from the exam's file");
  }
  return generate::read_record(std::make_shared<const Source>(read_source(host, path)));
}

bool names_folder(Host& host, const std::string& path, bool for_exam) {
  if (is_main_output(path)) return false;
  const Host::Kind kind = host.kind_of(path);
  return kind == Host::Kind::Folder || path.ends_with('/') ||
         (for_exam && kind == Host::Kind::Missing && !std::filesystem::path(path).has_extension());
}

std::shared_ptr<const Source> read_own_output(Host& host, const std::string& path) {
  if (host.kind_of(path) != Host::Kind::File) return nullptr;
  return std::make_shared<const Source>(host.read_to_replace(path));
}

}  // namespace gradstep::api
