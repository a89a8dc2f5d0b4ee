#include "engine/thread.hpp"

#include <system_error>
#include <utility>

namespace gradstep::engine {

Thread::Thread(std::function<void()> work) : work_(std::move(work)) {
  constexpr std::size_t stack_bytes = 8 << 20;
  const auto start = [](void* thread) -> void* {
    static_cast<Thread*>(thread)->work_();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  const int failure = pthread_create(&handle_, &attributes, start, this);
  pthread_attr_destroy(&attributes);
  if (failure != 0) throw std::system_error(failure, std::generic_category());
}

Thread::~Thread() {
  pthread_join(handle_, nullptr);
}

}  // namespace gradstep::engine
