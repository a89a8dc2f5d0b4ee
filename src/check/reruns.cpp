#include "check/reruns.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/work.hpp"

namespace gradstep::check {
namespace {

using number::Real;
using plan::NodeId;
using plan::Role;

// docs/checking.md states these limits.
constexpr double most_work_for_repeats = 5e6;
constexpr double most_work_for_all_asks = 3e7;
constexpr double most_work_in_full = 3e4;
constexpr double most_exact_work = 2e4;
/// Planning a node takes about as long as this many operations.
constexpr double work_of_node = 60;
constexpr double work_for_pairs = 2e6;
constexpr double fewest_slips_paired = 5, most_slips = 20;

/// Steps done, then where in the step. What is worked out between steps comes first.
using Place = std::tuple<std::int64_t, bool, Role, plan::EquationId>;

Place place_of(const plan::Plan& plan, plan::EquationId id, std::int64_t steps_done) {
  const plan::Equation& equation = plan.graph.equations[id];
  return {steps_done, equation.phase == plan::Phase::Step, equation.role, id};
}

/// A formula comes just after the last value that it names.
Place place_of_formula(const plan::Plan& plan, const plan::Question& question) {
  const plan::Moment& moment = question.moment;
  const std::int64_t done = moment.latest_step(plan.schedule) - (moment.after ? 0 : 1);
  Place place{done, false, Role::Given, 0};
  for (const plan::EquationId used : plan.graph.equations[question.equation].uses) {
    place = std::max(place, place_of(plan, used, done));
  }
  return place;
}

/// The number of digits is the problem's number at `place`.
plan::Edit rounding(const Carrying& carrying, std::size_t place) {
  const auto round = [=](plan::PlanBuilder& builder, const plan::Equation& equation, NodeId value) {
    using enum plan::Operation;
    plan::Graph& graph = builder.graph;
    const auto rounded = [&](NodeId x) {
      return graph.elementwise(carrying.significant ? RoundSignificant : RoundDecimals, x,
                               graph.input(plan::Op::Numbers, {}, place));
    };
    if (!plan::is_carried(equation)) return value;
    if (carrying.exponentials && graph[value].op == plan::Op::Call) {
      value = graph.rewritten(graph.call_of(value).shown,
                              [&](NodeId id) { return graph[id].is(Exp) ? rounded(id) : id; });
    }
    return equation.role <= carrying.last ? rounded(value) : value;
  };
  return {.structure = [](problem::Structure& structure) { structure.carry = false; },
          .value = round};
}

}  // namespace

Reruns::Reruns(std::shared_ptr<const problem::Structure> structure, std::size_t numbers,
               std::size_t threads)
    : threads_(threads),
      structure_(std::move(structure)),
      planner_(*structure_),
      work_(engine::work_of_run(planner_.plan)),
      numbers_(numbers) {
  if (affords_repeats()) mistakes_ = mistakes_for({*structure_, plan()});
  for (const plan::Question& question : plan().questions) {
    origins_.push_back(plan::origin_of(plan(), question));
  }
  put_in_order();
  // Nothing goes on from the last answer.
  for (const AskId ask : std::span(order_).first(order_.size() - 1)) {
    const std::optional<plan::Origin>& origin = origins_[ask];
    if (origin) numbers_ += pins_.try_emplace(ask, plan(), *origin, numbers_).first->second.size();
  }
}

void Reruns::put_in_order() {
  order_.resize(origins_.size());
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::stable_sort(order_, {}, [&](AskId ask) {
    const std::optional<plan::Origin>& origin = origins_[ask];
    return std::pair(origin ? place_of(plan(), origin->equation, origin->steps_done)
                            : place_of_formula(plan(), plan().questions[ask]),
                     !origin);
  });
}

void Reruns::release_plans() {
  mistaken_.clear();
  carried_.clear();
  at_start_.reset();
  pool_.reset();
}

bool Reruns::affords_repeats() const {
  return work_ <= most_work_for_repeats &&
         work_ * static_cast<double>(plan().questions.size()) <= most_work_for_all_asks;
}

/// n slips make about n²/2 pairs.
std::size_t Reruns::most_slips_paired() const {
  const double each = work_ + work_of_node * static_cast<double>(plan().graph.size());
  const double slips = std::sqrt(2 * work_for_pairs / each);
  return slips < fewest_slips_paired ? 0 : static_cast<std::size_t>(std::min(slips, most_slips));
}

bool Reruns::affords_full_working() const {
  return work_ <= most_work_in_full;
}

/// Doubles have digits to spare for a student's answer, but may miss a sum that is exactly 0.
bool Reruns::wants_exact_runs() const {
  return !plan().graph.kinks.empty() && work_ <= most_exact_work;
}

void Reruns::in_parallel(std::size_t count, const std::function<void(std::size_t)>& job) {
  if (count == 0) return;
  if (count == 1) return job(0);
  if (!pool_) pool_ = std::make_unique<engine::ThreadPool>(threads_);
  pool_->run(count, [&](std::size_t part, std::size_t) { job(part); });
}

bool Reruns::can_pin(AskId earlier, AskId ask) const {
  const std::optional<plan::Origin>& from = origins_[earlier];
  const std::optional<plan::Origin>& to = origins_[ask];
  return from && pins_.contains(earlier) &&
         !(to && to->equation == from->equation && to->steps_done == from->steps_done);
}

std::vector<Real> Reruns::with_room(std::vector<Real> numbers) const {
  numbers.resize(numbers_);
  return numbers;
}

void Reruns::pin(AskId ask, std::span<const Real> answer, std::vector<Real>& numbers) const {
  pins_.at(ask).hold(answer, numbers);
}

plan::Edits Reruns::edits(MistakeId first, MistakeId second) const {
  plan::Edits all;
  for (const MistakeId mistake : {first, second}) {
    if (mistake != no_mistake) all.push_back(mistakes_[mistake].way.edit);
  }
  for (const auto& entry : pins_) all.push_back(entry.second.edit());
  return all;
}

Rerun& Reruns::under(MistakeId first, MistakeId second) {
  auto rerun = mistaken_.find({first, second});
  if (rerun == mistaken_.end()) {
    const Rerun::Options options{wants_exact_runs(), second != no_mistake};
    rerun = mistaken_.try_emplace({first, second}, structure_, edits(first, second), options).first;
  }
  return rerun->second;
}

bool Reruns::is_updated(AskId ask) const {
  if (const std::optional<plan::Origin>& origin = origins_[ask]) {
    // A variable of ours that only remembers a value of the last step is a part, and has no start.
    return std::ranges::any_of(plan().variables, [&](const plan::Variable& variable) {
      return variable.successor == origin->equation &&
             !plan().graph.equations[variable.equation].is_part;
    });
  }
  const plan::Question& question = plan().questions[ask];
  const std::vector<plan::EquationId>& uses = plan().graph.equations[question.equation].uses;
  return plan().rule && question.moment.after && !uses.empty() &&
         std::ranges::all_of(uses, [&](plan::EquationId used) {
           return plan().graph.equations[used].role == Role::Parameter;
         });
}

std::vector<Values> Reruns::starting_values(std::span<const Real> numbers) {
  const auto ask_at_start = [this](problem::Structure& structure) {
    structure.steps = 1;
    structure.epochs.reset();
    structure.until.reset();
    for (AskId id = 0; id < structure.asks.size(); ++id) {
      problem::Ask& ask = structure.asks[id];
      if (!is_updated(id)) ask.formula = formula::numeral(0);
      ask.ending = problem::Ask::Ending::After;
      ask.step = structure.steps_done;
      ask.every = 0;
    }
  };
  if (!at_start_) {
    at_start_.emplace(structure_, plan::Edits{{.structure = ask_at_start}}, Rerun::Options{});
  }
  return at_start_->run(numbers);
}

std::vector<Values> Reruns::run(std::vector<Real> numbers, const Carrying& carrying) {
  Carrying planned = carrying;
  if (carrying.digits == 0) planned.last = Role::Given;
  numbers.resize(numbers_);
  numbers.emplace_back(carrying.digits);
  return carried_
      .try_emplace({planned.significant, planned.last, planned.exponentials}, structure_,
                   plan::Edits{rounding(planned, numbers_)}, Rerun::Options{wants_exact_runs()})
      .first->second.run(numbers);
}

}  // namespace gradstep::check
