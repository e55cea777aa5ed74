#include "tensorflow_lite/plan/thread_pool.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/plan/clock.h"
#include "tensorflow_lite/plan/subnormals.h"

namespace tailor {
namespace {

// Data is slow to move between cores. So it takes a long loop to spread it out, but once it is, a short loop is better
// shared than fetching it all back. These are each thread's part.
constexpr int64_t kSpreadNanoseconds = 2'500;
constexpr int64_t kShareNanoseconds = 450;
constexpr int64_t kChunkNanoseconds = 8'000;
constexpr int64_t kChunksPerThread = 8;
constexpr int64_t kWakeNanoseconds = 60'000;  // work done alone before a system call to get help pays
constexpr int64_t kSpinNanoseconds = 300'000;

int ProcessorCount() {
#ifdef __linux__
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return Most(1, std::thread::hardware_concurrency());
}

// One turn of a spin loop. Yields now and then, in case the thread that it waits for needs this core.
void Relax(unsigned turn) {
  if (turn % 512 == 511) sched_yield();
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

}  // namespace

// A loop is cut into chunks, dealt out to the threads in runs. A thread takes its own from the front, then others' from
// the back. The loop cannot end while a chunk is claimed, so its description is safe to read after any claim.
class ThreadPool::Team {
 public:
  explicit Team(int threads) : threads_(threads), members_(new Member[threads]) {}

  ~Team() {
    pthread_mutex_lock(&mutex_);
    stopping_ = true;
    pthread_cond_broadcast(&wake_);
    pthread_mutex_unlock(&mutex_);
    for (int i = 1; i <= started_; ++i) pthread_join(members_[i].handle, nullptr);
  }

  // A forked child inherits none of the threads, and perhaps a locked mutex.
  bool inherited() const { return process_ != getpid(); }
  void ForgetThreads() {
    mutex_ = PTHREAD_MUTEX_INITIALIZER;
    wake_ = PTHREAD_COND_INITIALIZER;
    started_ = 0;
    awake_ = 0;
    process_ = getpid();
  }

  void Run(int64_t count, int64_t nanoseconds, int threads, const void* closure, Task task) {
    if (awake_.load(std::memory_order_relaxed) < threads_ - 1 || !helped_) {
      if ((unaided_nanoseconds_ += nanoseconds) >= kWakeNanoseconds) Wake();
    }
    const int64_t each =
        Most(1, Least(Least(kChunksPerThread, nanoseconds / threads / kChunkNanoseconds), count / threads));
    loop_ = {task, closure, count, each * threads};
    finished_.store(0, std::memory_order_relaxed);
    for (int i = threads; i-- > 0;)
      members_[i].chunks.store((i * each) << 16 | (i + 1) * each, std::memory_order_release);
    const int64_t left = loop_.chunks - Work(0);
    helped_ = left > 0;
    for (unsigned turn = 0; finished_.load(std::memory_order_acquire) < left; ++turn) Relax(turn);
  }

  alignas(128) bool spread = false;  // the last loop was shared

 private:
  struct alignas(128) Member {
    std::atomic<uint32_t> chunks = 0;  // first << 16 | end
    Team* team;
    pthread_t handle;
  };

  static bool IsEmpty(uint32_t chunks) { return chunks >> 16 == (chunks & 0xFFFF); }

  int Work(int thread) {
    int finished = 0;
    for (int turn = 0, owner = thread; turn < threads_; ++turn, owner = owner + 1 < threads_ ? owner + 1 : 0) {
      std::atomic<uint32_t>& queue = members_[owner].chunks;
      for (uint32_t chunks = queue.load(std::memory_order_relaxed); !IsEmpty(chunks);) {
        const uint32_t rest = turn ? chunks - 1 : chunks + (1 << 16);
        if (!queue.compare_exchange_weak(chunks, rest, std::memory_order_acquire)) continue;
        const int64_t chunk = turn ? rest & 0xFFFF : chunks >> 16;
        loop_.task(loop_.closure, loop_.count * chunk / loop_.chunks, loop_.count * (chunk + 1) / loop_.chunks, thread);
        ++finished;
        chunks = rest;
      }
    }
    return finished;
  }

  // False when the pool closes.
  bool AwaitWork(const Member& member) {
    int64_t deadline = 0;
    for (unsigned turn = 0; IsEmpty(member.chunks.load(std::memory_order_relaxed)); ++turn) {
      Relax(turn);
      if (turn % 64 != 63) continue;
      if (stopping_) return false;
      const int64_t now = Nanoseconds();
      if (!deadline) deadline = now + kSpinNanoseconds;
      if (now < deadline) continue;
      pthread_mutex_lock(&mutex_);
      --awake_;
      if (!stopping_) pthread_cond_wait(&wake_, &mutex_);
      ++awake_;
      pthread_mutex_unlock(&mutex_);
      deadline = 0;
    }
    return true;
  }

  static void* Serve(void* argument) {
    const Member& member = *static_cast<Member*>(argument);
    Team& team = *member.team;
    const int thread = static_cast<int>(&member - team.members_.get());
    const FlushSubnormals flush;
    ++team.awake_;
    while (team.AwaitWork(member)) {
      if (const int finished = team.Work(thread)) team.finished_.fetch_add(finished, std::memory_order_release);
    }
    return nullptr;
  }

  // A thread that cannot start is no error: the others take its share.
  void Wake() {
    unaided_nanoseconds_ = 0;
    if (inherited()) ForgetThreads();
    for (; started_ + 1 < threads_; ++started_) {
      Member& member = members_[started_ + 1];
      member.team = this;
      if (pthread_create(&member.handle, nullptr, Serve, &member)) break;
    }
    pthread_cond_broadcast(&wake_);
  }

  struct alignas(128) {
    Task task;
    const void* closure;
    int64_t count, chunks;
  } loop_;
  alignas(128) std::atomic<int> finished_ = 0;  // by the workers

  alignas(128) const int threads_;
  const std::unique_ptr<Member[]> members_;
  std::atomic<int> awake_ = 0;
  std::atomic<bool> stopping_ = false;

  alignas(128) int started_ = 0;
  bool helped_ = false;
  int64_t unaided_nanoseconds_ = 0;
  int process_ = getpid();
  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t wake_ = PTHREAD_COND_INITIALIZER;
};

ThreadPool::ThreadPool(int threads) : threads_(threads > 1 ? Least(threads, Least(ProcessorCount(), 1024)) : 1) {}

ThreadPool::~ThreadPool() {
  if (team_ && team_->inherited()) team_->ForgetThreads();
}

int ThreadPool::ThreadsFor(int64_t nanoseconds) const {
  return Most(1, Least(threads_, nanoseconds / kSpreadNanoseconds));
}

void ThreadPool::Run(int64_t count, int64_t nanoseconds, const void* closure, Task task) {
  const int64_t least = team_ && team_->spread ? kShareNanoseconds : kSpreadNanoseconds;
  const bool shared = threads_ > 1 && count > 1 && nanoseconds >= 2 * least;
  if (shared && !team_) team_ = std::make_unique<Team>(threads_);
  // A very short loop has too little data to change where most of it is.
  if (team_ && nanoseconds >= kShareNanoseconds) team_->spread = shared;
  if (!shared) {
    if (count > 0) task(closure, 0, count, 0);
    return;
  }
  team_->Run(count, nanoseconds, Least(Least(threads_, nanoseconds / least), count), closure, task);
}

}  // namespace tailor
