#include "tensorflow_lite/plan/environment.h"

#include "tensorflow_lite/core/arithmetic.h"

namespace tailor {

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
  for (size_t i = 0; i < resources.size(); ++i) {
    if (resources[i]->name == name) return static_cast<int>(i);
  }
  resources.push_back(std::make_unique<Resource>());
  resources.back()->name = name;
  return static_cast<int>(resources.size()) - 1;
}

Status Environment::CheckInterrupt() {
  const bool stop = (cancelled.load(std::memory_order_relaxed) && cancelled.exchange(false)) ||
                    (options.interrupted && options.interrupted());
  return stop ? Error(StatusCode::kInterrupted, "the run was cancelled") : Status();
}

}  // namespace tailor
