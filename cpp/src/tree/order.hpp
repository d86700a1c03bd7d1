// Step 3 of the tree: sort the pixels and the saddles by key.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tree/basins.hpp"

namespace vidglean::tree {

struct Item {
  std::uint32_t key;
  std::int32_t index;
};

struct Order {
  std::vector<Item> levels;  ///< The keys that occur, rising, each with the end of its pixels.
  std::vector<std::int32_t> labels;  ///< Of the pixels, sorted. The caller sets its size.

  std::vector<std::int32_t> counts;
  std::vector<Item> pixels;
  std::vector<Saddle> spare_saddles;
};

/// Moves each pixel's label to its place in `order`, and leaves that place in `labels`.
template <class Key>
void sort_pixels(std::span<const Key> keys, std::span<std::int32_t> labels, Order& order);

void sort_saddles(std::vector<Saddle>& saddles, Order& order);

}  // namespace vidglean::tree
