#include "tensorflow_lite/steps/strips.h"

#include "tensorflow_lite/core/arithmetic.h"

namespace tailor {
namespace {

constexpr int64_t kRingBytes = 256 << 10;  // for all that passes between the steps: well inside a second-level cache

class StripStep final : public Step {
 public:
  explicit StripStep(std::vector<std::unique_ptr<LinearStep>> chain)
      : Step("strips", {chain[0]->input()}, chain.back()->outputs), stages_(chain.size()) {
    for (size_t i = 0; i < chain.size(); ++i) {
      LinearStep& step = *(stages_[i].step = std::move(chain[i]));
      step.by_rows = true;
      inputs.insert(inputs.end(), step.inputs.begin() + 1, step.inputs.end());
      nodes.insert(nodes.end(), step.nodes.begin(), step.nodes.end());
      stages_[i].window = step.window.y;
      stages_[i].height = step.output()->shape[1];
      stages_[i].row_bytes = step.output()->shape.Product(2, 4) * SizeOf(step.output()->type);
    }
  }

  Status Prepare(Program& program) override {
    int64_t multiple = 1;
    for (Stage& stage : stages_) {
      TAILOR_TRY(program.Prepare(*stage.step));
      multiplies += stage.step->multiplies;
      nanoseconds_ += stage.step->nanoseconds;
      multiple = Most(DivideUp(multiple, stage.window.stride), stage.step->band_rows);
    }
    const int64_t height = stages_.back().height, images = outputs[0]->shape[0];
    const int threads = program.environment.pool.ThreadsFor(nanoseconds_);
    strip_rows_ = multiple;
    while (strip_rows_ < height && LayOutRings(strip_rows_ + multiple) <= kRingBytes) strip_rows_ += multiple;
    strips_ = RoundUp(DivideUp(height, strip_rows_), images % threads ? threads : 1);
    strip_rows_ = Least(height, RoundUp(DivideUp(height, strips_), strips_ > threads ? multiple : 1));
    strips_ = DivideUp(height, strip_rows_);

    thread_bytes_ = LayOutRings(strip_rows_);
    outputs.push_back(program.NewValue(DataType::kUInt8, {program.environment.pool.threads(), thread_bytes_}));
    const int size = SizeOf(inputs[0]->type);
    kernel = size == 1 ? "int8 strips" : size == 2 ? "int16 strips" : "float32 strips";
    return {};
  }

  Status Run(Environment& environment) override {
    for (const Stage& stage : stages_) {
      if (stage.step->finisher) stage.step->finisher->Begin();
    }
    for (int thread = 0; thread < environment.pool.threads(); ++thread) NextStrip(thread) = -1;
    environment.pool.ParallelFor(
        outputs[0]->shape[0] * strips_, nanoseconds_, [&](int64_t first, int64_t end, int thread) {
          for (int64_t strip = first; strip < end; ++strip) {
            const int64_t top = strip % strips_ * strip_rows_, bottom = Least(top + strip_rows_, stages_.back().height);
            const bool continues = std::exchange(NextStrip(thread), strip + 1) == strip && top > 0;
            Produce({strip / strips_, continues, environment, thread}, stages_.size() - 1, top, bottom);
          }
        });
    return {};
  }

 private:
  struct Stage {
    std::unique_ptr<LinearStep> step;
    WindowAxis window;
    int64_t height, row_bytes;       // of its output
    int64_t ring_rows, ring_offset;  // where that is kept, unless the stage is the last
  };
  struct Pass {
    int64_t image;
    bool continues;  // the rings hold the strip above
    Environment& environment;
    int thread;
  };

  // A thread's memory starts with the strip that it could continue with, and where each stage stopped.
  std::byte* MemoryOf(int thread) const { return outputs.back()->data + thread * thread_bytes_; }
  int64_t& NextStrip(int thread) const { return reinterpret_cast<int64_t*>(MemoryOf(thread))[stages_.size()]; }
  int64_t& RowsDone(int thread, size_t stage) const { return reinterpret_cast<int64_t*>(MemoryOf(thread))[stage]; }

  // Returns the bytes for one thread.
  int64_t LayOutRings(int64_t rows) {
    int64_t bytes = RoundUp((stages_.size() + 1) * sizeof(int64_t), kAlignment);
    for (size_t i = stages_.size() - 1; i-- > 0;) {
      rows = stages_[i].ring_rows = Least(Reach(stages_[i + 1].window, rows), stages_[i].height);
      stages_[i].ring_offset = bytes;
      bytes += RoundUp(rows * stages_[i].row_bytes + kReadSlack, kAlignment);
    }
    return bytes;
  }

  LinearStep::Rows Whole(const Value& value, int64_t image) const {
    return {value.data + image * (value.bytes / value.shape[0])};
  }

  // Computes rows [top, bottom) of a stage's output, after the rows before it that they need.
  void Produce(const Pass& pass, size_t index, int64_t top, int64_t bottom) const {
    const Stage& stage = stages_[index];
    const LinearStep::Rows input = index ? Provide(pass, index - 1, top, bottom) : Whole(*inputs[0], pass.image);
    if (index + 1 == stages_.size()) {
      std::byte* target = Whole(*outputs[0], pass.image).data + top * stage.row_bytes;
      return stage.step->RunRows(pass.image, input, {target, top}, bottom, pass.environment, pass.thread);
    }
    // Rows that no later strip will need start the ring afresh.
    const bool shared = stages_[index + 1].step->kind == LinearStep::kDepthwise;
    std::byte* ring = MemoryOf(pass.thread) + stage.ring_offset;
    while (top < bottom) {
      const int64_t slot = shared ? top % stage.ring_rows : 0, end = Least(bottom, top + stage.ring_rows - slot);
      stage.step->RunRows(pass.image, input, {ring + slot * stage.row_bytes, top}, end, pass.environment, pass.thread);
      top = end;
    }
  }

  // Makes sure that a stage's ring holds what the next one reads for its rows [top, bottom).
  LinearStep::Rows Provide(const Pass& pass, size_t index, int64_t top, int64_t bottom) const {
    const Stage &stage = stages_[index], &reader = stages_[index + 1];
    const int64_t start = top * reader.window.stride - reader.window.padding;
    const int64_t first = Most(start, 0), end = Least(start + Reach(reader.window, bottom - top), stage.height);
    int64_t& done = RowsDone(pass.thread, index);
    const int64_t missing = pass.continues ? Most(first, done) : first;
    if (missing < end) Produce(pass, index, missing, end);
    for (size_t i = 0; missing >= end && !pass.continues && i < index; ++i) RowsDone(pass.thread, i) = 0;
    done = Most(missing, end);
    std::byte* ring = MemoryOf(pass.thread) + stage.ring_offset;
    if (reader.step->kind != LinearStep::kDepthwise) return {ring, first};
    return {ring, first - first % stage.ring_rows, stage.ring_rows};
  }

  std::vector<Stage> stages_;
  int64_t strip_rows_ = 0, strips_ = 0, thread_bytes_ = 0, nanoseconds_ = 0;
};

}  // namespace

std::unique_ptr<Step> RunInStrips(std::vector<std::unique_ptr<LinearStep>> chain) {
  return std::make_unique<StripStep>(std::move(chain));
}

}  // namespace tailor
