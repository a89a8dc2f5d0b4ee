// A zip archive in memory.
#pragma once

#include <span>
#include <string>

namespace gradstep::exporting {

struct ZippedFile {
  std::string path;
  std::string content;
};

/// Every file is dated 1 January 1980, so the same files give the same bytes. Throws Error.
std::string zip_archive(std::span<const ZippedFile> files);

}  // namespace gradstep::exporting
