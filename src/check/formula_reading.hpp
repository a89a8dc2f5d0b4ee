// A student's formula as one more ask of the problem: when it is read, and whether it answers the
// question or only asks it again.
#pragma once

#include "check/reruns.hpp"

namespace gradstep::check {

struct FormulaAsk {
  enum class Flaw {
    None,
    Invalid,     ///< Its names are the problem's, but it has no value, as when shapes do not fit.
    Restates,    ///< It names what is asked for, or something that is worked out from that.
    Unfinished,  ///< It names a derivative, a count, an unknown or a value of the optimizer.
  };

  problem::Ask ask;
  Flaw flaw = Flaw::None;
  std::string fault;  ///< Why it is invalid.
  /// The problem's values that it names, among those that are stated and not worked out.
  std::vector<std::string> inputs;
  bool names_computed_values = false;
};

/// A formula for a value after an update is in the values before it. In a problem in letters it is
/// in those before the first step. Throws Error if the text is no formula in the
/// problem's names.
FormulaAsk read_formula(const Reruns& reruns, AskId answered, std::string_view text);

}  // namespace gradstep::check
