#include "tensorflow_lite/plan/environment.h"

#include <map>

#include "tensorflow_lite/core/arithmetic.h"

namespace tailor {

struct Environment::ResourceIndex : std::map<std::string, int> {};

Environment::Environment(std::shared_ptr<const Model> model, const Registry& registry, Options options,
                         kernels::Isa isa)
    : model(std::move(model)), registry(registry), options(std::move(options)), isa(isa), pool(this->options.threads) {}

Environment::~Environment() = default;

Status Environment::ReserveScratch(int64_t bytes_per_thread) {
  const int64_t stride = RoundUp(Least(bytes_per_thread, INT64_MAX / 2) + kReadSlack, 2 * kAlignment);
  if (stride <= static_cast<int64_t>(scratch_stride_)) return {};
  TAILOR_TRY(scratch_.Allocate(SaturatingProduct(stride, pool.threads())));
  scratch_stride_ = stride;
  return {};
}

int Environment::FindOrAddResource(const std::string& name) {
  if (!resource_index_) resource_index_ = std::make_unique<ResourceIndex>();
  const auto [entry, is_new] = resource_index_->try_emplace(name, static_cast<int>(resources.size()));
  if (is_new) resources.emplace_back(std::make_unique<Resource>())->name = name;
  return entry->second;
}

Status Environment::CheckInterrupt() {
  const bool stop = (cancelled.load(std::memory_order_relaxed) && cancelled.exchange(false)) ||
                    (options.interrupted && options.interrupted());
  return stop ? Error(StatusCode::kInterrupted, "the run was cancelled") : Status();
}

Status MemoryClaim::Add(int64_t bytes) {
  if (bytes > MemoryLimit() - total_) {
    return Error(StatusCode::kOutOfMemory,
                 "%lld bytes, with the %lld in use, are more than the machine's memory (%lld bytes)",
                 static_cast<long long>(bytes), static_cast<long long>(total_), static_cast<long long>(MemoryLimit()));
  }
  total_ += bytes;
  bytes_ += bytes;
  return {};
}

}  // namespace tailor
