// SKIP_GRAM: the sequences of words in a sentence that skip no more than a given number between neighbours.
#include <algorithm>

#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/steps/strings.h"

namespace tailor::ops {
namespace {

// The count can grow exponentially with the options.
constexpr size_t kLongestResult = 64 << 20;

Strings SplitWords(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\n\v\f\r";
  Strings words;
  for (size_t start = text.find_first_not_of(kSpaces); start != text.npos;) {
    const size_t end = text.find_first_of(kSpaces, start);
    words.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(kSpaces, end);
  }
  return words;
}

// Depth first, each gram after those that extend it. Every gram in `text` ends with a newline.
Status ListGrams(const Strings& words, size_t longest, size_t shortest, int64_t skip, std::string& text) {
  if (words.size() < longest) return {};
  std::vector<size_t> chosen;
  for (size_t next = 0;;) {
    const bool near = chosen.empty() || static_cast<int64_t>(next - chosen.back()) <= skip + 1;
    if (near && next < words.size() && chosen.size() < longest && chosen.size() + words.size() - next >= shortest) {
      chosen.push_back(next++);
      continue;
    }
    if (chosen.empty()) return {};
    if (chosen.size() >= shortest) {
      for (size_t word : chosen) text.append(words[word]).push_back(' ');
      text.back() = '\n';
      TAILOR_REQUIRE(text.size() <= kLongestResult, "the grams come to more than 64 MiB");
    }
    next = chosen.back() + 1;
    chosen.pop_back();
  }
}

}  // namespace

Status LowerSkipGram(Lowering& op) {
  TAILOR_TRY(op.Expect(1, 1));
  const int size = op.option(SkipGramOptions::ngram_size), skip = op.option(SkipGramOptions::max_skip_size);
  const int shortest = op.option(SkipGramOptions::include_all_ngrams) ? 1 : size;
  TAILOR_REQUIRE(size > 0 && skip >= 0, "the gram size (%d) must be positive and the skip (%d) not negative", size,
                 skip);
  Value* input = op.input(0);
  Value* output = op.DynamicOutput(0, DataType::kString);
  op.Emit("skip grams", {input}, {output}, [=](Environment&) -> Status {
    Strings sentences, grams;
    TAILOR_TRY(ReadStrings(*input, sentences));
    TAILOR_REQUIRE(!sentences.empty(), "the input has no sentence");
    std::string text;
    TAILOR_TRY(ListGrams(SplitWords(sentences[0]), size, shortest, skip, text));
    const Shape shape = {std::count(text.begin(), text.end(), '\n')};
    TAILOR_TRY(ReserveStrings(shape, grams));
    std::string_view rest = text;
    for (std::string_view& gram : grams) {
      gram = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(gram.size() + 1);
    }
    return WriteStrings(grams, shape, *output);
  });
  return {};
}

}  // namespace tailor::ops
