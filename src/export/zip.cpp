#include "export/zip.hpp"

#include <minizip/zip.h>

#include <climits>

#include "base/error.hpp"

namespace gradstep::exporting {
namespace {

/// MiniZip goes back to fill in each file's header, so it cannot write to a pipe itself.
struct Memory {
  std::string bytes;
  std::size_t place = 0;
};

zlib_filefunc_def functions_for(Memory& memory) {
  return {.zopen_file = [](voidpf opaque, const char*, int) { return opaque; },
          .zwrite_file =
              [](voidpf, voidpf stream, const void* data, uLong size) {
                auto& [bytes, place] = *static_cast<Memory*>(stream);
                bytes.replace(place, size, static_cast<const char*>(data), size);
                place += size;
                return size;
              },
          .ztell_file =
              [](voidpf, voidpf stream) {
                return static_cast<long>(static_cast<Memory*>(stream)->place);
              },
          .zseek_file =
              [](voidpf, voidpf stream, uLong offset, int origin) {
                static_cast<Memory*>(stream)->place = offset;
                return origin == ZLIB_FILEFUNC_SEEK_SET ? 0L : -1L;
              },
          .zclose_file = [](voidpf, voidpf) { return 0; },
          .zerror_file = [](voidpf, voidpf) { return 0; },
          .opaque = &memory};
}

bool add(zipFile archive, const ZippedFile& file) {
  const zip_fileinfo info{.tmz_date = {.tm_mday = 1, .tm_year = 1980}};
  return file.content.size() <= UINT_MAX &&
         zipOpenNewFileInZip(archive, file.path.c_str(), &info, nullptr, 0, nullptr, 0, nullptr,
                             Z_DEFLATED, Z_DEFAULT_COMPRESSION) == ZIP_OK &&
         zipWriteInFileInZip(archive, file.content.data(),
                             static_cast<unsigned>(file.content.size())) == ZIP_OK &&
         zipCloseFileInZip(archive) == ZIP_OK;
}

}  // namespace

std::string zip_archive(std::span<const ZippedFile> files) {
  Memory memory;
  zlib_filefunc_def functions = functions_for(memory);
  zipFile archive = zipOpen2("", APPEND_STATUS_CREATE, nullptr, &functions);
  bool written = archive != nullptr;
  for (const ZippedFile& file : files) written = written && add(archive, file);
  if (zipClose(archive, nullptr) != ZIP_OK || !written) throw Error("cannot make the zip file");
  return std::move(memory.bytes);
}

}  // namespace gradstep::exporting
