// Step 2 of the tree: shrink the pixel graph, since union-find over all pixels is slow.
//
// A pixel is *above* another if its key is lower, or equal and it comes earlier. A *peak* has no
// neighbour above it. Every other pixel climbs to a peak, and so lies in that peak's component at
// its own level: it belongs to the peak's *basin*. Only at a *saddle*, where the neighbours above
// are not joined within the 3x3 window, can components meet.
#pragma once

#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "tree/neighbourhood.hpp"
#include "vidglean/image.hpp"

namespace vidglean::tree {

/// Two basins that are one component from `key` on.
struct Saddle {
  std::uint32_t key;
  std::int32_t first, second;
};

struct Basins {
  std::int32_t count = 0;
  std::vector<Saddle> saddles;

  /// For each pixel, a bit for each neighbour above it that no bypass joins to another.
  std::tuple<std::vector<std::uint8_t>, std::vector<std::uint32_t>> climbs;
};

/// Fills `basins`, and writes each pixel's basin to `of_pixel`. `scratch` is as long.
template <class Key>
void find_basins(std::span<const Key> keys, Shape shape, const Neighbourhood& around,
                 std::span<std::int32_t> of_pixel, std::span<std::int32_t> scratch, Basins& basins);

}  // namespace vidglean::tree
