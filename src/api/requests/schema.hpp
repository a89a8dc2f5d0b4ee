// The JSON Schema with which editors complete and check problem files.
#pragma once

#include "api/session.hpp"
#include "problem/schema.hpp"

namespace gradstep::api {

class SchemaRequest final : public Request {
 public:
  std::string output_path;

  OptionList options() override { return {output_option(output_path)}; }

 private:
  Status carry_out(Host& host) const override {
    host.write_whole(output_path, problem::json_schema());
    return Done;
  }
};

}  // namespace gradstep::api
