#include "tensorflow_lite/model/model.h"

#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <string_view>

#include "tensorflow_lite/core/validate.h"
#include "tensorflow_lite/model/reader.h"

#ifdef _WIN32
#include <windows.h>
#endif

namespace tailor {
namespace {

constexpr size_t kHeadSize = 64;

std::FILE* Open(const char* path) {
#ifdef _WIN32
  std::wstring wide(MultiByteToWideChar(CP_UTF8, 0, path, -1, nullptr, 0), L'\0');
  MultiByteToWideChar(CP_UTF8, 0, path, -1, wide.data(), static_cast<int>(wide.size()));
  return _wfopen(wide.c_str(), L"rb");
#else
  return std::fopen(path, "rb");
#endif
}

// Looks at the first bytes alone, so that a large file of another kind is refused before it is read.
Status CheckIdentifier(std::string_view head) {
  if (head.size() >= 8 && head.substr(4, 4) == "TFL3") return {};
  static constexpr const char* kOtherKinds[][2] = {
      {"version https://git-lfs", "a Git LFS pointer; fetch the model with `git lfs pull`"},
      {"<", "an HTML or XML page; the download probably saved a web page in place of the model"},
      {"{", "JSON text"},
      {"PK\3\4", "a zip archive, such as a .task or .keras file; unpack or convert it"},
      {"\x1f\x8b", "a gzip archive; unpack it"},
      {"\x89HDF", "an HDF5 (Keras) file; convert it"},
  };
  if (head.empty()) return Error(StatusCode::kInvalidArgument, "not a .tflite model: it is empty");
  while (head.starts_with('\n') || head.starts_with('\r') || head.starts_with(' ')) head.remove_prefix(1);
  for (const auto& [start, kind] : kOtherKinds) {
    if (head.starts_with(start))
      return Error(StatusCode::kInvalidArgument, "not a .tflite model: it looks like %s", kind);
  }
  return Error(StatusCode::kInvalidArgument, "not a .tflite model: it lacks the identifier 'TFL3'");
}

Status ReadFile(std::FILE* file, Buffer& content) {
  char head[kHeadSize];
  const size_t head_size = std::fread(head, 1, sizeof head, file);
  struct stat info;
  if (std::ferror(file) || fstat(fileno(file), &info))
    return Error(StatusCode::kInvalidArgument, "%s", std::strerror(errno));
  TAILOR_TRY(CheckIdentifier({head, head_size}));
  if (info.st_size < static_cast<int64_t>(head_size)) return Error(StatusCode::kInvalidArgument, "not a regular file");
  TAILOR_TRY(content.Allocate(info.st_size));
  std::memcpy(content.data(), head, head_size);
  const size_t rest = content.size() - head_size;
  if (std::fread(content.data() + head_size, 1, rest, file) == rest) return {};
  return Error(StatusCode::kInvalidArgument, "%s",
               std::ferror(file) ? std::strerror(errno) : "it shrank while being read");
}

}  // namespace

Status Model::FromFile(const char* path, std::shared_ptr<const Model>& model) {
  const std::string context = Format("Could not open '%s'", path);
  std::FILE* file = Open(path);
  if (!file) return Error(StatusCode::kInvalidArgument, "%s", std::strerror(errno)).Within(context);
  auto content = std::make_shared<Buffer>();
  Status status = ReadFile(file, *content);
  std::fclose(file);
  if (status.ok()) status = Parse(content->data(), content->size(), content, content.get(), model);
  return std::move(status).Within(context);
}

Status Model::FromBytes(const void* data, size_t size, std::shared_ptr<const void> owner,
                        std::shared_ptr<const Model>& model) {
  TAILOR_TRY(CheckIdentifier({static_cast<const char*>(data), size < kHeadSize ? size : kHeadSize}));
  if (owner && reinterpret_cast<uintptr_t>(data) % 4 == 0) {
    return Parse(static_cast<const std::byte*>(data), size, std::move(owner), nullptr, model);
  }
  auto content = std::make_shared<Buffer>();
  TAILOR_TRY(content->Allocate(size));
  std::memcpy(content->data(), data, size);
  return Parse(content->data(), size, content, content.get(), model);
}

Status Model::Parse(const std::byte* data, size_t size, std::shared_ptr<const void> owner, const Buffer* discardable,
                    std::shared_ptr<const Model>& model) {
  auto parsed = std::make_shared<Model>();
  parsed->data_ = data;
  parsed->size_ = size;
  parsed->owner_ = owner;
  Status status = ReadGraph({data, size, std::move(owner), discardable}, parsed->graph_, parsed->regions_);
  if (status.ok()) status = Validate(parsed->graph_);
  if (!status.ok()) return Error(StatusCode::kInvalidArgument, "not a valid .tflite model: %s", status.message());
  parsed->folded_.resize(parsed->graph_.subgraphs.size());
  model = std::move(parsed);
  return {};
}

Status Model::CopyTo(std::byte* target) const {
  std::memcpy(target, data_, size_);
  for (const Region& region : regions_) {
    TAILOR_TRY(region.constant->Visit(
        [&](const std::byte* source) { std::memcpy(target + region.offset, source, region.constant->size()); }));
  }
  return {};
}

Model::Folded Model::FindFolded(int subgraph, int tensor) const {
  std::lock_guard lock(folded_mutex_);
  const auto& folded = folded_[subgraph];
  return folded.empty() || !folded[tensor] ? Folded() : *folded[tensor];
}

void Model::KeepFolded(int subgraph, int tensor, const Folded& folded) const {
  std::lock_guard lock(folded_mutex_);
  folded_[subgraph].resize(graph_.subgraphs[subgraph].tensors.size());
  folded_[subgraph][tensor] = std::make_unique<Folded>(folded);
}

}  // namespace tailor
