// A list of requests in the library's JSON form, run in turn on one host. The seeds in requests/
// reach derivations, checks, the tutor, instructors' texts, exam files and tables of responses.
#include <chrono>

#include "api/json_form.hpp"
#include "base/json.hpp"
#include "fuzzing.hpp"

using namespace gradstep;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using Clock = std::chrono::steady_clock;
  const Source source = fuzzing::source_from(data, size);
  std::vector<std::string> requests;
  try {
    for (const Json& request : parse_json(source.text).items)
      requests.push_back(write_json(request));
  } catch (const Error&) {
    requests = {source.text};
  }
  api::MemoryHost host;
  // Long work is no fault, as long as it can be stopped.
  host.on_progress = [end = Clock::now() + std::chrono::milliseconds(300)](const api::Progress&) {
    if (Clock::now() > end) throw api::Stopped("stopped");
  };
  for (const std::string& request : requests) {
    const std::string response = api::run_json(request, host);
    // A message may quote the input.
    for (const char* admission : {"a fault in gradstep", "passes the numerical check"}) {
      const bool is_said = response.find(admission) != std::string::npos;
      fuzzing::require(!is_said || source.text.find(admission) != std::string::npos,
                       response.c_str());
    }
  }
  return 0;
}
