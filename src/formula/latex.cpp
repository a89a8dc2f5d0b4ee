#include "formula/latex.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "formula/characters.hpp"
#include "formula/parse.hpp"
#include "formula/symbol.hpp"

namespace gradstep::formula {
namespace {

/// Commands, parted by spaces, that all show the same thing.
struct Commands {
  std::string_view names;
  std::string_view shown;
};

constexpr Commands latex_symbols[] = {
    {"cdot", "·"},
    {"times", "×"},
    {"ast", "*"},
    {"div", "÷"},
    {"odot circ", "⊙"},
    {"le leq leqslant", "≤"},
    {"ge geq geqslant", "≥"},
    {"ne neq", "≠"},
    {"lt", "<"},
    {"gt", ">"},
    {"leftarrow gets", "←"},
    {"coloneqq triangleq", "≔"},
    {"top intercal", "⊤"},
    {"prime", "′"},
    {"| Vert lVert rVert", "‖"},
    {"vert lvert rvert", "|"},
    {"langle", "⟨"},
    {"rangle", "⟩"},
    {"infty", "∞"},
    {"partial", "∂"},
    {"nabla", "∇"},
    {"sum", "∑"},
    {"ell", "ℓ"},
    {"varepsilon", "ε"},
    {"vartheta", "θ"},
    {"varphi", "φ"},
    {"{", "("},
    {"}", ")"},
    {"_", "_"},
    {", ; : quad qquad ( ) [ ]", " "},
    {"! left right big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr limits nolimits "
     "displaystyle textstyle",
     ""},
};

constexpr std::string_view function_commands = "exp ln log sin cos tan tanh max min det";
constexpr std::string_view font_commands = "mathbf boldsymbol bm vec mathcal mathit mathsf";
/// Their argument is one word, however short.
constexpr std::string_view word_commands = "mathrm text textrm textbf operatorname";

bool is_among(std::string_view names, std::string_view name) {
  return std::ranges::count(split(names, ' '), name) > 0;
}

class LatexReader {
 public:
  LatexReader(std::string_view latex, Span origin) : latex_(latex), origin_(origin) {}

  PlainText all() {
    while (at_ < latex_.size()) read_one();
    return std::move(out_);
  }

 private:
  char peek() const { return at_ < latex_.size() ? latex_[at_] : '\0'; }

  bool accept(std::string_view prefix) {
    if (!latex_.substr(at_).starts_with(prefix)) return false;
    at_ += prefix.size();
    return true;
  }

  void skip_spaces() {
    while (peek() == ' ') ++at_;
  }

  [[noreturn]] void fail(std::size_t begin, const std::string& message,
                         std::string hint = {}) const {
    throw Error(message, part_of(origin_, begin, std::max<std::size_t>(at_ - begin, 1)),
                std::move(hint));
  }

  /// Adds `text` in place of the LaTeX from `begin` to here.
  void emit(std::string_view text, std::size_t begin) {
    out_.text += text;
    out_.places.resize(out_.text.size(), {begin, at_});
  }

  /// A name that a command makes is a factor of its own: w\eta is w times η.
  void emit_name(std::string_view name, std::size_t begin) {
    const bool is_prefixed = out_.text.ends_with("∂") || out_.text.ends_with("Δ");
    if (!is_prefixed) emit(" ", begin);
    emit(name, begin);
    if (name == "∂" || name == "Δ") {
      skip_spaces();
    } else {
      end_name();
    }
  }

  void end_name() {
    if (is_letter(peek())) emit(" ", at_);
  }

  void copy_character() {
    const std::size_t begin = at_;
    at_ += first_character(latex_.substr(at_)).bytes;
    emit(latex_.substr(begin, at_ - begin), begin);
  }

  void read_one() {
    if (++depth_ > max_nesting) {
      fail(at_,
           fmt::format("this formula is nested too deeply: the limit is {} levels", max_nesting));
    }
    const std::size_t begin = at_;
    if (accept("$") || accept("~")) {
      emit(" ", begin);
    } else if (accept("\\")) {
      read_command(begin);
    } else if (peek() == '{') {
      read_braced();
    } else if (peek() == '_' || peek() == '^') {
      read_scripts();
    } else if (is_letter(peek())) {
      read_letters();
    } else {
      copy_character();
    }
    --depth_;
  }

  /// TeX reads wx as w times x. Longer runs, such as yhat and relu, are meant as words.
  void read_letters() {
    const std::size_t begin = at_;
    while (is_letter(peek())) ++at_;
    const std::string_view run = latex_.substr(begin, at_ - begin);
    const bool is_product = run.size() == 2 && !is_in_word_ && run != "ln" && run[0] != 'd' &&
                            greek_letter(run).empty() && !out_.text.ends_with("∂");
    if (!is_product) return emit(run, begin);
    at_ = begin;
    copy_character();
    emit(" ", at_);
    copy_character();
  }

  /// A command's argument: what braces hold, or else one command or character.
  void read_argument() {
    skip_spaces();
    const std::size_t begin = at_;
    if (at_ == latex_.size()) fail(begin - 1, "the formula ends before this command's argument");
    if (peek() == '\\') return read_one();
    if (!accept("{")) return copy_character();
    while (!accept("}")) {
      if (at_ == latex_.size()) {
        at_ = begin;
        fail(begin, R"(this bracket "{" is never closed)", R"(add the missing "}")");
      }
      read_one();
    }
  }

  void read_braced() {
    emit("{", at_);
    read_argument();
    emit("}", at_ - 1);
  }

  /// Takes back what has been added since `size`, without its spaces.
  std::string take_back(std::size_t size) {
    std::string text = out_.text.substr(size);
    out_.text.resize(size);
    out_.places.resize(size);
    std::erase(text, ' ');
    return text;
  }

  std::string argument_as_word() {
    const std::size_t size = out_.text.size();
    const bool was_in_word = std::exchange(is_in_word_, true);
    read_argument();
    is_in_word_ = was_in_word;
    return take_back(size);
  }

  /// x^2_i is x_i^2: the subscript is part of the name, so it is written first.
  void read_scripts() {
    const bool is_of_sum = out_.text.ends_with("∑") || out_.text.ends_with("Σ");
    if (peek() == '_') return read_subscript(is_of_sum);
    const std::size_t size = out_.text.size();
    read_superscript();
    if (peek() != '_') return;
    const auto raised = static_cast<std::ptrdiff_t>(out_.text.size());
    read_subscript(false);
    while (out_.text.ends_with(' ')) take_back(out_.text.size() - 1);
    const auto first = static_cast<std::ptrdiff_t>(size);
    std::rotate(out_.text.begin() + first, out_.text.begin() + raised, out_.text.end());
    std::rotate(out_.places.begin() + first, out_.places.begin() + raised, out_.places.end());
  }

  void read_subscript(bool is_of_sum) {
    const std::size_t begin = at_++;
    std::size_t letters = 0;
    while (at_ + letters < latex_.size() && is_letter(latex_[at_ + letters])) ++letters;
    // In w_ix_i each subscript is one letter, but learning_rate and W_xh are names.
    if (letters > 1 && !(letters == 2 && latex_.substr(at_ + 2).starts_with('_'))) {
      at_ += letters;
      return emit(latex_.substr(begin, at_ - begin), begin);
    }
    std::string below = argument_as_word();
    if (is_of_sum) return read_range(below, begin);
    if (below.find_first_of("+-=(){}") != std::string::npos) {
      fail(begin, "a subscript is part of a name, so it cannot be a formula",
           "write x[i + 1] for an entry, or use a name such as h_prev");
    }
    if (below.size() == 3 && below[1] == ',' && is_letter(below[0])) below.erase(1, 1);
    std::ranges::replace(below, ',', '_');
    emit("_" + below, begin);
    end_name();
  }

  /// A sum always runs over all entries, so its limits may only say that: from 1 to a size.
  void read_range(std::string index, std::size_t begin) {
    if (index.ends_with("=1")) index.resize(index.size() - 2);
    std::erase(index, ',');
    const std::string last = accept("^") ? argument_as_word() : "n";
    const bool is_size = last.size() == 1 && is_letter(last[0]) &&
                         (sum_indices_ + "ijt").find(last) == std::string::npos;
    if (index.empty() || !std::ranges::all_of(index, is_letter) || !is_size) {
      fail(begin, "a sum runs over all entries, and cannot take these limits",
           R"(write \sum_i, or write out the terms that you want)");
    }
    sum_indices_ += index;
    emit("_" + index + " ", begin);
  }

  void read_superscript() {
    const std::size_t begin = at_++;
    skip_spaces();
    if (peek() != '{' && peek() != '\\') {
      emit("^", begin);
      if (latex_.substr(std::min(at_ + 1, latex_.size())).starts_with('_')) copy_character();
      return;
    }
    const std::size_t size = out_.text.size();
    emit("^", begin);
    read_braced();
    std::string above = out_.text.substr(size + 2, out_.text.size() - size - 3);
    std::erase(above, ' ');
    const bool is_mark = above.size() > 2 && (above[0] == '(' || above[0] == '[') &&
                         std::all_of(above.begin() + 1, above.end() - 1, is_alphanumeric) &&
                         to_superscript(above[1]) != 0;
    if (above != "T" && above != "⊤" && above != "′" && !is_mark) return;
    take_back(size);
    emit(is_mark ? "⁽" + above.substr(1, above.size() - 2) + "⁾" : above == "′" ? "′" : "ᵀ", begin);
  }

  void read_command(std::size_t begin) {
    while (is_letter(peek())) ++at_;
    if (at_ == begin + 1) at_ += first_character(latex_.substr(at_)).bytes;
    const std::string_view command = latex_.substr(begin + 1, at_ - begin - 1);
    if ((command == "left" && accept("[")) || (command == "right" && accept("]"))) {
      emit(command == "left" ? "{" : "}", begin);
    } else if (const auto shown = latex_symbol(command)) {
      if (!greek_name(first_character(*shown).code).empty() || is_among("∂ ∑ ℓ", *shown)) {
        emit_name(*shown, begin);
      } else {
        emit(*shown, begin);
      }
    } else if (is_among(function_commands, command)) {
      emit_name(command, begin);
    } else if (is_among("frac dfrac tfrac", command)) {
      emit("{", begin);
      read_braced();
      emit("/", begin);
      read_braced();
      emit("}", begin);
    } else if (command == "sqrt") {
      if (peek() == '[') fail(begin, "write this root as a power", "the cube root of x is x^(1/3)");
      emit(" sqrt(", begin);
      read_argument();
      emit(")", begin);
    } else if (is_among("hat widehat tilde widetilde bar overline", command)) {
      const std::string letter = argument_as_word();
      const std::string accent = command.ends_with("hat")     ? "hat"
                                 : command.ends_with("tilde") ? "tilde"
                                                              : "bar";
      emit_name(letter + (letter == "y" && accent == "hat" ? "" : "_") + accent, begin);
    } else if (is_among(word_commands, command)) {
      emit_name(argument_as_word(), begin);
    } else if (is_among(font_commands, command)) {
      emit_name("", begin);
      read_argument();
      end_name();
    } else if (command == "begin") {
      read_matrix(begin);
    } else {
      fail(begin, fmt::format("the LaTeX command \\{} has no meaning in a formula", command),
           "write that part in plain notation, as in (y - yhat)^2/2");
    }
  }

  /// A matrix of one column is a vector.
  void read_matrix(std::size_t begin) {
    const std::string kind = argument_as_word();
    const std::string closing = "\\end{" + kind + "}";
    const std::size_t end = latex_.find(closing, at_);
    if (!is_among("bmatrix pmatrix matrix", kind) || end == std::string_view::npos) {
      fail(begin, "of LaTeX's environments, a formula can hold only a whole bmatrix or pmatrix");
    }
    const bool has_columns = latex_.find('&', at_) < end;
    emit(has_columns ? "{[[{" : "{[{", begin);
    while (at_ < end) {
      const std::size_t here = at_;
      if (accept("&")) {
        emit("},{", here);
      } else if (accept("\\\\")) {
        skip_spaces();
        if (at_ < end) emit(has_columns ? "}],[{" : "},{", here);
      } else {
        read_one();
      }
    }
    accept(closing);
    emit(has_columns ? "}]]}" : "}]}", end);
  }

  std::string_view latex_;
  Span origin_;
  std::size_t at_ = 0;
  int depth_ = 0;
  bool is_in_word_ = false;
  std::string sum_indices_;
  PlainText out_;
};

}  // namespace

std::optional<std::string_view> latex_symbol(std::string_view command) {
  if (command == " ") return " ";
  if (const std::string_view letter = greek_letter(command); !letter.empty()) return letter;
  for (const auto& [names, shown] : latex_symbols) {
    if (is_among(names, command)) return shown;
  }
  return std::nullopt;
}

PlainText from_latex(std::string_view latex, Span origin) {
  return LatexReader(latex, origin).all();
}

}  // namespace gradstep::formula
