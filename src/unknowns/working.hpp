// The worked solution of an ask for an unknown, as it grows.
#pragma once

#include <functional>
#include <set>

#include "document/document.hpp"
#include "number/digits.hpp"
#include "plan/builder.hpp"
#include "unknowns/math/matrices.hpp"
#include "unknowns/math/variables.hpp"

namespace gradstep::unknowns {

/// How the rest of the solution writes things.
struct Style {
  /// A formula with its names in the course's symbols.
  std::function<formula::Expr(const formula::Expr&)> in_symbols;
  /// What a question is about: L, ŷ, ∂L/∂w.
  std::function<formula::Expr(const plan::Question&)> subject;
  number::Rounding rounding;
};

/// Without a style it keeps nothing and prints no digit, so that answers never wait on the working.
class Working {
 public:
  explicit Working(const Style* style = nullptr) : style_(style) {}

  bool is_wanted() const { return style_ != nullptr; }
  /// True the first time for each key.
  bool is_new(const std::string& key) { return told_.insert(key).second; }

  void stage(std::string heading, document::Prose why = {});
  void add(document::Block block);
  void say(document::Prose sentence) { add(document::Paragraph{std::move(sentence)}); }
  /// subject = term = term. A term that repeats the one before it is left out.
  void show(const formula::Expr& subject, const std::vector<document::Term>& terms,
            document::Prose remark = {});

  formula::Expr symbols(const formula::Expr& formula) const;
  formula::Expr subject(const plan::Question& question) const;
  /// As a short decimal or fraction if it is one, and otherwise rounded.
  document::Term number(const Real& value) const;
  /// One number alone, or a list of several.
  document::Term numbers(const std::vector<Real>& values) const;
  document::Term matrix(const Matrix& rows) const;
  document::Term term(const Variables& variables, const Polynomial& p) const;

  std::vector<document::Section> sections;

 private:
  friend class Hushed;

  const Style* style_;
  std::set<std::string> told_;
};

/// While it lives nothing is written, if what `key` names has been worked for an earlier ask.
class Hushed {
 public:
  Hushed(Working& working, const std::string& key)
      : quiet_(working.style_, working.is_new(key) ? working.style_ : nullptr) {}

 private:
  plan::ScopedValue<const Style*> quiet_;
};

/// ∞ or -∞.
formula::Expr infinity_of(int sign);

formula::Expr equation_of(const formula::Expr& left, const formula::Expr& right,
                          const char* sign = "==");

}  // namespace gradstep::unknowns
