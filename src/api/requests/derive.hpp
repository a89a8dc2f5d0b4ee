// The derivative of one formula, in letters, with no problem file.
#pragma once

#include "api/requests/solve.hpp"

namespace gradstep::api {

class DeriveRequest final : public Request {
 public:
  std::string formula;
  std::vector<std::string> by;
  std::vector<std::string> letters;
  bool hessian = false;
  SolveRequest solving;  ///< For how the solution is written.

  OptionList options() override;

 private:
  Status carry_out(Host& host) const override;
  std::string problem_text() const;
};

}  // namespace gradstep::api
