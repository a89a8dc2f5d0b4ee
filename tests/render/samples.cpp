#include "render/samples.hpp"

#include "formula/parse.hpp"
#include "formula/symbol.hpp"

namespace gradstep::render::samples {
namespace {

using namespace formula;
using namespace document;
using SectionKind = Section::Kind;

Expr signed_numerals(const Expr& expr) {
  if (expr->kind == Kind::Negate && expr[0]->kind == Kind::Number)
    return numeral("-" + expr[0]->text);
  std::vector<Expr> args = expr->args;
  for (Expr& argument : args) argument = signed_numerals(argument);
  return {expr->kind, expr->text, args};
}

/// A term that starts with "~" is rounded.
Calculation line(const Expr& subject, const std::vector<std::string>& terms, Prose remark = {}) {
  Calculation result{subject, {}, std::move(remark)};
  for (const auto& term : terms) {
    const bool rounded = term[0] == '~';
    result.terms.push_back({with_values(term.substr(rounded ? 1 : 0)), !rounded});
  }
  return result;
}

Calculation line(const char* subject, const std::vector<std::string>& terms, Prose remark = {}) {
  return line(look_of_symbol(subject), terms, std::move(remark));
}

Expr by(const char* variable) {
  return combine(Kind::Partial, {name("L"), look_of_symbol(variable)});
}

std::string joined(int count, const std::string& item, const std::string& separator) {
  std::string text = item;
  while (--count > 0) text += separator + item;
  return text;
}

std::string matrix(int rows, int columns, const std::string& entry) {
  return "[" + joined(rows, "[" + joined(columns, entry, ",") + "]", ",") + "]";
}

}  // namespace

Expr with_values(const std::string& text) {
  return signed_numerals(parse(text));
}

Document neuron() {
  Calculation chain = line(by("w"), {"~-0.11358*0.5", "~-0.05679"});
  chain.terms.insert(chain.terms.begin(), {combine(Kind::Multiply, {by("z"), name("x")})});
  const Facts given{"Given",
                    {line("x", {"0.5"}), line("y", {"1"}), line("w_9", {"2.5"}), line("b_9", {"0"}),
                     line("u_8", {"0.8"}), line("β", {"0.9"}), line("η", {"0.1"})}};
  const Facts rule{
      "Update", {line("u_t", {"beta*u + g"}), line("w_{t+1}", {"w_t - eta*u_t"})}, {"Nesterov"}};
  return {"A neuron looks ahead",
          {{SectionKind::Plain, "", {}, {given, rule}},
           {SectionKind::Stage,
            "Look ahead",
            {"The slope is measured at ", name("w_tilde"),
             ", where the momentum alone would carry ", name("w9"), "."},
            {line("w_tilde", {"w9 - beta*u8", "2.5 - 0.9*0.8", "1.78"}),
             line("b_tilde", {"b9 - beta*u8", "0 - 0.9*0.8", "-0.72"})}},
           {SectionKind::Stage,
            "Forward pass",
            {},
            {line("z", {"w_tilde*x + b_tilde", "1.78*0.5 + -0.72", "0.17"}),
             line("yhat", {"sigmoid(z)", "1/(1 + exp(-0.17))", "~0.5424"})}},
           {SectionKind::Stage,
            "Gradient",
            {},
            {line(by("z"),
                  {"(yhat - y)*yhat*(1 - yhat)", "~(0.5424 - 1)*0.5424*(1 - 0.5424)", "~-0.1136"}),
             chain}},
           {SectionKind::Answers,
            "Answers",
            {},
            {line("yhat", {"~0.5424"}, {"before the update"}),
             line(by("w"), {"~-0.05679"}, {"in step 10"})}}}};
}

Document network() {
  Calculation entry = line("z^{(1)}_1", {"0.5*1 + -0.25*2 + 0.1", "0.1"});
  entry.nested = true;
  const Expr gap = combine(Kind::Ellipsis, {});
  const Expr row = combine(Kind::List, {numeral("1.5"), gap, numeral("-2/3")});
  const Table table{{"The loss as the steps go by"},
                    {{"step"}, {name("w1")}, {"loss"}, {"verdict"}},
                    {{{numeral("0")}, {numeral("0.5")}, {numeral("12.25")}, {"start"}},
                     {{numeral("500")}, {numeral("-10.125")}, {numeral("3")}, {"falling"}},
                     {{numeral("1000")}, {numeral("7")}, {numeral("0.0004")}, {"flat"}}}};
  return {
      "Two layers",
      {{SectionKind::Plain,
        "",
        {},
        {Facts{"Given",
               {line("W^{(1)}", {"[[0.5, -0.25], [12, 0.125], [1, 2]]"}),
                line("x", {"[1, 2]"}),
                {name("E"), {{combine(Kind::List, {row, gap, row})}}}}}}},
       {SectionKind::Part, "Step 1", {"On both samples."}, {}},
       {SectionKind::Stage,
        "Forward pass",
        {},
        {line("z^{(1)}", {"W1 @ x + b1", "[0.1, 12.35, 5.1]"}), entry,
         line("L", {"1/2*sum((yhat - y)^2) + lambda*norm(W)^2 + abs(b)", "~3.668e-348"}),
         line("δ", {"(W2^T @ delta2) .* (z1 > 0)", "outer(a, b)/sqrt(v_hat + epsilon)",
                    "(1/3 + x)^2*log2(relu(z))"})}},
       {SectionKind::Part, "Step 2", {}, {}},
       {SectionKind::Stage,
        "Update",
        {},
        {line("W^{new}", {"W - eta*G", "[[0.5, -0.25], [12, 0.125]] - 0.5*[[1, 0.5], [-2, 0.25]]",
                          "[[0, -0.5], [13, 0]]"}),
         line("K", {"[[[1, 0], [0, 1]], [[2, -1], [0, 3]]]"}), table,
         Paragraph{{"The loss fell."}, Tone::Good}}},
       {SectionKind::Answers,
        "Answers",
        {},
        {line("W^{new}", {"[[0, -0.5], [13, 0]]"}, {"after step 2"})}}}};
}

Document awkward() {
  const std::string letters =
      "Fréchet’s e\u0301 Ångström, Οδός θ, 勾配降下法 \x1b[31m -- ``q'' w₁² ≈ ~^|*[a](b)";
  const std::string sum = joined(14, "0.1234*-0.5678", " + ");
  const Calculation odd{look_of_symbol(markup),
                        {{combine(Kind::Power, {name("a_long_name"), word(markup)})}},
                        {markup}};
  Table wide{{markup}, {{markup}}, {}};
  for (int column = 0; column < 15; ++column)
    wide.header.push_back({name("w" + std::to_string(column))});
  wide.rows.assign(45, std::vector<Prose>(16, {numeral("-0.12345")}));
  const Table wordy{{},
                    {{"ask"}, {"why"}},
                    {{{"[1] " + markup}, {joined(4, letters, " ")}}, {{with_values("abs(x)")}}}};
  return {
      markup + " " + letters,
      {{SectionKind::Plain,
        markup,
        {letters},
        {Facts{markup, {odd, line("s", {sum}), odd}, {markup}},
         Paragraph{{"1. " + joined(150, "W", ""), " and ", with_values(sum), "2"}, Tone::Note}}},
       {SectionKind::Stage,
        markup,
        {markup},
        {odd,
         line("s",
              {sum, "(" + sum + ")/4", "sqrt(" + sum + ")", "exp(" + sum + ")", "(" + sum + ")^2"}),
         line(with_values("test_accuracy + learning_rate*step_count"), {sum}),
         line("M", {matrix(2, 20, "-0.1234")}), line("T", {matrix(70, 2, "1")}),
         line("F", {matrix(2, 1, sum)}), line("v", {"[" + joined(60, "0.25", ",") + "]"}),
         Calculation{with_values("a <= b")}, line(Expr(), {"1 + 1", "2"}), wide, wordy}},
       {SectionKind::Answers,
        "Answers",
        {},
        {odd, line("M", {matrix(2, 20, "-0.1234")}, {letters})}}}};
}

std::string written(const Document& document, const Style& style) {
  std::string out;
  write_opening(out, style, document.title);
  write_document(out, document, style);
  write_closing(out, style);
  return out;
}

}  // namespace gradstep::render::samples
