#include "vidglean/mser.hpp"

#include <algorithm>
#include <cstddef>
#include <span>

#include "memory.hpp"
#include "parallel.hpp"
#include "require.hpp"
#include "simd/loops.hpp"
#include "tree/buffers.hpp"

namespace vidglean {
namespace {

void check(const MserOptions& options) {
  tree::check_delta(options.delta);
  require(0 <= options.min_area && options.min_area <= options.max_area,
          "min_area must be from 0 to max_area");
  require(options.max_variation >= 0, "max_variation must not be negative");
  require(options.min_diversity >= 0 && options.min_diversity <= 1,
          "min_diversity must be from 0 to 1");
}

/// Lists the nodes that pass the limits and are local minima of stability.
void list_minima(const Hierarchy& tree, const tree::Stability& stability,
                 const MserOptions& options, std::vector<Node>& largest_child,
                 std::vector<Node>& minima) {
  const std::span<const double> variation = stability.of_node;
  refill(largest_child, tree.size(), no_node);
  minima.clear();
  for (const Node node : stability.measured) {
    const Node parent = tree.parent[node];
    if (parent == node) break;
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
  refill(place, tree.size(), no_node);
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
  map_to_chosen(tree, minima, buffers.per_node);
  auto& around = buffers.region_around;
  around.resize(minima.size());
  for (auto inner = static_cast<Node>(minima.size()) - 1; inner >= 0; --inner) {
    const Node node = minima[inner];
    Node outer = buffers.per_node[tree.parent[node]];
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

/// Fills all of `regions` but its pixel_node, and returns the region of each node.
template <class Pixel>
std::span<const Node> choose(const ComponentTree<Pixel>& tree, const MserOptions& options,
                             Workspace::Buffers& buffers, Regions& regions) {
  tree::measure_stability(tree, options.delta, options.min_area, buffers.stability);
  const std::span<const double> variation = buffers.stability.of_node;
  list_minima(tree, buffers.stability, options, buffers.per_node, regions.node);
  if (options.min_diversity > 0) {
    drop_near_duplicates(tree, variation, options.min_diversity, buffers, regions.node);
  }

  auto& region = buffers.per_node;
  map_to_chosen(tree, regions.node, region);
  const auto fill = [&](auto& column, auto value_of) {
    resize_for_overwrite(column, regions.node.size());
    std::ranges::transform(regions.node, column.begin(), value_of);
  };
  regions.shape = tree.shape;
  fill(regions.parent, [&](Node node) { return region[tree.parent[node]]; });
  fill(regions.area, [&](Node node) { return tree.area[node]; });
  fill(regions.level, [&](Node node) { return tree.level[node]; });
  fill(regions.stability, [&](Node node) { return variation[node]; });
  return region;
}

template <class Pixel>
void one_polarity(ImageView<Pixel> image, TreeOptions tree_options, const MserOptions& options,
                  Workspace& workspace, Regions& regions) {
  auto& tree = std::get<ComponentTree<Pixel>>(workspace.buffers().trees);
  tree.pixel_node.swap(regions.pixel_node);  // The tree borrows the largest array.
  component_tree(image, tree_options, workspace, tree);
  tree.pixel_node.swap(regions.pixel_node);
  const auto region = choose(tree, options, workspace.buffers(), regions);
  simd::look_up(region.data(), regions.pixel_node);
}

}  // namespace

template <GreyLevel Pixel>
void mser(const ComponentTree<Pixel>& tree, const MserOptions& options, Workspace& workspace,
          Regions& regions) {
  check(options);
  const auto region = choose(tree, options, workspace.buffers(), regions);
  resize_for_overwrite(regions.pixel_node, tree.pixel_node.size());
  std::ranges::transform(tree.pixel_node, regions.pixel_node.begin(),
                         [=](Node node) { return region[node]; });
}

template <GreyLevel Pixel>
void mser(ImageView<Pixel> image, const MserOptions& options, Workspace& workspace,
          BrightAndDark& regions, int connectivity, int threads) {
  check(options);
  parallel_for(2, threads, [&](std::ptrdiff_t begin, std::ptrdiff_t end) {
    auto& second = workspace.buffers().of_second_thread;
    if (begin > 0 && !second) second.emplace();
    Workspace& own = begin > 0 && second ? *second : workspace;
    if (begin == 0)
      one_polarity(image, {Polarity::bright, connectivity}, options, own, regions.bright);
    if (end == 2) one_polarity(image, {Polarity::dark, connectivity}, options, own, regions.dark);
  });
}

#define VIDGLEAN_INSTANTIATE(Pixel)                                                          \
  template void mser(const ComponentTree<Pixel>&, const MserOptions&, Workspace&, Regions&); \
  template void mser(ImageView<Pixel>, const MserOptions&, Workspace&, BrightAndDark&, int, int);

VIDGLEAN_INSTANTIATE(std::uint8_t)
VIDGLEAN_INSTANTIATE(std::uint16_t)
VIDGLEAN_INSTANTIATE(float)

}  // namespace vidglean
