// Immutable tensor data, and the packed forms that kernels make of it.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "tensorflow_lite/core/buffer.h"

namespace tailor {

// The first element of a key for Pack or Derive: four letters that name the form.
consteval int64_t FormTag(const char (&name)[5]) { return name[0] << 24 | name[1] << 16 | name[2] << 8 | name[3]; }

// Shared by every plan and every clone of an interpreter, from any thread. The raw bytes exist only while needed:
// once packed they are dropped, and rebuilt if someone asks for them again.
class Constant {
 public:
  using Fill = std::function<Status(std::byte* target)>;
  using Convert = std::function<void(const std::byte* source, std::byte* target)>;

  // Bytes that `owner` keeps alive, followed by kReadSlack. If they lie in `discardable`, their pages may be dropped.
  static std::shared_ptr<Constant> Borrow(const void* data, size_t size, std::shared_ptr<const void> owner,
                                          const Buffer* discardable = nullptr);
  static std::shared_ptr<Constant> Own(Buffer buffer);
  // Computed on first use, as weights widened from float16 are: one that is only packed never stays in memory.
  static std::shared_ptr<Constant> Lazy(size_t size, Fill fill);

  // A run of `whole`'s bytes, not a copy; `whole` itself if that is all of them.
  static std::shared_ptr<Constant> Slice(std::shared_ptr<Constant> whole, size_t offset, size_t size);

  // A Lazy constant made from `source` by `convert`. One key gives one object, so that its packed forms are shared too.
  static std::shared_ptr<Constant> Derive(const std::shared_ptr<Constant>& source, std::initializer_list<int64_t> key,
                                          size_t size, Convert convert);

  size_t size() const { return size_; }

  // The bytes, valid from now on for as long as this object.
  Status Load(const std::byte*& data);

  // Shows the bytes to `read` without keeping them in memory.
  Status Visit(const std::function<void(const std::byte*)>& read);

  // The packed form named by `key`, made by `pack` on first use. `unpack`, if given, restores every raw byte from it.
  Status Pack(std::initializer_list<int64_t> key, int64_t size, const Convert& pack, Convert unpack,
              std::shared_ptr<const Buffer>& packed);

 private:
  struct Form {
    std::vector<int64_t> key;
    std::shared_ptr<const Buffer> packed;
    std::shared_ptr<Constant> derived;
  };

  const Form* FindForm(std::initializer_list<int64_t> key) const;
  Status Materialize();
  void Release();

  std::mutex mutex_;
  size_t size_ = 0;
  std::byte* data_ = nullptr;
  bool present_ = false;
  bool pinned_ = false;
  Fill fill_;
  Buffer storage_;
  std::shared_ptr<const void> owner_;
  const Buffer* discardable_ = nullptr;
  std::shared_ptr<Constant> whole_;  // for a slice; never a slice itself
  size_t offset_ = 0;
  std::vector<Form> forms_;
};

}  // namespace tailor
