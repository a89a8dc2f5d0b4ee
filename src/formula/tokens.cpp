#include "formula/tokens.hpp"

#include <fmt/format.h>

#include <span>

#include "formula/characters.hpp"
#include "formula/latex.hpp"

namespace gradstep::formula {
namespace {

using Type = Token::Type;

struct Spelling {
  char32_t code;
  Type type;
  std::string_view text;
};

constexpr Spelling spellings[] = {
    {U'⊙', Type::Symbol, ".*"},    {U'∘', Type::Symbol, ".*"},    {U'≤', Type::Symbol, "<="},
    {U'≥', Type::Symbol, ">="},    {U'≠', Type::Symbol, "!="},    {U'√', Type::Symbol, "√"},
    {U'⩽', Type::Symbol, "<="},    {U'⩾', Type::Symbol, ">="},    {U'←', Type::Symbol, "="},
    {U'≔', Type::Symbol, "="},     {U'⊤', Type::Name, "T"},       {U'½', Type::Fraction, "1/2"},
    {U'⅓', Type::Fraction, "1/3"}, {U'⅔', Type::Fraction, "2/3"}, {U'¼', Type::Fraction, "1/4"},
    {U'¾', Type::Fraction, "3/4"}, {U'‖', Type::Symbol, "‖"},     {U'∥', Type::Symbol, "‖"},
    {U'⟨', Type::Symbol, "⟨"},     {U'⟩', Type::Symbol, "⟩"},     {U'∇', Type::Symbol, "∇"}};

/// Letters that Unicode has with their accent, and the accents that follow a letter.
constexpr std::pair<char32_t, std::string_view> accented_letters[] = {
    {U'ŷ', "yhat"},  {U'â', "a_hat"}, {U'ĝ', "g_hat"},   {U'ĥ', "h_hat"}, {U'ŝ', "s_hat"},
    {U'ŵ', "w_hat"}, {U'ẑ', "z_hat"}, {U'ỹ', "y_tilde"}, {U'ȳ', "y_bar"}};
constexpr std::pair<char32_t, std::string_view> trailing_accents[] = {
    {0x302, "_hat"}, {U'ˆ', "_hat"}, {0x303, "_tilde"}, {0x304, "_bar"}, {0x305, "_bar"}};

std::string_view spelling_in(std::span<const std::pair<char32_t, std::string_view>> table,
                             char32_t code) {
  for (const auto& [known, spelling] : table) {
    if (known == code) return spelling;
  }
  return {};
}

bool is_prime(char32_t code) {
  return code == '\'' || code == U'’' || code == U'′' || code == U'″';
}

std::string hint_for(char32_t code) {
  switch (code) {
    case '\b':
    case '\f': return R"(in JSON, write each backslash of LaTeX twice: \\frac)";
    case '\'':
    case U'’':
    case U'′': return "write W^T for a transpose, and f'(z) or grad(w) for a derivative";
    case '%': return "write a percentage as a decimal: 0.05 for 5%";
    case ';': return "write a matrix row by row: [[1, 2], [3, 4]]";
    case '.': return "write * for a product, dot(w, x) for a dot product, and exp(x) for np.exp(x)";
    case ':': return "write = to define a name";
    case '&': return "multiply conditions that must both hold: (a < 1)*(b < 1)";
    default: break;
  }
  if (from_subscript(code) != '\0')
    return "a subscript is part of a name: write x[i + 1] for an entry";
  if (from_superscript(code) != '\0') return "write a longer exponent after ^, as in x^(n - 1)";
  return {};
}

class Scanner {
 public:
  Scanner(std::string_view typed, Span origin)
      : text_(typed), typed_size_(typed.size()), origin_(origin) {
    if (!is_latex(typed)) return;
    latex_ = from_latex(typed, origin);
    text_ = latex_.text;
  }

  Token next() {
    Token token;
    for (; peek() == ' '; advance()) token.follows_space = true;
    const std::size_t begin = at_;
    if (at_ < text_.size()) token.type = read(token.text);
    const PlainText::Place place = as_typed(begin, at_);
    token.begin = place.begin;
    token.end = place.end;
    follows_caret_ = token.is("^");
    follows_transpose_ = token.text == "T" && (token.type == Type::Raised || peek() != ' ');
    return token;
  }

 private:
  PlainText::Place as_typed(std::size_t begin, std::size_t end) const {
    if (begin == end) return {typed_size_, typed_size_};
    if (latex_.places.empty()) return {begin, end};
    const std::size_t first = latex_.places[begin].begin;
    return {first, std::max(first, latex_.places[end - 1].end)};
  }

  char32_t peek(int ahead = 0) const {
    std::string_view rest = text_.substr(at_);
    if (ahead == 0 && !rest.empty() && rest[0] >= ' ' && rest[0] <= '~') return rest[0];
    for (; ahead > 0; --ahead) rest.remove_prefix(first_character(rest).bytes);
    return plain_form(first_character(rest).code);
  }

  void advance() { at_ += first_character(text_.substr(at_)).bytes; }

  void copy(std::string& out) {
    out += static_cast<char>(peek());
    advance();
  }

  void copy_digits(std::string& out) {
    while (is_digit(peek())) copy(out);
  }

  Type read(std::string& out) {
    if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) return read_number(out);
    if (const char below = from_subscript(peek()); is_digit(below)) {  // The 2 of ‖x‖₂.
      advance();
      out = {'_', below};
      return Type::Name;
    }
    if (read_letter_of_product(out) || read_name(out)) return Type::Name;
    if (read_mark(out)) return Type::Mark;
    if (read_raised(out)) return Type::Raised;
    for (const auto& spelling : spellings) {
      if (spelling.code != peek()) continue;
      advance();
      out = spelling.text;
      return spelling.type;
    }
    return read_symbol(out);
  }

  Type read_number(std::string& out) {
    if (peek() == '.') out += '0';
    copy_digits(out);
    if (peek() == '.' && is_digit(peek(1))) {
      copy(out);
      copy_digits(out);
    } else if (peek() == '.' && peek(1) != '*') {
      advance();
    }
    const bool has_sign = peek(1) == '-' || peek(1) == '+';
    if ((peek() == 'e' || peek() == 'E') && is_digit(peek(has_sign ? 2 : 1))) {
      copy(out);
      if (has_sign) copy(out);
      copy_digits(out);
    }
    return Type::Number;
  }

  /// The letters straight after a transpose are its factors: x^TAx is x^T A x.
  bool read_letter_of_product(std::string& out) {
    int letters = 0;
    while (letters < 4 && is_letter(peek(letters))) ++letters;
    const bool is_transpose =
        follows_caret_ && peek() == 'T' && (letters == 2 || (letters == 3 && peek(1) <= 'Z'));
    const bool is_factor =
        follows_transpose_ && letters == 2 && peek() <= 'Z' && text_[at_ - 1] != ' ';
    if (is_transpose || is_factor) copy(out);
    return !out.empty();
  }

  bool read_name(std::string& out) {
    const bool is_sigma = peek() == U'σ';
    if (peek() == U'∑') {
      advance();
      out = "∑";
    }
    // The x of w₁x and of ∑x is a name of its own.
    for (bool takes_letters = out.empty();; advance()) {
      const char32_t code = peek();
      const bool inside = !out.empty();
      const std::string_view letter = code < 0x80 ? ""
                                      : !greek_name(code).empty()
                                          ? greek_name(code)
                                          : spelling_in(accented_letters, code);
      if (code == '_' || (takes_letters && (is_letter(code) || (inside && is_digit(code))))) {
        out += static_cast<char>(code);
        takes_letters = true;
      } else if (takes_letters && !letter.empty()) {
        out += letter;
      } else if (code == U'∞' && out == "_") {
        out += "inf";
      } else if (code == U'∂' && !inside) {
        out += 'd';
      } else if (const auto accent = spelling_in(trailing_accents, code);
                 inside && !accent.empty()) {
        out += out.back() == 'y' && accent == "_hat" ? "hat" : accent;
      } else if (const char below = from_subscript(code); inside && is_alphanumeric(below)) {
        if (is_letter(below) && (takes_letters || !is_letter(out.back()))) out += '_';
        out += below;
        takes_letters = false;
      } else if (code == ',' && inside && !takes_letters && from_subscript(peek(1)) != '\0') {
        out += '_';
      } else {
        break;
      }
    }
    if (out.empty()) return false;
    int primes = 0;
    while (is_prime(peek(primes))) ++primes;
    if (peek(peek(primes) == ' ' ? primes + 1 : primes) != '(') return true;
    if (is_sigma && out == "sigma") out = "sigmoid";
    for (; is_prime(peek()); advance()) out += peek() == U'″' ? "''" : "'";
    return true;
  }

  /// ⁽²⁾, ⁽ⁱ⁾, and the ^[2] with which courses number a layer.
  bool read_mark(std::string& out) {
    const bool is_square = peek() == '^' && peek(1) == '[' && is_digit(peek(2)) && peek(3) == ']';
    if (!is_square && peek() != U'⁽') return false;
    const std::size_t begin = at_;
    if (is_square) advance();
    for (advance();; advance()) {
      const char raised =
          is_alphanumeric(peek()) ? static_cast<char>(peek()) : from_superscript(peek());
      if (!is_alphanumeric(raised)) break;
      out += raised;
    }
    if (out.empty() || peek() != (is_square ? U']' : U'⁾')) {
      at_ = begin;
      refuse_character();
    }
    advance();
    return true;
  }

  bool read_raised(std::string& out) {
    if (peek() == U'⁻' && is_alphanumeric(from_superscript(peek(1)))) {
      advance();
      out = "-";
    }
    if (peek() == U'ᵀ') {
      advance();
      out += 'T';
      return true;
    }
    const auto is_alike = is_digit(from_superscript(peek())) ? is_digit : is_letter;
    for (; peek() != U'ᵀ' && is_alike(from_superscript(peek())); advance())
      out += from_superscript(peek());
    return !out.empty();
  }

  Type read_symbol(std::string& out) {
    if (peek() == ':' && peek(1) == '=') advance();
    const char32_t code = peek();
    constexpr std::u32string_view singles = U"+-*/^@()[]{},<>=|", before_equals = U"<>=!";
    if ((before_equals.find(code) != singles.npos && peek(1) == '=') ||
        ((code == '.' || code == '*') && peek(1) == '*') || (code == '|' && peek(1) == '|')) {
      copy(out);
    } else if (singles.find(code) == singles.npos) {
      refuse_character();
    }
    copy(out);
    if (out == "**") out = "^";
    if (out == "||") out = "‖";
    return Type::Symbol;
  }

  [[noreturn]] void refuse_character() const {
    const auto [code, bytes] = first_character(text_.substr(at_));
    const PlainText::Place place = as_typed(at_, at_ + bytes);
    const bool visible = (code > ' ' && code < 0x7F) || (code > 0xA0 && code != 0xFFFD);
    const std::string shown = visible ? fmt::format("\"{}\"", text_.substr(at_, bytes))
                                      : fmt::format("U+{:04X}", static_cast<unsigned>(code));
    throw Error(fmt::format("the character {} has no meaning in a formula", shown),
                part_of(origin_, place.begin, place.end - place.begin), hint_for(peek()));
  }

  PlainText latex_;  ///< Empty unless the formula is LaTeX; `text_` is then its text.
  std::string_view text_;
  std::size_t typed_size_;
  Span origin_;
  std::size_t at_ = 0;
  bool follows_caret_ = false;
  bool follows_transpose_ = false;
};

}  // namespace

std::vector<Token> tokenize(std::string_view text, Span origin) {
  Scanner scanner(text, origin);
  std::vector<Token> tokens;
  do {
    tokens.push_back(scanner.next());
  } while (tokens.back().type != Type::End);
  return tokens;
}

}  // namespace gradstep::formula
