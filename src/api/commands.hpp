// The kinds of request, by name.
#pragma once

#include <span>

#include "api/session.hpp"

namespace gradstep::api {

struct Command {
  std::string_view name;
  std::string_view summary;
  std::unique_ptr<Request> (*make)();
};

template <class Kind>
std::unique_ptr<Request> make_request() {
  return std::make_unique<Kind>();
}

/// In the order that the help lists them.
std::span<const Command> commands();

/// Throws Error.
const Command& command_named(std::string_view name, std::span<const Command> among);

}  // namespace gradstep::api
