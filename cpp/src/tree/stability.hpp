// Two-sided stability, as component_tree.hpp defines it.
#pragma once

#include <cstdint>
#include <vector>

#include "vidglean/component_tree.hpp"

namespace vidglean::tree {

struct Stability {
  std::vector<Node> measured;   ///< The nodes that have a value, rising.
  std::vector<double> of_node;  ///< Undefined for the others.

  std::vector<std::int32_t> inner_area, depth;
  /// An ancestor of each node, placed so that any other is a logarithmic number of steps away.
  /// Empty until a climb is long.
  std::vector<Node> jump;
};

/// Throws std::invalid_argument unless it is positive and finite.
void check_delta(double delta);

/// Measures the nodes whose parent has at least `parent_area` pixels.
template <class Pixel>
void measure_stability(const ComponentTree<Pixel>& tree, double delta, std::int64_t parent_area,
                       Stability& stability);

}  // namespace vidglean::tree
