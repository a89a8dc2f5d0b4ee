// The one way into the library: fill in a request from api/requests, and run it in a session.
#pragma once

#include "api/host.hpp"
#include "api/option.hpp"
#include "problem/load.hpp"

namespace gradstep::api {

/// The command line's exit status.
enum Status : std::uint8_t { Done = 0, WrongAnswer = 1, BadInput = 2 };

/// A request's output, errors and notices go to the host as they arise, so that a long batch
/// streams.
struct Response {
  Status status = Done;
};

class Request {
 public:
  virtual ~Request() = default;

  /// Their targets are this object's members.
  virtual OptionList options() = 0;

 private:
  friend class Session;

  /// Throws Error for what stops the whole request.
  virtual Status carry_out(Host& host) const = 0;
  /// What the request changes in its problems, since an error may point into that.
  virtual problem::Overrides overrides() const { return {}; }
};

class Session {
 public:
  explicit Session(Host& host) : host_(host) {}

  /// Bad input, and a host's Stopped, are reported to the host and give BadInput.
  Response run(const Request& request);

 private:
  Host& host_;
};

/// The error as this host's user reads it: with the options that it names in the host's spelling,
/// and with the option that it points into.
Error in_host_words(const Error& error, const Host& host, const problem::Overrides& overrides = {});

}  // namespace gradstep::api
