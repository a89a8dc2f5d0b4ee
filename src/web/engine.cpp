// The library as a WebAssembly module. Each request has a host of its own, so none sees another's
// files.
#include <emscripten/bind.h>
#include <emscripten/val.h>

#include "api/json_form.hpp"

namespace gradstep::web {
namespace {

using emscripten::val;

/// Returns the JSON response. `listener` is told of progress, and shown each of the files at the
/// end.
std::string run(const std::string& request, const val& listener) {
  api::MemoryHost host;
  host.on_progress = [&](const api::Progress& done) {
    listener.call<void>("progress", static_cast<double>(done.step),
                        static_cast<double>(done.steps));
  };
  std::string response = api::run_json(request, host);
  for (const auto& [path, bytes] : host.files) {
    const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
    listener.call<void>("file", path, val(emscripten::typed_memory_view(bytes.size(), first)));
  }
  return response;
}

}  // namespace

EMSCRIPTEN_BINDINGS(gradstep) {
  emscripten::function("run", &run);
}

}  // namespace gradstep::web
