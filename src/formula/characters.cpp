#include "formula/characters.hpp"

#include "base/text.hpp"
#include "formula/symbol.hpp"

namespace gradstep::formula {
namespace {

struct Greek {
  std::string_view name;
  std::string_view letter;
};

// Capitals that look like Latin ones are left out, as they are in TeX.
constexpr Greek greek_letters[] = {
    {"alpha", "α"},  {"beta", "β"},   {"gamma", "γ"}, {"delta", "δ"},   {"epsilon", "ε"},
    {"zeta", "ζ"},   {"eta", "η"},    {"theta", "θ"}, {"iota", "ι"},    {"kappa", "κ"},
    {"lambda", "λ"}, {"mu", "μ"},     {"nu", "ν"},    {"xi", "ξ"},      {"pi", "π"},
    {"rho", "ρ"},    {"sigma", "σ"},  {"tau", "τ"},   {"upsilon", "υ"}, {"phi", "φ"},
    {"chi", "χ"},    {"psi", "ψ"},    {"omega", "ω"}, {"Gamma", "Γ"},   {"Delta", "Δ"},
    {"Theta", "Θ"},  {"Lambda", "Λ"}, {"Xi", "Ξ"},    {"Pi", "Π"},      {"Sigma", "Σ"},
    {"Phi", "Φ"},    {"Psi", "Ψ"},    {"Omega", "Ω"}};

/// Two alphabets that match character by character.
struct Alphabets {
  std::string_view plain;
  std::u32string_view shifted;

  char to_plain(char32_t code) const {
    if (code < 0x80) return '\0';
    const auto at = shifted.find(code);
    return at == shifted.npos ? '\0' : plain[at];
  }
  char32_t to_shifted(char code) const {
    const auto at = plain.find(code);
    return at == plain.npos ? 0 : shifted[at];
  }
};

constexpr Alphabets raised_alphabet{"0123456789+-=()Tabcdefghijklmnoprstuvwxyz",
                                    U"⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵀᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"};
constexpr Alphabets lowered_alphabet{"0123456789+-=()aehijklmnoprstuvx",
                                     U"₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"};

/// Equation editors write their letters with these bold and italic copies of the alphabets.
char32_t without_font(char32_t code) {
  if (code >= 0x1D400 && code <= 0x1D6A3) {
    const char32_t place = (code - 0x1D400) % 52;
    return place < 26 ? U'A' + place : U'a' + place - 26;
  }
  if (code >= 0x1D6A8 && code <= 0x1D7C9) {
    return U"ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΘΣΤΥΦΧΨΩ∇αβγδεζηθικλμνξοπρςστυφχψω∂εθκφρπ"[(code - 0x1D6A8) % 58];
  }
  if (code >= 0x1D7CE && code <= 0x1D7FF) return U'0' + (code - 0x1D7CE) % 10;
  return code;
}

}  // namespace

char32_t plain_form(char32_t code) {
  if (code >= 0x2000 && code <= 0x200F) return ' ';
  if (code >= U'！' && code <= U'～') return code - U'！' + '!';  // The full-width copy of ASCII.
  switch (code) {
    case '\t':
    case '\n':
    case '\r':
    case 0xA0:
    case 0x202F:
    case 0x205F:
    case 0x2060:
    case 0x2061:
    case 0x3000:
    case 0xFEFF: return ' ';
    case U'−':
    case U'–':
    case U'—':
    case U'‒':
    case U'‐':
    case U'‑': return '-';
    case U'×':
    case U'·':
    case U'⋅':
    case U'∙':
    case U'•':
    case 0x2062:  // MathML's invisible times.
    case U'∗': return '*';
    case U'÷':
    case U'∕':
    case U'⁄': return '/';
    case U'ℎ': return 'h';
    case U'ℓ': return 'l';
    case U'ℒ': return 'L';
    case 0xB5: return U'μ';
    case U'ϵ': return U'ε';
    case U'ϑ': return U'θ';
    case U'ϕ': return U'φ';
    case 0x2206: return U'Δ';
    default: return without_font(code);
  }
}

std::string_view greek_name(char32_t code) {
  if (code < U'Α' || code > U'ω') return {};
  for (const auto& [name, letter] : greek_letters) {
    if (first_character(letter).code == code) return name;
  }
  return {};
}

std::string_view greek_letter(std::string_view name) {
  if (name.size() < 2) return {};
  for (const auto& entry : greek_letters) {
    if (entry.name[0] == name[0] && entry.name == name) return entry.letter;
  }
  return {};
}

char from_superscript(char32_t code) {
  return raised_alphabet.to_plain(code);
}

char from_subscript(char32_t code) {
  return lowered_alphabet.to_plain(code);
}

char32_t to_superscript(char plain) {
  return raised_alphabet.to_shifted(plain);
}

char32_t to_subscript(char plain) {
  return lowered_alphabet.to_shifted(plain);
}

}  // namespace gradstep::formula
