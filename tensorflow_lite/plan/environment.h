#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tensorflow_lite/kernels/isa.h"
#include "tensorflow_lite/model/model.h"
#include "tensorflow_lite/plan/thread_pool.h"
#include "tensorflow_lite/plan/value.h"

namespace tailor {

class Lowering;
struct Registry;

// An op that the user supplies. It takes precedence over a built-in custom op of the same name.
struct CustomOp {
  std::string name;
  std::function<Status(Lowering&)> lower;
};

struct Options {
  int threads = 1;
  bool keep_all_tensors = false;
  bool rewrite = true;
  std::vector<CustomOp> custom_ops;
  // Polled by steps that may run for ever. True stops the run with kInterrupted.
  std::function<bool()> interrupted;
};

// What all the plans of one interpreter share.
class Environment {
 public:
  Environment(std::shared_ptr<const Model> model, const Registry& registry, Options options, kernels::Isa isa);
  ~Environment();

  const std::shared_ptr<const Model> model;
  const Registry& registry;
  const Options options;
  const kernels::Isa isa;
  ThreadPool pool;

  // Memory for one thread, valid during one step. Reserve it in Step::Prepare.
  Status ReserveScratch(int64_t bytes_per_thread);
  std::byte* scratch(int thread) const { return scratch_.data() + thread * scratch_stride_; }

  // State that ops keep between runs and share between subgraphs, by name: resource variables and hash tables.
  struct Resource {
    std::string name;
    Value value;  // `data` is null until it is assigned
    std::shared_ptr<void> state;
  };
  std::vector<std::unique_ptr<Resource>> resources;
  int FindOrAddResource(const std::string& name);

  // Set from any thread to stop the current run.
  std::atomic<bool> cancelled = false;
  Status CheckInterrupt();

  // Control flow makes an executor for each call site; this bounds how many.
  int executors = 0;

 private:
  friend class MemoryClaim;
  struct ResourceIndex;

  std::unique_ptr<ResourceIndex> resource_index_;
  Buffer scratch_;
  size_t scratch_stride_ = 0;
  int64_t claimed_bytes_ = 0;
};

// A share of the memory that one interpreter's tensors take. The system grants any number of buffers that each fit, and
// then kills the process that fills them, so their sum is held to the limit here.
class MemoryClaim {
 public:
  explicit MemoryClaim(Environment& environment) : total_(environment.claimed_bytes_) {}
  MemoryClaim(const MemoryClaim&) = delete;
  ~MemoryClaim() { Release(); }

  Status Add(int64_t bytes);
  void Release() { total_ -= std::exchange(bytes_, 0); }

 private:
  int64_t& total_;
  int64_t bytes_ = 0;
};

}  // namespace tailor
