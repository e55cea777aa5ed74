// TFLite_Detection_PostProcess: decodes an SSD's boxes against its anchors and suppresses the overlapping ones.
#include <cmath>
#include <cstring>

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/kernels/ranking/suppress.h"
#include "tensorflow_lite/kernels/ranking/top_k.h"
#include "tensorflow_lite/model/flex_options.h"
#include "tensorflow_lite/ops/common/checks.h"

namespace tailor::ops {
namespace {

using kernels::Box;
using kernels::Detection;

struct Settings {
  int classes, detections, classes_per_detection, detections_per_class;
  bool by_class;
  float score_threshold, overlap_threshold;
  float scales[4];  // y, x, height, width
};

Status ReadSettings(const Node& node, Settings& settings) {
  double counts[] = {0, 0, 0, 100}, by_class = 0, score = 0, overlap = 0, scales[4] = {};
  const FlexOption options[] = {{"num_classes", &counts[0]},
                                {"max_detections", &counts[1]},
                                {"max_classes_per_detection", &counts[2]},
                                {"detections_per_class", &counts[3]},
                                {"use_regular_nms", &by_class},
                                {"nms_score_threshold", &score},
                                {"nms_iou_threshold", &overlap},
                                {"y_scale", &scales[0]},
                                {"x_scale", &scales[1]},
                                {"h_scale", &scales[2]},
                                {"w_scale", &scales[3]}};
  TAILOR_TRY(ReadFlexOptions(node.custom_options, options));
  for (int i = 0; i < 4; ++i) {
    const int least = i != 1 && (i != 3 || by_class);
    TAILOR_REQUIRE(counts[i] >= least && counts[i] <= INT32_MAX, "%s cannot be %g", options[i].key, counts[i]);
    settings.scales[i] = static_cast<float>(scales[i]);
  }
  TAILOR_REQUIRE(overlap > 0 && overlap <= 1, "nms_iou_threshold cannot be %g", overlap);
  settings.classes = static_cast<int>(counts[0]);
  settings.detections = static_cast<int>(counts[1]);
  settings.classes_per_detection = static_cast<int>(counts[2]);
  settings.detections_per_class = static_cast<int>(counts[3]);
  settings.by_class = by_class != 0;
  // This op keeps what lies exactly on either threshold.
  settings.score_threshold = std::nextafter(static_cast<float>(score), -INFINITY);
  settings.overlap_threshold = std::nextafter(static_cast<float>(overlap), INFINITY);
  return {};
}

// Reads a float32 or uint8 tensor as real numbers.
struct Reals {
  explicit Reals(const Value& value)
      : data(value.data), quantized(value.type == DataType::kUInt8), scale(value.scale()), zero(value.zero_point()) {}

  float Dequantize(float stored) const { return (stored - zero) * scale; }
  float operator[](size_t index) const {
    return quantized ? Dequantize(static_cast<uint8_t>(data[index])) : reinterpret_cast<const float*>(data)[index];
  }

  const std::byte* data;
  bool quantized;
  float scale, zero;
};

class DetectionStep final : public Step, kernels::BoxSource {
 public:
  DetectionStep(std::vector<Value*> inputs, std::vector<Value*> outputs, const Settings& settings)
      : Step("detection", inputs, std::move(outputs)),
        settings_(settings),
        anchors_(inputs[1]->shape[1]),
        columns_(inputs[1]->shape[2]),
        background_(columns_ - settings.classes) {}

  Status Prepare(Program& program) override {
    isa_ = program.environment.isa;
    if (anchors_ == 0) return {};
    TAILOR_TRY(ranking_.Allocate(kernels::TopKScratchBytes(settings_.classes)));
    TAILOR_TRY(scores_.Allocate(Most(anchors_, settings_.classes) * sizeof(float)));
    return program.environment.ReserveScratch(kernels::SuppressScratchBytes(anchors_));
  }

  Status Run(Environment& environment) override {
    for (Value* output : outputs) {
      if (output->bytes) std::memset(output->data, 0, output->bytes);
    }
    if (settings_.detections == 0 || anchors_ == 0) return {};
    std::byte* scratch = environment.scratch(0);
    *outputs[3]->as<float>() =
        static_cast<float>(settings_.by_class ? SuppressByClass(scratch) : SuppressOnce(scratch));
    return {};
  }

 private:
  Box At(int index) const override {
    const Reals encodings(*inputs[0]), anchors(*inputs[2]);
    const size_t encoding = size_t{1} * index * inputs[0]->shape[2], anchor = size_t{4} * index;
    float centre[2], half[2];
    for (int axis : {0, 1}) {
      const double side = anchors[anchor + 2 + axis];
      centre[axis] = double{encodings[encoding + axis]} / settings_.scales[axis] * side + anchors[anchor + axis];
      half[axis] = 0.5 * std::exp(double{encodings[encoding + 2 + axis]} / settings_.scales[2 + axis]) * side;
    }
    return {centre[0] - half[0], centre[1] - half[1], centre[0] + half[0], centre[1] + half[1]};
  }

  std::span<const Detection> Suppress(int limit, float score_threshold, std::byte* scratch) const {
    return kernels::Suppress(*this, {scores_.as<float>(), anchors_},
                             {limit, score_threshold, settings_.overlap_threshold}, scratch);
  }

  void Write(size_t place, const Box& box, float label, float score) {
    outputs[0]->as<Box>()[place] = box;
    outputs[1]->as<float>()[place] = label;
    outputs[2]->as<float>()[place] = score;
  }

  // Each box competes with its best class, and reports its best few.
  size_t SuppressOnce(std::byte* scratch) {
    const Reals all(*inputs[1]);
    float* scores = scores_.as<float>();
    if (all.quantized) {
      kernels::RowMaxima(inputs[1]->as<uint8_t>() + background_, anchors_, columns_, settings_.classes, scores);
      for (size_t i = 0; i < anchors_; ++i) scores[i] = all.Dequantize(scores[i]);
    } else {
      kernels::RowMaxima(inputs[1]->as<float>() + background_, anchors_, columns_, settings_.classes, scores);
    }
    const auto kept = Suppress(settings_.detections, settings_.score_threshold, scratch);
    const int labels = static_cast<int>(Least(settings_.classes_per_detection, settings_.classes));
    for (size_t i = 0; i < kept.size(); ++i) {
      for (int c = 0; c < settings_.classes; ++c) scores[c] = all[kept[i].index * columns_ + background_ + c];
      const int32_t* best = kernels::TopK(isa_, scores, settings_.classes, labels, ranking_.data());
      for (int j = 0; j < labels; ++j)
        Write(i * settings_.classes_per_detection + j, kept[i].box, best[j], scores[best[j]]);
    }
    return kept.size();
  }

  // Each class's survivors are merged into the outputs, which stay sorted.
  size_t SuppressByClass(std::byte* scratch) {
    const Reals all(*inputs[1]);
    const size_t most = settings_.detections;
    const float* held = outputs[2]->as<float>();
    size_t count = 0;
    for (int label = 0; label < settings_.classes; ++label) {
      for (size_t i = 0; i < anchors_; ++i) scores_.as<float>()[i] = all[i * columns_ + background_ + label];
      const float threshold = count == most ? held[most - 1] : settings_.score_threshold;
      const auto kept = Suppress(static_cast<int>(Least(settings_.detections_per_class, most)), threshold, scratch);
      for (size_t old = count, fresh = kept.size(); fresh > 0;) {
        const size_t place = old + fresh - 1;
        if (old > 0 && held[old - 1] < kept[fresh - 1].score) {
          --old;
          if (place < most) Write(place, outputs[0]->as<Box>()[old], outputs[1]->as<float>()[old], held[old]);
        } else if (--fresh; place < most) {
          Write(place, kept[fresh].box, label, kept[fresh].score);
        }
      }
      count = Least(count + kept.size(), most);
    }
    return count;
  }

  const Settings settings_;
  const size_t anchors_, columns_, background_;
  kernels::Isa isa_;
  Buffer scores_, ranking_;
};

}  // namespace

Status LowerDetectionPostProcess(Lowering& op) {
  TAILOR_TRY(op.Expect(3, 4));
  Settings settings;
  TAILOR_TRY(ReadSettings(op.node, settings));
  const std::vector<Value*> inputs = {op.input(0), op.input(1), op.input(2)};
  static constexpr const char* kRoles[] = {"the boxes", "the scores", "the anchors"};
  for (int i = 0; i < 3; ++i) {
    TAILOR_TRY(ExpectRank(*inputs[i], i < 2 ? 3 : 2, kRoles[i]));
    TAILOR_TRY(inputs[i]->type == DataType::kUInt8 ? ExpectQuantized(*inputs[i], kRoles[i])
                                                   : ExpectType(*inputs[i], DataType::kFloat32, kRoles[i]));
  }
  const Shape &boxes = inputs[0]->shape, &scores = inputs[1]->shape, &anchors = inputs[2]->shape;
  TAILOR_REQUIRE(boxes[0] == 1 && scores[0] == 1, "the batch must be one image");
  TAILOR_REQUIRE(boxes[2] >= 4 && anchors[1] == 4 && scores[1] == boxes[1] && anchors[0] >= boxes[1],
                 "each box needs four coordinates, an anchor and a row of scores");
  TAILOR_REQUIRE(scores[2] == settings.classes || scores[2] - 1 == settings.classes,
                 "there are %d scores for each box, but %d classes", scores[2], settings.classes);
  const int64_t places = int64_t{settings.detections} * settings.classes_per_detection;
  const Shape shapes[] = {{1, places, 4}, {1, places}, {1, places}, {1}};
  std::vector<Value*> outputs;
  for (int i = 0; i < 4; ++i) outputs.push_back(op.Output(i, shapes[i], DataType::kFloat32));
  op.Emit(std::make_unique<DetectionStep>(inputs, outputs, settings));
  return {};
}

}  // namespace tailor::ops
