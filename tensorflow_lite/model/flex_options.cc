#include "tensorflow_lite/model/flex_options.h"

#include "flatbuffers/flexbuffers.h"

namespace tailor {

Status ReadFlexOptions(const std::string& bytes, std::span<const FlexOption> options) {
  // The library checks alignment from the start of the buffer, and short strings lie at odd addresses.
  const std::vector<uint8_t> copy(bytes.begin(), bytes.end());
  std::vector<uint8_t> visited;
  TAILOR_REQUIRE(copy.size() < FLATBUFFERS_MAX_BUFFER_SIZE &&
                     flexbuffers::VerifyBuffer(copy.data(), copy.size(), &visited) &&
                     flexbuffers::GetRoot(copy).IsMap(),
                 "the custom options are not a FlexBuffer map");
  const flexbuffers::Map map = flexbuffers::GetRoot(copy).AsMap();
  for (const FlexOption& option : options) {
    const flexbuffers::Reference value = map[option.key];
    if (value.IsNull()) continue;
    TAILOR_REQUIRE(value.IsNumeric() || value.IsBool(), "the option %s is not a number", option.key);
    *option.value = value.AsDouble();
  }
  return {};
}

}  // namespace tailor
