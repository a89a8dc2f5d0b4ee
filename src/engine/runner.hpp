// The loop over steps, written once for certified reals and for doubles.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "engine/machine.hpp"
#include "engine/watch.hpp"

namespace gradstep::engine {

using Progress = std::function<void(std::int64_t done, std::int64_t total)>;

/// Runs one plan on any number of problems. The plan must not change while this lives.
template <class Number>
class Runner {
 public:
  /// It makes at most `most_steps` of the schedule's steps.
  Runner(const plan::Plan& plan, std::vector<Watch> watches, std::int64_t most_steps = INT64_MAX);

  /// The recording is valid until the next run. On Real this belongs inside number::certify.
  const Recording& run(std::span<const number::Real> numbers, const Progress& progress = {},
                       std::size_t threads = 1);

 private:
  struct Range {
    std::size_t place;
    std::size_t size;
  };
  struct Move {
    std::size_t from;
    Range to;
  };
  /// A program, and what to read once it has run. One serves all moments with the same watches.
  struct Visit {
    std::size_t program = 0;
    std::vector<std::pair<std::size_t, std::vector<Range>>> readings;  ///< By watch.
    std::optional<std::size_t> until;
  };

  bool is_due(const Watch& watch, Time time, bool may_be_last) const;
  std::int64_t next_due(std::int64_t step) const;
  const Visit& visit_for(Time time, bool may_be_last, bool checks_until, bool advances);
  bool visit(const Visit& visit, Time time);
  void read_last(Time time);
  void move(const std::vector<Move>& moves);

  const plan::Plan& plan_;
  std::int64_t last_;
  std::vector<Watch> watches_;
  Machine<Number> machine_;
  std::size_t setup_ = 0;
  std::vector<plan::NodeId> nexts_;
  std::vector<Move> starts_;
  std::vector<Move> advances_;
  bool reads_after_ = false;
  std::map<std::string, Visit, std::less<>> visits_;
  std::string key_;
  Recording recording_;
};

}  // namespace gradstep::engine
