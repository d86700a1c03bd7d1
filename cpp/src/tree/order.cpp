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

/// Calls put(i, place) with the place of each of `count` items in a stable sort by digit(i).
/// `next` has a zero for each value of a digit, and is left with the end of each.
template <class Digit, class Put>
VIDGLEAN_KERNEL void counting_sort(std::int32_t count, std::span<std::int32_t> next, Digit digit,
                                   Put put) {
  simd::load_ahead(count, digit, [=](auto /*i*/, auto value) { ++next[value]; });
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0);
  constexpr std::int32_t chunk = 256;
  std::array<std::int32_t, chunk> places{};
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

template <class Item>
VIDGLEAN_KERNEL void radix_sort(std::vector<Item>& items, std::vector<Item>& spare,
                                std::vector<std::int32_t>& counts) {
  const auto count = static_cast<std::int32_t>(items.size());
  if (count == 0) return;
  const auto range = range_of(count, [&](auto i) { return items[i].key; });
  const auto bits = static_cast<unsigned>(std::bit_width(range[1] | 1U));
  constexpr unsigned widest_digit = 11;  // More streams than this would not stay in cache.
  const unsigned passes = (bits + widest_digit - 1) / widest_digit;
  const unsigned digit_bits = (bits + passes - 1) / passes;
  const std::uint32_t least = range[0];
  const std::uint32_t mask = (1U << digit_bits) - 1;
  resize_for_overwrite(spare, count);
  for (unsigned shift = 0; shift < bits; shift += digit_bits) {
    counts.assign(mask + 1, 0);
    const Item* from = items.data();
    Item* to = spare.data();
    counting_sort(
        count, counts, [=](auto i) { return (from[i].key - least) >> shift & mask; },
        [=](auto i, auto place) { to[place] = from[i]; });
    items.swap(spare);
  }
}

/// For keys that are few enough to count.
template <class Key>
VIDGLEAN_KERNEL void sort_dense(const Key* keys, std::int32_t count,
                                std::array<std::uint32_t, 2> range, std::int32_t* labels,
                                Order& order) {
  const std::uint32_t least = range[0];
  std::int32_t* sorted = order.labels.data();
  order.counts.assign(range[1] + 1, 0);
  counting_sort(
      count, order.counts, [=](auto i) { return keys[i] - least; },
      [=](auto i, auto place) { sorted[place] = std::exchange(labels[i], place); });
  order.levels.clear();
  for (std::int32_t end = 0, value = 0; end < count; ++value) {
    if (order.counts[value] > end) order.levels.push_back({least + value, order.counts[value]});
    end = order.counts[value];
  }
}

template <class Key>
VIDGLEAN_KERNEL void sort_sparse(const Key* keys, std::int32_t count, std::int32_t* labels,
                                 Order& order) {
  resize_for_overwrite(order.pixels, count);
  for (std::int32_t pixel = 0; pixel < count; ++pixel) order.pixels[pixel] = {keys[pixel], pixel};
  radix_sort(order.pixels, order.levels, order.counts);  // Not yet in use, so spare.
  const Item* items = order.pixels.data();
  std::int32_t* sorted = order.labels.data();
  constexpr std::int32_t ahead = 32;
  for (std::int32_t place = 0; place < count; ++place) {
    prefetch(&labels[items[std::min(place + ahead, count - 1)].index]);
    sorted[place] = std::exchange(labels[items[place].index], place);
  }

  resize_for_overwrite(order.levels, count);
  std::int32_t last = 0;
  std::uint32_t previous = items[0].key;
  simd::load_ahead(
      count, [=](auto place) { return items[place].key; },
      [&](auto place, auto key) {
        last += key != std::exchange(previous, key);
        order.levels[last] = {key, place + 1};
      });
  order.levels.resize(last + 1);
}

template <class Key>
VIDGLEAN_KERNEL void sort_keys(const Key* keys, std::int32_t count, std::int32_t* labels,
                               Order& order) {
  const auto range = range_of(count, [=](auto i) { return keys[i]; });
  const std::uint32_t countable = std::clamp(count, 1 << 8, 1 << 16);
  if (range[1] < countable) {
    sort_dense(keys, count, range, labels, order);
  } else if constexpr (sizeof(Key) > 1) {
    sort_sparse(keys, count, labels, order);
  }
}

}  // namespace

template <class Key>
void sort_pixels(std::span<const Key> keys, std::span<std::int32_t> labels, Order& order) {
  simd::run<sort_keys<Key>>(keys.data(), static_cast<std::int32_t>(keys.size()), labels.data(),
                            order);
}

void sort_saddles(std::vector<Saddle>& saddles, Order& order) {
  simd::run<radix_sort<Saddle>>(saddles, order.spare_saddles, order.counts);
}

template void sort_pixels(std::span<const std::uint8_t>, std::span<std::int32_t>, Order&);
template void sort_pixels(std::span<const std::uint16_t>, std::span<std::int32_t>, Order&);
template void sort_pixels(std::span<const std::uint32_t>, std::span<std::int32_t>, Order&);

}  // namespace vidglean::tree
