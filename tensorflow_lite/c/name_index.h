#pragma once

#include <algorithm>
#include <cstring>
#include <vector>

namespace tailor::c {

// Names with a number each, in the order of the names. Of equal names, the one with the least number is found.
class NameIndex {
 public:
  struct Entry {
    const char* name;  // borrowed
    int number;

    bool operator<(const Entry& other) const {
      const int order = std::strcmp(name, other.name);
      return order ? order < 0 : number < other.number;
    }
  };

  // Call Sort after the last Add.
  void Add(const char* name, int number) { entries_.push_back({name, number}); }
  // A heap sort is a fraction of std::sort's code.
  void Sort() { std::partial_sort(entries_.begin(), entries_.end(), entries_.end()); }

  const std::vector<Entry>& entries() const { return entries_; }

  // -1 if it is absent.
  int Find(const char* name) const {
    const auto found = std::lower_bound(entries_.begin(), entries_.end(), Entry{name, -1});
    return found != entries_.end() && !std::strcmp(found->name, name) ? found->number : -1;
  }

 private:
  std::vector<Entry> entries_;
};

}  // namespace tailor::c
