// Step 4 of the tree: Najman and Couprie's algorithm on the graph of basins and saddles. Sweep the
// levels from the most extreme, unite the components that meet, and give a new node to each
// component that gains pixels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "memory.hpp"
#include "tree/keys.hpp"
#include "tree/neighbourhood.hpp"
#include "vidglean/component_tree.hpp"

namespace vidglean::tree {

/// Basins that have met so far in the sweep.
struct Component {
  Node top = no_node;  ///< Its latest node.
  std::int32_t area = 0;
};

/// Makes the nodes of the graph in `buffers.basins`, whose pixels have these `keys`, and replaces
/// each pixel's label, its basin, by its node.
template <class Pixel>
void sweep_graph(std::span<const Key<Pixel>> keys, KeyCode<Pixel> code, std::span<Node> labels,
                 Workspace::Buffers& buffers, ComponentTree<Pixel>& tree);

/// As above, with the steps before it.
template <class Pixel>
void sweep_image(ImageView<Pixel> image, KeyCode<Pixel> code, const Neighbourhood& around,
                 std::span<Node> labels, Workspace::Buffers& buffers, ComponentTree<Pixel>& tree);

template <class Pixel>
void reserve(ComponentTree<Pixel>& tree, std::size_t nodes) {
  make_room(tree.parent, nodes);
  make_room(tree.area, nodes);
  make_room(tree.level, nodes);
}

template <class Pixel>
void resize(ComponentTree<Pixel>& tree, std::size_t nodes) {
  reserve(tree, nodes);
  tree.parent.resize(nodes);
  tree.area.resize(nodes);
  tree.level.resize(nodes);
}

}  // namespace vidglean::tree
