// All the ways in which a student might have worked one structure, each planned when first needed.
#pragma once

#include <functional>
#include <map>
#include <tuple>

#include "check/rerun.hpp"
#include "check/scenario.hpp"
#include "check/slip.hpp"
#include "engine/thread_pool.hpp"
#include "plan/lower/pins.hpp"

namespace gradstep::check {

/// Rounding each value up to some stage of a step before going on from it.
struct Carrying {
  bool significant = false;
  int digits = 0;
  plan::Role last = plan::Role::Update;
  bool exponentials = false;  ///< Those inside sigmoid and softmax are rounded too.
};

class Reruns {
 public:
  /// The structure's asks are settled, and its problems have `numbers` numbers.
  Reruns(std::shared_ptr<const problem::Structure> structure, std::size_t numbers,
         std::size_t threads);

  const std::shared_ptr<const problem::Structure>& structure() const { return structure_; }
  const plan::Plan& plan() const { return planner_.plan; }
  /// Likeliest first. There are none for a run too long to repeat so often.
  const std::vector<Mistake>& mistakes() const { return mistakes_; }
  bool affords_repeats() const;
  /// How many slips, likeliest first, there is time to try in pairs.
  std::size_t most_slips_paired() const;
  /// Whether there is time to write out every line of a step.
  bool affords_full_working() const;

  /// The asks' places, in the order in which their values are worked out.
  const std::vector<AskId>& order() const { return order_; }
  const std::optional<plan::Origin>& origin(AskId ask) const { return origins_[ask]; }
  /// Whether a run can go on from an answer to `earlier` without that just being copied to `ask`.
  bool can_pin(AskId earlier, AskId ask) const;

  /// A problem's numbers, with room for pins.
  std::vector<number::Real> with_room(std::vector<number::Real> numbers) const;
  void pin(AskId ask, std::span<const number::Real> answer,
           std::vector<number::Real>& numbers) const;
  /// The edits of up to two of `mistakes()`, and of the pins.
  plan::Edits edits(MistakeId first, MistakeId second) const;

  Rerun& under(MistakeId first, MistakeId second);
  /// Whatever the problem says of carrying is set aside. With 0 digits nothing is rounded.
  std::vector<Values> run(std::vector<number::Real> numbers, const Carrying& carrying);

  /// Whether an ask reads what steps update: parameters after a step, or the optimizer's new state.
  bool is_updated(AskId ask) const;
  /// The values of those asks before the first step. The others' mean nothing.
  std::vector<Values> starting_values(std::span<const number::Real> numbers);

  /// Calls `job` with each number below `count`, on several threads.
  void in_parallel(std::size_t count, const std::function<void(std::size_t)>& job);
  /// Frees the plans that runs have made.
  void release_plans();

 private:
  void put_in_order();
  bool wants_exact_runs() const;

  std::size_t threads_;
  std::shared_ptr<const problem::Structure> structure_;
  plan::Planner planner_;
  double work_;
  std::vector<Mistake> mistakes_;
  std::vector<AskId> order_;
  std::vector<std::optional<plan::Origin>> origins_;
  std::map<AskId, plan::Pin> pins_;
  std::size_t numbers_;  ///< The problem's and the pins'.
  std::map<std::pair<MistakeId, MistakeId>, Rerun> mistaken_;
  std::map<std::tuple<bool, plan::Role, bool>, Rerun> carried_;
  std::optional<Rerun> at_start_;
  std::unique_ptr<engine::ThreadPool> pool_;
};

}  // namespace gradstep::check
