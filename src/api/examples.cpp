#include "api/examples.hpp"

namespace gradstep::api {

std::vector<Example> examples(bool with_exam) {
  constexpr std::string_view extension = ".json";
  constexpr std::string_view comment = "// ";
  std::vector<Example> found;
  for (const auto& [name, text] : built_in_files()) {
    if (!name.ends_with(extension) || (name == "exam.json" && !with_exam)) continue;
    found.push_back({std::string(name.substr(0, name.size() - extension.size())),
                     text.substr(0, text.find('\n')).substr(comment.size()), text});
  }
  return found;
}

}  // namespace gradstep::api
