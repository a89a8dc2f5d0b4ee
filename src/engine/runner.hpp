// The loop over steps, written once for certified reals and for doubles.
#pragma once

#include <map>
#include <string>

#include "engine/machine.hpp"
#include "engine/watch.hpp"

namespace gradstep::engine {

/// Where a run stands after some step, in doubles with margins. Another run can go on from it.
struct Checkpoint {
  Recording recording;
  std::vector<number::Real> variables;  ///< Their entries end to end.
};

/// A few numbers by which two perturbed runs are compared, at every step.
struct Trace {
  Time time;
  std::uint64_t decisions = 0;  ///< See kernels::Noise.
  double position = 0;          ///< A weighted sum of some of the parameters' entries,
  double size = 0;              ///< and the sum of those entries' sizes.
};

/// Runs one plan on any number of problems. The plan must not change while this lives.
/// On Real, a run belongs inside number::certify.
template <class Number>
class Runner {
 public:
  struct Manner {
    std::int64_t most_steps = INT64_MAX;  ///< Of the schedule's.
    bool perturbed = false;               ///< Its runs have noise, and leave traces.
  };

  Runner(const plan::Plan& plan, std::vector<Watch> watches, Manner manner = {});

  /// A whole run. The recording is valid until the next.
  const Recording& run(std::span<const number::Real> numbers, const RunSettings& settings = {});

  /// The same in pieces, from the first step or from a checkpoint of a runner with these watches.
  void start(std::span<const number::Real> numbers, const RunSettings& settings = {},
             const Checkpoint* from = nullptr);
  /// Makes this many more steps, or as many as are left.
  void advance(std::int64_t steps);
  bool is_finished() const { return recording_.met_until || recording_.last_step == last_; }
  const Recording& recording() const { return recording_; }
  Checkpoint checkpoint();
  /// One for each program that has run since the caller last cleared them.
  std::vector<Trace>& traces() { return traces_; }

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
  void execute(std::size_t program, Time time);
  void perturb_start(const kernels::Noise& noise, const Checkpoint* from);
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
  bool perturbed_;
  std::vector<Range> parameters_;
  std::vector<std::pair<std::size_t, double>> traced_;  ///< Places, and their weights in a trace.
  std::vector<Trace> traces_;
};

}  // namespace gradstep::engine
