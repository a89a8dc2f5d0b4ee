// Runs on certified reals within a budget. The budget counts work and not time, so that a problem
// gives the same result on any machine; its unit is about a nanosecond of a desktop processor.
#pragma once

#include <functional>

#include "engine/guard.hpp"
#include "number/certify.hpp"

namespace gradstep::solve {

class Prover {
 public:
  /// Called once in each try of number::certify that reaches the end of its steps.
  using Reader = std::function<void(engine::Runner<number::Real>&)>;

  struct Request {
    std::int64_t steps = 0;  ///< The most to make.
    /// Fewer where `until` may stop the run. The highest precision is chosen to suit them.
    std::int64_t likely_steps = 0;
    std::size_t threads = 1;
  };

  /// The plan and `progress` must outlive this.
  Prover(const plan::Plan& plan, std::vector<engine::Watch> watches, const engine::RunWork& work,
         const engine::Progress& progress);

  /// Takes the work that it does from `budget`, and is Unsettled if that is not enough.
  number::Certainty prove(std::span<const number::Real> numbers, const Request& request,
                          double& budget, const Reader& read);

  /// The precision of the last try.
  int bits_reached() const { return bits_reached_; }

 private:
  double cost_of_operation(int bits) const;
  int affordable_bits(std::int64_t steps, double budget) const;

  const plan::Plan& plan_;
  engine::RunWork work_;
  const engine::Progress& progress_;
  engine::Runner<number::Real> runner_;
  int most_bits_ = 0;  ///< At which the plan's numbers still fit in memory.
  int bits_reached_ = 0;
  double share_of_functions_ = 0;  ///< Of the operations, those such as exp and ln.
};

}  // namespace gradstep::solve
