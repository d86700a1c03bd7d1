// The component tree: every connected component of every threshold of an image, nested.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <vector>

#include "vidglean/hierarchy.hpp"
#include "vidglean/image.hpp"

namespace vidglean {

template <class Pixel>
concept GreyLevel = std::same_as<Pixel, std::uint8_t> || std::same_as<Pixel, std::uint16_t> ||
                    std::same_as<Pixel, float>;

enum class Polarity {
  bright,  ///< Components of {pixel >= level}: the max-tree.
  dark,    ///< Components of {pixel <= level}: the min-tree.
};

struct TreeOptions {
  Polarity polarity = Polarity::bright;
  int connectivity = 4;  ///< 4 or 8 in an image, 6 or 26 in a volume.
};

/// One node per distinct component. The last node is the root, and its own parent.
template <GreyLevel Pixel>
struct ComponentTree : Hierarchy {
  Polarity polarity = Polarity::bright;
  std::vector<Pixel> level;  ///< The darkest pixel of a bright node, and the reverse.
};

/// Scratch memory. A loop that reuses it, and its result, stops allocating once they have grown.
/// It serves one thread at a time.
class Workspace {
 public:
  struct Buffers;

  Workspace();
  [[nodiscard]] Buffers& buffers() { return *buffers_; }

 private:
  std::unique_ptr<Buffers, void (*)(Buffers*)> buffers_;
};

/// Builds the tree in quasi-linear time (Najman and Couprie, 2004).
/// Throws std::invalid_argument for a NaN, a wrong connectivity, no pixels or over max_pixels.
template <GreyLevel Pixel>
void component_tree(ImageView<Pixel> image, TreeOptions options, Workspace& workspace,
                    ComponentTree<Pixel>& tree);

template <GreyLevel Pixel>
[[nodiscard]] ComponentTree<Pixel> component_tree(ImageView<Pixel> image,
                                                  TreeOptions options = {}) {
  Workspace workspace;
  ComponentTree<Pixel> tree;
  component_tree(image, options, workspace, tree);
  return tree;
}

/// The mean grey level of each node.
template <GreyLevel Pixel>
void means(const ComponentTree<Pixel>& tree, Workspace& workspace, std::vector<double>& result);

template <GreyLevel Pixel>
[[nodiscard]] std::vector<double> means(const ComponentTree<Pixel>& tree) {
  Workspace workspace;
  std::vector<double> result;
  means(tree, workspace, result);
  return result;
}

/// Two-sided stability (Roth, Donoser and Bischof, equation 4), where low is stable:
///
///     (area at threshold g - delta  -  area at threshold g + delta) / area at g
///
/// A node is the same region for all thresholds from its parent's level to its own; g is halfway.
/// Where it has split at g + delta, its largest piece counts. Signs are for a bright tree.
template <GreyLevel Pixel>
void stability(const ComponentTree<Pixel>& tree, double delta, Workspace& workspace,
               std::vector<double>& result);

template <GreyLevel Pixel>
[[nodiscard]] std::vector<double> stability(const ComponentTree<Pixel>& tree, double delta) {
  Workspace workspace;
  std::vector<double> result;
  stability(tree, delta, workspace, result);
  return result;
}

}  // namespace vidglean
