// Every thread does the same: read a chunk, work on it, and deliver whatever is next in order.
#include "api/batch/pipeline.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>
#include <system_error>
#include <vector>

#include "engine/thread.hpp"

namespace gradstep::api {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::size_t slots_per_job = 4;

/// Chunks grow while they are quick, so that locks and writes cost little, and shrink when they
/// are slow, so that long problems spread over the threads.
std::size_t next_chunk_size(std::size_t size, Clock::duration taken) {
  constexpr std::chrono::milliseconds aim{2};
  constexpr std::size_t most = 512;
  if (taken < aim) return std::min(2 * size, most);
  return std::max<std::size_t>(static_cast<std::size_t>(size * aim / taken), 1);
}

class Pipeline {
 public:
  Pipeline(ProblemReader& reader, std::size_t jobs, const Stages& stages)
      : reader_(reader), jobs_(jobs), stages_(stages), slots_(slots_per_job * jobs) {}

  void run(Chunk first) {
    work(&first);
    threads_.clear();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct Slot {
    ChunkResult result;
    bool finished = false;
  };

  void work(Chunk* first) {
    try {
      const bool is_alone = first != nullptr && !reader_.more_ready(0);
      const Worker worker = stages_.make_worker(is_alone ? jobs_ : 1);
      Chunk chunk = first != nullptr ? std::move(*first) : Chunk{};
      for (std::size_t size = 1; Slot* slot = take(chunk, size);) {
        const Clock::time_point start = Clock::now();
        worker(chunk, slot->result);
        size = next_chunk_size(chunk.pieces.size(), Clock::now() - start);
        slot->result.problems = chunk.pieces.size();
        finish(*slot);
        chunk.pieces.clear();
      }
    } catch (...) {
      const std::lock_guard lock(order_mutex_);
      if (!failure_) failure_ = std::current_exception();
      slot_freed_.notify_all();
    }
  }

  /// Fills the chunk if it is empty, and returns the slot for its result; null when work is over.
  Slot* take(Chunk& chunk, std::size_t size) {
    const std::lock_guard reading(read_mutex_);
    {
      std::unique_lock lock(order_mutex_);
      slot_freed_.wait(lock, [&] { return failure_ || taken_ < delivered_ + slots_.size(); });
      if (failure_) return nullptr;
    }
    if (chunk.pieces.empty() && !reader_.read(chunk, size)) return nullptr;
    if (!threads_started_ && (taken_ > 0 || reader_.more_ready(0))) start_threads();
    return &slots_[taken_++ % slots_.size()];
  }

  void start_threads() {
    threads_started_ = true;
    try {
      while (threads_.size() + 1 < jobs_) threads_.emplace_back([this] { work(nullptr); });
    } catch (const std::system_error&) {
      return;  // The threads that did start will do the same work.
    }
  }

  /// One thread delivers at a time, without the lock, so the others go on working meanwhile.
  void finish(Slot& slot) {
    std::unique_lock lock(order_mutex_);
    slot.finished = true;
    if (delivering_) return;
    delivering_ = true;
    while (!failure_ && slots_[delivered_ % slots_.size()].finished) {
      Slot& next = slots_[delivered_ % slots_.size()];
      lock.unlock();
      stages_.deliver(next.result);
      next.result.output.clear();
      next.result.errors.clear();
      next.result.notices.clear();
      lock.lock();
      next.finished = false;
      ++delivered_;
      slot_freed_.notify_all();
    }
    delivering_ = false;
  }

  ProblemReader& reader_;
  const std::size_t jobs_;
  const Stages& stages_;

  std::mutex read_mutex_;  ///< Guards the reader and the next three.
  std::size_t taken_ = 0;
  bool threads_started_ = false;
  std::list<engine::Thread> threads_;

  std::mutex order_mutex_;  ///< Guards the rest.
  std::condition_variable slot_freed_;
  std::vector<Slot> slots_;  ///< A ring: chunk n has slot n modulo their number.
  std::size_t delivered_ = 0;
  bool delivering_ = false;
  std::exception_ptr failure_;
};

}  // namespace

void run_pipeline(Chunk first, ProblemReader& reader, std::size_t jobs, const Stages& stages) {
  Pipeline(reader, jobs, stages).run(std::move(first));
}

}  // namespace gradstep::api
