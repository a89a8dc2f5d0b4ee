// Scalar formulas as terms.
#pragma once

#include <functional>
#include <string_view>

#include "algebra/term.hpp"
#include "catalog/functions.hpp"

namespace gradstep::algebra {

/// The exact value of a decimal or a fraction: "-1.5e-3", "2/3". Throws TooLarge for a huge one.
Rational rational_of(std::string_view text);

/// `atom` gives the term of each name, and of whatever else is not scalar arithmetic.
Term read(Algebra& algebra, const formula::Expr& expr,
          const std::function<Term(const formula::Expr&)>& atom);

/// One of a catalog function's formulas, such as its slope, at these arguments. `output` is the
/// function's own value.
Term read_catalog(const catalog::Function& function, std::string_view formula, const Terms& args,
                  Term output = {});

}  // namespace gradstep::algebra
