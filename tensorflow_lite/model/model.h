// Loads a .tflite file into a graph.
#pragma once

#include <cstdio>
#include <memory>
#include <mutex>
#include <vector>

#include "tensorflow_lite/core/graph.h"

namespace tailor {

// Immutable once loaded, and shared by every interpreter made from it.
class Model {
 public:
  // Reads the whole file, so that later changes to it do nothing. The path is UTF-8.
  static Status FromFile(const char* path, std::shared_ptr<const Model>& model);
  // `owner` keeps the bytes alive and unchanged. Without one they are copied.
  static Status FromBytes(const void* data, size_t size, std::shared_ptr<const void> owner,
                          std::shared_ptr<const Model>& model);

  // For a graph that is valid already. The model has no file.
  static std::shared_ptr<const Model> FromGraph(Graph graph);

  const Graph& graph() const { return graph_; }

  // Writes the file as it was loaded, weights that were released included, to `file_size()` bytes at `target`.
  size_t file_size() const { return size_; }
  Status CopyTo(std::byte* target) const;

  // What a tensor folded to, when that holds for every input shape. Plans and clones share it, and so its packed forms.
  struct Folded {
    Shape shape;
    std::shared_ptr<Constant> constant;
  };
  Folded FindFolded(int subgraph, int tensor) const;
  void KeepFolded(int subgraph, int tensor, const Folded& folded) const;

  // A run of the file's bytes that may have been released.
  struct Region {
    size_t offset;
    std::shared_ptr<Constant> constant;
  };

 private:
  static Status Parse(const std::byte* data, size_t size, std::shared_ptr<const void> owner, const Buffer* discardable,
                      std::shared_ptr<const Model>& model);

  Graph graph_;
  const std::byte* data_ = nullptr;
  size_t size_ = 0;
  std::shared_ptr<const void> owner_;
  std::vector<Region> regions_;
  mutable std::mutex folded_mutex_;
  mutable std::vector<std::vector<std::unique_ptr<Folded>>> folded_;
};

}  // namespace tailor
