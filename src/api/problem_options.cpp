#include "api/problem_options.hpp"

#include "problem/limits.hpp"

namespace gradstep::api {

void ProblemOptions::add_to(OptionList& options) {
  options.insert(
      options.end(),
      {{"--ask", "ASK", "Ask this instead of what the file asks; may be repeated", &asks},
       {"--set", "NAME=VALUE", "Change a number of the problem; may be repeated", &settings},
       {"--letters", "LETTERS", "Make these names letters, as in 'W[m,n], x[n]'", &letters},
       {"--decimals", "N", "Print N decimals", WholeNumber{&decimals, 0, problem::max_digits}},
       {"--significant", "N", "Print N significant digits",
        WholeNumber{&significant, 1, problem::max_digits}},
       {"--carry", "", "Go on from each rounded value, as on paper", &carry},
       {"--fractions", "", "Print exact values as fractions", &fractions},
       {"--certify", "", "Prove the digits of a long run too, which is slower", &certify}});
}

problem::Overrides ProblemOptions::overrides() const {
  if (decimals && significant) throw Error("give `decimals` or `significant`, not both");
  problem::Overrides changes{
      .asks = asks, .settings = settings, .carry = carry, .letters = letters};
  if (decimals) changes.decimals = static_cast<int>(*decimals);
  if (significant) changes.significant = static_cast<int>(*significant);
  return changes;
}

solution::Options ProblemOptions::solving(Host& host) const {
  solution::Options options{.fractions = fractions, .certify = certify};
  options.threads = host.threads();
  options.progress = [&host](std::int64_t step, std::int64_t steps) {
    host.progress({0, step, steps});
  };
  return options;
}

}  // namespace gradstep::api
