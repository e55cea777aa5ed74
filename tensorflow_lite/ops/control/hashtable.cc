// Tables from strings to int64 and back. A table's resource holds its keys, and a second one its values.
#include <unordered_map>

#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/control/resources.h"
#include "tensorflow_lite/steps/strings.h"

namespace tailor::ops {
namespace {

constexpr char kTable[] = "hash table";

using Index = std::unordered_map<std::string_view, std::string_view>;

// Each element as its bytes, so that both directions are one.
Status ReadElements(const Value& value, Strings& elements) {
  if (value.type == DataType::kString) return ReadStrings(value, elements);
  TAILOR_REQUIRE(value.type == DataType::kInt64, "a hash table holds int64 and strings, not %s", Name(value.type));
  elements.clear();
  for (size_t at = 0; at < value.bytes; at += sizeof(int64_t))
    elements.emplace_back(value.as<char>() + at, sizeof(int64_t));
  return {};
}

struct Table {
  Environment::Resource *keys, *values;

  // An empty index stands for a table that has not been imported.
  Status FindIndex(std::shared_ptr<Index>& index) const {
    index = std::static_pointer_cast<Index>(keys->state);
    if (index) return {};
    index = std::make_shared<Index>();
    if (!keys->value.data) return {};
    Strings from, to;
    TAILOR_TRY(ReadElements(keys->value, from));
    TAILOR_TRY(ReadElements(values->value, to));
    TAILOR_REQUIRE(from.size() == to.size(), "a hash table must have one value for each key");
    index->reserve(from.size());
    for (size_t i = 0; i < from.size(); ++i) index->try_emplace(from[i], to[i]);
    keys->state = index;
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
  TAILOR_REQUIRE(table.keys->value.data, "the hash table is used before it is imported");
  TAILOR_TRY(ExpectType(queries, table.keys->value.type, "the keys"));
  TAILOR_TRY(ExpectType(fallback, table.values->value.type, "the default value"));
  std::shared_ptr<Index> index;
  Strings elements, missing;
  TAILOR_TRY(table.FindIndex(index));
  TAILOR_TRY(ReadElements(queries, elements));
  TAILOR_TRY(ReadElements(fallback, missing));
  for (std::string_view& element : elements) {
    const auto entry = index->find(element);
    element = entry == index->end() ? missing[0] : entry->second;
  }
  if (output.type == DataType::kString) return WriteStrings(elements, queries.shape, output);
  for (size_t i = 0; i < elements.size(); ++i)
    std::memcpy(output.as<int64_t>() + i, elements[i].data(), sizeof(int64_t));
  return {};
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
      if (table.keys->value.data) return {};  // only the first import counts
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
      std::shared_ptr<Index> index;
      TAILOR_TRY(table.FindIndex(index));
      *output->as<int64_t>() = index->size();
      return {};
    }).has_effects = true;
  return {};
}

}  // namespace tailor::ops
