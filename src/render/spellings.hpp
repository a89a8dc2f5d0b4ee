// How each piece of mathematics is spelt in each notation. A "#" is a place for an operand.
#pragma once

#include <string>
#include <string_view>

namespace gradstep::render {

enum class Notation {
  Unicode,
  Ascii,
  Latex,
  WebLatex,  ///< For MathJax and KaTeX, which differ from LaTeX in how they take plain words.
  MathML,
  Svg,  ///< As Unicode, with italics and scripts in tspan elements. For short labels.
};

/// Whether a notation is drawn on one line, without stacked fractions.
constexpr bool is_linear(Notation notation) {
  return notation == Notation::Unicode || notation == Notation::Ascii || notation == Notation::Svg;
}

/// Markdown may take the usual two backslashes for an escaped one.
constexpr std::string_view latex_row_end(Notation notation) {
  return notation == Notation::Latex ? " \\\\ " : " \\cr ";
}

struct Spelling {
  std::string_view unicode, ascii, latex, mathml;

  constexpr std::string_view in(Notation notation) const {
    if (notation == Notation::Unicode || notation == Notation::Svg) return unicode;
    if (notation == Notation::Ascii) return ascii;
    return notation == Notation::MathML ? mathml : latex;
  }
};

/// Appends `text`, calling one of `operands` for each of its places in turn.
template <class... Operands>
void spell(std::string& out, std::string_view text, Operands&&... operands) {
  [[maybe_unused]] const auto up_to_place = [&] {
    const auto place = text.find('#');
    out += text.substr(0, place);
    text.remove_prefix(place + 1);
  };
  ((up_to_place(), operands()), ...);
  out += text;
}

namespace spelling {

// clang-format off
inline constexpr Spelling
    plus{" + ", " + ", " + ", "<mo>+</mo>"},
    minus{" − ", " - ", " - ", "<mo>−</mo>"},
    tight_plus{"+", "+", "+", "<mo lspace=\"0\" rspace=\"0\">+</mo>"},
    tight_minus{"−", "-", "-", "<mo lspace=\"0\" rspace=\"0\">−</mo>"},
    negative{"−", "-", "-", "<mo form=\"prefix\">−</mo>"},
    times{" × ", " * ", " \\times ", "<mo>×</mo>"},
    dot{"·", "*", " \\cdot ", "<mo>⋅</mo>"},
    wide_dot{" · ", " * ", " \\cdot ", "<mo>⋅</mo>"},
    beside{"", "*", " ", ""},
    matmul{"", " @ ", " ", "<mspace width=\".1em\"/>"},
    dotted_matmul{"·", " @ ", " \\, ", "<mspace width=\".15em\"/>"},
    convolved{" ∗ ", "", " \\ast ", "<mo>∗</mo>"},
    space{" ", " ", "\\ ", "<mspace width=\".3em\"/>"},
    wide_matmul{" · ", " @ ", " \\cdot ", "<mo>⋅</mo>"},
    hadamard{" ⊙ ", " .* ", " \\odot ", "<mo>⊙</mo>"},
    slash{"/", "/", "/", "<mi>/</mi>"},
    comma{", ", ", ", ", ", "<mo>,</mo>"},
    list_comma{", ", ", ", ",\\ ", "<mo rspace=\".45em\">,</mo>"},
    tight_comma{",", ",", ",", "<mo>,</mo>"},
    keyword{"=", "=", " = ", "<mo>=</mo>"},
    equal{" = ", " = ", " = ", "<mo>=</mo>"},
    about{" ≈ ", " ~= ", " \\approx ", "<mo>≈</mo>"},
    gap{"  ", "  ", "\\quad ", "<mspace width=\"1em\"/>"},
    dots{"…", "...", "\\cdots ", "<mi>⋯</mi>"},
    dots_down{"⋮", ":", "\\vdots", "<mi>⋮</mi>"},
    nabla{"∇", "grad ", "\\nabla ", "<mi mathvariant=\"normal\">∇</mi>"},
    differential{"∂", "d", "\\partial ", "<mi>∂</mi>"};

/// In the order of formula::relations.
inline constexpr Spelling relations[] = {
    {" < ", " < ", " < ", "<mo>&lt;</mo>"}, {" ≤ ", " <= ", " \\le ", "<mo>≤</mo>"},
    {" > ", " > ", " > ", "<mo>&gt;</mo>"}, {" ≥ ", " >= ", " \\ge ", "<mo>≥</mo>"},
    equal, {" ≠ ", " != ", " \\ne ", "<mo>≠</mo>"}};

// A line may break inside these brackets.
inline constexpr Spelling
    round{"(#)", "(#)", "(#)", "<mo stretchy=\"false\">(</mo>#<mo stretchy=\"false\">)</mo>"},
    square{"[#]", "[#]", "[#]", "<mo stretchy=\"false\">[</mo>#<mo stretchy=\"false\">]</mo>"};

// These grow with what they hold, so a typeset line cannot break inside them.
inline constexpr Spelling
    tall_round{"(#)", "(#)", "\\left(#\\right)", "<mrow><mo>(</mo>#<mo>)</mo></mrow>"},
    tall_square{"[#]", "[#]", "\\left[#\\right]", "<mrow><mo>[</mo>#<mo>]</mo></mrow>"},
    bars{"|#|", "", "\\left\\lvert #\\right\\rvert ", "<mrow><mo>|</mo><mrow>#</mrow><mo>|</mo></mrow>"},
    norm{"‖#‖", "", "\\left\\lVert #\\right\\rVert ", "<mrow><mo>‖</mo><mrow>#</mrow><mo>‖</mo></mrow>"},
    floor{"⌊#⌋", "", "\\left\\lfloor #\\right\\rfloor ", "<mrow><mo>⌊</mo><mrow>#</mrow><mo>⌋</mo></mrow>"},
    ceiling{"⌈#⌉", "", "\\left\\lceil #\\right\\rceil ", "<mrow><mo>⌈</mo><mrow>#</mrow><mo>⌉</mo></mrow>"},
    root{"√#", "", "\\sqrt{#}", "<msqrt>#</msqrt>"},
    fraction{"#/#", "#/#", "\\frac{#}{#}", "<mfrac><mrow>#</mrow><mrow>#</mrow></mfrac>"},
    sum{"Σ", "sum", "\\sum ", "<mo>∑</mo>"},
    sum_over{"Σ#", "sum#", "\\sum_{#} ", "<munder><mo>∑</mo><mrow>#</mrow></munder>"};

// On one line, the marks "_" and "^" are left to `finish_script`.
inline constexpr Spelling
    below{"##", "##", "#_{#}", "<msub><mrow>#</mrow><mrow>#</mrow></msub>"},
    above{"##", "##", "#^{#}", "<msup><mrow>#</mrow><mrow>#</mrow></msup>"},
    below_and_above{"###", "###", "#_{#}^{#}",
                    "<msubsup><mrow>#</mrow><mrow>#</mrow><mrow>#</mrow></msubsup>"},
    transposed{"T", "T", "\\mathsf{T}", "<mi mathvariant=\"normal\">T</mi>"},
    hat{"#\u0302", "#hat", "\\hat{#}", "<mover accent=\"true\"><mrow>#</mrow><mo stretchy=\"false\">ˆ</mo></mover>"},
    tilde{"#\u0303", "#_tilde", "\\tilde{#}", "<mover accent=\"true\"><mrow>#</mrow><mo stretchy=\"false\">˜</mo></mover>"},
    bar{"#\u0304", "#_bar", "\\bar{#}", "<mover accent=\"true\"><mrow>#</mrow><mo stretchy=\"false\">¯</mo></mover>"},
    prime{"#′", "#'", "{#'}", "#<mo lspace=\"0\" rspace=\"0\">′</mo>"},
    digits{"#", "#", "#", "<mn>#</mn>"},
    unseen_digits{"", "", "\\phantom{#}", "<mphantom><mn>#</mn></mphantom>"};
// clang-format on

}  // namespace spelling
}  // namespace gradstep::render
