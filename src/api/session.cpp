#include "api/session.hpp"

#include "problem/overrides.hpp"

namespace gradstep::api {
namespace {

/// What stands in double quotes is the user's own text, and stays as it is.
std::string with_options_spelt(std::string_view text, const Host& host) {
  std::string spelt;
  bool is_quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') is_quoted = !is_quoted;
    if (text[at] == '`' && !is_quoted) {
      const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz-", at + 1);
      if (end != std::string_view::npos && end > at + 1 && text[end] == '`') {
        spelt += host.option_name(text.substr(at + 1, end - at - 1));
        at = end;
        continue;
      }
    }
    spelt += text[at];
  }
  return spelt;
}

}  // namespace

Error in_host_words(const Error& error, const Host& host, const problem::Overrides& overrides) {
  Error worded(with_options_spelt(error.what(), host), error.span,
               with_options_spelt(error.hint, host), error.source);
  worded.kind = error.kind;
  worded.option = error.span.is_in_option() ? problem::option_at(overrides, error.span) : Text{};
  worded.option.text = with_options_spelt(worded.option.text, host);
  return worded;
}

Response Session::run(const Request& request) {
  try {
    return {request.carry_out(host_)};
  } catch (const Error& error) {
    const bool needs_options = error.span.is_in_option();
    host_.report(
        in_host_words(error, host_, needs_options ? request.overrides() : problem::Overrides{}));
  } catch (const Stopped& stopped) {
    host_.report(Error(stopped.what()));
  }
  return {BadInput};
}

}  // namespace gradstep::api
