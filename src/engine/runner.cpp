#include "engine/runner.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

namespace gradstep::engine {
namespace {

using number::Real;
using plan::NodeId;

/// A trace takes at most about this many entries of each parameter, evenly spread.
constexpr std::size_t most_traced = 8;

Real to_real(double value) {
  return Real::uncertified(value);
}

const Real& to_real(const Real& value) {
  return value;
}

void append(std::vector<NodeId>& nodes, const std::vector<NodeId>& more) {
  nodes.insert(nodes.end(), more.begin(), more.end());
}

}  // namespace

template <class Number>
Runner<Number>::Runner(const plan::Plan& plan, std::vector<Watch> watches, Manner manner)
    : plan_(plan),
      last_(plan.schedule.start + std::min(plan.schedule.steps(), manner.most_steps)),
      watches_(std::move(watches)),
      machine_(plan, manner.perturbed),
      perturbed_(manner.perturbed) {
  std::vector<NodeId> read = plan.step_checks;
  if (plan.until) append(read, watch_for(plan, *plan.until).nodes);
  reads_after_ = plan.until.has_value();
  for (const Watch& watch : watches_) {
    append(read, watch.nodes);
    reads_after_ = reads_after_ || watch.moment.after;
  }
  std::vector<NodeId> setup = plan.setup_checks;
  for (const plan::Variable* variable : plan.variables_behind(read)) {
    const Range current{machine_.place_of(variable->current), plan.graph.size(variable->current)};
    setup.push_back(variable->start);
    starts_.push_back({machine_.place_of(variable->start), current});
    if (perturbed_ && std::ranges::count(plan.parameters, variable->equation) > 0) {
      parameters_.push_back(current);
      const std::size_t stride = current.size / most_traced | 1;
      for (std::size_t i = 0; i < current.size; i += stride) {
        traced_.emplace_back(current.place + i, kernels::perturbed(1, 1, traced_.size()));
      }
    }
    if (variable->next == plan::none) continue;
    nexts_.push_back(variable->next);
    advances_.push_back({machine_.place_of(variable->next), current});
  }
  setup_ = machine_.prepare(setup);
  recording_.readings.resize(watches_.size());
}

template <class Number>
bool Runner<Number>::is_due(const Watch& watch, Time time, bool may_be_last) const {
  const plan::Moment& moment = watch.moment;
  if (moment.after != time.after) return false;
  if (moment.is_last()) return may_be_last;
  return moment.every > 0 ? time.step % moment.every == 0 : moment.step == time.step;
}

/// The first step past this one at which anything but the update may be wanted.
template <class Number>
std::int64_t Runner<Number>::next_due(std::int64_t step) const {
  std::int64_t next = plan_.until ? step + 1 : last_;
  for (const Watch& watch : watches_) {
    const plan::Moment& moment = watch.moment;
    if (moment.every > 0) next = std::min(next, (step / moment.every + 1) * moment.every);
    if (moment.step > step) next = std::min(next, moment.step);
  }
  return next;
}

template <class Number>
auto Runner<Number>::visit_for(Time time, bool may_be_last, bool checks_until, bool advances)
    -> const Visit& {
  const plan::Schedule& schedule = plan_.schedule;
  const bool is_short = !time.after && schedule.is_short(time.step);
  key_ = {time.after, is_short, checks_until, advances};
  const std::size_t flags = key_.size();
  for (const Watch& watch : watches_) key_ += static_cast<char>(is_due(watch, time, may_be_last));
  if (const auto known = visits_.find(key_); known != visits_.end()) return known->second;

  const auto nodes_of = [&](const Watch& watch) {
    return is_short && !watch.on_short_batch.empty() ? watch.on_short_batch : watch.nodes;
  };
  Visit visit;
  std::vector<NodeId> targets = time.after ? std::vector<NodeId>{} : plan_.step_checks;
  if (advances) append(targets, nexts_);
  if (checks_until && plan_.until) {
    targets.push_back(nodes_of(watch_for(plan_, *plan_.until)).front());
    visit.until = machine_.place_of(targets.back());
  }
  for (std::size_t i = 0; i < watches_.size(); ++i) {
    if (key_[flags + i] == 0) continue;
    std::vector<Range>& ranges = visit.readings.emplace_back(i, std::vector<Range>{}).second;
    for (const NodeId node : nodes_of(watches_[i])) {
      targets.push_back(node);
      ranges.push_back({machine_.place_of(node), plan_.graph.size(node)});
    }
  }
  visit.program = machine_.prepare(targets);
  return visits_.emplace(key_, std::move(visit)).first->second;
}

/// Returns whether `until` holds.
template <class Number>
bool Runner<Number>::visit(const Visit& visit, Time time) {
  execute(visit.program, time);
  const Number* memory = machine_.memory();
  std::vector<Real>& values = recording_.values;
  for (const auto& [watch, ranges] : visit.readings) {
    std::vector<Reading>& readings = recording_.readings[watch];
    Reading reading{time.step, values.size(), 0};
    for (const Range& range : ranges) reading.count += range.size;
    // Under `until` any step may be the last, so a reading of the last replaces the one before.
    // Room for a full batch is kept, since a short one may be followed by one.
    if (watches_[watch].moment.is_last() && !readings.empty()) {
      reading.first = readings.back().first;
      readings.pop_back();
    } else {
      std::size_t room = 0;
      for (const NodeId node : watches_[watch].nodes) room += plan_.graph.size(node);
      values.resize(values.size() + room);
    }
    Real* out = values.data() + reading.first;
    for (const Range& range : ranges) {
      for (std::size_t i = 0; i < range.size; ++i) *out++ = to_real(memory[range.place + i]);
    }
    readings.push_back(reading);
  }
  return visit.until && compare(to_real(memory[*visit.until]), Real()) != 0;
}

template <class Number>
void Runner<Number>::move(const std::vector<Move>& moves) {
  Number* memory = machine_.memory();
  for (const auto& [from, to] : moves) std::copy_n(memory + from, to.size, memory + to.place);
}

template <class Number>
void Runner<Number>::execute(std::size_t program, Time time) {
  machine_.execute(program, time);
  if constexpr (std::is_same_v<Number, double>) {
    if (!perturbed_) return;
    Trace trace{time, machine_.decisions()};
    for (const auto& [place, weight] : traced_) {
      trace.position += weight * machine_.memory()[place];
      trace.size += std::abs(machine_.memory()[place]);
    }
    traces_.push_back(trace);
  }
}

/// Every parameter gets noise of its own, even an exact one: sums have none but that of their
/// terms.
template <class Number>
void Runner<Number>::perturb_start(const kernels::Noise& noise, const Checkpoint* from) {
  if constexpr (std::is_same_v<Number, double>) {
    double* memory = machine_.memory();
    std::uint64_t key = ~noise.key;
    for (std::size_t next = 0; const Move& start : starts_) {
      for (std::size_t i = 0; from != nullptr && i < start.to.size; ++i) {
        const Real& value = from->variables[next++];
        const double draw = kernels::perturbed(1, std::copysign(2, noise.size), ++key) - 1;
        memory[start.to.place + i] = value.approximate() + draw * value.margin();
        if (value.margin() == 0) continue;
        memory[start.to.place + i] =
            kernels::perturbed(memory[start.to.place + i], noise.size, key);
      }
    }
    for (const auto& [place, size] : parameters_) {
      for (double& entry : std::span(memory + place, size)) {
        entry = kernels::perturbed(entry, noise.size, ++key);
      }
    }
  }
}

template <class Number>
void Runner<Number>::start(std::span<const Real> numbers, const RunSettings& settings,
                           const Checkpoint* from) {
  const Time time{plan_.schedule.start, true};
  for (std::vector<Reading>& readings : recording_.readings) readings.clear();
  recording_.values.clear();
  recording_.last_step = time.step;
  recording_.met_until = false;
  traces_.clear();
  machine_.reset(numbers, settings);
  machine_.execute(setup_, time);
  move(starts_);
  if (perturbed_) perturb_start(settings.noise, from);
  if (from != nullptr) {
    recording_ = from->recording;
    recording_.readings.resize(watches_.size());
  } else if (reads_after_) {
    visit(visit_for(time, false, false, false), time);
  }
}

template <class Number>
void Runner<Number>::advance(std::int64_t steps) {
  const bool until_after = plan_.until && plan_.until->moment.after;
  const bool until_during = plan_.until && !until_after;
  std::int64_t& step = recording_.last_step;
  bool& stops = recording_.met_until;
  const std::int64_t end = step + std::min(steps, last_ - step);
  const Visit* plain = nullptr;
  for (std::int64_t due = next_due(step); !stops && step < end;) {
    ++step;
    if (step < due) {
      if (plain == nullptr) plain = &visit_for({step}, false, false, true);
      execute(plain->program, {step});
      move(advances_);
      continue;
    }
    const bool advances = step < last_ || reads_after_;
    const bool may_be_last = step == last_ || plan_.until.has_value();
    stops = visit(visit_for({step}, may_be_last, until_during, advances), {step});
    if (advances) move(advances_);
    if (reads_after_) {
      const bool is_last = stops || step == last_;
      const Time after{step, true};
      if (visit(visit_for(after, is_last, until_after, false), after)) {
        stops = true;
        if (!is_last) read_last(after);
      }
    }
    due = next_due(step);
  }
}

template <class Number>
const Recording& Runner<Number>::run(std::span<const Real> numbers, const RunSettings& settings) {
  start(numbers, settings);
  advance(INT64_MAX);
  return recording_;
}

template <class Number>
Checkpoint Runner<Number>::checkpoint() {
  Checkpoint checkpoint{recording_};
  for (Real& value : checkpoint.recording.values) value = value.in_doubles();
  for (const Move& start : starts_) {
    for (const Number& entry : std::span(machine_.memory() + start.to.place, start.to.size)) {
      checkpoint.variables.push_back(to_real(entry).in_doubles());
    }
  }
  return checkpoint;
}

/// Reads what is wanted after the last step, when only `until` has shown this to be the last.
template <class Number>
void Runner<Number>::read_last(Time time) {
  for (std::size_t i = 0; i < watches_.size(); ++i) {
    if (is_due(watches_[i], time, false)) recording_.readings[i].pop_back();
  }
  visit(visit_for(time, true, false, false), time);
}

template class Runner<double>;
template class Runner<Real>;

}  // namespace gradstep::engine
