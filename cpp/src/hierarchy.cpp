#include "vidglean/hierarchy.hpp"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <numeric>
#include <stdexcept>

#include "memory.hpp"
#include "require.hpp"
#include "simd/dispatch.hpp"
#include "simd/loops.hpp"

namespace vidglean {
namespace {

/// Neighbouring pixels of one row that have the same node.
struct Run {
  std::int32_t x, y, z, length;
};

/// Calls use(node, run) for the runs that lie in a region.
template <class Use>
VIDGLEAN_KERNEL void for_each_run(const Hierarchy& regions, Use use) {
  const auto width = static_cast<std::int32_t>(regions.shape.width);
  const Node* row = regions.pixel_node.data();
  for (std::int32_t z = 0; z < regions.shape.depth; ++z) {
    for (std::int32_t y = 0; y < regions.shape.height; ++y, row += width) {
      simd::for_each_run(row, width, [&](Node node, std::int32_t x, std::int32_t length) {
        if (node != no_node) use(node, Run{x, y, z, length});
      });
    }
  }
}

/// Gives every node the feature of its own pixels, then merges children into parents.
template <class Feature, class Value>
VIDGLEAN_KERNEL void accumulate(const Hierarchy& regions, std::vector<Value>& result) {
  refill(result, regions.size(), Feature::empty);
  Value* values = result.data();
  for_each_run(regions,
               [=](Node node, Run run) { Feature::merge(values[node], Feature::of(run)); });
  for (Node node = 0; node < regions.size(); ++node) {
    if (regions.parent[node] > node) Feature::merge(values[regions.parent[node]], values[node]);
  }
}

/// A Box whose `extent` is, for now, its far corner.
struct Bounds {
  static constexpr std::int32_t beyond = std::numeric_limits<std::int32_t>::max();
  static constexpr Box empty{{beyond, beyond, beyond}, {}};

  static Box of(Run run) {
    return {{run.x, run.y, run.z}, {run.x + run.length, run.y + 1, run.z + 1}};
  }
  static void merge(Box& box, const Box& other) {
    for (int axis = 0; axis < 3; ++axis) {
      box.origin[axis] = std::min(box.origin[axis], other.origin[axis]);
      box.extent[axis] = std::max(box.extent[axis], other.extent[axis]);
    }
  }
};

Point middle(Run run) { return {run.x + (run.length - 1) / 2.0, 1.0 * run.y, 1.0 * run.z}; }

struct FirstMoments {
  static constexpr Point empty{};

  static Point of(Run run) {
    const auto [x, y, z] = middle(run);
    return {x * run.length, y * run.length, z * run.length};
  }
  static void merge(Point& sum, const Point& other) {
    for (int i = 0; i < 3; ++i) sum[i] += other[i];
  }
};

/// Adds the scatter of `count` points that lie at `at` about `centre`. Sums about the origin would
/// lose the digits of a small region far from it.
void add_scatter(Covariance& sum, const Point& at, const Point& centre, double count) {
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) sum[i][j] += (at[i] - centre[i]) * (at[j] - centre[j]) * count;
  }
}

VIDGLEAN_KERNEL void measure_covariances(const Hierarchy& regions, const Point* centre,
                                         Covariance* sums) {
  for_each_run(regions, [=](Node node, Run run) {
    const double length = run.length;
    add_scatter(sums[node], middle(run), centre[node], length);
    sums[node][0][0] += (length * length - 1) * length / 12;  // The spread within the run.
  });
  for (Node node = 0; node < regions.size(); ++node) {
    if (const Node parent = regions.parent[node]; parent > node) {
      add_scatter(sums[parent], centre[node], centre[parent], regions.area[node]);
      for (int i = 0; i < 3; ++i) FirstMoments::merge(sums[parent][i], sums[node][i]);
    }
    for (Point& row : sums[node]) {
      for (double& sum : row) sum /= regions.area[node];
    }
  }
}

/// Each list is filled from its end: first with the lists of children, then with own pixels.
VIDGLEAN_KERNEL void list_pixels(const Hierarchy& regions, PixelLists& lists) {
  resize_for_overwrite(lists.start, regions.size());
  std::int32_t* free_end = lists.start.data();
  std::int32_t total = 0;
  for (Node node = regions.size() - 1; node >= 0; --node) {
    if (const Node parent = regions.parent[node]; parent > node) {
      free_end[node] = free_end[parent];
      free_end[parent] -= regions.area[node];
    } else {
      free_end[node] = total += regions.area[node];
    }
  }
  resize_for_overwrite(lists.pixels, total);
  const Shape shape = regions.shape;
  for_each_run(regions, [&](Node node, Run run) {
    const auto first = lists.pixels.begin() + (free_end[node] -= run.length);
    std::iota(first, first + run.length,
              static_cast<std::int32_t>((run.z * shape.height + run.y) * shape.width + run.x));
  });
}

std::array<std::int32_t, 3> extent(Shape shape) {
  return {static_cast<std::int32_t>(shape.width), static_cast<std::int32_t>(shape.height),
          static_cast<std::int32_t>(shape.depth)};
}

}  // namespace

void boxes(const Hierarchy& regions, std::vector<Box>& result) {
  simd::run<accumulate<Bounds, Box>>(regions, result);
  for (Box& box : result) {
    for (int axis = 0; axis < 3; ++axis) box.extent[axis] -= box.origin[axis];
  }
}

void centroids(const Hierarchy& regions, std::vector<Point>& result) {
  simd::run<accumulate<FirstMoments, Point>>(regions, result);
  for (Node node = 0; node < regions.size(); ++node) {
    for (double& sum : result[node]) sum /= regions.area[node];
  }
}

void covariances(const Hierarchy& regions, std::span<const Point> centroids,
                 std::vector<Covariance>& result) {
  require(centroids.size() == regions.parent.size(), "there must be one centroid for each region");
  refill(result, regions.size(), Covariance{});
  simd::run<measure_covariances>(regions, centroids.data(), result.data());
}

std::vector<Box> boxes(const Hierarchy& regions) {
  std::vector<Box> result;
  boxes(regions, result);
  return result;
}

std::vector<Point> centroids(const Hierarchy& regions) {
  std::vector<Point> result;
  centroids(regions, result);
  return result;
}

std::vector<Covariance> covariances(const Hierarchy& regions) {
  std::vector<Covariance> result;
  covariances(regions, centroids(regions), result);
  return result;
}

void pixel_lists(const Hierarchy& regions, PixelLists& result) {
  simd::run<list_pixels>(regions, result);
}

std::vector<std::uint8_t> mask(const Hierarchy& regions, Node node, Box window) {
  if (node < 0 || node >= regions.size()) throw std::out_of_range("there is no such node");
  const auto limit = extent(regions.shape);
  for (int axis = 0; axis < 3; ++axis) {
    if (window.origin[axis] < 0 || window.extent[axis] < 0 ||
        window.extent[axis] > limit[axis] - window.origin[axis]) {
      throw std::out_of_range("the window leaves the image");
    }
  }

  // Shifted by one for no_node. Nodes after `node` cannot be inside it, and share the last entry.
  std::vector<std::uint8_t> inside(node + 3);
  const auto entry = [node](Node other) { return std::min(other, node + 1) + 1; };
  inside[entry(node)] = 1;
  for (Node other = node - 1; other >= 0; --other) {
    inside[entry(other)] = inside[entry(regions.parent[other])];
  }

  const auto [left, top, front] = window.origin;
  const auto [width, height, depth] = window.extent;
  const ImageView<Node> nodes{regions.pixel_node.data(), regions.shape};
  std::vector<std::uint8_t> result(Shape{width, height, depth}.size());
  auto out = result.begin();
  for (std::int32_t z = front; z < front + depth; ++z) {
    for (std::int32_t y = top; y < top + height; ++y) {
      const Node* row = nodes.row(y, z) + left;
      out = std::transform(row, row + width, out, [&](Node at) { return inside[entry(at)]; });
    }
  }
  return result;
}

std::vector<std::uint8_t> mask(const Hierarchy& regions, Node node) {
  return mask(regions, node, {{0, 0, 0}, extent(regions.shape)});
}

}  // namespace vidglean
