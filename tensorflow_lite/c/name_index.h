#pragma once

#include <cstddef>
#include <vector>

namespace tailor::c {

// Names with a number each, in the order of the names. Of equal names, the one with the least number is found.
class NameIndex {
 public:
  struct Entry {
    const char* name;  // borrowed
    int number;
  };

  explicit NameIndex(size_t count = 0);

  // Set each entry, and then sort.
  void Set(size_t position, const char* name, int number) { entries_[position] = {name, number}; }
  void Sort();

  const std::vector<Entry>& entries() const { return entries_; }

  // -1 if it is absent.
  int Find(const char* name) const;

 private:
  std::vector<Entry> entries_;
};

}  // namespace tailor::c
