// A kernel is a plain loop, written once. simd::run compiles it for each instruction set and picks
// one at run time. Kernels take pointers and sizes by value, so that the compiler can see that no
// store changes them, and sum floats in a fixed order, so that all sets give the same bits.
#pragma once

#include <utility>

#include "vidglean/instruction_set.hpp"

#if defined(__GNUC__) || defined(__clang__)
#define VIDGLEAN_KERNEL [[gnu::always_inline]] inline
#else
#define VIDGLEAN_KERNEL inline
#endif

#if defined(__x86_64__) && defined(__GNUC__)
#define VIDGLEAN_AVX2 [[gnu::target("avx2,bmi,popcnt")]]
#endif

namespace vidglean::simd {

#ifdef VIDGLEAN_AVX2
template <auto Kernel, class... Args>
[[gnu::flatten]] VIDGLEAN_AVX2 auto run_avx2(Args&&... args) {
  return Kernel(std::forward<Args>(args)...);
}
#endif

template <auto Kernel, class... Args>
auto run(Args&&... args) {
#ifdef VIDGLEAN_AVX2
  if (instruction_set() == InstructionSet::avx2) {
    return run_avx2<Kernel>(std::forward<Args>(args)...);
  }
#endif
  return Kernel(std::forward<Args>(args)...);
}

}  // namespace vidglean::simd
