#include "tree/stability.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "require.hpp"

namespace vidglean::tree {
namespace {

using Ancestry = Stability::Ancestry;

template <class Pixel>
void trace_ancestry(const ComponentTree<Pixel>& tree, std::vector<Ancestry>& nodes) {
  constexpr double beyond_any_float = 1e39;  // Stands for infinity, whose differences are NaN.
  const double sign = tree.polarity == Polarity::bright ? 1 : -1;
  const auto height = [&](Node node) {
    return std::clamp(sign * tree.level[node], -beyond_any_float, beyond_any_float);
  };
  const Node root = tree.size() - 1;
  nodes.resize(tree.size());
  nodes[root] = {height(root), height(root), root, root, 0, 0};
  for (Node node = root - 1; node >= 0; --node) {
    // Skew-binary jump pointers (Myers, 1983).
    const Node parent = tree.parent[node];
    const Ancestry& up = nodes[parent];
    const Ancestry& far = nodes[up.jump];
    const bool even = up.depth - far.depth == far.depth - nodes[far.jump].depth;
    nodes[node] = {.height = height(node),
                   .threshold = (height(node) + up.height) / 2,
                   .parent = parent,
                   .jump = even ? far.jump : parent,
                   .depth = up.depth + 1,
                   .inner_area = 0};
  }
}

/// The last node on the way from `node` to the root before `holds` fails for an ancestor.
template <class Predicate>
Node climb_while(std::span<const Ancestry> nodes, Node node, Predicate holds) {
  while (nodes[node].parent != node && holds(nodes[nodes[node].parent])) {
    node = holds(nodes[nodes[node].jump]) ? nodes[node].jump : nodes[node].parent;
  }
  return node;
}

}  // namespace

template <class Pixel>
void measure_stability(const ComponentTree<Pixel>& tree, double delta, Stability& stability) {
  require(delta > 0 && std::isfinite(delta), "delta must be positive and finite");
  require(tree.size() > 0, "the tree is empty");
  auto& nodes = stability.ancestry;
  trace_ancestry(tree, nodes);
  stability.of_node.resize(tree.size());

  const auto offer = [&](Node to, std::int32_t area) {
    nodes[to].inner_area = std::max(nodes[to].inner_area, area);
  };
  for (Node node = 0; node < tree.size(); ++node) {
    const Ancestry& here = nodes[node];
    // This node survives delta past the threshold of some first ancestor, and of all after that.
    const auto misses = [&](const Ancestry& up) { return up.threshold + delta > here.height; };
    const Node first = misses(here) ? nodes[climb_while(nodes, node, misses)].parent : node;
    if (!misses(nodes[first])) offer(first, tree.area[node]);
    offer(here.parent, here.inner_area);

    const Node outer = climb_while(
        nodes, node, [&](const Ancestry& up) { return up.height >= here.threshold - delta; });
    stability.of_node[node] =
        static_cast<double>(tree.area[outer] - here.inner_area) / tree.area[node];
  }
}

template void measure_stability(const ComponentTree<std::uint8_t>&, double, Stability&);
template void measure_stability(const ComponentTree<std::uint16_t>&, double, Stability&);
template void measure_stability(const ComponentTree<float>&, double, Stability&);

}  // namespace vidglean::tree
