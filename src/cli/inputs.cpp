#include "cli/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"

namespace gradstep::cli {
namespace {

namespace fs = std::filesystem;

bool has_extension(const fs::path& path, std::string_view extension) {
  return same_name(path.extension().native(), extension);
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

void add_folder(std::vector<Input>& inputs, const std::string& folder) {
  std::vector<std::pair<std::string, std::string>> files;
  std::error_code fault;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, fault)) {
    const std::string name = entry.path().filename();
    const bool is_problem = has_extension(name, ".json") || has_extension(name, ".jsonl");
    if (is_problem && !name.starts_with('.') && !entry.is_directory()) {
      files.emplace_back(natural_key(name), entry.path());
    }
  }
  if (fault) throw Error(fmt::format("cannot read the folder {}: {}", folder, fault.message()));
  if (files.empty()) throw Error(fmt::format("the folder {} has no .json or .jsonl file", folder));
  std::ranges::sort(files);
  for (const auto& file : files) inputs.push_back(input_at(file.second));
}

}  // namespace

fs::path Input::folder() const {
  return kind == Kind::File || kind == Kind::Lines ? fs::path(path).parent_path() : fs::path();
}

Input input_at(const std::string& path) {
  if (has_extension(path, ".jsonl")) return {Input::Kind::Lines, path};
  std::error_code ignored;
  const bool is_stream = path == "-" || path == "/dev/stdin" || fs::is_fifo(path, ignored);
  return {is_stream ? Input::Kind::Stream : Input::Kind::File, path};
}

Error holds_several(const std::string& name) {
  return Error(fmt::format("{} holds several problems, and this command takes one", name));
}

std::vector<Input> expand_inputs(const std::vector<std::string>& paths) {
  std::vector<Input> inputs;
  for (const std::string& path : paths) {
    if (std::error_code ignored; path != "-" && fs::is_directory(path, ignored)) {
      add_folder(inputs, path);
    } else {
      inputs.push_back(input_at(path));
    }
  }
  return inputs;
}

}  // namespace gradstep::cli
