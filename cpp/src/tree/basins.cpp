#include "tree/basins.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <limits>
#include <utility>

#include "memory.hpp"
#include "simd/dispatch.hpp"
#include "simd/loops.hpp"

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
template <class Key>
VIDGLEAN_KERNEL void flag_above(const Key* keys, Shape shape, Offset offset, std::ptrdiff_t begin,
                                std::ptrdiff_t end, Flags& flags) {
  const std::ptrdiff_t step = step_of(offset, shape);
  // Pixels outside [first, last) are on the border, and are cleared below.
  const std::ptrdiff_t first = std::max(begin, -step);
  const std::ptrdiff_t last = std::min(end, shape.size() - step);
  if (offset.is_earlier()) {
    for (auto at = first; at < last; ++at) flags[at - begin] = -(keys[at + step] <= keys[at]);
  } else {
    for (auto at = first; at < last; ++at) flags[at - begin] = -(keys[at + step] < keys[at]);
  }
  clear_border(offset.x, 1, shape.width, begin, end, flags);
  clear_border(offset.y, shape.width, shape.height, begin, end, flags);
  clear_border(offset.z, shape.width * shape.height, shape.depth, begin, end, flags);
}

/// `climbs` must be zero.
template <class Key, class Bits>
VIDGLEAN_KERNEL void find_climbs(const Key* keys, Shape shape, const Neighbourhood& around,
                                 Bits* __restrict climbs) {
  std::array<Flags, max_offsets> above;  // NOLINT(*-member-init): written before it is read.
  for (std::ptrdiff_t begin = 0; begin < shape.size(); begin += chunk, climbs += chunk) {
    const std::ptrdiff_t count = std::min(chunk, shape.size() - begin);
    for (std::size_t k = 0; k < around.offsets.size(); ++k) {
      flag_above(keys, shape, around.offsets[k], begin, begin + count, above[k]);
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

/// Each pixel takes its first climb. A *seed* is a pixel that does not climb to an earlier one, and
/// one pass labels every pixel with the seed that it comes to.
template <class Bits>
VIDGLEAN_KERNEL void label_seeds(const Bits* __restrict climbs, std::int32_t pixels,
                                 const Steps steps, Bits earlier, std::int32_t* __restrict labels) {
  std::int32_t seeds = 0;
  for (std::int32_t pixel = 0; pixel < pixels; ++pixel) {
    const std::uint32_t bits = climbs[pixel] & earlier;
    labels[pixel] = seeds;  // A seed reads this back, which spares a branch.
    labels[pixel] = labels[pixel + steps[std::countr_zero(bits)]];
    seeds += bits == 0;
  }
}

/// Follows the seeds' climbs to the peaks, and relabels pixels by basin. Returns their number.
template <class Bits>
VIDGLEAN_KERNEL std::int32_t label_basins(const Bits* __restrict climbs, std::int32_t pixels,
                                          const Steps steps, Bits earlier,
                                          std::int32_t* __restrict next,
                                          std::int32_t* __restrict labels) {
  const std::int32_t seeds =
      simd::select(0, pixels, [=](auto pixel) { return (climbs[pixel] & earlier) == 0; }, next);
  for (std::int32_t seed = 0; seed < seeds; ++seed) {
    const std::int32_t pixel = next[seed];
    next[seed] = labels[pixel + steps[std::countr_zero<std::uint32_t>(climbs[pixel])]];
  }
  // Each round at least halves every path.
  for (std::int32_t moved = 1; moved != 0;) {
    moved = 0;
    for (std::int32_t seed = seeds - 1; seed >= 0; --seed) {
      const std::int32_t near = next[next[next[seed]]];
      next[seed] = next[near];
      moved |= near ^ next[seed];
    }
  }
  // A peak takes the next number, inverted to tell it from a link.
  std::int32_t peaks = 0;
  for (std::int32_t seed = 0; seed < seeds; ++seed) {
    const std::int32_t is_peak = next[seed] == seed;
    next[seed] ^= (seed ^ ~peaks) & -is_peak;
    peaks += is_peak;
  }
  for (std::int32_t seed = 0; seed < seeds; ++seed) {
    next[seed] = next[next[seed] < 0 ? seed : next[seed]];
  }
  for (std::int32_t pixel = 0; pixel < pixels; ++pixel) labels[pixel] = ~next[labels[pixel]];
  return peaks;
}

/// Every climb after a pixel's first makes a saddle, if it leads to another basin.
template <class Key, class Bits>
VIDGLEAN_KERNEL void list_saddles(const Key* keys, Bits* climbs, std::int32_t pixels,
                                  const Steps steps, const std::int32_t* basin,
                                  std::vector<Saddle>& saddles) {
  // NOLINTBEGIN(*-member-init): written before they are read.
  std::array<std::int32_t, chunk> forks;
  std::array<std::int32_t, chunk> useful;
  std::array<Saddle, chunk> found;
  // NOLINTEND(*-member-init)
  saddles.clear();
  make_room(saddles, pixels / 4);  // Enough for most photographs.
  for (std::int32_t begin = 0; begin < pixels; begin += chunk) {
    const auto end = static_cast<std::int32_t>(std::min<std::ptrdiff_t>(begin + chunk, pixels));
    while (true) {
      Bits left = 0;
      for (std::int32_t pixel = begin; pixel < end; ++pixel) {
        left |= climbs[pixel] &= climbs[pixel] - 1U;
      }
      if (left == 0) break;
      const std::int32_t count =
          simd::select(begin, end, [=](auto pixel) { return climbs[pixel] != 0; }, forks.data());
      for (std::int32_t i = 0; i < count; ++i) {
        const std::int32_t pixel = forks[i];
        const std::int32_t step = steps[std::countr_zero<std::uint32_t>(climbs[pixel])];
        found[i] = {keys[pixel], basin[pixel], basin[pixel + step]};
      }
      const std::int32_t kept = simd::select(
          0, count, [&](auto i) { return found[i].first != found[i].second; }, useful.data());
      const std::size_t before = saddles.size();
      make_room(saddles, before + kept);
      saddles.resize(before + kept);
      for (std::int32_t i = 0; i < kept; ++i) saddles[before + i] = found[useful[i]];
    }
  }
}

template <class Bits, class Key>
void find_basins_with(const Key* keys, Shape shape, const Neighbourhood& around,
                      std::int32_t* of_pixel, std::int32_t* scratch, Basins& basins) {
  const auto pixels = static_cast<std::int32_t>(shape.size());
  Steps steps{};
  for (int k = 0; k < around.neighbours; ++k) {
    steps[k] = static_cast<std::int32_t>(step_of(around.offsets[k], shape));
  }
  auto& climbs = std::get<std::vector<Bits>>(basins.climbs);
  refill<Bits>(climbs, pixels, 0);
  simd::run<find_climbs<Key, Bits>>(keys, shape, around, climbs.data());
  const auto earlier = static_cast<Bits>((1U << (around.neighbours / 2)) - 1);
  simd::run<label_seeds<Bits>>(climbs.data(), pixels, steps, earlier, of_pixel);
  basins.count =
      simd::run<label_basins<Bits>>(climbs.data(), pixels, steps, earlier, scratch, of_pixel);
  simd::run<list_saddles<Key, Bits>>(keys, climbs.data(), pixels, steps, of_pixel, basins.saddles);
}

}  // namespace

template <class Key>
void find_basins(std::span<const Key> keys, Shape shape, const Neighbourhood& around,
                 std::span<std::int32_t> of_pixel, std::span<std::int32_t> scratch,
                 Basins& basins) {
  if (around.neighbours <= std::numeric_limits<std::uint8_t>::digits) {
    find_basins_with<std::uint8_t>(keys.data(), shape, around, of_pixel.data(), scratch.data(),
                                   basins);
  } else {
    find_basins_with<std::uint32_t>(keys.data(), shape, around, of_pixel.data(), scratch.data(),
                                    basins);
  }
}

template void find_basins(std::span<const std::uint8_t>, Shape, const Neighbourhood&,
                          std::span<std::int32_t>, std::span<std::int32_t>, Basins&);
template void find_basins(std::span<const std::uint16_t>, Shape, const Neighbourhood&,
                          std::span<std::int32_t>, std::span<std::int32_t>, Basins&);
template void find_basins(std::span<const std::uint32_t>, Shape, const Neighbourhood&,
                          std::span<std::int32_t>, std::span<std::int32_t>, Basins&);

}  // namespace vidglean::tree
