#include "tensorflow_lite/runtime/choose_isa.h"

#include <strings.h>

#include <cstdlib>

namespace tailor {

Status ChooseIsa(kernels::Isa& isa) {
  const char* forced = std::getenv("TFLITE_ISA");
  if (forced && !*forced) forced = nullptr;
  std::string built;
  for (int position = static_cast<int>(kernels::Isa::kCount); position-- > 0;) {
    isa = static_cast<kernels::Isa>(position);
    const bool wanted = !forced || strcasecmp(forced, Name(isa)) == 0;
    if (wanted && ProcessorHas(isa)) return {};
    if (wanted && forced)
      return Error(StatusCode::kInvalidArgument, "TFLITE_ISA is %s, which this processor lacks", forced);
    built += Format("%s%s", built.empty() ? "" : ", ", Name(isa));
  }
  if (forced)
    return Error(StatusCode::kInvalidArgument, "TFLITE_ISA is '%s', but this build has %s", forced, built.c_str());
  return Error("this build needs %s, which this processor lacks; build again without --isa", built.c_str());
}

}  // namespace tailor
