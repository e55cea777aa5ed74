#include "tensorflow_lite/model/table.h"

namespace tailor {

Table::Table(FlatFile& file, const uint8_t* reference) : file_(&file) {
  const uint8_t* start = Follow(reference);
  if (!start || !file.Spend(sizeof(flatbuffers::uoffset_t))) return;
  if (file.Check(file.verifier_.VerifyTableStart(start) && file.verifier_.EndTable())) {
    table_ = reinterpret_cast<const flatbuffers::Table*>(start);
  }
}

const uint8_t* Table::Follow(const uint8_t* reference) const {
  if (!reference || file_->damaged_) return nullptr;
  const size_t offset = file_->verifier_.VerifyOffset(static_cast<size_t>(reference - file_->data_));
  return file_->Check(offset != 0) ? reference + offset : nullptr;
}

std::span<const uint8_t> Table::Bytes(int slot, size_t element_size) const {
  const uint8_t* vector = Follow(Has(slot) ? table_->GetAddressOf(Offset(slot)) : nullptr);
  if (!vector || !file_->Check(file_->verifier_.VerifyVectorOrString(vector, element_size))) return {};
  return {vector + sizeof(flatbuffers::uoffset_t),
          flatbuffers::ReadScalar<flatbuffers::uoffset_t>(vector) * element_size};
}

std::span<const uint8_t> Table::Copied(int slot, size_t element_size) const {
  const auto bytes = Bytes(slot, element_size);
  return file_->Spend(bytes.size()) ? bytes : std::span<const uint8_t>();
}

std::string Table::String(int slot, size_t element_size) const {
  const auto bytes = Copied(slot, element_size);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

Table Table::Element(int slot, size_t index) const {
  const auto offsets = Bytes(slot, sizeof(flatbuffers::uoffset_t));
  const size_t position = index * sizeof(flatbuffers::uoffset_t);
  return Table(*file_, position < offsets.size() ? &offsets[position] : nullptr);
}

}  // namespace tailor
