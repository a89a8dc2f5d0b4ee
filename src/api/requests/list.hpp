// What a problem file can name.
#pragma once

#include "api/output_options.hpp"
#include "api/session.hpp"

namespace gradstep::api {

class ListRequest final : public Request {
 public:
  std::string topic;  ///< Empty for all.
  OutputOptions output{{"text", "markdown", "latex", "html"}};

  OptionList options() override;

 private:
  Status carry_out(Host& host) const override;
};

}  // namespace gradstep::api
