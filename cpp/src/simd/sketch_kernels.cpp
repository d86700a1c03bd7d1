#include "simd/sketch_kernels.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <numeric>

#include "simd/dispatch.hpp"
#include "simd/loops.hpp"

#ifdef VIDGLEAN_AVX2
#include <immintrin.h>
#endif

namespace vidglean::simd {
namespace {

using Probes = std::array<Sketch, probes_at_once>;
constexpr int lanes = SketchBlock::lanes;

/// The terms of a distance that depend on the probe alone. Sums wrap, and end in range.
std::int16_t probe_term(const Sketch& probe) {
  return static_cast<std::int16_t>(
      half_square(probe) + SketchBlock::bias * std::accumulate(probe.begin(), probe.end(), 0));
}

void distances_baseline(std::span<const SketchBlock> blocks, const Probes& probes,
                        std::int16_t* rows) {
  // Each factor fills a row, and a block is widened once, which leaves plain 16-bit products.
  using Row = std::array<std::int16_t, lanes>;
  std::array<std::array<Row, sketch_size>, probes_at_once> factors{};
  std::array<std::int16_t, probes_at_once> terms{};
  for (int probe = 0; probe < probes_at_once; ++probe) {
    terms[probe] = probe_term(probes[probe]);
    for (int k = 0; k < sketch_size; ++k) factors[probe][k].fill(probes[probe][k]);
  }
  const std::size_t row_length = blocks.size() * lanes;
  std::array<Row, sketch_size> wide{};
  for (const SketchBlock& block : blocks) {
    for (int pair = 0; pair < sketch_size / 2; ++pair) {
#pragma GCC unroll 1  // Keeps the vectors along this loop, and not the outer one.
      for (int lane = 0; lane < lanes; ++lane) {
        wide[2 * pair][lane] = block.pairs[pair][2 * lane];
        wide[2 * pair + 1][lane] = block.pairs[pair][2 * lane + 1];
      }
    }
    for (int probe = 0; probe < probes_at_once; ++probe) {
#pragma GCC unroll 1
      for (int lane = 0; lane < lanes; ++lane) {
        int sum = block.half_square[lane] + terms[probe];
#pragma GCC unroll 32
        for (int k = 0; k < sketch_size; ++k) sum -= wide[k][lane] * factors[probe][k][lane];
        rows[probe * row_length + lane] = static_cast<std::int16_t>(sum);
      }
    }
    rows += lanes;
  }
}

std::size_t select_baseline(std::span<const std::int16_t> values, std::int16_t limit,
                            std::int32_t* indices) {
  const auto size = static_cast<std::int32_t>(values.size());
  std::size_t count = 0;
  for (std::int32_t begin = 0; begin < size; begin += 64) {
    std::int16_t least = std::numeric_limits<std::int16_t>::max();
    for (std::int32_t i = 0; i < 64; ++i) least = std::min(least, values[begin + i]);
    if (least > limit) continue;
    count += select(begin, begin + 64, [=](auto i) { return values[i] <= limit; }, indices + count);
  }
  return count;
}

#ifdef VIDGLEAN_AVX2
// NOLINTBEGIN(portability-simd-intrinsics, *-avoid-c-arrays)

VIDGLEAN_AVX2 __m256i load(const void* from) {
  return _mm256_loadu_si256(static_cast<const __m256i*>(from));
}

VIDGLEAN_AVX2 void distances_avx2(std::span<const SketchBlock> blocks, const Probes& probes,
                                  std::int16_t* rows) {
  __m256i terms[probes_at_once];
  __m256i pairs[sketch_size / 2][probes_at_once];
  for (int probe = 0; probe < probes_at_once; ++probe) {
    terms[probe] = _mm256_set1_epi16(probe_term(probes[probe]));
    for (std::size_t pair = 0; pair < sketch_size / 2; ++pair) {
      std::int16_t both = 0;
      std::memcpy(&both, &probes[probe][2 * pair], sizeof both);
      pairs[pair][probe] = _mm256_set1_epi16(both);
    }
  }
  const std::size_t row_length = blocks.size() * lanes;
  for (const SketchBlock& block : blocks) {
    __m256i sums[probes_at_once];
    for (int probe = 0; probe < probes_at_once; ++probe) {
      sums[probe] = _mm256_add_epi16(load(&block.half_square), terms[probe]);
    }
#pragma GCC unroll 1  // Unrolled, the sums no longer stay in registers.
    for (int pair = 0; pair < sketch_size / 2; ++pair) {
      const __m256i stored = load(&block.pairs[pair]);
      for (int probe = 0; probe < probes_at_once; ++probe) {
        sums[probe] =
            _mm256_sub_epi16(sums[probe], _mm256_maddubs_epi16(stored, pairs[pair][probe]));
      }
    }
    for (int probe = 0; probe < probes_at_once; ++probe) {
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(rows + probe * row_length), sums[probe]);
    }
    rows += lanes;
  }
}

/// A bit for each of 32 values, set where it is over the limit.
VIDGLEAN_AVX2 std::uint64_t over(const std::int16_t* values, __m256i limit) {
  const __m256i bytes = _mm256_packs_epi16(_mm256_cmpgt_epi16(load(values), limit),
                                           _mm256_cmpgt_epi16(load(values + 16), limit));
  // Packing works within each half of a vector; this restores the order.
  return static_cast<std::uint32_t>(_mm256_movemask_epi8(_mm256_permute4x64_epi64(bytes, 0xD8)));
}

VIDGLEAN_AVX2 std::size_t select_avx2(std::span<const std::int16_t> values, std::int16_t limit,
                                      std::int32_t* indices) {
  const __m256i limits = _mm256_set1_epi16(limit);
  std::size_t count = 0;
  for (std::size_t start = 0; start < values.size(); start += 64) {
    std::uint64_t chosen =
        ~(over(&values[start], limits) | over(&values[start + 32], limits) << 32U);
    for (; chosen != 0; chosen &= chosen - 1) {
      indices[count++] = static_cast<std::int32_t>(start + std::countr_zero(chosen));
    }
  }
  return count;
}

// NOLINTEND(portability-simd-intrinsics, *-avoid-c-arrays)
#endif

}  // namespace

std::int16_t half_square(const Sketch& sketch) {
  return static_cast<std::int16_t>(
      std::inner_product(sketch.begin(), sketch.end(), sketch.begin(), 0) / 2);
}

void half_square_distances(std::span<const SketchBlock> blocks, const Probes& probes,
                           std::int16_t* rows) {
#ifdef VIDGLEAN_AVX2
  if (instruction_set() == InstructionSet::avx2) {
    distances_avx2(blocks, probes, rows);
    return;
  }
#endif
  distances_baseline(blocks, probes, rows);
}

std::size_t select_up_to(std::span<const std::int16_t> values, std::int16_t limit,
                         std::int32_t* indices) {
#ifdef VIDGLEAN_AVX2
  if (instruction_set() == InstructionSet::avx2) return select_avx2(values, limit, indices);
#endif
  return select_baseline(values, limit, indices);
}

}  // namespace vidglean::simd
