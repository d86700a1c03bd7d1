// What a Workspace holds.
#pragma once

#include <array>
#include <cstdint>
#include <tuple>
#include <vector>

#include "disjoint_sets.hpp"
#include "tree/basins.hpp"
#include "tree/ranks.hpp"
#include "tree/stability.hpp"
#include "vidglean/component_tree.hpp"

namespace vidglean {

struct Workspace::Buffers {
  std::tuple<tree::Ranks<std::uint8_t>, tree::Ranks<std::uint16_t>, tree::Ranks<float>> ranks;
  tree::Basins basins;

  // Sorted by rank, with the end of each rank's stretch.
  std::vector<std::int32_t> pixels, pixels_end;
  std::vector<std::array<std::int32_t, 2>> saddles;
  std::vector<std::int32_t> saddles_end;

  DisjointSets components;     ///< Of basins.
  std::vector<Node> top_node;  ///< Of each component, at its root basin.
  std::vector<std::int32_t> absorbed;

  tree::Stability stability;
  std::vector<Node> largest_child, region_of_node, region_around;
};

}  // namespace vidglean
