// The inner loops of part matching. Compilers do not find the byte instructions that make them
// fast, so these alone have a version in intrinsics beside the plain one.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace vidglean::simd {

inline constexpr int sketch_size = 32;
/// The longest sketch for which no sum below overflows 16 bits.
inline constexpr double max_sketch_length = 110;
inline constexpr int probes_at_once = 8;

using Sketch = std::array<std::int8_t, sketch_size>;

/// Sixteen sketches, interleaved so that one vector holds two coordinates of each.
struct alignas(32) SketchBlock {
  static constexpr int lanes = 16;
  static constexpr int bias = 128;  ///< Added to coordinates: one factor must be unsigned.

  std::array<std::array<std::uint8_t, 2 * std::size_t{lanes}>, sketch_size / 2> pairs;
  std::array<std::int16_t, lanes> half_square;  ///< Half the squared length, rounded down.
};

/// Writes, for each probe, a row of half its squared distance from every sketch, less at most 1.
void half_square_distances(std::span<const SketchBlock> blocks,
                           const std::array<Sketch, probes_at_once>& probes, std::int16_t* rows);

/// Writes the indices of the values up to `limit`, and returns their number. The count of values is
/// a multiple of 64.
std::size_t select_up_to(std::span<const std::int16_t> values, std::int16_t limit,
                         std::int32_t* indices);

[[nodiscard]] std::int16_t half_square(const Sketch& sketch);

}  // namespace vidglean::simd
