#include "api/batch/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"

namespace gradstep::api {
namespace {

namespace fs = std::filesystem;

bool has_extension(const fs::path& path, std::string_view extension) {
  return same_name(path.extension().string(), extension);
}

/// Pads each run of digits with zeros and drops letter case, so that plain order is natural order.
std::string natural_key(std::string_view name) {
  constexpr std::size_t digits = 20;
  std::string key;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (is_digit(name[i]) && (i == 0 || !is_digit(name[i - 1]))) {
      const std::size_t run = std::min(name.find_first_not_of("0123456789", i), name.size()) - i;
      key.append(digits - std::min(run, digits), '0');
    }
    key += static_cast<char>(std::tolower(static_cast<unsigned char>(name[i])));
  }
  return key;
}

Input input_at(Host& host, const std::string& path, Host::Kind kind) {
  host.expect_input(path);
  if (has_extension(path, ".jsonl")) return {Input::Kind::Lines, path};
  return {kind == Host::Kind::Stream ? Input::Kind::Stream : Input::Kind::File, path};
}

void add_folder(Host& host, std::vector<Input>& inputs, const std::string& folder) {
  std::vector<std::pair<std::string, std::string>> files;
  for (const std::string& path : host.files_in(folder)) {
    const std::string name = fs::path(path).filename().string();
    const bool is_problem = has_extension(name, ".json") || has_extension(name, ".jsonl");
    if (is_problem && !name.starts_with('.')) files.emplace_back(natural_key(name), path);
  }
  if (files.empty()) throw Error(fmt::format("the folder {} has no .json or .jsonl file", folder));
  std::ranges::sort(files);
  for (const auto& file : files) inputs.push_back(input_at(host, file.second, Host::Kind::File));
}

}  // namespace

Folder Input::folder(Files& files) const {
  const bool has_folder = kind == Kind::File || kind == Kind::Lines;
  return {&files, has_folder ? fs::path(path).parent_path() : fs::path()};
}

Error holds_several(const std::string& name) {
  return Error(fmt::format("{} holds several problems, and this command takes one", name));
}

std::vector<Input> expand_inputs(Host& host, const std::vector<std::string>& paths) {
  std::vector<Input> inputs;
  for (const std::string& path : paths) {
    const Host::Kind kind = host.kind_of(path);
    if (kind == Host::Kind::Folder) {
      add_folder(host, inputs, path);
    } else {
      inputs.push_back(input_at(host, path, kind));
    }
  }
  return inputs;
}

}  // namespace gradstep::api
