// Options that several commands take.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/inputs.hpp"
#include "cli/output.hpp"
#include "problem/load.hpp"
#include "render/render.hpp"
#include "solution/options.hpp"

namespace gradstep::cli {

/// The one of `formats` that the path's extension stands for, or else the first. Refuses a PDF.
std::string format_of(const std::string& path, const std::vector<std::string>& formats);

/// `name` is a format that some command offers.
render::Format format_named(std::string_view name);

/// Where the output goes and how it looks.
class OutputOptions {
 public:
  /// The formats' names; the first is the default.
  explicit OutputOptions(std::vector<std::string> formats) : formats_(std::move(formats)) {}

  void add_to(OptionList& options);
  const std::string& path() const { return path_; }
  /// From --format, or else from the output file's extension.
  std::string format_name() const;
  render::Style style(const Output& output) const;

 private:
  std::vector<std::string> formats_;
  std::string format_;
  std::string path_;
  bool ascii_ = false;
  bool fragment_ = false;
};

/// Whether the format lays out a Document, rather than bare answers for a script.
bool is_for_readers(render::Format format);

/// A whole document, with its opening and closing.
std::string render_page(const document::Document& document, const render::Style& style);

/// What to ask, which numbers to change, and how to round.
class ProblemOptions {
 public:
  void add_to(OptionList& options);
  /// Throws Error where options contradict each other.
  problem::Overrides overrides() const;
  solution::Options solving() const;

 private:
  std::vector<std::string> asks_;
  std::vector<std::string> settings_;
  std::optional<std::int64_t> decimals_;
  std::optional<std::int64_t> significant_;
  bool carry_ = false;
  bool fractions_ = false;
  bool certify_ = false;
};

/// Refuses to go on if the output is the CSV file that the problem reads. Throws Error.
void protect_dataset(const Output& output, const problem::Structure& structure, const Input& input);

}  // namespace gradstep::cli
