// Maximally stable extremal regions: the nodes of a component tree where stability() is least.
#pragma once

#include <cstdint>
#include <vector>

#include "vidglean/component_tree.hpp"

namespace vidglean {

struct MserOptions {
  double delta = 5;  ///< In grey levels; see stability().
  std::int64_t min_area = 60;
  std::int64_t max_area = 14400;
  double max_variation = 0.2;  ///< The highest stability() that a region may have.
  /// Of two nested regions whose areas differ by less than this share of the larger, only the more
  /// stable stays.
  double min_diversity = 0;
};

/// The regions of one polarity. `parent` and `pixel_node` are no_node outside all regions.
struct Regions : Hierarchy {
  std::vector<Node> node;  ///< In the tree that the regions came from.
  std::vector<double> level;
  std::vector<double> stability;
};

/// A region is a node, other than the root, that is at least as stable as its parent and more
/// stable than its largest child. Throws std::invalid_argument for options out of range.
template <GreyLevel Pixel>
void mser(const ComponentTree<Pixel>& tree, const MserOptions& options, Workspace& workspace,
          Regions& regions);

struct BrightAndDark {
  Regions bright;
  Regions dark;
};

/// The regions of both polarities, on a thread each if `threads` is 2 or more.
template <GreyLevel Pixel>
void mser(ImageView<Pixel> image, const MserOptions& options, Workspace& workspace,
          BrightAndDark& regions, int connectivity = 4, int threads = 1);

template <GreyLevel Pixel>
[[nodiscard]] BrightAndDark mser(ImageView<Pixel> image, const MserOptions& options = {},
                                 int connectivity = 4, int threads = 1) {
  Workspace workspace;
  BrightAndDark regions;
  mser(image, options, workspace, regions, connectivity, threads);
  return regions;
}

}  // namespace vidglean
