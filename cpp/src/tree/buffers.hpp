// What a Workspace holds.
#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include "disjoint_sets.hpp"
#include "tree/basins.hpp"
#include "tree/order.hpp"
#include "tree/stability.hpp"
#include "tree/strips.hpp"
#include "tree/sweep.hpp"
#include "vidglean/component_tree.hpp"

namespace vidglean {

struct Workspace::Buffers {
  std::tuple<std::vector<std::uint8_t>, std::vector<std::uint16_t>, std::vector<std::uint32_t>>
      keys;
  tree::Basins basins;
  tree::Order order;
  tree::Strips strips;

  DisjointSets basin_sets;
  std::vector<tree::Component> components;  ///< Each at its root basin.

  tree::Stability stability;
  std::vector<std::int32_t> per_node;  ///< For any one pass over a tree.
  std::vector<Node> region_around;

  // For mser() of an image.
  std::tuple<ComponentTree<std::uint8_t>, ComponentTree<std::uint16_t>, ComponentTree<float>> trees;
  std::optional<Workspace> of_second_thread;
};

}  // namespace vidglean
