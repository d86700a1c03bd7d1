#include "vidglean/hierarchy.hpp"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <stdexcept>

namespace vidglean {
namespace {

/// Neighbouring pixels of one row that have the same node.
struct Run {
  std::int32_t x, y, z, length;
};

/// Gives every node the Feature of its own pixels, then merges children into parents, in the order
/// in which the tree united them.
template <class Feature>
std::vector<Feature> accumulate(const Hierarchy& regions) {
  std::vector<Feature> features(regions.size());
  const auto width = static_cast<std::int32_t>(regions.shape.width);
  std::vector<std::int32_t> starts(width + 1);
  const Node* row = regions.pixel_node.data();
  for (std::int32_t z = 0; z < regions.shape.depth; ++z) {
    for (std::int32_t y = 0; y < regions.shape.height; ++y, row += width) {
      // Listing the runs first needs no branch, which their uneven lengths would defeat.
      std::int32_t runs = 1;
      for (std::int32_t x = 1; x < width; ++x) {
        starts[runs] = x;
        runs += row[x] != row[x - 1];
      }
      starts[runs] = width;
      for (std::int32_t run = 0; run < runs; ++run) {
        const std::int32_t x = starts[run];
        if (row[x] != no_node) features[row[x]].add({x, y, z, starts[run + 1] - x});
      }
    }
  }
  for (Node node = 0; node < regions.size(); ++node) {
    if (regions.parent[node] > node) features[regions.parent[node]].merge(features[node]);
  }
  return features;
}

struct Bounds {
  static constexpr std::int32_t far = std::numeric_limits<std::int32_t>::max();
  std::array<std::int32_t, 3> first{far, far, far};
  std::array<std::int32_t, 3> last{};

  void add(Run run) { merge({{run.x, run.y, run.z}, {run.x + run.length - 1, run.y, run.z}}); }
  void merge(const Bounds& other) {
    for (int axis = 0; axis < 3; ++axis) {
      first[axis] = std::min(first[axis], other.first[axis]);
      last[axis] = std::max(last[axis], other.last[axis]);
    }
  }
};

Point middle(Run run) { return {run.x + (run.length - 1) / 2.0, 1.0 * run.y, 1.0 * run.z}; }

struct FirstMoments {
  Point sum{};

  void add(Run run) {
    const Point at = middle(run);
    for (int i = 0; i < 3; ++i) sum[i] += at[i] * run.length;
  }
  void merge(const FirstMoments& other) {
    for (int i = 0; i < 3; ++i) sum[i] += other.sum[i];
  }
};

struct SecondMoments {
  Covariance sum{};

  void add(Run run) {
    const Point at = middle(run);
    const double length = run.length;
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) sum[i][j] += at[i] * at[j] * length;
    }
    sum[0][0] += (length * length - 1) * length / 12;  // The spread within the run.
  }
  void merge(const SecondMoments& other) {
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) sum[i][j] += other.sum[i][j];
    }
  }
};

std::array<std::int32_t, 3> extent(Shape shape) {
  return {static_cast<std::int32_t>(shape.width), static_cast<std::int32_t>(shape.height),
          static_cast<std::int32_t>(shape.depth)};
}

}  // namespace

std::vector<Box> boxes(const Hierarchy& regions) {
  std::vector<Box> result;
  result.reserve(regions.size());
  for (const auto& [first, last] : accumulate<Bounds>(regions)) {
    result.push_back(
        {first, {last[0] - first[0] + 1, last[1] - first[1] + 1, last[2] - first[2] + 1}});
  }
  return result;
}

std::vector<Point> centroids(const Hierarchy& regions) {
  const auto moments = accumulate<FirstMoments>(regions);
  std::vector<Point> result(regions.size());
  for (Node node = 0; node < regions.size(); ++node) {
    for (int i = 0; i < 3; ++i) result[node][i] = moments[node].sum[i] / regions.area[node];
  }
  return result;
}

std::vector<Covariance> covariances(const Hierarchy& regions) {
  const auto centre = centroids(regions);
  const auto moments = accumulate<SecondMoments>(regions);
  std::vector<Covariance> result(regions.size());
  for (Node node = 0; node < regions.size(); ++node) {
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) {
        result[node][i][j] =
            moments[node].sum[i][j] / regions.area[node] - centre[node][i] * centre[node][j];
      }
    }
  }
  return result;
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
