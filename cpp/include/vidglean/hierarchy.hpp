// Nested regions of an image, and their geometry.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "vidglean/image.hpp"

namespace vidglean {

/// An index into the arrays of a Hierarchy.
using Node = std::int32_t;
inline constexpr Node no_node = -1;

/// Regions that are nested or disjoint, as flat arrays. A child comes before its parent.
struct Hierarchy {
  Shape shape;
  std::vector<Node> parent;        ///< An outermost region has itself, or no_node.
  std::vector<std::int32_t> area;  ///< In pixels, descendants included.
  std::vector<Node> pixel_node;    ///< Packed like the image: the smallest region at each pixel.

  [[nodiscard]] Node size() const { return static_cast<Node>(parent.size()); }
};

struct Box {
  std::array<std::int32_t, 3> origin;  ///< x, y, z
  std::array<std::int32_t, 3> extent;  ///< width, height, depth
};

using Point = std::array<double, 3>;      ///< x, y, z; a pixel lies at its index.
using Covariance = std::array<Point, 3>;  ///< Of the positions of a region's pixels.

// Each takes one pass over the pixels, then merges every child into its parent. The forms that fill
// a `result` allocate only to make it larger.
void boxes(const Hierarchy& regions, std::vector<Box>& result);
void centroids(const Hierarchy& regions, std::vector<Point>& result);
/// Throws std::invalid_argument unless there is a centroid for each region.
void covariances(const Hierarchy& regions, std::span<const Point> centroids,
                 std::vector<Covariance>& result);

[[nodiscard]] std::vector<Box> boxes(const Hierarchy& regions);
[[nodiscard]] std::vector<Point> centroids(const Hierarchy& regions);
[[nodiscard]] std::vector<Covariance> covariances(const Hierarchy& regions);

/// Region `i` has the `area[i]` pixels from `pixels[start[i]]` on. Nested regions share them.
struct PixelLists {
  std::vector<std::int32_t> start;
  std::vector<std::int32_t> pixels;  ///< Indices into the packed image.
};

/// The pixels of all regions, in one pass.
void pixel_lists(const Hierarchy& regions, PixelLists& result);

/// The pixels of `window`, packed, as 1 inside `node` and 0 outside.
/// Throws std::out_of_range for an unknown node, or a window that leaves the image.
[[nodiscard]] std::vector<std::uint8_t> mask(const Hierarchy& regions, Node node, Box window);

/// As above, for the whole image.
[[nodiscard]] std::vector<std::uint8_t> mask(const Hierarchy& regions, Node node);

}  // namespace vidglean
