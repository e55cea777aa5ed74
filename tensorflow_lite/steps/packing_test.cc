#include "tensorflow_lite/steps/packing.h"

#include <cstring>
#include <random>

#include "doctest/doctest.h"

namespace tailor {

TEST_CASE("weights are packed where kernels::ProductLayout says, for every layout") {
  std::minstd_rand random(1);
  const auto up_to = [&](int64_t most) { return static_cast<int64_t>(1 + random() % most); };
  for (int round = 0; round < 300; ++round) {
    const int group = 1 << round % 3, size = group == 1 ? 4 : 1;
    Packing packing{1,         up_to(150),     up_to(3),
                    up_to(70), round % 5 == 0, group == 1 ? DataType::kFloat32 : DataType::kInt8};
    packing.Fit({4 << up_to(3) % 3, 2 << round % 2, group, 0});
    const int64_t depth = packing.taps * packing.run, groups = packing.taps * packing.run_groups();
    std::vector<std::byte> raw(packing.columns * depth * size), packed(packing.matrix_bytes()), expected(packed.size());
    for (std::byte& byte : raw) byte = static_cast<std::byte>(random());
    packing.Pack(raw.data(), packed.data(), 0, 1);

    const int64_t panel = packing.panel_vectors * packing.lanes;
    for (int64_t column = 0; column < packing.columns; ++column) {
      const int64_t first = column / panel * panel, width = Least(panel, packing.padded_columns() - first);
      for (int64_t k = 0; k < depth; ++k) {
        const int64_t in_run = k % packing.run, row = k / packing.run * packing.run_groups() + in_run / group;
        const int64_t to = (first * groups + row * width + column - first) * group + in_run % group;
        const int64_t from = packing.columns_last ? k * packing.columns + column : column * depth + k;
        std::memcpy(&expected[to * size], &raw[from * size], size);
      }
    }
    REQUIRE((packed == expected));
  }
}

}  // namespace tailor
