// Names, words and scripts in each notation's own characters.
#include "render/letters.hpp"

#include <algorithm>

#include "formula/characters.hpp"
#include "formula/symbol.hpp"
#include "render/escape.hpp"

namespace gradstep::render {
namespace {

using formula::is_digit;
using formula::is_letter;

bool is_alphanumeric(std::string_view text) {
  return std::ranges::all_of(text, formula::is_alphanumeric);
}

/// Appends `text` in small characters, or returns false if some of it is better left full size.
bool append_small(std::string& out, std::string_view text, Script script) {
  char previous = 0;
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    text.remove_prefix(bytes);
    const char plain = code == U'−' ? '-' : code < 0x80 ? static_cast<char>(code) : '?';
    const bool may_lead =
        previous == 0 && (plain == '-' || ((plain == 'T' || plain == 't') && text.empty()));
    if (script == Script::Exponent && !is_digit(plain) && !may_lead) return false;
    // Lowered letters are hard to read as a word, so only index pairs such as ij are lowered.
    const bool spells_word =
        is_letter(previous) && is_letter(plain) && (plain < 'i' || plain > 'k');
    if (script == Script::Index && spells_word) return false;
    previous = plain;
    const char32_t small =
        script == Script::Index ? formula::to_subscript(plain) : formula::to_superscript(plain);
    if (small != 0) {
      append_utf8(out, small);
    } else if (plain == ',') {
      out += plain;
    } else {
      return false;
    }
  }
  return true;
}

/// Whether text is one name or number, or stands in one pair of brackets.
bool is_one_piece(std::string_view text) {
  if (first_character(text).bytes == text.size()) return true;
  if (is_digit(text[0])) return std::ranges::all_of(text, is_digit);
  if (text[0] != '(' && text[0] != '[') return is_alphanumeric(text);
  return text.find_first_of(")]") == text.size() - 1;
}

}  // namespace

void append_name(std::string& out, std::string_view name, Notation notation) {
  const auto greek = formula::greek_letter(name);
  if (notation == Notation::Svg && (name.size() == 1 || (!greek.empty() && name[0] >= 'a'))) {
    spell(out, "<tspan font-style=\"italic\">#</tspan>",
          [&] { append_html(out, greek.empty() ? name : greek); });
  } else if (is_linear(notation)) {
    if (greek.empty() || notation == Notation::Ascii) return append_word(out, name, notation);
    out += greek;
  } else if (name.empty() || !is_alphanumeric(name)) {
    std::string words(name);
    std::ranges::replace(words, '_', ' ');
    append_word(out, words, notation);
  } else if (notation == Notation::MathML) {
    out += !greek.empty() && name[0] < 'a' ? "<mi mathvariant=\"normal\">" : "<mi>";
    out += greek.empty() ? name : greek;
    out += "</mi>";
  } else if (!greek.empty()) {
    append_latex_greek(out, name);
  } else {
    spell(out, name.size() == 1 ? "#" : "\\mathrm{#}", [&] { out += name; });
  }
}

void append_word(std::string& out, std::string_view word, Notation notation) {
  switch (notation) {
    case Notation::Unicode: return append_plain(out, word);
    case Notation::Ascii:
      return is_alphanumeric(word) ? append_plain(out, word) : append_ascii(out, word);
    case Notation::Svg: return append_html(out, word);
    case Notation::WebLatex: return append_web_latex(out, word);
    case Notation::MathML: return spell(out, "<mtext>#</mtext>", [&] { append_html(out, word); });
    case Notation::Latex:
      if (word == "*") return spell(out, "{\\ast}");
      return spell(out, "\\text{#}", [&] { append_latex(out, word); });
  }
}

void finish_script(std::string& out, std::size_t start, Script script, Notation notation) {
  const std::string text = out.substr(start);
  out.resize(start);
  if (notation == Notation::Svg) {
    // Not every browser has baseline-shift, so a space without width steps back to the line.
    return spell(out,
                 script == Script::Index
                     ? "<tspan dy=\"2\" font-size=\"75%\">#</tspan><tspan dy=\"-2\">\u200B</tspan>"
                     : "<tspan dy=\"-3\" font-size=\"75%\">#</tspan><tspan dy=\"3\">\u200B</tspan>",
                 [&] { out += text; });
  }
  if (notation == Notation::Unicode && append_small(out, text, script)) return;
  out.resize(start);
  out += script == Script::Index ? '_' : '^';
  // In an exponent, letters side by side are a product.
  const bool is_product = script == Script::Exponent && notation == Notation::Unicode &&
                          text.size() > 1 && is_letter(text[0]);
  spell(out, is_one_piece(text) && !is_product ? "#" : "(#)", [&] { out += text; });
}

}  // namespace gradstep::render
