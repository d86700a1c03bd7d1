#include "tree/ranks.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>

#include "require.hpp"
#include "simd/dispatch.hpp"

namespace vidglean::tree {
namespace {

constexpr std::uint32_t sign_bit = 1U << 31U;

/// An unsigned integer that sorts as the pixel does.
template <class Pixel>
VIDGLEAN_KERNEL Rank<Pixel> sort_key(Pixel pixel) {
  if constexpr (std::is_integral_v<Pixel>) {
    return pixel;
  } else {
    const auto bits = std::bit_cast<std::uint32_t>(pixel + 0.0F);  // Adding zero turns -0 into 0.
    return (bits & sign_bit) != 0 ? ~bits : bits | sign_bit;
  }
}

float from_sort_key(std::uint32_t key) {
  return std::bit_cast<float>((key & sign_bit) != 0 ? key ^ sign_bit : ~key);
}

template <class Pixel>
VIDGLEAN_KERNEL void pack_keys(ImageView<Pixel> image, Rank<Pixel> flip, Rank<Pixel>* keys) {
  const auto [width, height, depth] = image.shape;
  const std::ptrdiff_t step = image.strides.x;
  for (std::ptrdiff_t z = 0; z < depth; ++z) {
    for (std::ptrdiff_t y = 0; y < height; ++y, keys += width) {
      const Pixel* row = image.row(y, z);
      // The compiler makes a vector version of this loop for a step of 1.
      for (std::ptrdiff_t x = 0; x < width; ++x) keys[x] = sort_key(row[x * step]) ^ flip;
    }
  }
}

/// Subtracts the least key from all, and returns the least and the greatest as they were.
template <class Key>
VIDGLEAN_KERNEL std::array<Key, 2> start_from_zero(Key* keys, std::ptrdiff_t count) {
  Key least = std::numeric_limits<Key>::max();
  Key greatest = 0;
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    least = std::min(least, keys[i]);
    greatest = std::max(greatest, keys[i]);
  }
  for (std::ptrdiff_t i = 0; i < count; ++i) keys[i] -= least;
  return {least, greatest};
}

/// Sorts by the upper 32 bits.
void radix_sort(std::vector<std::uint64_t>& items, std::vector<std::uint64_t>& spare) {
  constexpr unsigned digit_bits = 11;
  constexpr std::size_t digits = std::size_t{1} << digit_bits;
  spare.resize(items.size());
  for (unsigned shift = 32; shift < 64; shift += digit_bits) {
    std::array<std::uint32_t, digits> next{};
    for (const auto item : items) ++next[(item >> shift) % digits];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
    for (const auto item : items) spare[next[(item >> shift) % digits]++] = item;
    items.swap(spare);
  }
}

/// Floats are too sparse to count, so their keys are sorted and numbered.
void number_distinct_keys(std::uint32_t flip, Ranks<float>& ranks) {
  auto& items = ranks.sorted;
  items.resize(ranks.of_pixel.size());
  for (std::size_t pixel = 0; pixel < items.size(); ++pixel) {
    items[pixel] = std::uint64_t{ranks.of_pixel[pixel]} << 32U | pixel;
  }
  radix_sort(items, ranks.sorting);

  ranks.level.resize(items.size());
  std::uint32_t rank = 0;
  std::uint32_t previous = items.front() >> 32U;
  for (const auto item : items) {
    const std::uint32_t key = item >> 32U;
    rank += key != previous;
    previous = key;
    ranks.level[rank] = from_sort_key(key ^ flip);
    ranks.of_pixel[static_cast<std::uint32_t>(item)] = rank;
  }
  ranks.level.resize(rank + 1);
  // NaNs sort beyond the infinities.
  require(!std::isnan(ranks.level.front()) && !std::isnan(ranks.level.back()),
          "the image holds NaN");
}

}  // namespace

template <class Pixel>
void rank_pixels(ImageView<Pixel> image, Polarity polarity, Ranks<Pixel>& ranks) {
  using Key = Rank<Pixel>;
  const Key flip = polarity == Polarity::bright ? std::numeric_limits<Key>::max() : 0;
  ranks.of_pixel.resize(image.shape.size());
  simd::run<pack_keys<Pixel>>(image, flip, ranks.of_pixel.data());

  if constexpr (std::is_integral_v<Pixel>) {
    const auto [least, greatest] =
        simd::run<start_from_zero<Key>>(ranks.of_pixel.data(), image.shape.size());
    ranks.level.resize(greatest - least + 1);
    for (std::size_t rank = 0; rank < ranks.level.size(); ++rank) {
      ranks.level[rank] = static_cast<Pixel>((least + rank) ^ flip);
    }
  } else {
    number_distinct_keys(flip, ranks);
  }
}

template void rank_pixels(ImageView<std::uint8_t>, Polarity, Ranks<std::uint8_t>&);
template void rank_pixels(ImageView<std::uint16_t>, Polarity, Ranks<std::uint16_t>&);
template void rank_pixels(ImageView<float>, Polarity, Ranks<float>&);

}  // namespace vidglean::tree
