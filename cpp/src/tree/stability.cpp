#include "tree/stability.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <span>
#include <type_traits>

#include "memory.hpp"
#include "require.hpp"
#include "simd/dispatch.hpp"
#include "simd/loops.hpp"

namespace vidglean::tree {
namespace {

/// Skew-binary jump pointers (Myers, 1983).
void link_jumps(std::span<const Node> parent, Stability& stability) {
  auto& jump = stability.jump;
  auto& depth = stability.depth;
  const auto root = static_cast<Node>(parent.size()) - 1;
  refill(jump, parent.size(), root);
  refill(depth, parent.size(), 0);
  for (Node node = root - 1; node >= 0; --node) {
    const Node up = parent[node];
    const Node far = jump[up];
    jump[node] = depth[up] - depth[far] == depth[far] - depth[jump[far]] ? jump[far] : up;
    depth[node] = depth[up] + 1;
  }
}

/// For each i below `count`, starts from the node start(i) and climbs while the node's `mark` is
/// `Over` limit(i). Marks fall towards the root, where a climb must end. Calls arrive(i, node).
template <class Over, class Start, class Limit, class Arrive>
VIDGLEAN_KERNEL void climb(std::span<const Node> parent, const double* mark, std::int32_t count,
                           Start start, Limit limit, Arrive arrive, Stability& stability) {
  constexpr std::int32_t party = 128;
  constexpr int short_climb = 8;
  const Over over;
  std::array<Node, party> at{};
  std::array<double, party> limits{};
  for (std::int32_t begin = 0; begin < count; begin += party) {
    const std::int32_t size = std::min(party, count - begin);
    for (std::int32_t i = 0; i < size; ++i) {
      at[i] = start(begin + i);
      limits[i] = limit(begin + i);
    }
    // Most climbs are short. Taken in step with each other, they need no branch.
    Node moved = 1;
    for (int step = 0; step < short_climb && moved != 0; ++step) {
      moved = 0;
      for (std::int32_t i = 0; i < size; ++i) {
        const Node move =
            (at[i] ^ parent[at[i]]) & -static_cast<Node>(over(mark[at[i]], limits[i]));
        at[i] ^= move;
        moved |= move;
      }
    }
    if (moved != 0 && stability.jump.empty()) link_jumps(parent, stability);
    for (std::int32_t i = 0; moved != 0 && i < size; ++i) {
      for (Node& node = at[i]; over(mark[node], limits[i]) && parent[node] != node;) {
        const Node far = stability.jump[node];
        node = over(mark[far], limits[i]) ? far : parent[node];
      }
    }
    for (std::int32_t i = 0; i < size; ++i) arrive(begin + i, at[i]);
  }
}

template <class Pixel>
VIDGLEAN_KERNEL void measure(const ComponentTree<Pixel>& tree, double delta,
                             std::int64_t parent_area, Stability& stability) {
  const Node count = tree.size();
  const Node* parent = tree.parent.data();
  const std::int32_t* area = tree.area.data();
  const Pixel* level = tree.level.data();
  const double sign = tree.polarity == Polarity::bright ? 1 : -1;
  // The level, with the sign that makes it fall towards the root.
  const auto height = [=](Node node) {
    constexpr double beyond_any_float = 1e39;  // Stands for infinity, whose differences are NaN.
    const double value = sign * level[node];
    return std::is_integral_v<Pixel> ? value
                                     : std::clamp(value, -beyond_any_float, beyond_any_float);
  };
  const auto threshold = [=](Node node) { return (height(node) + height(parent[node])) / 2; };

  // Each node survives delta past the threshold of some first ancestor, and of all after that.
  double* mark = stability.of_node.data();
  std::int32_t* inner = stability.inner_area.data();
  for (Node node = 0; node < count; ++node) mark[node] = threshold(node) + delta;
  climb<std::greater<>>(
      tree.parent, mark, count, [](Node node) { return node; }, height,
      [=](Node node, Node first) {
        inner[first] = std::max(inner[first], mark[first] > height(node) ? 0 : area[node]);
      },
      stability);
  simd::load_ahead(
      count, [=](Node node) { return parent[node]; },
      [=](Node node, Node up) { inner[up] = std::max(inner[up], inner[node]); });

  Node* measured = stability.measured.data();
  const Node wanted = simd::select(
      0, count, [=](Node node) { return area[parent[node]] >= parent_area; }, measured);
  for (Node node = 0; node < count; ++node) mark[node] = height(parent[node]);
  // A climb reads no mark below its start, so results can take their place.
  climb<std::greater_equal<>>(
      tree.parent, mark, wanted, [=](Node i) { return measured[i]; },
      [=](Node i) { return threshold(measured[i]) - delta; },
      [=](Node i, Node outer) {
        const Node node = measured[i];
        mark[node] = static_cast<double>(area[outer] - inner[node]) / area[node];
      },
      stability);
  stability.measured.resize(wanted);
}

}  // namespace

void check_delta(double delta) {
  require(delta > 0 && std::isfinite(delta), "delta must be positive and finite");
}

template <class Pixel>
void measure_stability(const ComponentTree<Pixel>& tree, double delta, std::int64_t parent_area,
                       Stability& stability) {
  check_delta(delta);
  require(tree.size() > 0, "the tree is empty");
  resize_for_overwrite(stability.measured, tree.size());
  resize_for_overwrite(stability.of_node, tree.size());
  refill(stability.inner_area, tree.size(), 0);
  stability.jump.clear();
  simd::run<measure<Pixel>>(tree, delta, parent_area, stability);
}

template void measure_stability(const ComponentTree<std::uint8_t>&, double, std::int64_t,
                                Stability&);
template void measure_stability(const ComponentTree<std::uint16_t>&, double, std::int64_t,
                                Stability&);
template void measure_stability(const ComponentTree<float>&, double, std::int64_t, Stability&);

}  // namespace vidglean::tree
