// Errors that a user can mend, and the places in their files that the errors point at.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

namespace gradstep {

/// A text that errors can point into: a file, or one line of a JSON Lines file.
struct Source {
  std::string name;
  std::string text;
  std::size_t first_line = 1;
};

/// A run of bytes in a Source. What comes from the catalog has no span.
struct Span {
  static constexpr std::uint32_t nowhere = UINT32_MAX;
  /// Offsets from here on, past the end of any file, count through the options of a request.
  static constexpr std::uint32_t first_in_options = 1U << 27;
  std::uint32_t offset = nowhere;
  std::uint32_t length = 0;

  bool known() const { return offset != nowhere; }
  bool is_in_file() const { return offset < first_in_options; }
  bool is_in_option() const { return known() && !is_in_file(); }
};

inline Span span_at(std::size_t offset, std::size_t length) {
  return {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(length)};
}

/// `length` bytes from `skipped` bytes into a span. A part of nowhere is nowhere.
inline Span part_of(Span whole, std::size_t skipped, std::size_t length) {
  return whole.known() ? span_at(whole.offset + skipped, length) : Span{};
}

/// A word or sentence from the user's file, with its place.
struct Text {
  std::string text;
  Span span;
};

/// Bad input. The message gives the cause in a student's words and the hint gives the way out.
/// Either names an option of the request in backticks, as `every`, which the host spells its own
/// way.
class Error : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    Other,
    UndefinedName,  ///< The hint says how to define it, which only the problem's author can do.
  };

  explicit Error(const std::string& message, Span where = {}, std::string way_out = {})
      : std::runtime_error(message), span(where), hint(std::move(way_out)) {}
  Error(const std::string& message, Span where, std::string way_out,
        std::shared_ptr<const Source> file)
      : std::runtime_error(message),
        span(where),
        hint(std::move(way_out)),
        source(std::move(file)) {}

  Kind kind = Kind::Other;
  Span span;
  std::string hint;
  /// Set where `span` points into another file than the problem, such as its CSV data set.
  std::shared_ptr<const Source> source;
  /// Where `span` is in an option: that option as it was given, and the place in that text.
  Text option;
};

/// Does the work, and gives this source to an Error from it that has none.
template <class Work>
auto in_source(const std::shared_ptr<const Source>& source, const Work& work) {
  try {
    return work();
  } catch (Error& error) {
    if (!error.source) error.source = source;
    throw;
  }
}

}  // namespace gradstep
