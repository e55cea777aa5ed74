#include "tensorflow_lite/plan/program.h"

namespace tailor {

Program::Program(Environment& environment) : environment(environment), memory(environment) {}

Program::~Program() = default;

Value* Program::NewValue(DataType type, const Shape& shape, const Quantization* quantization) {
  Status status = CheckSize(type, shape);
  values.push_back(std::make_unique<Value>(type, status.ok() ? shape : Shape{0}, quantization));
  Fail(std::move(status));
  Value* value = values.back().get();
  value->id = static_cast<int>(values.size()) - 1;
  value->in_arena = true;
  return value;
}

Value* Program::NewConstant(DataType type, const Shape& shape, std::shared_ptr<Constant> constant,
                            const Quantization* quantization) {
  Value* value = NewValue(type, shape, quantization);
  value->in_arena = false;
  if (type == DataType::kString) value->bytes = constant->size();
  value->constant = std::move(constant);
  return value;
}

Value* Program::NewConstant(DataType type, const Shape& shape, const void* copied, const Quantization* quantization) {
  Value* value = NewValue(type, shape, quantization);
  Buffer buffer;
  Status status = buffer.Allocate(value->bytes);
  if (status.ok() && value->bytes) std::memcpy(buffer.data(), copied, value->bytes);
  Fail(std::move(status));
  value->in_arena = false;
  value->constant = Constant::Own(std::move(buffer));
  return value;
}

Value* Program::NewView(Value* base, const Shape& shape, size_t offset) {
  Value* view = NewValue(base->type, shape, base->quantization);
  view->in_arena = false;
  if (base->type == DataType::kString) view->bytes = base->bytes;
  if (view->bytes == 0) offset = 0;
  if (offset > base->bytes || view->bytes > base->bytes - offset) {
    Fail(Error("%s cannot be seen as %s", base->Describe().c_str(), view->Describe().c_str()));
  }
  if (!base->constant) {
    // Views of views are flattened, so that a long chain of reshapes costs no more than one.
    view->base = base->root();
    view->offset = base->root_offset() + offset;
  } else {
    view->constant = Constant::Slice(base->constant, offset, view->bytes);
  }
  return view;
}

const Quantization* Program::NewQuantization(Quantization quantization) {
  quantizations_.push_back(std::make_unique<Quantization>(std::move(quantization)));
  return quantizations_.back().get();
}

void Program::Fail(Status error) {
  if (error_.ok()) error_ = std::move(error);
}

Status Program::TakeError() { return std::move(error_); }

Status Program::Prepare(Step& step) {
  TAILOR_TRY(step.Prepare(*this));
  TAILOR_TRY(TakeError());
  for (Value* input : step.inputs) TAILOR_TRY(input->Load());
  return {};
}

bool Program::Owns(const Value* value) const {
  return static_cast<size_t>(value->id) < values.size() && values[value->id].get() == value;
}

Uses::Uses(const Program& program) : program_(program), entries_(program.values.size() + 1) {
  const auto entry = [&](Value* value) { return const_cast<Entry*>(&Find(value)); };
  for (const auto& value : program.values) entries_[value->id].is_private = value->in_arena;
  for (const auto& value : program.values) {
    if (value->kept) entry(value.get())->is_private = false;
  }
  for (int position = 0; position < static_cast<int>(program.steps.size()); ++position) {
    if (!program.steps[position]) continue;
    for (Value* input : program.steps[position]->inputs) {
      std::vector<int>& readers = entry(input)->readers;
      if (readers.empty() || readers.back() != position) readers.push_back(position);
    }
    for (Value* output : program.steps[position]->outputs) {
      Entry& written = *entry(output);
      written.writers += written.writer != position;
      written.writer = position;
    }
  }
  entries_.back() = {};
}

const Uses::Entry& Uses::Find(Value* value) const {
  const Value* root = value->root();
  return program_.Owns(root) && static_cast<size_t>(root->id) < entries_.size() ? entries_[root->id] : entries_.back();
}

int Uses::Writer(Value* value) const {
  const Entry& entry = Find(value);
  return entry.writers == 1 ? entry.writer : -1;
}

int Uses::OnlyReader(Value* value) const {
  const Entry& entry = Find(value);
  return entry.is_private && entry.readers.size() == 1 ? entry.readers[0] : -1;
}

const std::vector<int>& Uses::Readers(Value* value) const { return Find(value).readers; }

bool Uses::IsPrivate(Value* value) const { return Find(value).is_private; }

bool SameMemory(Value* a, Value* b) {
  return a->root() == b->root() && a->root_offset() == b->root_offset() && a->bytes == b->bytes;
}

}  // namespace tailor
