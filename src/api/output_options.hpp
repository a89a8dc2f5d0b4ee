// Where a request's output goes and how it looks.
#pragma once

#include "api/host.hpp"
#include "api/option.hpp"
#include "render/render.hpp"

namespace gradstep::api {

/// The one of `formats` that the path's extension stands for, or else the first. Refuses a PDF.
std::string format_of(const std::string& path, const std::vector<std::string>& formats);

/// `name` is a format that some request offers.
render::Format format_named(std::string_view name);

/// The same, such as ".tex".
std::string_view extension_of(std::string_view name);

struct OutputOptions {
  /// The names of those on offer; the first is the default.
  std::vector<std::string> formats;
  std::string format;  ///< Empty to go by the path's extension.
  std::string path;    ///< Empty for the main output.
  bool ascii = false;
  bool fragment = false;

  void add_to(OptionList& options);
  std::string format_name() const;
  render::Style style(Host& host, const Output& output) const;
};

/// Whether the format lays out a Document, rather than bare answers for a script.
bool is_for_readers(render::Format format);

/// A whole document, with its opening and closing.
std::string render_page(const document::Document& document, const render::Style& style);

}  // namespace gradstep::api
