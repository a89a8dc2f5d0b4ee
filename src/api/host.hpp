// What the library needs from whoever runs it: files, threads, and someone to tell. The command
// line gives it the operating system's; a web page or a test gives it a MemoryHost.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "base/file.hpp"

namespace gradstep::api {

/// A host throws this from any method to end the whole request, which is how a run is cancelled.
/// An Error would only fail one problem of a batch.
class Stopped : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The request's own output, which is standard output on the command line.
inline bool is_main_output(const std::string& path) {
  return path.empty() || path == "-";
}

/// A file that appears whole, at `commit`, or not at all. Every method throws Error on failure.
class Output {
 public:
  virtual ~Output() = default;

  virtual void write(std::string_view bytes) = 0;
  /// Ends the writing, so that little is left that could make `commit` fail.
  virtual void finish() {}
  virtual void commit() = 0;

  virtual bool shows_on_terminal() const { return false; }
  virtual bool wants_colour() const { return false; }
};

/// How far a request has got. A count of 0 is not being reported.
struct Progress {
  std::size_t problems = 0;
  std::int64_t step = 0;
  std::int64_t steps = 0;
};

/// With `threads` above 1, any method may be called from several threads at once.
class Host : public Files {
 public:
  enum class Kind : std::uint8_t { Missing, File, Folder, Stream };

  virtual Kind kind_of(const std::string& path) = 0;
  /// The paths of the files in a folder, in any order. Throws Error.
  virtual std::vector<std::string> files_in(const std::string& folder) = 0;
  /// The path by which a problem that is written to `output` finds `file`.
  virtual std::string path_from(const std::string& output, const std::string& file) = 0;

  /// Names a file that the request is going to open, so that a clash with an output shows at once.
  virtual void expect_input(const std::string& /*path*/) {}
  /// A file that an earlier request wrote. It does not count as an input, so it may be replaced.
  virtual Source read_to_replace(const std::string& path) { return read_source(*this, path); }
  /// Throws Error, or Stopped if the file is one of the request's inputs.
  virtual std::unique_ptr<Output> create(const std::string& path) = 0;
  /// With its parents. A failure shows when a file is created in it.
  virtual void create_folder(const std::string& /*path*/) {}

  virtual void report(const Error& error) = 0;
  /// A sentence for the user that is no part of the output.
  virtual void notify(std::string_view notice) = 0;
  /// Called now and then during long work.
  virtual void progress(const Progress& /*done*/) {}
  /// Whether someone is there to type answers, and their next line; nothing once they have left.
  virtual bool is_interactive() { return false; }
  virtual std::optional<std::string> read_line() { return std::nullopt; }

  virtual std::size_t threads() { return 1; }
  /// How a message names the option "follow-through", in two characters more than that.
  virtual std::string option_name(std::string_view name) const = 0;

  void write_whole(const std::string& path, std::string_view bytes) {
    const std::unique_ptr<Output> output = create(path);
    output->write(bytes);
    output->commit();
  }
};

}  // namespace gradstep::api
