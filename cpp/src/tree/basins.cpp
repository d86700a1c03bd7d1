#include "tree/basins.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <limits>
#include <utility>

#include "simd/dispatch.hpp"

namespace vidglean::tree {
namespace {

constexpr int max_offsets = 26;
constexpr std::ptrdiff_t chunk = 1024;  // Pixels at a time, so that their flags stay in cache.

/// Offsets as steps in a packed image. The entries after them are 0, which serves peaks.
using Steps = std::array<std::int32_t, 33>;
using Flags = std::array<std::uint8_t, chunk>;

std::ptrdiff_t step_of(Offset offset, Shape shape) {
  return (offset.z * shape.height + offset.y) * shape.width + offset.x;
}

/// Clears the flags of the pixels in [begin, end) from which a step `direction` along an axis
/// leaves the image. Along that axis there are `length` pixels, `stride` apart.
void clear_border(int direction, std::ptrdiff_t stride, std::ptrdiff_t length, std::ptrdiff_t begin,
                  std::ptrdiff_t end, Flags& flags) {
  if (direction == 0) return;
  const std::ptrdiff_t period = stride * length;
  const std::ptrdiff_t first = begin - begin % period + (direction > 0 ? period - stride : 0);
  for (std::ptrdiff_t start = first; start < end; start += period) {
    const std::ptrdiff_t stop = std::min(start + stride, end);
    for (std::ptrdiff_t at = std::max(start, begin); at < stop; ++at) flags[at - begin] = 0;
  }
}

/// Sets a flag to all ones where the pixel at `offset` is above this one.
template <class Rank>
VIDGLEAN_KERNEL void flag_above(const Rank* ranks, Shape shape, Offset offset, std::ptrdiff_t begin,
                                std::ptrdiff_t end, Flags& flags) {
  const std::ptrdiff_t step = step_of(offset, shape);
  // Pixels outside [first, last) are on the border, and are cleared below.
  const std::ptrdiff_t first = std::max(begin, -step);
  const std::ptrdiff_t last = std::min(end, shape.size() - step);
  if (offset.is_earlier()) {
    for (auto at = first; at < last; ++at) flags[at - begin] = -(ranks[at + step] <= ranks[at]);
  } else {
    for (auto at = first; at < last; ++at) flags[at - begin] = -(ranks[at + step] < ranks[at]);
  }
  clear_border(offset.x, 1, shape.width, begin, end, flags);
  clear_border(offset.y, shape.width, shape.height, begin, end, flags);
  clear_border(offset.z, shape.width * shape.height, shape.depth, begin, end, flags);
}

/// `climbs` must be zero.
template <class Rank, class Bits>
VIDGLEAN_KERNEL void find_climbs(const Rank* ranks, Shape shape, const Neighbourhood& around,
                                 Bits* __restrict climbs) {
  std::array<Flags, max_offsets> above;  // NOLINT(*-member-init): written before it is read.
  for (std::ptrdiff_t begin = 0; begin < shape.size(); begin += chunk, climbs += chunk) {
    const std::ptrdiff_t count = std::min(chunk, shape.size() - begin);
    for (std::size_t k = 0; k < around.offsets.size(); ++k) {
      flag_above(ranks, shape, around.offsets[k], begin, begin + count, above[k]);
    }
    auto bypass = around.bypasses.begin();
    for (int to = 0; to < around.neighbours; ++to) {
      Flags needed = above[to];
      for (; bypass != around.bypasses.end() && bypass->to == to; ++bypass) {
        const Flags& from = above[bypass->from];
        const Flags& via = above[bypass->via];
        for (std::ptrdiff_t i = 0; i < count; ++i) needed[i] &= ~(from[i] & via[i]);
      }
      const auto bit = static_cast<Bits>(1U << to);
      for (std::ptrdiff_t i = 0; i < count; ++i) climbs[i] |= needed[i] != 0 ? bit : 0;
    }
  }
}

/// Follows pointers from `pixel` to a basin, and gives that basin to every pixel on the way.
std::int32_t resolve(std::int32_t* labels, std::int32_t pixel) {
  std::int32_t basin = labels[pixel];
  while (basin < 0) basin = labels[~basin];
  for (std::int32_t label = ~pixel; label < 0;) label = std::exchange(labels[~label], basin);
  return basin;
}

/// Each pixel takes its first climb. A label is a basin or, inverted, a pixel further up the climb.
/// The forward pass settles the climbs to earlier pixels, and the backward pass the rest.
template <class Bits>
VIDGLEAN_KERNEL std::int32_t label_basins(const Bits* climbs, std::int32_t pixels,
                                          const Steps& steps, std::int32_t* labels) {
  std::int32_t peaks = 0;
  for (std::int32_t pixel = 0; pixel < pixels; ++pixel) {
    const std::uint32_t bits = climbs[pixel];
    const std::int32_t target = pixel + steps[std::countr_zero(bits)];
    // Selecting by address and by mask keeps unpredictable branches out of this loop.
    const std::int32_t is_peak = -static_cast<std::int32_t>(bits == 0);
    labels[pixel] = (peaks & is_peak) | (~target & ~is_peak);
    labels[pixel] = labels[std::min(target, pixel)];
    peaks -= is_peak;
  }
  for (std::int32_t pixel = pixels - 1; pixel >= 0; --pixel) {
    const std::int32_t label = labels[pixel];
    const std::int32_t is_pointer = label >> 31;
    const std::int32_t next = labels[(~label & is_pointer) | (pixel & ~is_pointer)];
    labels[pixel] = next >= 0 ? next : resolve(labels, pixel);
  }
  return peaks;
}

template <class Rank, class Bits>
VIDGLEAN_KERNEL void list_saddles(const Rank* ranks, const Bits* climbs, std::int32_t pixels,
                                  const Steps& steps, const std::int32_t* basin,
                                  std::vector<Saddle>& saddles) {
  std::array<std::int32_t, chunk> forks{};
  std::size_t found = 0;
  for (std::int32_t begin = 0; begin < pixels; begin += chunk) {
    const auto end = static_cast<std::int32_t>(std::min<std::ptrdiff_t>(begin + chunk, pixels));
    std::size_t count = 0;
    for (std::int32_t pixel = begin; pixel < end; ++pixel) {
      forks[count] = pixel;
      count += (climbs[pixel] & (climbs[pixel] - 1U)) != 0;
    }
    saddles.resize(std::max(saddles.size(), found + count * std::numeric_limits<Bits>::digits));
    for (const std::int32_t pixel : std::span(forks).first(count)) {
      std::uint32_t others = climbs[pixel] & (climbs[pixel] - 1U);
      for (; others != 0; others &= others - 1) {
        const std::int32_t other = basin[pixel + steps[std::countr_zero(others)]];
        saddles[found] = {ranks[pixel], basin[pixel], other};
        found += other != basin[pixel];
      }
    }
  }
  saddles.resize(found);
}

template <class Bits, class Rank>
void find_basins_with(const Rank* ranks, Shape shape, const Neighbourhood& around,
                      std::int32_t* of_pixel, Basins& basins) {
  const auto pixels = static_cast<std::int32_t>(shape.size());
  Steps steps{};
  for (int k = 0; k < around.neighbours; ++k) {
    steps[k] = static_cast<std::int32_t>(step_of(around.offsets[k], shape));
  }
  auto& climbs = std::get<std::vector<Bits>>(basins.climbs);
  climbs.assign(pixels, 0);
  simd::run<find_climbs<Rank, Bits>>(ranks, shape, around, climbs.data());
  basins.count = simd::run<label_basins<Bits>>(climbs.data(), pixels, steps, of_pixel);
  simd::run<list_saddles<Rank, Bits>>(ranks, climbs.data(), pixels, steps, of_pixel,
                                      basins.saddles);
}

}  // namespace

template <class Rank>
void find_basins(std::span<const Rank> ranks, Shape shape, const Neighbourhood& around,
                 std::span<std::int32_t> of_pixel, Basins& basins) {
  if (around.neighbours <= std::numeric_limits<std::uint8_t>::digits) {
    find_basins_with<std::uint8_t>(ranks.data(), shape, around, of_pixel.data(), basins);
  } else {
    find_basins_with<std::uint32_t>(ranks.data(), shape, around, of_pixel.data(), basins);
  }
}

template void find_basins(std::span<const std::uint8_t>, Shape, const Neighbourhood&,
                          std::span<std::int32_t>, Basins&);
template void find_basins(std::span<const std::uint16_t>, Shape, const Neighbourhood&,
                          std::span<std::int32_t>, Basins&);
template void find_basins(std::span<const std::uint32_t>, Shape, const Neighbourhood&,
                          std::span<std::int32_t>, Basins&);

}  // namespace vidglean::tree
