// Reads FlatBuffer tables, verifying each field as it is read. After the first fault every field reads as absent.
#pragma once

#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "flatbuffers/table.h"

namespace tailor {

class FlatFile {
 public:
  FlatFile(const std::byte* data, size_t size)
      : data_(reinterpret_cast<const uint8_t*>(data)),
        verifier_(data_, size, {.max_tables = UINT32_MAX}),
        budget_(4 * static_cast<int64_t>(size) + (16 << 20)) {}

  bool damaged() const { return damaged_; }

 private:
  friend class Table;

  bool Check(bool holds) { return !(damaged_ |= !holds); }
  // Tables may share their vectors, so a small file could otherwise ask for unbounded copying.
  bool Spend(size_t bytes) { return Check((budget_ -= bytes) >= 0); }

  const uint8_t* data_;
  flatbuffers::Verifier verifier_;
  int64_t budget_;
  bool damaged_ = false;
};

class Table {
 public:
  static Table Root(FlatFile& file) { return Table(file, file.data_); }

  explicit operator bool() const { return table_; }
  bool Has(int slot) const { return table_ && !file_->damaged_ && table_->CheckField(Offset(slot)); }

  template <class T>
  T Scalar(int slot, T default_value = 0) const {
    if (!Has(slot) || !file_->Check(table_->VerifyField<T>(file_->verifier_, Offset(slot), 1))) return default_value;
    T value;
    std::memcpy(&value, table_->GetAddressOf(Offset(slot)), sizeof value);
    return value;
  }

  Table Child(int slot) const { return Table(*file_, Has(slot) ? table_->GetAddressOf(Offset(slot)) : nullptr); }

  // A vector's elements in place. Old converters left them unaligned.
  std::span<const uint8_t> Bytes(int slot, size_t element_size = 1) const;

  template <class T>
  std::vector<T> Vector(int slot) const {
    const auto bytes = Copied(slot, sizeof(T));
    std::vector<T> elements(bytes.size() / sizeof(T));
    if (!bytes.empty()) std::memcpy(elements.data(), bytes.data(), bytes.size());
    return elements;
  }
  std::string String(int slot, size_t element_size = 1) const;

  size_t Count(int slot) const {
    return Bytes(slot, sizeof(flatbuffers::uoffset_t)).size() / sizeof(flatbuffers::uoffset_t);
  }
  Table Element(int slot, size_t index) const;

  // For rewriting a file: where the table lies, and what an offset in it points to. Only for a table that is present.
  const uint8_t* begin() const { return reinterpret_cast<const uint8_t*>(table_); }
  size_t size() const { return flatbuffers::ReadScalar<flatbuffers::voffset_t>(table_->GetVTable() + 2); }
  int num_slots() const { return flatbuffers::ReadScalar<flatbuffers::voffset_t>(table_->GetVTable()) / 2 - 2; }
  const uint8_t* Target(int slot) const { return Follow(Has(slot) ? table_->GetAddressOf(Offset(slot)) : nullptr); }
  static flatbuffers::voffset_t Offset(int slot) { return static_cast<flatbuffers::voffset_t>(4 + 2 * slot); }

 private:
  // `reference` holds the offset to the table, or is null.
  Table(FlatFile& file, const uint8_t* reference);

  const uint8_t* Follow(const uint8_t* reference) const;
  std::span<const uint8_t> Copied(int slot, size_t element_size) const;

  FlatFile* file_;
  const flatbuffers::Table* table_ = nullptr;
};

}  // namespace tailor
