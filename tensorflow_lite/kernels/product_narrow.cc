#include "tensorflow_lite/kernels/product_narrow.h"

#include "tensorflow_lite/kernels/intrinsics.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

// As many sums as a vector has lanes, so that adding each of them up gives one vector of results.
template <size_t kColumns>
HWY_NOINLINE void MultiplyRows(const Product& shared, const FloatFinish& finish) {
  constexpr size_t kRows = kLanes / kColumns;
  const Product product = shared;
  const size_t whole = (product.run - 1) / kVectorBytes * kVectorBytes, columns = product.columns;
  const auto last_lanes = hn::FirstN(kFloat, (product.run - whole) / 4);
  const Floats low = hn::Set(kFloat, finish.clamp.min), high = hn::Set(kFloat, finish.clamp.max);
  const Ints column_of_lane = hn::And(hn::Iota(kInt, 0), hn::Set(kInt, kColumns - 1));
  const Floats bias = hn::TableLookupLanes(hn::LoadU(kFloat, finish.bias), hn::IndicesFromVec(kFloat, column_of_lane));
  // Closes up the lanes of a column that does not exist.
  HWY_ALIGN int32_t sources[kLanes];
  for (size_t i = 0; i < kLanes; ++i) sources[i] = kColumns == 4 && columns == 3 ? (i + i / 3) % kLanes : i;
  const auto dense = hn::SetTableIndices(kFloat, sources);

  for (size_t row = 0; row < product.rows; row += kRows) {
    const size_t rows = HWY_MIN(kRows, product.rows - row);
    const std::byte* inputs[kRows];
    TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) inputs[r] =
        product.input + product.row_offsets[row + (r < rows ? r : 0)];
    Floats sums[kLanes];
    TAILOR_UNROLL for (Floats& sum : sums) sum = hn::Zero(kFloat);
    TAILOR_NO_UNROLL for (size_t tap = 0; tap < product.taps; ++tap) {
      const auto step = [&](size_t i, bool last) __attribute__((always_inline)) {
        const auto load = [&](const std::byte* from) __attribute__((always_inline)) {
          const Floats values = hn::LoadU(kFloat, reinterpret_cast<const float*>(from + i));
          return last ? hn::IfThenElseZero(last_lanes, values) : values;
        };
        Floats weights[kColumns];
        TAILOR_UNROLL for (size_t c = 0; c < kColumns; ++c) {
          weights[c] = load(product.weights + (HWY_MIN(c, columns - 1) * product.taps + tap) * product.run);
        }
        TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) {
          const Floats values = load(inputs[r] + product.tap_offsets[tap]);
          TAILOR_UNROLL for (size_t c = 0; c < kColumns; ++c) {
            sums[r * kColumns + c] = hn::MulAdd(values, weights[c], sums[r * kColumns + c]);
          }
        }
      };
      TAILOR_NO_UNROLL for (size_t i = 0; i < whole; i += kVectorBytes) step(i, false);
      step(whole, true);
    }
    const Floats results = Bounded(hn::Add(SumEach(sums), bias), low, high);
    StoreUpTo(hn::TableLookupLanes(results, dense), rows * columns, product.output + row * product.output_stride);
  }
}

void OneByOne(const Product& product, const FloatFinish& finish) {
  const size_t run = product.run / 4;
  for (size_t row = 0; row < product.rows; ++row) {
    const float* weights = reinterpret_cast<const float*>(product.weights);
    for (size_t column = 0; column < product.columns; ++column) {
      Floats sums[4] = {hn::Zero(kFloat), hn::Zero(kFloat), hn::Zero(kFloat), hn::Zero(kFloat)};
      TAILOR_NO_UNROLL for (size_t tap = 0; tap < product.taps; ++tap, weights += run) {
        const auto* input =
            reinterpret_cast<const float*>(product.input + product.row_offsets[row] + product.tap_offsets[tap]);
        size_t i = 0;
        TAILOR_NO_UNROLL for (; i + 4 * kLanes <= run;) {
          TAILOR_UNROLL for (Floats& sum : sums) {
            sum = hn::MulAdd(hn::LoadU(kFloat, input + i), hn::LoadU(kFloat, weights + i), sum);
            i += kLanes;
          }
        }
        TAILOR_NO_UNROLL for (; i < run; i += kLanes) {
          const Floats products = hn::Mul(hn::LoadU(kFloat, input + i), hn::LoadU(kFloat, weights + i));
          sums[0] = hn::Add(sums[0], hn::IfThenElseZero(hn::FirstN(kFloat, run - i), products));
        }
      }
      const float sum =
          finish.bias[column] + hn::ReduceSum(kFloat, hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3])));
      reinterpret_cast<float*>(product.output + row * product.output_stride)[column] =
          sum < finish.clamp.min   ? finish.clamp.min
          : sum > finish.clamp.max ? finish.clamp.max
                                   : sum;
    }
  }
}

void FewColumns(const Product& product, const FloatFinish& finish) {
  (product.columns == 1 ? MultiplyRows<1> : product.columns == 2 ? MultiplyRows<2> : MultiplyRows<4>)(product, finish);
}

}  // namespace

TAILOR_DEFINE_KERNELS(NarrowProduct) = {FewColumns, OneByOne};

}  // namespace tailor::kernels::TAILOR_ISA
