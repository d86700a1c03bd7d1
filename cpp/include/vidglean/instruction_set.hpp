// Which vector instructions the library runs on.
#pragma once

namespace vidglean {

enum class InstructionSet {
  baseline,  ///< What the compiler targets: SSE2 on x86-64, NEON on ARM.
  avx2,
};

/// The best set that this CPU has, or the baseline if VIDGLEAN_SIMD=baseline is in the environment
/// at the first call. Results are the same, bit for bit, on every set.
[[nodiscard]] InstructionSet instruction_set();

}  // namespace vidglean
