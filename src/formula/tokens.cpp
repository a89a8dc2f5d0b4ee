#include "formula/tokens.hpp"

#include <fmt/core.h>

#include "formula/characters.hpp"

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
    {U'¾', Type::Fraction, "3/4"}};

std::string hint_for(char32_t code) {
  switch (code) {
    case '|': return "write abs(x) for |x|, and norm(x) for ||x||";
    case U'‖': return "write norm(x)";
    case '{':
    case '}': return "group with round brackets, and write a subscript as w1 or w_ij";
    case '\\':
    case '$': return "write the formula without LaTeX, as in (y - yhat)^2/2";
    case '\'':
    case U'’':
    case U'′': return "write W^T for a transpose, and grad(w) for a derivative";
    case U'∇': return "write grad(w) for the gradient by w";
    case U'∑': return "write sum(...)";
    case '%': return "write a percentage as a decimal: 0.05 for 5%";
    case ';': return "write a matrix row by row: [[1, 2], [3, 4]]";
    case '.': return "write * for a product, dot(w, x) for a dot product, and exp(x) for np.exp(x)";
    case ':': return "write = to define a name";
    case '&': return "multiply conditions that must both hold: (a < 1)*(b < 1)";
    case U'⟨': return "write dot(w, x)";
    default: break;
  }
  if (from_subscript(code) != '\0')
    return "only digits can be lowered: write x_i, or x[2] for an entry";
  if (from_superscript(code) != '\0')
    return "only digits can be raised: write e^(-z), or a1 for a layer's a";
  return {};
}

class Scanner {
 public:
  Scanner(std::string_view text, Span origin) : text_(text), origin_(origin) {}

  Token next() {
    while (peek() == ' ') advance();
    Token token;
    token.begin = at_;
    if (at_ < text_.size()) token.type = read(token.text);
    token.end = at_;
    return token;
  }

 private:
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
    if (read_name(out)) return Type::Name;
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

  bool read_name(std::string& out) {
    const bool is_sigma = peek() == U'σ';
    for (;; advance()) {
      const char32_t code = peek();
      const bool inside = !out.empty();
      if (is_letter(code) || code == '_' || (inside && is_digit(code))) {
        out += static_cast<char>(code);
      } else if (const auto greek = greek_name(code); !greek.empty()) {
        out += greek;
      } else if (code == U'ŷ') {
        out += "yhat";
      } else if (code == U'∂' && !inside) {
        out += 'd';
      } else if (inside && (code == 0x302 || code == U'ˆ')) {
        out += out.back() == 'y' ? "hat" : "_hat";
      } else if (const char below = from_subscript(code); inside && is_digit(below)) {
        out += below;
      } else {
        break;
      }
    }
    if (is_sigma && out == "sigma" && peek(peek() == ' ' ? 1 : 0) == '(') out = "sigmoid";
    return !out.empty();
  }

  bool read_raised(std::string& out) {
    if (peek() == U'ᵀ') {
      advance();
      out = "T";
      return true;
    }
    if (peek() == U'⁻' && is_digit(from_superscript(peek(1)))) {
      advance();
      out = "-";
    }
    for (; is_digit(from_superscript(peek())); advance()) out += from_superscript(peek());
    return !out.empty();
  }

  Type read_symbol(std::string& out) {
    if (peek() == ':' && peek(1) == '=') advance();
    const char32_t code = peek();
    constexpr std::u32string_view singles = U"+-*/^@()[],<>=", before_equals = U"<>=!";
    if ((before_equals.find(code) != singles.npos && peek(1) == '=') ||
        ((code == '.' || code == '*') && peek(1) == '*')) {
      copy(out);
    } else if (singles.find(code) == singles.npos) {
      refuse_character();
    }
    copy(out);
    if (out == "**") out = "^";
    return Type::Symbol;
  }

  [[noreturn]] void refuse_character() const {
    const auto [code, bytes] = first_character(text_.substr(at_));
    const bool visible = (code > ' ' && code < 0x7F) || (code > 0xA0 && code != 0xFFFD);
    const std::string shown = visible ? fmt::format("\"{}\"", text_.substr(at_, bytes))
                                      : fmt::format("U+{:04X}", static_cast<unsigned>(code));
    throw Error(fmt::format("the character {} has no meaning in a formula", shown),
                part_of(origin_, at_, bytes), hint_for(peek()));
  }

  std::string_view text_;
  Span origin_;
  std::size_t at_ = 0;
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
