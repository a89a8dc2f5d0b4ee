// A thread with a stack of known size.
#pragma once

#include <pthread.h>

#include <functional>

namespace gradstep::engine {

/// The limits on nesting count on 8 MB of stack. std::thread takes what the system gives, which is
/// 512 KB on macOS, and 2 MB on Linux under `ulimit -s unlimited`.
class Thread {
 public:
  /// Throws std::system_error if the system will start no thread. `work` must not throw.
  explicit Thread(std::function<void()> work);
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  /// Waits for the work to end.
  ~Thread();

 private:
  std::function<void()> work_;
  pthread_t handle_{};
};

}  // namespace gradstep::engine
