#include "cli/shared_options.hpp"

#include <algorithm>

#include "base/spelling.hpp"
#include "cli/console.hpp"
#include "cli/pictures.hpp"
#include "problem/limits.hpp"

namespace gradstep::cli {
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

}  // namespace

void OutputOptions::add_to(OptionList& options) {
  options.insert(
      options.end(),
      {{"--format", "FORMAT", "The format, if not by the output file's extension", &format_,
        formats_, 'f'},
       output_option(path_),
       {"--ascii", "", "Write the mathematics in ASCII alone", &ascii_},
       {"--fragment", "", "Leave out the LaTeX preamble, HTML head or CSV header", &fragment_}});
}

std::string format_of(const std::string& path, const std::vector<std::string>& formats) {
  const std::string extension = std::filesystem::path(path).extension();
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

std::string OutputOptions::format_name() const {
  return format_.empty() ? format_of(path_, formats_) : format_;
}

render::Style OutputOptions::style(const Output& output) const {
  render::Style style{.ascii = ascii_, .fragment = fragment_};
  style.format = format_named(format_name());
  style.colour = style.format == Format::Text && output.wants_colour();
  if (style.format == Format::Markdown) style.save_picture = picture_saver(path_);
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

void ProblemOptions::add_to(OptionList& options) {
  options.insert(
      options.end(),
      {{"--ask", "ASK", "Ask this instead of what the file asks; may be repeated", &asks_},
       {"--set", "NAME=VALUE", "Change a number of the problem; may be repeated", &settings_},
       {"--decimals", "N", "Print N decimals", WholeNumber{&decimals_, 0, problem::max_digits}},
       {"--significant", "N", "Print N significant digits",
        WholeNumber{&significant_, 1, problem::max_digits}},
       {"--carry", "", "Go on from each rounded value, as on paper", &carry_},
       {"--fractions", "", "Print exact values as fractions", &fractions_},
       {"--certify", "", "Prove the digits of a long run too, which is slower", &certify_}});
}

problem::Overrides ProblemOptions::overrides() const {
  if (decimals_ && significant_) throw Error("give --decimals or --significant, not both");
  problem::Overrides overrides{.asks = asks_, .settings = settings_, .carry = carry_};
  if (decimals_) overrides.decimals = static_cast<int>(*decimals_);
  if (significant_) overrides.significant = static_cast<int>(*significant_);
  return overrides;
}

solution::Options ProblemOptions::solving() const {
  return {.fractions = fractions_, .certify = certify_, .progress = show_steps_done};
}

void protect_dataset(const Output& output, const problem::Structure& structure,
                     const Input& input) {
  if (structure.dataset) output.protect(input.folder() / structure.dataset->file);
}

}  // namespace gradstep::cli
