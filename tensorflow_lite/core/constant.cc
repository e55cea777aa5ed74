#include "tensorflow_lite/core/constant.h"

#include <algorithm>

namespace tailor {
namespace {

// Below this, handing pages back costs more time than the memory is worth.
constexpr size_t kSmallestDiscard = 32 << 10;

}  // namespace

std::shared_ptr<Constant> Constant::Borrow(const void* data, size_t size, std::shared_ptr<const void> owner,
                                           const Buffer* discardable) {
  auto constant = Lazy(size, nullptr);
  constant->data_ = static_cast<std::byte*>(const_cast<void*>(data));
  constant->present_ = true;
  constant->pinned_ = !discardable || size < kSmallestDiscard;
  constant->owner_ = std::move(owner);
  constant->discardable_ = discardable;
  return constant;
}

std::shared_ptr<Constant> Constant::Own(Buffer buffer) {
  auto constant = Lazy(buffer.size(), nullptr);
  constant->data_ = buffer.data();
  constant->present_ = true;
  constant->storage_ = std::move(buffer);
  return constant;
}

std::shared_ptr<Constant> Constant::Lazy(size_t size, Fill fill) {
  auto constant = std::make_shared<Constant>();
  constant->size_ = size;
  constant->fill_ = std::move(fill);
  return constant;
}

std::shared_ptr<Constant> Constant::Slice(std::shared_ptr<Constant> whole, size_t offset, size_t size) {
  if (size == whole->size()) return whole;
  auto slice = Lazy(size, nullptr);
  slice->pinned_ = true;
  slice->offset_ = whole->offset_ + offset;
  slice->whole_ = whole->whole_ ? whole->whole_ : whole;
  return slice;
}

std::shared_ptr<Constant> Constant::Derive(const std::shared_ptr<Constant>& source, std::initializer_list<int64_t> key,
                                           size_t size, Convert convert) {
  std::lock_guard lock(source->mutex_);
  const Form* form = source->FindForm(key);
  if (!form) {
    Fill fill = [parent = source.get(), convert = std::move(convert)](std::byte* target) {
      return parent->Visit([&](const std::byte* bytes) { convert(bytes, target); });
    };
    form = &source->forms_.emplace_back(Form{key, nullptr, Lazy(size, std::move(fill))});
  }
  return {source, form->derived.get()};  // the source owns it
}

const Constant::Form* Constant::FindForm(std::initializer_list<int64_t> key) const {
  for (const Form& form : forms_) {
    if (std::equal(key.begin(), key.end(), form.key.begin(), form.key.end())) return &form;
  }
  return nullptr;
}

Status Constant::Materialize() {
  if (present_) return {};
  if (whole_) {
    const std::byte* start;
    TAILOR_TRY(whole_->Load(start));
    data_ = const_cast<std::byte*>(start) + offset_;
  } else {
    if (!discardable_) {
      TAILOR_TRY(storage_.Allocate(size_));
      data_ = storage_.data();
    }
    TAILOR_TRY(fill_(data_));
  }
  present_ = true;
  return {};
}

void Constant::Release() {
  if (pinned_ || !fill_) return;
  present_ = false;
  if (discardable_) {
    discardable_->Discard(data_ - discardable_->data(), size_);
  } else {
    storage_ = Buffer();
  }
}

Status Constant::Load(const std::byte*& data) {
  std::lock_guard lock(mutex_);
  TAILOR_TRY(Materialize());
  pinned_ = true;
  data = data_;
  return {};
}

Status Constant::Visit(const std::function<void(const std::byte*)>& read) {
  std::lock_guard lock(mutex_);
  TAILOR_TRY(Materialize());
  read(data_);
  Release();
  return {};
}

Status Constant::Pack(std::initializer_list<int64_t> key, int64_t size, const Convert& pack, Convert unpack,
                      std::shared_ptr<const Buffer>& packed) {
  std::lock_guard lock(mutex_);
  if (const Form* form = FindForm(key)) {
    packed = form->packed;
    return {};
  }
  auto buffer = std::make_shared<Buffer>();
  TAILOR_TRY(buffer->Allocate(size));
  TAILOR_TRY(Materialize());
  pack(data_, buffer->data());
  if (unpack && !fill_ && !pinned_) {
    fill_ = [source = buffer->data(), unpack = std::move(unpack)](std::byte* target) {
      unpack(source, target);
      return Status();
    };
  }
  Release();
  packed = buffer;
  forms_.push_back({key, std::move(buffer)});
  return {};
}

}  // namespace tailor
