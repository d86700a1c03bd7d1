#include "vidglean/mser.hpp"

#include <algorithm>
#include <cstddef>
#include <span>

#include "parallel.hpp"
#include "require.hpp"
#include "tree/buffers.hpp"

namespace vidglean {
namespace {

void check(const MserOptions& options) {
  require(0 <= options.min_area && options.min_area <= options.max_area,
          "min_area must be from 0 to max_area");
  require(options.max_variation >= 0, "max_variation must not be negative");
  require(options.min_diversity >= 0 && options.min_diversity <= 1,
          "min_diversity must be from 0 to 1");
}

/// Lists the nodes that pass the limits and are local minima of `variation`.
void list_minima(const Hierarchy& tree, std::span<const double> variation,
                 const MserOptions& options, std::vector<Node>& largest_child,
                 std::vector<Node>& minima) {
  largest_child.assign(tree.size(), no_node);
  minima.clear();
  for (Node node = 0; node < tree.size() - 1; ++node) {
    const Node parent = tree.parent[node];
    const Node child = largest_child[node];
    const std::int32_t area = tree.area[node];
    if (area >= options.min_area && area <= options.max_area &&
        variation[node] <= std::min(options.max_variation, variation[parent]) &&
        (child == no_node || variation[node] < variation[child])) {
      minima.push_back(node);
    }
    // Of children with equal areas the more stable counts, whatever their order.
    Node& largest = largest_child[parent];
    if (largest == no_node || area > tree.area[largest] ||
        (area == tree.area[largest] && variation[node] < variation[largest])) {
      largest = node;
    }
  }
}

/// Gives each node the place in `chosen` of the smallest chosen node that holds it.
void map_to_chosen(const Hierarchy& tree, std::span<const Node> chosen, std::vector<Node>& place) {
  place.assign(tree.size(), no_node);
  for (std::size_t i = 0; i < chosen.size(); ++i) place[chosen[i]] = static_cast<Node>(i);
  for (Node node = tree.size() - 1; node >= 0; --node) {
    place[node] = place[place[node] == no_node ? tree.parent[node] : node];
  }
}

/// From the root down, sets each minimum against the nearest survivor around it. If they are nearly
/// the same size, the less stable one is removed.
void drop_near_duplicates(const Hierarchy& tree, std::span<const double> variation,
                          double min_diversity, Workspace::Buffers& buffers,
                          std::vector<Node>& minima) {
  map_to_chosen(tree, minima, buffers.region_of_node);
  auto& around = buffers.region_around;
  around.resize(minima.size());
  for (auto inner = static_cast<Node>(minima.size()) - 1; inner >= 0; --inner) {
    const Node node = minima[inner];
    Node outer = buffers.region_of_node[tree.parent[node]];
    while (outer != no_node && minima[outer] == no_node) outer = around[outer];
    around[inner] = outer;
    if (outer == no_node) continue;
    const double outer_area = tree.area[minima[outer]];
    if (outer_area - tree.area[node] < min_diversity * outer_area) {
      minima[variation[node] < variation[minima[outer]] ? outer : inner] = no_node;
    }
  }
  std::erase(minima, no_node);
}

}  // namespace

template <GreyLevel Pixel>
void mser(const ComponentTree<Pixel>& tree, const MserOptions& options, Workspace& workspace,
          Regions& regions) {
  check(options);
  auto& buffers = workspace.buffers();
  tree::measure_stability(tree, options.delta, buffers.stability);
  const std::span<const double> variation = buffers.stability.of_node;
  list_minima(tree, variation, options, buffers.largest_child, regions.node);
  drop_near_duplicates(tree, variation, options.min_diversity, buffers, regions.node);

  auto& region = buffers.region_of_node;
  map_to_chosen(tree, regions.node, region);
  const auto fill = [](auto& column, const std::vector<Node>& nodes, auto value_of) {
    column.resize(nodes.size());
    std::ranges::transform(nodes, column.begin(), value_of);
  };
  regions.shape = tree.shape;
  fill(regions.parent, regions.node, [&](Node node) { return region[tree.parent[node]]; });
  fill(regions.area, regions.node, [&](Node node) { return tree.area[node]; });
  fill(regions.level, regions.node, [&](Node node) { return tree.level[node]; });
  fill(regions.stability, regions.node, [&](Node node) { return variation[node]; });
  fill(regions.pixel_node, tree.pixel_node, [&](Node node) { return region[node]; });
}

template <GreyLevel Pixel>
BrightAndDark mser(ImageView<Pixel> image, const MserOptions& options, int connectivity,
                   int threads) {
  check(options);
  BrightAndDark result;
  parallel_for(2, threads, [&](std::ptrdiff_t begin, std::ptrdiff_t end) {
    Workspace workspace;
    ComponentTree<Pixel> tree;
    for (auto side = begin; side < end; ++side) {
      const Polarity polarity = side == 0 ? Polarity::bright : Polarity::dark;
      component_tree(image, {polarity, connectivity}, workspace, tree);
      mser(tree, options, workspace, side == 0 ? result.bright : result.dark);
    }
  });
  return result;
}

#define VIDGLEAN_INSTANTIATE(Pixel)                                                          \
  template void mser(const ComponentTree<Pixel>&, const MserOptions&, Workspace&, Regions&); \
  template BrightAndDark mser(ImageView<Pixel>, const MserOptions&, int, int);

VIDGLEAN_INSTANTIATE(std::uint8_t)
VIDGLEAN_INSTANTIATE(std::uint16_t)
VIDGLEAN_INSTANTIATE(float)

}  // namespace vidglean
