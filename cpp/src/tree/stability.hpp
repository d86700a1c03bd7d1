// Two-sided stability, as component_tree.hpp defines it.
#pragma once

#include <cstdint>
#include <vector>

#include "vidglean/component_tree.hpp"

namespace vidglean::tree {

struct Stability {
  std::vector<double> of_node;

  struct Ancestry {
    double height;     ///< The level, with the sign that makes it fall towards the root.
    double threshold;  ///< Halfway to the parent's height.
    Node parent;
    Node jump;  ///< An ancestor, placed so that any other is a logarithmic number of steps away.
    std::int32_t depth;
    std::int32_t inner_area;
  };
  std::vector<Ancestry> ancestry;
};

template <class Pixel>
void measure_stability(const ComponentTree<Pixel>& tree, double delta, Stability& stability);

}  // namespace vidglean::tree
