// The command line on Windows. gradstep.manifest makes arguments and paths UTF-8, so only the
// console needs UTF-16.
#include "cli/system.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <io.h>
#include <unistd.h>
#include <windows.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <random>
#include <utility>

namespace gradstep::cli {
namespace {

constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

HANDLE handle_of(int descriptor) {
  return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));  // NOLINT(performance-no-int-to-ptr)
}

void set_errno_from_windows() {
  switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND: errno = ENOENT; break;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION: errno = EACCES; break;
    case ERROR_BROKEN_PIPE:
    case ERROR_PIPE_NOT_CONNECTED:
    case ERROR_NO_DATA: errno = EPIPE; break;
    case ERROR_DISK_FULL: errno = ENOSPC; break;
    default: errno = EINVAL;
  }
}

/// Devices and pipes have no identity, and all count as one.
FileFacts facts_from(HANDLE handle) {
  BY_HANDLE_FILE_INFORMATION file{};
  if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &file))
    return {};
  return {
      {file.dwVolumeSerialNumber, std::uint64_t{file.nFileIndexHigh} << 32 | file.nFileIndexLow},
      (file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) == 0};
}

std::string narrowed(std::wstring_view wide) {
  std::string text(3 * wide.size(), '\0');
  text.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()),
                                  text.data(), static_cast<int>(text.size()), nullptr, nullptr));
  return text;
}

std::wstring widened(std::string_view text) {
  const auto size = static_cast<int>(text.size());
  std::wstring wide(text.size(), L'\0');
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

}  // namespace

/// Stands in for mbrtowc, through which std::filesystem::path reads a string before GCC 12.3 (bug
/// 95048), and which knows no UTF-8. A character of four bytes gives its two halves in two calls.
extern "C" std::size_t read_utf8_character(wchar_t* unit, const char* bytes, std::size_t count,
                                           mbstate_t* second_half) __asm__("__wrap_mbrtowc");

std::size_t read_utf8_character(wchar_t* unit, const char* bytes, std::size_t count,
                                mbstate_t* second_half) {
  if (*second_half != 0) {
    *unit = static_cast<wchar_t>(std::exchange(*second_half, 0));
    return 2;
  }
  const std::size_t size =
      std::clamp<std::size_t>(std::countl_one(static_cast<unsigned char>(*bytes)), 1, count);
  const std::wstring wide = widened({bytes, size});
  *unit = wide[0];
  if (size < 4 || wide.size() != 2) return size;
  *second_half = wide[1];
  return 2;
}

void prepare_streams() {
  _fmode = _O_BINARY;
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) _setmode(stream, _O_BINARY);
}

std::optional<FileFacts> facts_of(int descriptor) {
  return facts_from(handle_of(descriptor));
}

std::optional<FileFacts> facts_of(const std::string& path) {
  HANDLE handle = CreateFileA(path.c_str(), 0, share_all, nullptr, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  if (handle == INVALID_HANDLE_VALUE) {
    set_errno_from_windows();
    return std::nullopt;
  }
  const FileFacts facts = facts_from(handle);
  CloseHandle(handle);
  return facts;
}

std::vector<std::string> expand_wildcards(const std::string& path) {
  if (path.find_first_of("*?") == std::string::npos) return {path};
  WIN32_FIND_DATAW found{};
  HANDLE search = FindFirstFileW(widened(path).c_str(), &found);
  if (search == INVALID_HANDLE_VALUE) return {path};
  const std::string folder = path.substr(0, path.find_last_of("/\\:") + 1);
  std::vector<std::string> paths;
  do {
    if (found.cFileName[0] != L'.') paths.push_back(folder + narrowed(found.cFileName));
  } while (FindNextFileW(search, &found));
  FindClose(search);
  std::ranges::sort(paths);
  return paths.empty() ? std::vector{path} : paths;
}

/// A new file takes its permissions from its folder.
int create_unique_file(std::string& path, const std::string& /*like*/) {
  std::random_device random;
  path.replace(path.rfind("XXXXXX"), std::string::npos,
               fmt::format("{:08x}{:08x}", random(), random()));
  HANDLE handle = CreateFileA(path.c_str(), GENERIC_WRITE, share_all, nullptr, CREATE_NEW,
                              FILE_ATTRIBUTE_NORMAL, nullptr);
  if (handle != INVALID_HANDLE_VALUE)
    return _open_osfhandle(reinterpret_cast<intptr_t>(handle), _O_WRONLY);
  set_errno_from_windows();
  return -1;
}

/// A pipe cannot be waited for, only looked into. Looking fails once it is closed.
bool wait_for_input(int descriptor, int milliseconds) {
  HANDLE handle = handle_of(descriptor);
  if (milliseconds < 0 || GetFileType(handle) != FILE_TYPE_PIPE) return true;
  for (const ULONGLONG end = GetTickCount64() + milliseconds;; Sleep(1)) {
    DWORD waiting = 0;
    if (!PeekNamedPipe(handle, nullptr, 0, nullptr, &waiting, nullptr) || waiting > 0) return true;
    if (GetTickCount64() >= end) return false;
  }
}

bool write_all(int descriptor, std::string_view bytes) {
  const auto write_with = [handle = handle_of(descriptor)](auto write_some, auto text) {
    constexpr std::size_t most_at_once = 1 << 20;
    for (DWORD written = 0; !text.empty(); text.remove_prefix(written)) {
      const auto size = static_cast<DWORD>(std::min(text.size(), most_at_once));
      if (write_some(handle, text.data(), size, &written, nullptr)) continue;
      set_errno_from_windows();
      return false;
    }
    return true;
  };
  return is_terminal(descriptor) ? write_with(WriteConsoleW, std::wstring_view(widened(bytes)))
                                 : write_with(WriteFile, bytes);
}

bool is_terminal(int descriptor) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(descriptor), &mode) != 0;
}

bool takes_escape_codes(int descriptor) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(descriptor), &mode) &&
         SetConsoleMode(handle_of(descriptor), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

/// The console does the editing. Ctrl-Z ends the input.
std::optional<std::string> read_edited_line() {
  constexpr DWORD longest_line = 4096;
  write_all(STDOUT_FILENO, "> ");
  std::wstring line(longest_line, L'\0');
  DWORD size = 0;
  if (!ReadConsoleW(handle_of(STDIN_FILENO), line.data(), longest_line, &size, nullptr) ||
      size == 0 || line[0] == L'\x1A') {
    return std::nullopt;
  }
  return narrowed({line.data(), size});
}

}  // namespace gradstep::cli
