// Requests and responses as JSON text, for callers in another language. docs/library.md has the
// keys.
#pragma once

#include "api/memory_host.hpp"

namespace gradstep::api {

/// Runs one request. The host keeps its files from one request to the next, and those written.
std::string run_json(std::string_view request, MemoryHost& host);

}  // namespace gradstep::api
