#include "engine/thread_pool.hpp"

#include <chrono>
#include <system_error>
#include <thread>

namespace gradstep::engine {
namespace {

/// Waking a thread takes about as long as a part does, so a short wait is spent awake.
constexpr std::chrono::microseconds longest_wait_awake{200};

}  // namespace

ThreadPool::ThreadPool(std::size_t size) {
  try {
    for (std::size_t worker = 1; worker < size; ++worker) {
      helpers_.emplace_back([this, worker] { help(worker); });
    }
  } catch (const std::system_error&) {
    return;  // The threads that did start will do the same work.
  }
}

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    dismissed_ = true;
  }
  changed_.notify_all();
  helpers_.clear();
}

template <class Condition>
void ThreadPool::wait_until(Condition holds) {
  using Clock = std::chrono::steady_clock;
  for (const auto end = Clock::now() + longest_wait_awake; Clock::now() < end;) {
    if (holds()) return;
    std::this_thread::yield();  // The awaited thread may need this very core.
  }
  std::unique_lock lock(mutex_);
  changed_.wait(lock, holds);
}

void ThreadPool::help(std::size_t worker) {
  for (std::size_t seen = 0; !dismissed_;) {
    wait_until([&] { return dismissed_ || jobs_given_ != seen; });
    seen = jobs_given_;
    work(worker);
  }
}

/// The caller takes parts from the front and the helpers from the back, so that each tends to meet
/// the samples that its cache holds from the last step.
void ThreadPool::work(std::size_t worker) {
  std::unique_lock lock(mutex_);
  while (front_ < back_) {
    const std::size_t part = worker == 0 ? front_++ : --back_;
    lock.unlock();
    try {
      (*job_)(part, worker);
    } catch (...) {
      failures_[part] = std::current_exception();
    }
    lock.lock();
    if (--unfinished_ == 0) changed_.notify_all();
  }
}

void ThreadPool::run(std::size_t parts, const Job& job) {
  {
    const std::lock_guard lock(mutex_);
    job_ = &job;
    front_ = 0;
    back_ = parts;
    unfinished_ = parts;
    failures_.assign(parts, nullptr);
    ++jobs_given_;
  }
  changed_.notify_all();
  work(0);
  wait_until([this] { return unfinished_ == 0; });
  for (const std::exception_ptr& failure : failures_) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace gradstep::engine
