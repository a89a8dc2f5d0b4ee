// What the command line needs that POSIX and Windows do differently. posix/ and windows/ each
// define all of it. Paths and text are UTF-8, and a failure sets errno.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gradstep::cli {

/// Makes the standard streams carry bytes as they are, and a failed write an error to report.
void prepare_streams();

struct FileFacts {
  std::pair<std::uint64_t, std::uint64_t> id;  ///< The same under each of a file's names.
  bool is_regular = false;
};

std::optional<FileFacts> facts_of(int descriptor);
std::optional<FileFacts> facts_of(const std::string& path);

/// The files that a path with `*` or `?` stands for, where no shell has put them in its place.
/// The path itself if there are none.
std::vector<std::string> expand_wildcards(const std::string& path);

/// Creates a file in place of the "XXXXXX" that ends `path`, with the permissions of the file
/// `like` or else the usual ones. It can be removed while it is open. Returns -1 on failure.
int create_unique_file(std::string& path, const std::string& like);

/// Whether reading would return at once, after waiting at most this long for that.
bool wait_for_input(int descriptor, int milliseconds);

bool write_all(int descriptor, std::string_view bytes);

/// Whether a person's keyboard or screen is at the other end.
bool is_terminal(int descriptor);

/// Whether it is a terminal that understands escape codes.
bool takes_escape_codes(int descriptor);

/// A line from the terminal, with editing and history. Nothing at the end of the input.
std::optional<std::string> read_edited_line();

}  // namespace gradstep::cli
