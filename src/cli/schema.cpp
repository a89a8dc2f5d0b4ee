// gradstep schema: the JSON Schema with which editors complete and check problem files.
#include "problem/schema.hpp"

#include "cli/command.hpp"
#include "cli/output.hpp"

namespace gradstep::cli {
namespace {

class Schema final : public Command {
 public:
  OptionList options() override { return {output_option(path_)}; }

  std::vector<Example> examples() const override {
    return {{R"(Save it, then add "$schema": "gradstep.schema" to a problem file)",
             "gradstep schema -o gradstep.schema"}};
  }

  Status run() override {
    write_whole(path_, problem::json_schema());
    return Done;
  }

 private:
  std::string path_;
};

}  // namespace

std::unique_ptr<Command> schema_command() {
  return std::make_unique<Schema>();
}

}  // namespace gradstep::cli
