// Threads that share the parts of one long computation.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <list>
#include <mutex>
#include <vector>

#include "engine/thread.hpp"

namespace gradstep::engine {

/// The calling thread and some helpers. Parts go to whoever is free, so a helper that the system
/// keeps waiting holds nobody up.
class ThreadPool {
 public:
  /// Does one part. `worker` is below the pool's size, and no two threads have the same.
  using Job = std::function<void(std::size_t part, std::size_t worker)>;

  explicit ThreadPool(std::size_t size);
  ~ThreadPool();

  /// Returns when all parts are done. Throws what the first part that failed threw.
  void run(std::size_t parts, const Job& job);

 private:
  void help(std::size_t worker);
  void work(std::size_t worker);
  template <class Condition>
  void wait_until(Condition holds);

  std::mutex mutex_;  ///< Held for every change to the members below.
  std::condition_variable changed_;
  const Job* job_ = nullptr;
  std::size_t front_ = 0;  ///< The parts from front_ up to back_ are not yet taken.
  std::size_t back_ = 0;
  std::atomic<std::size_t> unfinished_ = 0;
  std::atomic<std::size_t> jobs_given_ = 0;
  std::atomic<bool> dismissed_ = false;
  std::vector<std::exception_ptr> failures_;
  std::list<Thread> helpers_;
};

}  // namespace gradstep::engine
