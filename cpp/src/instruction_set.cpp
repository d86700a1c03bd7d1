#include "vidglean/instruction_set.hpp"

#include <cstdlib>
#include <string_view>

#include "simd/dispatch.hpp"

namespace vidglean {
namespace {

InstructionSet choose() {
#ifdef VIDGLEAN_AVX2
  const char* asked = std::getenv("VIDGLEAN_SIMD");
  if (asked != nullptr && std::string_view(asked) == "baseline") return InstructionSet::baseline;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi")) return InstructionSet::avx2;
#endif
  return InstructionSet::baseline;
}

}  // namespace

InstructionSet instruction_set() {
  static const InstructionSet chosen = choose();
  return chosen;
}

}  // namespace vidglean
