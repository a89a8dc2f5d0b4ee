#include "api/requests/exam_folder.hpp"

#include <fmt/core.h>

namespace gradstep::api {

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
