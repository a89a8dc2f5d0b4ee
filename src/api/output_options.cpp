#include "api/output_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/spelling.hpp"

namespace gradstep::api {
namespace {

using render::Format;

struct FormatName {
  std::string_view name;
  Format format;
  std::string_view extensions[2];
};

constexpr FormatName format_names[] = {
    {"text", Format::Text, {".txt"}},
    {"markdown", Format::Markdown, {".md", ".markdown"}},
    {"latex", Format::Latex, {".tex"}},
    {"html", Format::Html, {".html", ".htm"}},
    {"json", Format::Json, {".json", ".jsonl"}},
    {"csv", Format::Csv, {".csv"}},
    {"value", Format::Value, {}},
    // Only `generate` writes these. A quiz's questions are HTML.
    {"jsonl", Format::Json, {".jsonl"}},
    {"moodle", Format::Html, {".xml"}},
    {"qti", Format::Html, {".zip"}},
};

/// A space or a bracket would end a Markdown link.
std::string percent_encoded(std::string_view name) {
  std::string address;
  for (const unsigned char c : name) {
    const bool is_plain = std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.';
    address += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return address;
}

/// The pictures of key.md go into key-figures/ beside it. Output that is no file has none.
decltype(render::Style::save_picture) picture_saver(Host& host, const std::string& markdown_path) {
  if (is_main_output(markdown_path) || host.kind_of(markdown_path) == Host::Kind::Stream) return {};
  const std::filesystem::path path = markdown_path;
  const std::filesystem::path folder = path.parent_path() / (path.stem().string() + "-figures");
  return [&host, folder](const std::string& name, std::string_view svg) {
    host.create_folder(folder.string());
    host.write_whole((folder / name).string(), svg);
    return percent_encoded(folder.filename().string()) + "/" + name;
  };
}

}  // namespace

void OutputOptions::add_to(OptionList& options) {
  options.insert(
      options.end(),
      {{"--format", "FORMAT", "The format, if not by the output file's extension", &format, formats,
        'f'},
       output_option(path),
       {"--ascii", "", "Write the mathematics in ASCII alone", &ascii},
       {"--fragment", "", "Leave out the LaTeX preamble, HTML head or CSV header", &fragment}});
}

std::string format_of(const std::string& path, const std::vector<std::string>& formats) {
  const std::string extension = std::filesystem::path(path).extension().string();
  if (same_name(extension, ".pdf")) {
    throw Error("gradstep does not write PDF", {},
                "write a .tex file and run pdflatex on it, or print a .html file");
  }
  for (const FormatName& known : format_names) {
    const bool matches = !extension.empty() && (same_name(extension, known.extensions[0]) ||
                                                same_name(extension, known.extensions[1]));
    if (matches && std::ranges::count(formats, known.name) > 0) return std::string(known.name);
  }
  return formats.front();
}

Format format_named(std::string_view name) {
  return std::ranges::find(format_names, name, &FormatName::name)->format;
}

std::string_view extension_of(std::string_view name) {
  return std::ranges::find(format_names, name, &FormatName::name)->extensions[0];
}

std::string OutputOptions::format_name() const {
  return format.empty() ? format_of(path, formats) : format;
}

render::Style OutputOptions::style(Host& host, const Output& output) const {
  render::Style style{.ascii = ascii, .fragment = fragment};
  style.format = format_named(format_name());
  style.colour = style.format == Format::Text && output.wants_colour();
  if (style.format == Format::Markdown) style.save_picture = picture_saver(host, path);
  return style;
}

bool is_for_readers(Format format) {
  return format != Format::Json && format != Format::Csv && format != Format::Value;
}

std::string render_page(const document::Document& document, const render::Style& style) {
  std::string page;
  render::write_opening(page, style, document.title);
  render::write_document(page, document, style);
  render::write_closing(page, style);
  return page;
}

}  // namespace gradstep::api
