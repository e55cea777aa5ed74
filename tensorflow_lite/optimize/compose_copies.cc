// A copy of a copy reads the first one's sources. Transposes cancel, and a slice of a concatenation is its part.
#include "tensorflow_lite/optimize/pieces.h"
#include "tensorflow_lite/optimize/schedule.h"

namespace tailor::optimize {

void ComposeCopies(Program& program) {
  constexpr size_t kMaxReaders = 256;
  const Schedule schedule(program);
  std::vector<std::unique_ptr<CopyStep>> composed;
  for (int position = 0; position < static_cast<int>(program.steps.size()); ++position) {
    const auto* writer = schedule.At<CopyStep>(position);
    if (!writer || schedule.Writer(writer->output()) != position) continue;
    const std::vector<int>& readers = schedule.Readers(writer->output());
    if (readers.size() > kMaxReaders) continue;
    bool frees_writer = schedule.IsPrivate(writer->output());
    composed.clear();
    for (int at : readers) {
      const auto* reader = schedule.At<CopyStep>(at);
      composed.push_back(reader && schedule.CanDelay(position, at) ? ComposeSteps(*writer, *reader) : nullptr);
      frees_writer &= composed.back() != nullptr;
    }
    int64_t saving = frees_writer ? NanosecondsOf(*writer) : -1;
    for (size_t i = 0; frees_writer && i < readers.size(); ++i) {
      saving += NanosecondsOf(*schedule.At<CopyStep>(readers[i])) - NanosecondsOf(*composed[i]);
    }
    for (size_t i = 0; i < readers.size(); ++i) {
      if (composed[i] && (saving >= 0 || composed[i]->IsView())) program.steps[readers[i]] = std::move(composed[i]);
    }
  }
}

}  // namespace tailor::optimize
