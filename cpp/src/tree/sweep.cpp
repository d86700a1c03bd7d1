#include "tree/sweep.hpp"

#include <algorithm>
#include <type_traits>

#include "simd/dispatch.hpp"
#include "simd/loops.hpp"
#include "tree/buffers.hpp"

namespace vidglean::tree {
namespace {

using Buffers = Workspace::Buffers;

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
VIDGLEAN_KERNEL void sweep(KeyCode<Pixel> code, Buffers& buffers, ComponentTree<Pixel>& tree) {
  const std::int32_t basins = buffers.basins.count;
  DisjointSets& components = buffers.components;
  components.reset(basins);
  refill(buffers.top_node, basins, no_node);
  resize_for_overwrite(buffers.absorbed, basins);
  std::vector<std::int32_t>& labels = buffers.order.labels;
  // Room for the nodes of most photographs, and of nearly all float images.
  resize(tree, 0);
  resize(tree, std::min(labels.size(),
                        buffers.order.levels.size() + 2 * static_cast<std::size_t>(basins)));

  Node count = 0;
  std::int32_t begin = 0;
  auto saddle = buffers.basins.saddles.begin();
  for (const auto [key, end] : buffers.order.levels) {
    const std::size_t room = count + std::min(end - begin, basins);
    if (room > tree.parent.size()) resize(tree, std::min(room + room / 8, labels.size()));

    if constexpr (std::is_floating_point_v<Pixel>) {
      // Levels of one pixel are too short for the CPU to overlap their misses.
      constexpr std::size_t ahead = 16;
      if (end + ahead < labels.size()) {
        components.expect(labels[end + ahead]);
        prefetch(&buffers.top_node[labels[end + ahead]]);
      }
    }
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
}

}  // namespace

template <class Pixel>
void sweep_graph(std::span<const Key<Pixel>> keys, KeyCode<Pixel> code, std::span<Node> labels,
                 Buffers& buffers, ComponentTree<Pixel>& tree) {
  sort_saddles(buffers.basins.saddles, buffers.order);
  resize_for_overwrite(buffers.order.labels, keys.size());
  sort_pixels(keys, labels, buffers.order);
  simd::run<sweep<Pixel>>(code, buffers, tree);
  simd::look_up(buffers.order.labels.data(), labels);
}

template <class Pixel>
void sweep_image(ImageView<Pixel> image, KeyCode<Pixel> code, const Neighbourhood& around,
                 std::span<Node> labels, Buffers& buffers, ComponentTree<Pixel>& tree) {
  auto& keys = std::get<std::vector<Key<Pixel>>>(buffers.keys);
  pack_keys(image, code, keys);
  std::vector<Node>& scratch = buffers.order.labels;
  resize_for_overwrite(scratch, keys.size());
  find_basins<Key<Pixel>>(keys, image.shape, around, labels, scratch, buffers.basins);
  sweep_graph<Pixel>(keys, code, labels, buffers, tree);
}

template void sweep_graph(std::span<const std::uint8_t>, KeyCode<std::uint8_t>, std::span<Node>,
                          Buffers&, ComponentTree<std::uint8_t>&);
template void sweep_image(ImageView<std::uint8_t>, KeyCode<std::uint8_t>, const Neighbourhood&,
                          std::span<Node>, Buffers&, ComponentTree<std::uint8_t>&);
template void sweep_image(ImageView<std::uint16_t>, KeyCode<std::uint16_t>, const Neighbourhood&,
                          std::span<Node>, Buffers&, ComponentTree<std::uint16_t>&);
template void sweep_image(ImageView<float>, KeyCode<float>, const Neighbourhood&, std::span<Node>,
                          Buffers&, ComponentTree<float>&);

}  // namespace vidglean::tree
