// Loops over pixels, in shapes that keep a CPU busy. Two things stall one here: a branch on the
// data, and a load behind a store whose address is not yet known.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

#include "simd/dispatch.hpp"

namespace vidglean::simd {

/// Calls use(i, load(i)) for i from 0 to count - 1, but loads several items before it uses any.
/// So no `use` may change what a later `load` reads.
template <class Load, class Use>
VIDGLEAN_KERNEL void load_ahead(std::int32_t count, Load load, Use use) {
  std::int32_t i = 0;
  for (; i + 4 <= count; i += 4) {
    const auto first = load(i);
    const auto second = load(i + 1);
    const auto third = load(i + 2);
    const auto fourth = load(i + 3);
    use(i, first);
    use(i + 1, second);
    use(i + 2, third);
    use(i + 3, fourth);
  }
  for (; i < count; ++i) use(i, load(i));
}

/// Replaces each value by its entry in `table`.
VIDGLEAN_KERNEL void look_up(const std::int32_t* table, std::span<std::int32_t> values) {
  load_ahead(
      static_cast<std::int32_t>(values.size()), [=](auto i) { return table[values[i]]; },
      [=](auto i, auto entry) { values[i] = entry; });
}

/// Writes each i in [begin, end) for which holds(i) to `chosen`, and returns their number.
template <class Predicate>
VIDGLEAN_KERNEL std::int32_t select(std::int32_t begin, std::int32_t end, Predicate holds,
                                    std::int32_t* chosen) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::int32_t width = 64;
  constexpr std::uint64_t bytes_to_bits = 0x0102040810204080;
  std::int32_t count = 0;
  for (; begin + width <= end; begin += width) {
    std::array<std::uint8_t, width> flags{};
    for (std::int32_t i = 0; i < width; ++i) flags[i] = holds(begin + i);
    std::uint64_t bits = 0;
    for (unsigned i = 0; i < width; i += 8) {
      std::uint64_t eight = 0;
      std::memcpy(&eight, &flags[i], sizeof eight);
      bits |= (eight * bytes_to_bits >> 56U) << i;
    }
    for (; bits != 0; bits &= bits - 1) chosen[count++] = begin + std::countr_zero(bits);
  }
  for (; begin < end; ++begin) {
    chosen[count] = begin;
    count += holds(begin);
  }
  return count;
}

/// Calls use(value, start, length) for each stretch of equal values. A long one may come in pieces.
template <class Use>
VIDGLEAN_KERNEL void for_each_run(const std::int32_t* values, std::int32_t count, Use use) {
  constexpr std::int32_t piece = 1025;         // A first value, then whole words for select().
  std::array<std::int32_t, piece + 1> starts;  // NOLINT(*-member-init): written before it is read.
  for (std::int32_t begin = 0; begin < count; begin += piece) {
    const std::int32_t end = std::min(begin + piece, count);
    const auto differs = [=](std::int32_t i) { return values[i] != values[i - 1]; };
    const std::int32_t runs = 1 + select(begin + 1, end, differs, &starts[1]);
    starts[0] = begin;
    starts[runs] = end;
    load_ahead(
        runs, [&](std::int32_t run) { return values[starts[run]]; },
        [&](std::int32_t run, std::int32_t value) {
          use(value, starts[run], starts[run + 1] - starts[run]);
        });
  }
}

}  // namespace vidglean::simd
