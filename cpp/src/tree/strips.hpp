// A large 8-bit image is swept in strips that fit the cache, which also bounds the scratch memory.
//
// A strip's node that does not reach a seam between strips is a node of the whole image as it
// stands. The others are *open*. They become the pixels of a small graph, with edges to their
// parents and across the seams, and one more sweep gives the top of the tree. With more than 256
// levels most nodes would be open, so deeper images are swept whole.
#pragma once

#include <cstdint>
#include <vector>

#include "tree/basins.hpp"
#include "tree/keys.hpp"
#include "tree/neighbourhood.hpp"
#include "vidglean/component_tree.hpp"

namespace vidglean::tree {

struct Strips {
  ComponentTree<std::uint8_t> piece;  ///< Of one strip, and at last of the open nodes.
  /// For each node of the piece: its number in the whole tree or, inverted, among the open nodes.
  std::vector<Node> name;

  struct Open {
    std::vector<std::uint8_t> key;
    std::vector<std::int32_t> own_area;  ///< Without that of its open children.
    std::vector<std::int32_t> label;     ///< First the basin, then the node in the piece.
    std::vector<Saddle> saddles;
    std::int32_t basins = 0;
  } open;
};

/// As sweep_image(), with `tree.pixel_node` for the labels.
void sweep_strips(ImageView<std::uint8_t> image, KeyCode<std::uint8_t> code,
                  const Neighbourhood& around, Workspace::Buffers& buffers,
                  ComponentTree<std::uint8_t>& tree);

}  // namespace vidglean::tree
