// Step 3 of the tree: sort the pixels and the saddles by key.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tree/basins.hpp"

namespace vidglean::tree {

struct KeyedPixel {
  std::uint32_t key;
  std::int32_t index;
};

/// Keys that are few enough to count give *levels*. Others, as in a float image, are nearly all
/// different, and give a list of pixels.
struct Order {
  std::uint32_t least_key = 0;
  std::vector<std::int32_t> level_ends;  ///< In `labels`, for each key from the least.
  std::vector<std::int32_t> labels;      ///< Of the pixels, level after level.

  std::vector<KeyedPixel> pixels;

  std::vector<std::int32_t> counts;
  std::vector<KeyedPixel> spare_pixels;
  std::vector<Saddle> spare_saddles;
};

/// If the keys make levels, moves each pixel's label to its place in `order.labels`, leaves that
/// place in `labels` and returns true. Otherwise fills `order.pixels`.
template <class Key>
[[nodiscard]] bool sort_pixels(std::span<const Key> keys, std::span<std::int32_t> labels,
                               Order& order);

void sort_saddles(std::vector<Saddle>& saddles, Order& order);

}  // namespace vidglean::tree
