#pragma once

#include <cstdint>
#include <memory>

namespace tailor {

// Workers spin while loops keep coming and sleep soon after. The caller works too, and never waits for a worker to
// wake: it takes over that worker's share.
class ThreadPool {
 public:
  explicit ThreadPool(int threads);
  ~ThreadPool();

  int threads() const { return threads_; }

  // Calls body(begin, end, thread) on disjoint ranges that cover [0, count). `nanoseconds` is a rough time for the
  // whole loop on one thread; a short loop runs on the caller alone. Thread t starts on the t-th part of the range, so
  // loops that go through their data in the same order find it in their own cache. Loops do not nest.
  template <class Body>
  void ParallelFor(int64_t count, int64_t nanoseconds, const Body& body) {
    Run(count, nanoseconds, &body, [](const void* closure, int64_t begin, int64_t end, int thread) {
      (*static_cast<const Body*>(closure))(begin, end, thread);
    });
  }

  // How many threads a loop of that length would use for certain.
  int ThreadsFor(int64_t nanoseconds) const;

 private:
  using Task = void (*)(const void* closure, int64_t begin, int64_t end, int thread);
  class Team;

  void Run(int64_t count, int64_t nanoseconds, const void* closure, Task task);

  int threads_;
  std::unique_ptr<Team> team_;  // started by the first loop that is worth sharing
};

}  // namespace tailor
