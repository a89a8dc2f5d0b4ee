#include "unknowns/working.hpp"

#include "formula/print.hpp"
#include "number/enclosure.hpp"

namespace gradstep::unknowns {

using document::Term;
using formula::combine;
using formula::Expr;
using formula::Kind;

namespace {

Term list_of(const std::vector<Term>& items) {
  std::vector<Expr> parts;
  bool is_exact = true;
  for (const Term& item : items) {
    parts.push_back(item.expr);
    is_exact = is_exact && item.exact;
  }
  return {combine(Kind::List, std::move(parts)), is_exact};
}

}  // namespace

void Working::stage(std::string heading, document::Prose why) {
  if (!is_wanted()) return;
  sections.push_back({document::Section::Kind::Stage, std::move(heading), std::move(why)});
}

void Working::add(document::Block block) {
  if (!is_wanted()) return;
  if (sections.empty()) sections.emplace_back();
  sections.back().blocks.push_back(std::move(block));
}

void Working::show(const Expr& subject, const std::vector<Term>& terms, document::Prose remark) {
  if (!is_wanted()) return;
  document::Calculation line{subject, {}, std::move(remark)};
  for (const Term& term : terms) {
    const Expr& before = line.terms.empty() ? subject : line.terms.back().expr;
    if (formula::print(before) != formula::print(term.expr)) line.terms.push_back(term);
  }
  if (!line.terms.empty()) add(std::move(line));
}

Expr Working::symbols(const Expr& formula) const {
  return is_wanted() ? style_->in_symbols(formula) : formula;
}

Expr Working::subject(const plan::Question& question) const {
  return is_wanted() ? style_->subject(question) : question.formula;
}

Term Working::number(const Real& value) const {
  constexpr std::size_t longest_fraction = 9;
  if (!is_wanted()) return {formula::numeral(0)};
  const number::Printed printed = print_operand(value, style_->rounding, 0);
  if (!printed.exact && value.is_exact()) {
    std::string fraction = number::fraction_text(value);
    if (fraction.size() <= longest_fraction) return {formula::numeral(std::move(fraction))};
  }
  // A coefficient that is not 0 must not print as 0.00.
  const bool vanishes = printed.text.find_first_of("123456789") == std::string::npos;
  return {formula::numeral(vanishes ? print_operand(value, {}, 0).text : printed.text),
          printed.exact};
}

Term Working::numbers(const std::vector<Real>& values) const {
  std::vector<Term> items;
  items.reserve(values.size());
  for (const Real& value : values) items.push_back(number(value));
  return items.size() == 1 ? items[0] : list_of(items);
}

Term Working::matrix(const Matrix& rows) const {
  std::vector<Term> items;
  for (const std::vector<Real>& row : rows) items.push_back(numbers(row));
  return items.size() == 1 ? items[0] : list_of(items);
}

Term Working::term(const Variables& variables, const Polynomial& p) const {
  if (!is_wanted() || p.is_constant()) return number(p.coefficient());
  bool is_exact = true;
  const Expr written = variables.written(p, [&](const Real& value) {
    const Term coefficient = number(value);
    is_exact = is_exact && coefficient.exact;
    return coefficient.expr;
  });
  return {symbols(written), is_exact};
}

Expr infinity_of(int sign) {
  const Expr infinity = formula::word("∞");
  return sign < 0 ? combine(Kind::Negate, {infinity}) : infinity;
}

Expr equation_of(const Expr& left, const Expr& right, const char* sign) {
  return {Kind::Compare, sign, {left, right}};
}

}  // namespace gradstep::unknowns
