// The names that a solution prints, read back as asks: w₁ for an entry or a step, δ₂, v₉(w), Δw,
// ŷ⁽²⁾, wⁿᵉʷ, η, and the problem's `symbols`. The problem's own names always come first.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plan/asks/names.hpp"

namespace gradstep::plan {

class PrintedNames {
 public:
  PrintedNames(const AskNames& names, const Plan& plan, const problem::Ask& ask);

  /// The ask that this name, call or marked name stands for; else `expr` itself. Throws Error
  /// where it could mean two things.
  formula::Expr resolve(const formula::Expr& expr);
  /// The ask, with the ending that a step's number in one of its names implies.
  problem::Ask with_moment(const formula::Expr& resolved) const;

 private:
  struct Meaning {
    formula::Expr formula;
    problem::Ask::Ending ending = problem::Ask::Ending::None;
    std::optional<std::int64_t> step;
  };
  using Meanings = std::vector<Meaning>;

  std::string without_symbol(const std::string& typed) const;
  std::string own_name(const std::string& typed) const;
  bool varies_by_sample(const std::string& name) const;
  void refuse_two_owners(const formula::Expr& name) const;
  Meanings of_name(const std::string& typed, const formula::Expr& argument, bool has_sample) const;
  Meanings of_marked(const formula::Expr& expr) const;
  Meanings of_value(const std::string& name, const std::string& digits, bool has_sample) const;
  Meanings of_line(const std::string& letter, const std::string& digits) const;
  Meanings of_decorated(const std::string& stem, const std::string& digits) const;
  Meanings of_optimizer(const std::string& stem, const std::string& digits,
                        formula::Expr argument) const;

  const AskNames& names_;
  const Plan& plan_;
  const problem::Ask& ask_;
  std::vector<Meaning> timed_;  ///< Those met so far that name a moment.
};

}  // namespace gradstep::plan
