#include "tree/order.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <limits>
#include <numeric>
#include <utility>

#include "memory.hpp"
#include "simd/dispatch.hpp"
#include "simd/loops.hpp"

namespace vidglean::tree {
namespace {

unsigned bits_of(std::uint32_t value) { return static_cast<unsigned>(std::bit_width(value)); }

/// A pass with many more streams than items is all overhead, and more than 2^11 leave the cache.
unsigned digit_bits_for(std::int32_t count) { return std::clamp(bits_of(count), 4U, 11U); }

/// Calls put(i, place) with the place of each of `count` items in a stable sort by digit(i).
/// `next` has a zero for each value of a digit, and is left with the end of each.
template <class Digit, class Put>
VIDGLEAN_KERNEL void counting_sort(std::int32_t count, std::span<std::int32_t> next, Digit digit,
                                   Put put) {
  simd::load_ahead(count, digit, [=](auto /*i*/, auto value) { ++next[value]; });
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0);
  constexpr std::int32_t chunk = 256;
  std::array<std::int32_t, chunk> places;  // NOLINT(*-member-init): written before it is read.
  for (std::int32_t begin = 0; begin < count; begin += chunk) {
    const std::int32_t size = std::min(chunk, count - begin);
    simd::load_ahead(
        size, [=](auto i) { return digit(begin + i); },
        [&](auto i, auto value) { places[i] = next[value]++; });
    simd::load_ahead(
        size, [&](auto i) { return places[i]; },
        [=](auto i, auto place) { put(begin + i, place); });
  }
}

/// The least of `count` keys, and how far the greatest is from it.
template <class KeyAt>
VIDGLEAN_KERNEL std::array<std::uint32_t, 2> range_of(std::int32_t count, KeyAt key) {
  auto least = key(0);
  auto greatest = least;
  for (std::int32_t i = 0; i < count; ++i) {
    least = std::min(least, key(i));
    greatest = std::max(greatest, key(i));
  }
  return {least, static_cast<std::uint32_t>(greatest - least)};
}

/// Sorts by key, and returns `items` or `spare`, whichever ends up with the result.
template <class Item>
VIDGLEAN_KERNEL const Item* radix_sort(Item* items, Item* spare, std::int32_t count,
                                       std::vector<std::int32_t>& counts) {
  if (count < 2) return items;
  const auto range = range_of(count, [=](auto i) { return items[i].key; });
  const std::uint32_t least = range[0];
  const unsigned bits = bits_of(range[1]);
  if (bits == 0) return items;
  const unsigned widest = digit_bits_for(count);
  const unsigned passes = (bits + widest - 1) / widest;
  const unsigned digit_bits = (bits + passes - 1) / passes;
  const std::uint32_t mask = (1U << digit_bits) - 1;
  for (unsigned shift = 0; shift < bits; shift += digit_bits) {
    counts.assign(mask + 1, 0);
    counting_sort(
        count, counts, [=](auto i) { return (items[i].key - least) >> shift & mask; },
        [=](auto i, auto place) { spare[place] = items[i]; });
    std::swap(items, spare);
  }
  return items;
}

/// One pass by the highest digit leaves buckets that can each be sorted within the cache.
template <class Key>
VIDGLEAN_KERNEL void list_pixels(const Key* keys, std::int32_t count,
                                 std::array<std::uint32_t, 2> range, Order& order) {
  const std::uint32_t least = range[0];
  const unsigned shift = bits_of(range[1] >> digit_bits_for(count));
  resize_for_overwrite(order.pixels, count);
  KeyedPixel* pixels = order.pixels.data();
  std::vector<std::int32_t>& bucket_ends = order.level_ends;  // Not otherwise in use.
  bucket_ends.assign((range[1] >> shift) + 1, 0);
  counting_sort(
      count, bucket_ends, [=](auto i) { return (keys[i] - least) >> shift; },
      [=](auto i, auto place) { pixels[place] = {keys[i], i}; });
  std::int32_t begin = 0;
  for (const std::int32_t end : bucket_ends) {
    KeyedPixel* bucket = pixels + begin;
    const std::int32_t size = end - std::exchange(begin, end);
    if (std::ssize(order.spare_pixels) < size) resize_for_overwrite(order.spare_pixels, size);
    const KeyedPixel* sorted = radix_sort(bucket, order.spare_pixels.data(), size, order.counts);
    if (sorted != bucket) std::copy_n(sorted, size, bucket);
  }
}

template <class Key>
VIDGLEAN_KERNEL bool sort_keys(const Key* keys, std::int32_t count, std::int32_t* labels,
                               Order& order) {
  const auto range = range_of(count, [=](auto i) { return keys[i]; });
  if constexpr (sizeof(Key) > 1) {
    const std::uint32_t countable = std::clamp(count, 1 << 8, 1 << 16);
    if (range[1] >= countable) {
      list_pixels(keys, count, range, order);
      return false;
    }
  }
  const std::uint32_t least = order.least_key = range[0];
  resize_for_overwrite(order.labels, count);
  std::int32_t* sorted = order.labels.data();
  order.level_ends.assign(range[1] + 1, 0);
  counting_sort(
      count, order.level_ends, [=](auto i) { return keys[i] - least; },
      [=](auto i, auto place) { sorted[place] = std::exchange(labels[i], place); });
  return true;
}

}  // namespace

template <class Key>
bool sort_pixels(std::span<const Key> keys, std::span<std::int32_t> labels, Order& order) {
  return simd::run<sort_keys<Key>>(keys.data(), static_cast<std::int32_t>(keys.size()),
                                   labels.data(), order);
}

void sort_saddles(std::vector<Saddle>& saddles, Order& order) {
  resize_for_overwrite(order.spare_saddles, saddles.size());
  const Saddle* sorted =
      simd::run<radix_sort<Saddle>>(saddles.data(), order.spare_saddles.data(),
                                    static_cast<std::int32_t>(saddles.size()), order.counts);
  if (sorted != saddles.data()) saddles.swap(order.spare_saddles);
}

template bool sort_pixels(std::span<const std::uint8_t>, std::span<std::int32_t>, Order&);
template bool sort_pixels(std::span<const std::uint16_t>, std::span<std::int32_t>, Order&);
template bool sort_pixels(std::span<const std::uint32_t>, std::span<std::int32_t>, Order&);

}  // namespace vidglean::tree
