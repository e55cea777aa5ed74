// Tables from strings to int64 and back. A table's resource holds its keys, and a second one its values.
#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/common/key_index.h"
#include "tensorflow_lite/ops/control/resources.h"
#include "tensorflow_lite/steps/strings.h"

namespace tailor::ops {
namespace {

constexpr char kTable[] = "hash table";

// Each element of a value as its bytes, so that both directions are one.
class Elements {
 public:
  Status Read(const Value& value) {
    if (value.type == DataType::kString) return ReadStrings(value, strings_);
    TAILOR_REQUIRE(value.type == DataType::kInt64, "a hash table holds int64 and strings, not %s", Name(value.type));
    integers_ = value.as<char>();
    return {};
  }

  std::string_view operator[](size_t i) const {
    return integers_ ? std::string_view(integers_ + i * sizeof(int64_t), sizeof(int64_t)) : strings_[i];
  }

 private:
  const char* integers_ = nullptr;
  Strings strings_;
};

// Of equal keys, the first counts.
struct Index {
  Status Build(const Value& from, const Value& to) {
    TAILOR_REQUIRE(from.size() == to.size(), "a hash table must have one value for each key");
    TAILOR_TRY(keys.Read(from));
    TAILOR_TRY(values.Read(to));
    TAILOR_TRY(entries.Reset(from.size()));
    for (int32_t entry = 0, count = static_cast<int32_t>(from.size()); entry < count; ++entry) {
      if (Find(keys[entry]) != KeyIndex::kAbsent) continue;
      entries.Add(entries.Hash(keys[entry]), entry);
      ++size;
    }
    return {};
  }

  int32_t Find(std::string_view key) const {
    return entries.Find(entries.Hash(key), [&](int32_t entry) { return keys[entry] == key; });
  }

  Elements keys, values;
  KeyIndex entries;
  int64_t size = 0;
};

struct Table {
  Environment::Resource *keys, *values;

  bool is_imported() const { return keys->value.data; }

  // For an imported table.
  Status FindIndex(const Index*& index) const {
    if (!keys->state) {
      auto built = std::make_shared<Index>();
      TAILOR_TRY(built->Build(keys->value, values->value));
      keys->state = std::move(built);
    }
    index = static_cast<const Index*>(keys->state.get());
    return {};
  }
};

Status KnownTable(Lowering& op, int inputs, int outputs, Table& table) {
  TAILOR_TRY(op.Expect(inputs, outputs));
  TAILOR_TRY(KnownResource(op, kTable, table.keys));
  table.values = &ResourceNamed(op.environment, Format("values of %s", table.keys->name.c_str()));
  return {};
}

Status Find(const Table& table, const Value& queries, const Value& fallback, Value& output) {
  TAILOR_REQUIRE(table.is_imported(), "the hash table is used before it is imported");
  TAILOR_TRY(ExpectType(queries, table.keys->value.type, "the keys"));
  TAILOR_TRY(ExpectType(fallback, table.values->value.type, "the default value"));
  const Index* index;
  Elements wanted, missing;
  Strings strings;
  const bool gives_strings = output.type == DataType::kString;
  TAILOR_TRY(table.FindIndex(index));
  TAILOR_TRY(wanted.Read(queries));
  TAILOR_TRY(missing.Read(fallback));
  if (gives_strings) TAILOR_TRY(ReserveStrings(queries.shape, strings));
  for (int64_t i = 0, count = queries.size(); i < count; ++i) {
    const int32_t entry = index->Find(wanted[i]);
    const std::string_view found = entry == KeyIndex::kAbsent ? missing[0] : index->values[entry];
    if (gives_strings) {
      strings[i] = found;
    } else {
      std::memcpy(output.as<int64_t>() + i, found.data(), sizeof(int64_t));
    }
  }
  return gives_strings ? WriteStrings(strings, queries.shape, output) : Status();
}

}  // namespace

Status LowerHashtable(Lowering& op) {
  return BindHandle(op, kTable, Format("%d", op.option(HashtableOptions::table_id)));
}

Status LowerHashtableImport(Lowering& op) {
  Table table;
  TAILOR_TRY(KnownTable(op, 3, 0, table));
  Value *keys = op.input(1), *values = op.input(2);
  TAILOR_REQUIRE(keys->shape == values->shape, "a hash table must have one value for each key");
  op.Emit("import table", {keys, values}, {}, [=](Environment&) -> Status {
      if (table.is_imported()) return {};  // only the first import counts
      TAILOR_TRY(CopyValue(*values, table.values->value));
      return CopyValue(*keys, table.keys->value);
    }).has_effects = true;
  return {};
}

Status LowerHashtableFind(Lowering& op) {
  Table table;
  TAILOR_TRY(KnownTable(op, 3, 1, table));
  Value *queries = op.input(1), *fallback = op.input(2);
  TAILOR_REQUIRE(fallback->size() > 0, "the default value is empty");
  Value* output = fallback->type == DataType::kString ? op.DynamicOutput(0, fallback->type, &queries->shape)
                                                      : op.Output(0, queries->shape, fallback->type);
  op.Emit("find in table", {queries, fallback}, {output}, [=](Environment&) {
      return Find(table, *queries, *fallback, *output);
    }).has_effects = true;
  return {};
}

Status LowerHashtableSize(Lowering& op) {
  Table table;
  TAILOR_TRY(KnownTable(op, 1, 1, table));
  Value* output = op.Output(0, {1}, DataType::kInt64);
  op.Emit("table size", {}, {output}, [=](Environment&) -> Status {
      const Index* index = nullptr;
      if (table.is_imported()) TAILOR_TRY(table.FindIndex(index));
      *output->as<int64_t>() = index ? index->size : 0;
      return {};
    }).has_effects = true;
  return {};
}

}  // namespace tailor::ops
