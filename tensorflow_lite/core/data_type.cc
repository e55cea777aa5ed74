#include "tensorflow_lite/core/data_type.h"

namespace tailor {
namespace {

constexpr struct {
  char name[15];
  uint8_t bits;
} kTypes[kNumDataTypes] = {
    {"float32", 32}, {"float16", 16},      {"int32", 32},      {"uint8", 8},      {"int64", 64},
    {"string", 0},   {"bool", 8},          {"int16", 16},      {"complex64", 64}, {"int8", 8},
    {"float64", 64}, {"complex128", 128},  {"uint64", 64},     {"resource", 32},  {"variant", 0},
    {"uint32", 32},  {"uint16", 16},       {"int4", 4},        {"bfloat16", 16},  {"int2", 2},
    {"uint4", 4},    {"float8_e4m3fn", 8}, {"float8_e5m2", 8},
};

}  // namespace

const char* Name(DataType type) { return kTypes[static_cast<int>(type)].name; }

int BitsOf(DataType type) { return kTypes[static_cast<int>(type)].bits; }

}  // namespace tailor
