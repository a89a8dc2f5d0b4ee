// The files of problems/, as the library holds them.
#pragma once

#include "api/examples.hpp"
#include "api/memory_host.hpp"

namespace gradstep::testing {

/// Where the examples find their data sets.
inline Folder example_folder() {
  static api::MemoryHost host;
  for (const auto& [name, text] : api::built_in_files())
    host.files.try_emplace(std::string(name), text);
  return {&host};
}

}  // namespace gradstep::testing
