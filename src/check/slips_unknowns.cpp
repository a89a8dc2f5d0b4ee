// Slips in asks for an unknown. Each row says what was worked out in place of what was asked.
#include <algorithm>

#include "check/rewriting.hpp"
#include "formula/search.hpp"
#include "plan/asks/searches.hpp"

namespace gradstep::check {
namespace {

/// Replaces each call of `function` in the asks by a formula, in which P, Q and so on stand for the
/// call's arguments and ASKED for the call itself. There is no way if no ask has a call that fits.
Ways instead_of(const StatedProblem& stated, const char* function, const char* replacement,
                const char* detail = "", bool (*fits)(const Expr&) = nullptr) {
  const auto is_it = [=](const Expr& part) {
    return part->kind == Kind::Call && part->text == function && (fits == nullptr || fits(part));
  };
  const auto replace = [=](const Expr& part) {
    if (!is_it(part)) return part;
    return changed(formula::parse(replacement), [&](const Expr& piece) {
      if (piece->kind != Kind::Name) return piece;
      if (piece->text == "ASKED") return part;
      const std::size_t place =
          piece->text.size() == 1 ? std::string_view("PQRS").find(piece->text[0]) : SIZE_MAX;
      return place < part->args.size() ? part[place] : piece;
    });
  };
  const auto rewrite = [=](problem::Structure& structure) {
    for (problem::Ask& ask : structure.asks) ask.formula = changed(ask.formula, replace);
  };
  const bool is_asked =
      std::ranges::any_of(stated.plan.questions, [&](const plan::Question& question) {
        return question.searches && is_it(unindexed(question.formula));
      });
  return only_if(is_asked, {{{.structure = rewrite}, detail}});
}

bool has_arguments(const Expr& call) {
  return !call->args.empty();
}

bool has_none(const Expr& call) {
  return call->args.empty();
}

Ways rate_without_two(const StatedProblem& stated) {
  return instead_of(stated, "largest_rate", "ASKED/2") + instead_of(stated, "best_rate", "ASKED/2");
}

Ways coefficient_for_curvature(const StatedProblem& stated) {
  const auto is_of_hessian = [](const Expr& call) {
    return call->args.empty() || call[0]->text == "hessian";
  };
  return instead_of(stated, "largest_rate", "2*ASKED") +
         instead_of(stated, "best_rate", "2*ASKED") +
         instead_of(stated, "eigenvalues", "ASKED/2", "", is_of_hessian);
}

Ways wrong_eigenvalue(const StatedProblem& stated) {
  return instead_of(stated, "largest_rate", "ASKED*condition_number()",
                    "The smallest one was used.") +
         instead_of(stated, "best_rate", "1/max(eigenvalues())",
                    "The rate suits only the steepest direction.") +
         instead_of(stated, "best_rate", "1/min(eigenvalues())",
                    "The rate suits only the flattest direction.");
}

Ways rate_of_plain_descent(const StatedProblem& stated) {
  return only_if(
      !runs_optimizer(stated, "gd"),
      instead_of(stated, "largest_rate", "2/max(eigenvalues())") +
          instead_of(stated, "best_rate", "2/(min(eigenvalues()) + max(eigenvalues()))"));
}

Ways largest_for_best(const StatedProblem& stated) {
  return instead_of(stated, "best_rate", "largest_rate()") +
         instead_of(stated, "largest_rate", "best_rate()");
}

Ways diagonal_for_eigenvalues(const StatedProblem& stated) {
  return instead_of(stated, "eigenvalues", "eigenvalues(diag(diag(P)))", "", has_arguments) +
         instead_of(stated, "eigenvalues", "eigenvalues(diag(diag(hessian())))", "", has_none) +
         instead_of(stated, "condition_number", "condition_number(diag(diag(P)))", "",
                    has_arguments) +
         instead_of(stated, "condition_number", "condition_number(diag(diag(hessian())))", "",
                    has_none);
}

Ways ratio_upside_down(const StatedProblem& stated) {
  return instead_of(stated, "condition_number", "1/ASKED") +
         instead_of(stated, "solve", "1/ASKED") +
         instead_of(stated, "minimizer", "1/ASKED", "", [](const Expr& call) {
           return has_arguments(call) && call[1]->kind == Kind::Name;
         });
}

Ways value_for_place(const StatedProblem& stated) {
  return instead_of(stated, "minimizer", "least_value(P, Q)", "", has_arguments) +
         instead_of(stated, "minimizer", "least_value()", "", has_none) +
         instead_of(stated, "least_value", "minimizer(P, Q)", "", has_arguments) +
         instead_of(stated, "least_value", "minimizer()", "", has_none);
}

Ways minimum_for_maximum(const StatedProblem& stated) {
  Ways ways;
  for (const auto& [asked, other, plain] :
       {std::tuple("local_minima", "local_maxima(P, Q)", "local_maxima()"),
        {"local_maxima", "local_minima(P, Q)", "local_minima()"},
        {"minimizer", "local_maxima(P, Q)", "local_maxima()"},
        {"minimizer", "saddle_points(P, Q)", "saddle_points()"}}) {
    ways = ways + instead_of(stated, asked, other, "", has_arguments) +
           instead_of(stated, asked, plain, "", has_none);
  }
  return ways;
}

Ways sign_kept_across(const StatedProblem& stated) {
  Ways ways;
  for (const char* function :
       {"solve", "minimizer", "decision_boundary", "joints", "stationary_points"}) {
    ways = ways + instead_of(stated, function, "-ASKED");
  }
  return ways;
}

Ways threshold_on_the_sum(const StatedProblem& stated) {
  const auto on_sum = [](problem::Structure& structure) {
    for (problem::Ask& ask : structure.asks) {
      if (ask.formula->text != "solve") continue;
      ask.formula = changed(ask.formula, [](const Expr& part) {
        return part->kind == Kind::Name && part->text == "yhat" ? formula::name("z") : part;
      });
    }
  };
  const bool is_asked =
      std::ranges::any_of(stated.plan.questions, [](const plan::Question& question) {
        return question.searches && question.formula->text == "solve" &&
               mentions(question.formula, "yhat");
      });
  return only_if(is_asked && stated.structure.model == problem::Structure::Model::Neuron,
                 {{{.structure = on_sum}}});
}

/// The terms of order 2 are what the polynomial of that order has beyond the one of order 1.
Ways taylor_without_factorial(const StatedProblem& stated) {
  return instead_of(stated, "taylor", "2*ASKED - taylor(P, Q, R, 1)", "",
                    [](const Expr& call) { return call[3]->text == "2"; });
}

Ways limit_at_other_end(const StatedProblem& stated) {
  return instead_of(stated, "limit", "limit(P, Q, inf)", "",
                    [](const Expr& call) { return call[2]->kind == Kind::Negate; }) +
         instead_of(stated, "limit", "limit(P, Q, -inf)", "",
                    [](const Expr& call) { return call[2]->kind == Kind::Name; });
}

constexpr Slip unknown_rows[] = {
    {"rate-without-two", 88,
     "The factor 2 was left out. A step may overshoot the minimum, as long as it ends nearer than "
     "it began.",
     "For which rates is the factor 1 - rate times curvature between -1 and 1?", rate_without_two},
    {"coefficient-for-curvature", 87,
     "A square's coefficient was taken as the curvature. The second derivative of a times w "
     "squared is 2a.",
     "What is the second derivative of a square?", coefficient_for_curvature},
    {"threshold-on-sum", 86,
     "The weighted sum was set equal to the target. It is the output, after the activation, that "
     "must equal it.",
     "Which weighted sum makes the activation give that output?", threshold_on_the_sum},
    {"taylor-without-factorial", 86, "The terms of order 2 were not divided by 2.",
     "What is each derivative divided by in a Taylor polynomial?", taylor_without_factorial},
    {"rate-of-plain-descent", 85,
     "This is the rate for plain gradient descent. The velocity changes which rates converge, and "
     "how fast.",
     "How does the velocity enter one step?", rate_of_plain_descent},
    {"wrong-eigenvalue", 84,
     "The wrong eigenvalue set the rate. The largest bounds it, and the best rate balances the "
     "largest against the smallest.",
     "Which direction is the first to diverge, and which the last to converge?", wrong_eigenvalue},
    {"largest-for-best", 83, "The largest rate and the fastest rate were taken for each other.",
     "How fast does the steepest direction shrink just below the largest rate?", largest_for_best},
    {"diagonal-for-eigenvalues", 82,
     "The diagonal entries were taken as the eigenvalues. That holds only if the matrix is "
     "triangular.",
     "Which numbers make the determinant of the shifted matrix 0?", diagonal_for_eigenvalues},
    {"value-for-place", 81,
     "The least value and the place at which it is taken were mistaken for each other.",
     "Does the question ask where the minimum is, or how low?", value_for_place},
    {"wrong-kind-of-point", 80,
     "This is a stationary point of another kind. A gradient of 0 does not tell a minimum from a "
     "maximum or a saddle.",
     "What do the second derivatives say at this point?", minimum_for_maximum},
    {"sign-kept-across", 79,
     "A term kept its sign when it was moved to the other side of the equation.",
     "Does your value satisfy the equation when you put it back in?", sign_kept_across},
    {"ratio-upside-down", 78, "The last division was made the wrong way round.",
     "Which of the two numbers is the divisor?", ratio_upside_down},
    {"limit-at-other-end", 77, "This is the limit at the other end.",
     "What does the exponential do as its argument goes that way?", limit_at_other_end},
};

}  // namespace

std::span<const Slip> unknown_slips() {
  return unknown_rows;
}

}  // namespace gradstep::check
