#include "tensorflow_lite/plan/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <vector>

#include "doctest/doctest.h"

namespace tailor {

TEST_CASE("each index is visited once, and no thread number is in use twice") {
  ThreadPool pool(4);
  std::atomic<int> busy[4] = {}, clashes = 0;
  for (int round = 0; round < 2000; ++round) {
    std::vector<int> visits(round % 97);
    pool.ParallelFor(visits.size(), int64_t{1} << (round % 24), [&](int64_t first, int64_t end, int thread) {
      clashes += busy[thread]++;
      for (int64_t i = first; i < end; ++i) ++visits[i];
      --busy[thread];
    });
    REQUIRE(std::ranges::count(visits, 1) == std::ssize(visits));
  }
  CHECK(clashes.load() == 0);
}

TEST_CASE("a short loop is one call on the caller") {
  ThreadPool pool(2);
  std::vector<int64_t> seen;
  pool.ParallelFor(100, 1000,
                   [&](int64_t first, int64_t end, int thread) { seen.insert(seen.end(), {first, end, thread}); });
  CHECK((seen == std::vector<int64_t>{0, 100, 0}));
}

}  // namespace tailor
