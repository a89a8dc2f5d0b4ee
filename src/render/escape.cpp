// The characters that each format would read as markup, and what stands in for them.
#include "render/escape.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "formula/characters.hpp"

namespace gradstep::render {
namespace {

struct Replacement {
  char32_t code;
  std::string_view text;
};

template <std::size_t Size>
std::string_view replacement(const Replacement (&table)[Size], char32_t code) {
  const auto* found = std::ranges::find(table, code, &Replacement::code);
  return found == std::end(table) ? std::string_view() : found->text;
}

/// Calls `visit(code, bytes)` for each character of the text, once it is made harmless.
template <class Visit>
void for_each_character(std::string_view text, Visit visit) {
  const std::string safe = harmless(text);
  for (std::string_view rest = safe; !rest.empty();) {
    const auto [code, bytes] = first_character(rest);
    visit(code, rest.substr(0, bytes));
    rest.remove_prefix(bytes);
  }
}

bool is_among(char32_t code, std::u32string_view set) {
  return set.find(code) != set.npos;
}

// clang-format off
constexpr Replacement html_entities[] = {
    {'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}};

// Jupyter takes "\$" and "\[" for mathematics; the span keeps two dollars from pairing up there.
constexpr Replacement markdown_entities[] = {
    {'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'$', "<span>\\$</span>"}, {'[', "&#91;"},
    {']', "&#93;"}, {'\\', "&#92;"}};

constexpr Replacement latex_text[] = {
    {'\\', "\\textbackslash{}"}, {'^', "\\textasciicircum{}"}, {'~', "\\textasciitilde{}"},
    {'<', "\\textless{}"}, {'>', "\\textgreater{}"}, {'|', "\\textbar{}"}, {'[', "{[}"}, {']', "{]}"},
    {'*', "{*}"}, {'"', "\\textquotedbl{}"}, {'`', "\\textasciigrave{}"}, {U'ŷ', "\\^{y}"}};

constexpr Replacement latex_math[] = {
    {U'−', "-"}, {U'≈', "\\approx"}, {U'≤', "\\le"}, {U'≥', "\\ge"}, {U'≠', "\\ne"},
    {U'∂', "\\partial"}, {U'∇', "\\nabla"}, {U'√', "\\surd"}, {U'∞', "\\infty"}, {U'∑', "\\Sigma"},
    {U'⊙', "\\odot"}, {U'⋅', "\\cdot"}, {U'→', "\\to"}, {U'←', "\\gets"}, {U'⇒', "\\Rightarrow"},
    {U'∈', "\\in"}, {U'′', "'"}, {U'‖', "\\Vert"}, {U'ℓ', "\\ell"}, {U'ℒ', "\\mathcal{L}"},
    {U'ℝ', "\\mathbb{R}"}, {U'✓', "\\checkmark"}, {U'✗', "\\times"}, {U'ς', "\\varsigma"},
    {U'⋮', "\\vdots"}, {U'⋯', "\\cdots"}};

constexpr Replacement latex_accents[] = {
    {0x300, "\\`"}, {0x301, "\\'"}, {0x302, "\\^"}, {0x303, "\\~"}, {0x304, "\\="}, {0x306, "\\u"},
    {0x307, "\\."}, {0x308, "\\\""}, {0x30A, "\\r"}, {0x30C, "\\v"}, {0x327, "\\c"}};

constexpr Replacement web_latex_signs[] = {
    {'\\', "\\backslash "}, {'{', "\\lbrace "}, {'}', "\\rbrace "}, {'<', "{\\lt}"}, {'>', "{\\gt}"},
    {'^', "{\\wedge}"}, {'~', "{\\sim}"}, {'*', "{\\ast}"}, {'|', "\\vert "}, {'`', "{}'"},
    {'[', "\\lbrack "}, {']', "\\rbrack "}, {'$', "\\$"}, {'%', "\\%"}, {'&', "\\&"}, {'#', "\\#"},
    {'_', "\\underline{\\ }"}};
// clang-format on

/// Whether pdflatex reads the character by itself with the T1 fonts.
bool pdflatex_knows(char32_t code) {
  return (code <= 0x17E && !is_among(code, U"ĦħĸĿŀŉŦŧ")) || is_among(code, U"ȘșȚț–—‘’‚“”„†‡•…‰€™");
}

/// Greek in words: TeX has no letters with a tonos, and none that look like Latin ones.
void append_latex_beyond_latin(std::string& out, char32_t code) {
  constexpr std::u32string_view marked = U"άέήίόύώϊϋΆΈΉΊΌΎΏ", unmarked = U"αεηιουωιυΑΕΗΙΟΥΩ";
  constexpr std::u32string_view like_latin = U"ΑΒΕΖΗΙΚΜΝΟΡΤΥΧο";
  constexpr std::string_view latin = "ABEZHIKMNOPTYXo";
  const bool has_tonos = is_among(code, marked);
  if (has_tonos) code = unmarked[marked.find(code)];
  if (const auto greek = formula::greek_name(code); !greek.empty()) {
    out += has_tonos ? "\\ensuremath{\\acute" : "\\ensuremath{";
    append_latex_greek(out, greek);
    out += '}';
  } else if (is_among(code, like_latin)) {
    out += fmt::format("{}{{{}}}", has_tonos ? "\\'" : "", latin[like_latin.find(code)]);
  } else if (const auto command = replacement(latex_math, code); !command.empty()) {
    out += fmt::format("\\ensuremath{{{}}}", command);
  } else if (const char above = formula::from_superscript(code)) {
    out += fmt::format("\\textsuperscript{{{}}}", above);
  } else if (const char below = formula::from_subscript(code)) {
    out += fmt::format("\\textsubscript{{{}}}", below);
  } else {
    out += fmt::format("\\gschar{{{:04X}}}{{", static_cast<unsigned>(code));
    append_utf8(out, code);
    // Chinese and Japanese have no spaces, so a line may break after any character.
    out += code >= U'\u2E80' ? "}\\allowbreak{}" : "}";
  }
}

void append_latex_character(std::string& out, char32_t code, std::string_view bytes) {
  if (const auto command = replacement(latex_text, code); !command.empty()) {
    out += command;
  } else if (is_among(code, U"#$%&_{}")) {
    out += '\\';
    out += bytes;
  } else if (pdflatex_knows(code)) {
    // "--", ",," and "''" would each fuse into one glyph.
    if (is_among(code, U"-,'") && out.ends_with(bytes)) out += "{}";
    out += bytes;
  } else if (const char32_t plain = formula::plain_form(code); plain >= 0x80) {
    append_latex_beyond_latin(out, plain);
  } else if (replacement(latex_math, code).empty()) {
    out += static_cast<char>(plain);
  } else {
    append_latex_beyond_latin(out, code);
  }
}

}  // namespace

void append_plain(std::string& out, std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return is_printable(c); })) {
    out += text;
  } else {
    out += harmless(text);
  }
}

void append_ascii(std::string& out, std::string_view text) {
  for_each_character(text, [&](char32_t typed, std::string_view) {
    const char32_t code = formula::plain_form(typed);
    const auto greek = formula::greek_name(code);
    const char script = std::max(formula::from_subscript(code), formula::from_superscript(code));
    if (!greek.empty()) {
      out += greek;
    } else {
      out += code < 0x80 ? static_cast<char>(code) : script != 0 ? script : '?';
    }
  });
}

void append_html(std::string& out, std::string_view text) {
  const auto needs_care = [](char c) {
    return !is_printable(c) || !replacement(html_entities, c).empty();
  };
  const std::string_view plain(text.begin(), std::ranges::find_if(text, needs_care));
  out += plain;
  text.remove_prefix(plain.size());
  for_each_character(text, [&](char32_t code, std::string_view bytes) {
    const auto entity = replacement(html_entities, code);
    out += entity.empty() ? bytes : entity;
  });
}

void append_csv(std::string& out, std::string_view text) {
  const std::string safe = harmless(text);
  const std::string_view content = trim(safe);
  const bool is_number = content.size() > 1 && content[0] == '-' && is_digit(content[1]) &&
                         content.find_first_not_of("0123456789.e-/") == content.npos;
  const bool quoted = safe.find_first_of("\",;") != safe.npos;
  if (quoted) out += '"';
  if (!content.empty() && is_among(content[0], U"=+-@") && !is_number) out += '\'';
  for (const char byte : safe) out.append(byte == '"' ? 2 : 1, byte);
  if (quoted) out += '"';
}

void append_markdown(std::string& out, std::string_view text) {
  for_each_character(text, [&](char32_t code, std::string_view bytes) {
    const auto entity = replacement(markdown_entities, code);
    if (!entity.empty()) {
      out += entity;
      return;
    }
    // At the start of a line, spaces make code, and "-", "+", "=" and "1." make lists or headings.
    const std::size_t before_digits = out.find_last_not_of("0123456789");
    const bool starts_line = out.empty() || out.back() == '\n';
    const bool follows_number =
        !starts_line && (before_digits == out.npos || out[before_digits] == '\n');
    if (starts_line && code == ' ') return;
    // In Obsidian, "%%" hides text and "==" highlights it.
    const bool doubled = is_among(code, U"%=") && out.ends_with(bytes);
    if (is_among(code, U"`*_#|~") || (starts_line && is_among(code, U"-+=")) ||
        (follows_number && is_among(code, U".)")) || doubled) {
      out += '\\';
    }
    out += bytes;
  });
}

void append_latex(std::string& out, std::string_view text) {
  constexpr int longest_word = 18;
  int word_length = 0;
  std::size_t previous = out.size();
  for_each_character(text, [&](char32_t code, std::string_view bytes) {
    if (const auto accent = replacement(latex_accents, code); !accent.empty()) {
      out.insert(previous, std::string(accent) + "{");
      out += '}';
      return;
    }
    word_length = code == ' ' ? 0 : word_length + 1;
    if (word_length > longest_word) out += "\\allowbreak{}";
    previous = out.size();
    append_latex_character(out, code, bytes);
  });
}

void append_web_latex(std::string& out, std::string_view text) {
  bool in_text = false;
  for_each_character(text, [&](char32_t code, std::string_view bytes) {
    const auto sign = replacement(web_latex_signs, code);
    if (in_text != sign.empty()) out += in_text ? "}" : "\\text{";
    in_text = sign.empty();
    out += in_text ? bytes : sign;
  });
  if (in_text) out += '}';
}

void append_latex_greek(std::string& out, std::string_view name) {
  out += name == "epsilon" ? "\\var" : "\\";
  out += name;
}

}  // namespace gradstep::render
