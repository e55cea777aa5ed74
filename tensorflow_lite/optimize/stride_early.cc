// Where strided 1x1 convolutions are all that read an image, as between the stages of a ResNet, most of its pixels are
// never used. The steps before take the stride, and compute only the others.
#include <algorithm>

#include "tensorflow_lite/optimize/schedule.h"
#include "tensorflow_lite/optimize/windows.h"
#include "tensorflow_lite/steps/copy.h"
#include "tensorflow_lite/steps/elementwise/step.h"

namespace tailor::optimize {
namespace {

// Every `y`-th row and `x`-th column of the images of one size, from the first on.
struct Grid {
  bool operator==(const Grid&) const = default;
  Shape Thinned(int64_t channels) const { return {images, rows, columns, channels}; }
  Shape Whole(int64_t channels) const { return {images, height, width, channels}; }

  int images, height, width, rows, columns, y, x;
};

Grid GridOf(const LinearStep& step) {
  const Shape &in = step.input()->shape, &out = step.output()->shape;
  return {in[0], in[1], in[2], out[1], out[2], step.window.y.stride, step.window.x.stride};
}

class Thinner {
 public:
  explicit Thinner(Program& program) : program_(program), schedule_(program) {}

  void ThinResultOf(int position) {
    const auto* step = schedule_.At<ElementwiseStep>(position);
    if (!step || !schedule_.IsPrivate(step->outputs[0])) return;
    const std::vector<int>& readers = schedule_.Readers(step->outputs[0]);
    const LinearStep* first = readers.empty() ? nullptr : ConvolutionAt(program_, readers[0]);
    const auto picks_alike = [&](int at) {
      const LinearStep* reader = ConvolutionAt(program_, at);
      return reader && reader->inputs.size() == 1 && PicksPixels(*reader) && GridOf(*reader) == GridOf(*first) &&
             reader->input()->shape == first->input()->shape && SameMemory(reader->input(), step->outputs[0]);
    };
    if (!first || !std::all_of(readers.begin(), readers.end(), picks_alike)) return;
    grid_ = GridOf(*first);
    if (grid_.rows == grid_.height && grid_.columns == grid_.width) return;
    Value* thinned = Thin(first->input(), 0);
    for (size_t i = 0; thinned && i < readers.size(); ++i) ReadThinned(*ConvolutionAt(program_, readers[i]), thinned);
  }

  void InsertCopies() {
    if (copies_.empty()) return;
    std::vector<std::unique_ptr<Step>> steps;
    for (size_t position = 0; position < program_.steps.size(); ++position) {
      for (auto& copy : copies_[position]) steps.push_back(std::move(copy));
      steps.push_back(std::move(program_.steps[position]));
    }
    program_.steps = std::move(steps);
  }

 private:
  static constexpr int kMaxDepth = 16;

  int64_t ChannelsOf(const Value& image) const { return image.size() / grid_.Whole(1).size(); }
  Value* NewThinned(const Value& image) {
    return program_.NewValue(image.type, grid_.Thinned(ChannelsOf(image)), image.quantization);
  }

  void ReadThinned(LinearStep& step, Value* thinned) {
    step.inputs[0] = ViewLike(program_, thinned, *step.input(), thinned->shape);
    step.window.y.stride = step.window.x.stride = 1;
  }

  // Makes the writer of an image write the grid's pixels alone, to the value that this returns; or returns null.
  Value* Thin(Value* image, int depth) {
    const int position = schedule_.Writer(image);
    Step* step = position < 0 || depth > kMaxDepth ? nullptr : program_.steps[position].get();
    if (!step || step->outputs.size() > 1 || !SameMemory(step->outputs[0], image) ||
        step->outputs[0]->type != image->type)
      return nullptr;
    if (auto* elementwise = schedule_.At<ElementwiseStep>(position))
      return ThinElementwise(*elementwise, position, depth);
    LinearStep* convolution = ConvolutionAt(program_, position);
    return convolution ? ThinConvolution(*convolution, position, depth) : nullptr;
  }

  Value* ThinConvolution(LinearStep& step, int position, int depth) {
    Window& window = step.window;
    if (step.inputs.size() > 1 || step.output()->shape != grid_.Whole(step.output()->shape[3]) ||
        window.y.stride != 1 || window.x.stride != 1) {
      return nullptr;
    }
    if (step.general_method) {
      // Winograd's method saves up to three quarters of the multiplies too.
      if (grid_.y < 2 || grid_.x < 2) return nullptr;
      auto general = step.general_method({step.input(), step.weights, step.bias, step.output(), window, step.clamp});
      general->nodes = step.nodes;
      program_.steps[position] = std::move(general);
      return ThinConvolution(*program_.steps[position]->AsLinear(), position, depth);
    }
    const bool pointwise = PicksPixels(step) && step.input()->shape == grid_.Whole(step.input()->shape[3]);
    Value* source =
        pointwise && schedule_.OnlyReader(step.input()) == position ? Thin(step.input(), depth + 1) : nullptr;
    window.y.stride = grid_.y;
    window.x.stride = grid_.x;
    if (source) ReadThinned(step, source);
    return step.outputs[0] = NewThinned(*step.output());
  }

  Value* ThinElementwise(ElementwiseStep& step, int position, int depth) {
    const int64_t channels = ChannelsOf(*step.outputs[0]);
    for (const Term& term : step.formula.terms) {
      const kernels::Broadcast& how = term.broadcast;
      const bool same_for_all_pixels = how.is_identity() || channels % how.period() == 0;
      if (!same_for_all_pixels) return nullptr;
    }
    for (Term& term : step.formula.terms) {
      if (!term.is_read()) continue;
      if (!term.broadcast.is_identity()) {
        int64_t& repeats = term.broadcast.extents[term.broadcast.rank - 1];
        repeats = grid_.Thinned(channels).size() / term.broadcast.period();
        continue;
      }
      const auto same_root = [&](Value* input) { return input->root() == term.value->root(); };
      const bool is_own = schedule_.OnlyReader(term.value) == position &&
                          std::count_if(step.inputs.begin(), step.inputs.end(), same_root) == 1;
      Value* thinned = is_own ? Thin(term.value, depth + 1) : nullptr;
      term.value = thinned ? thinned : Pick(term.value, position);
    }
    Value* result = step.formula.terms.back().value = NewThinned(*step.outputs[0]);
    step.formula.size = result->size();
    step.Update();
    return result;
  }

  // Copies the grid's pixels, just before a position.
  Value* Pick(Value* image, int position) {
    auto copy = std::make_unique<CopyStep>(NewThinned(*image));
    Value* result = copy->output();
    Piece piece = Piece::Box(result->shape, grid_.Whole(result->shape[3]), result->shape);
    piece.axes[1].from *= grid_.y;
    piece.axes[2].from *= grid_.x;
    copy->Add(image, std::move(piece));
    copy->nodes = program_.steps[position]->nodes;
    copies_.resize(program_.steps.size());
    copies_[position].push_back(std::move(copy));
    return result;
  }

  Program& program_;
  const Schedule schedule_;
  Grid grid_;
  std::vector<std::vector<std::unique_ptr<Step>>> copies_;  // by the position that they go before
};

}  // namespace

void StrideEarly(Program& program) {
  Thinner thinner(program);
  for (size_t position = 0; position < program.steps.size(); ++position)
    thinner.ThinResultOf(static_cast<int>(position));
  thinner.InsertCopies();
}

}  // namespace tailor::optimize
