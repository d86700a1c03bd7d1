// Najman and Couprie's algorithm on the graph of basins and saddles (see tree/basins.hpp): sweep
// the levels from the most extreme, unite the components that meet, and give a new node to each
// component that gains pixels.
#include "vidglean/component_tree.hpp"

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>

#include "memory.hpp"
#include "require.hpp"
#include "simd/dispatch.hpp"
#include "simd/loops.hpp"
#include "tree/buffers.hpp"
#include "tree/keys.hpp"

namespace vidglean {
namespace {

using Buffers = Workspace::Buffers;

void check(const void* data, Shape shape, int connectivity) {
  require(shape.width > 0 && shape.height > 0 && shape.depth > 0, "the image has no pixels");
  require(data != nullptr, "the image's data is null");
  require(shape.width <= max_pixels / shape.height / shape.depth,
          "the image has more than 2^29 pixels");
  require(shape.depth == 1 || connectivity == 6 || connectivity == 26,
          "connectivity must be 6 or 26 for a volume");
}

/// Gives the component at `root` more pixels of the level whose nodes are [first, next), and
/// returns its node.
VIDGLEAN_KERNEL Node grow(std::int32_t root, std::int32_t pixels, Node first, Node& next,
                          Node* top_node, Hierarchy& tree) {
  const Node top = top_node[root];
  const Node is_new = -static_cast<Node>(top < first);  // Masks, where a branch would be a guess.
  const Node node = (next & is_new) | (top & ~is_new);
  next -= is_new;
  // For a node that is not new, this makes it its own parent until it gets one.
  tree.parent[top + ((node + 1) & -static_cast<Node>(top == no_node))] = node;
  tree.area[node] += pixels;
  return top_node[root] = node;
}

/// Replaces the basin of each pixel of one level by its node. Nodes are numbered from `first`;
/// returns the number after the last.
VIDGLEAN_KERNEL Node assign_nodes(std::int32_t* labels, std::int32_t count, Node first,
                                  Buffers& buffers, Hierarchy& tree) {
  Node* top_node = buffers.top_node.data();
  Node next = first;
  if (count == 1) {  // As for most levels of a float image.
    *labels = grow(buffers.components.find(*labels), 1, first, next, top_node, tree);
    return next;
  }
  for (std::int32_t i = 0; i < count; ++i) labels[i] = buffers.components.find(labels[i]);
  simd::for_each_run(labels, count, [&](auto root, auto /*start*/, auto length) {
    grow(root, length, first, next, top_node, tree);
  });
  for (std::int32_t i = 0; i < count; ++i) labels[i] = top_node[labels[i]];
  return next;
}

template <class Pixel>
void resize(ComponentTree<Pixel>& tree, std::size_t nodes) {
  make_room(tree.parent, nodes);
  make_room(tree.area, nodes);
  make_room(tree.level, nodes);
  tree.parent.resize(nodes);
  tree.area.resize(nodes);
  tree.level.resize(nodes);
}

template <class Pixel>
VIDGLEAN_KERNEL void sweep(tree::KeyCode<Pixel> code, Buffers& buffers,
                           ComponentTree<Pixel>& tree) {
  const std::int32_t basins = buffers.basins.count;
  DisjointSets& components = buffers.components;
  components.reset(basins);
  refill(buffers.top_node, basins, no_node);
  resize_for_overwrite(buffers.absorbed, basins);
  std::vector<std::int32_t>& labels = buffers.order.labels;
  // Room for the nodes of most photographs, and of nearly all float images.
  resize(tree, 0);
  resize(tree, std::min(labels.size(), buffers.order.levels.size() + 2 * std::size_t(basins)));

  Node count = 0;
  std::int32_t begin = 0;
  auto saddle = buffers.basins.saddles.begin();
  for (const auto [key, end] : buffers.order.levels) {
    const std::size_t room = count + std::min(end - begin, basins);
    if (room > tree.parent.size()) resize(tree, std::min(room + room / 8, labels.size()));

    std::size_t absorbed = 0;
    for (; saddle != buffers.basins.saddles.end() && saddle->key == key; ++saddle) {
      const std::int32_t a = components.find(saddle->first);
      const std::int32_t b = components.find(saddle->second);
      buffers.absorbed[absorbed] = components.unite(a, b);
      absorbed += a != b;
    }
    const Node first = count;
    count = assign_nodes(&labels[begin], end - begin, first, buffers, tree);
    begin = end;
    tree.level[first] = code.level(key);
    for (Node node = first + 1; node < count; ++node) tree.level[node] = tree.level[first];
    for (const std::int32_t basin : std::span(buffers.absorbed).first(absorbed)) {
      const Node child = buffers.top_node[basin];
      const Node node = buffers.top_node[components.find(basin)];
      tree.parent[child == no_node ? node : child] = node;
    }
  }

  resize(tree, count);
  tree.parent.back() = count - 1;
  simd::load_ahead(
      count - 1, [&](Node node) { return tree.parent[node]; },
      [&](Node node, Node parent) { tree.area[parent] += tree.area[node]; });
}

}  // namespace

Workspace::Workspace() : buffers_(new Buffers, [](Buffers* buffers) { delete buffers; }) {}

template <GreyLevel Pixel>
void component_tree(ImageView<Pixel> image, TreeOptions options, Workspace& workspace,
                    ComponentTree<Pixel>& tree) {
  const auto& around = tree::neighbourhood(options.connectivity);
  check(image.data, image.shape, options.connectivity);
  Buffers& buffers = workspace.buffers();
  const tree::KeyCode<Pixel> code(options.polarity);
  auto& keys = std::get<std::vector<tree::Key<Pixel>>>(buffers.keys);
  tree::pack_keys(image, code, keys);

  tree.shape = image.shape;
  tree.polarity = options.polarity;
  // A pixel's label is first its basin, then its place in the order, and at last its node.
  std::vector<Node>& labels = tree.pixel_node;
  std::vector<Node>& sorted = buffers.order.labels;
  resize_for_overwrite(labels, keys.size());
  resize_for_overwrite(sorted, keys.size());
  tree::find_basins<tree::Key<Pixel>>(keys, image.shape, around, labels, sorted, buffers.basins);
  tree::sort_saddles(buffers.basins.saddles, buffers.order);
  tree::sort_pixels<tree::Key<Pixel>>(keys, labels, buffers.order);
  simd::run<sweep<Pixel>>(code, buffers, tree);
  for (Node& label : labels) label = sorted[label];
}

template <GreyLevel Pixel>
void means(const ComponentTree<Pixel>& tree, Workspace& workspace, std::vector<double>& result) {
  std::vector<std::int32_t>& own_area = workspace.buffers().per_node;
  own_area = tree.area;
  refill(result, tree.size(), 0.0);
  for (Node node = 0; node < tree.size(); ++node) {
    const double sum = result[node] + static_cast<double>(tree.level[node]) * own_area[node];
    result[tree.parent[node]] += sum;
    own_area[tree.parent[node]] -= tree.area[node];
    result[node] = sum / tree.area[node];
  }
}

template <GreyLevel Pixel>
void stability(const ComponentTree<Pixel>& tree, double delta, Workspace& workspace,
               std::vector<double>& result) {
  tree::Stability& measures = workspace.buffers().stability;
  tree::measure_stability(tree, delta, 0, measures);
  result = measures.of_node;
}

#define VIDGLEAN_INSTANTIATE(Pixel)                                                               \
  template void component_tree(ImageView<Pixel>, TreeOptions, Workspace&, ComponentTree<Pixel>&); \
  template void means(const ComponentTree<Pixel>&, Workspace&, std::vector<double>&);             \
  template void stability(const ComponentTree<Pixel>&, double, Workspace&, std::vector<double>&);

VIDGLEAN_INSTANTIATE(std::uint8_t)
VIDGLEAN_INSTANTIATE(std::uint16_t)
VIDGLEAN_INSTANTIATE(float)

}  // namespace vidglean
