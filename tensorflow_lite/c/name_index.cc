#include "tensorflow_lite/c/name_index.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace tailor::c {

NameIndex::NameIndex(size_t count) : entries_(count) {}

void NameIndex::Sort() {
  if (entries_.empty()) return;
  // Unlike std::sort, this adds no code to the library.
  std::qsort(entries_.data(), entries_.size(), sizeof(Entry), [](const void* left, const void* right) {
    const Entry &a = *static_cast<const Entry*>(left), &b = *static_cast<const Entry*>(right);
    const int order = std::strcmp(a.name, b.name);
    return order ? order : a.number - b.number;
  });
}

int NameIndex::Find(const char* name) const {
  const auto found = std::partition_point(entries_.begin(), entries_.end(),
                                          [&](const Entry& entry) { return std::strcmp(entry.name, name) < 0; });
  return found != entries_.end() && !std::strcmp(found->name, name) ? found->number : -1;
}

}  // namespace tailor::c
