// Najman and Couprie's algorithm on the graph of basins and saddles (see tree/basins.hpp): sweep
// the levels from the most extreme, unite the components that meet, and give a new node to each
// component that gains pixels.
#include "vidglean/component_tree.hpp"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>
#include <utility>

#include "require.hpp"
#include "tree/buffers.hpp"

namespace vidglean {
namespace {

using Buffers = Workspace::Buffers;

void check(Shape shape, int connectivity) {
  require(shape.width > 0 && shape.height > 0 && shape.depth > 0, "the image has no pixels");
  require(shape.width <= max_pixels / shape.height / shape.depth,
          "the image has more than 2^29 pixels");
  require(shape.depth == 1 || connectivity == 6 || connectivity == 26,
          "connectivity must be 6 or 26 for a volume");
}

/// A stable counting sort of item(0) ... item(count - 1). Leaves the end of each rank in `ends`.
template <class RankOf, class ItemAt, class Item>
void sort_by_rank(std::size_t count, std::size_t ranks, RankOf rank, ItemAt item,
                  std::vector<Item>& sorted, std::vector<std::int32_t>& ends) {
  ends.assign(ranks, 0);
  for (std::size_t i = 0; i < count; ++i) ++ends[rank(i)];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0);
  sorted.resize(count);
  for (std::size_t i = 0; i < count; ++i) sorted[ends[rank(i)]++] = item(i);
}

/// Unites the components at each saddle, and returns the root basins that gave way.
std::span<const std::int32_t> unite(std::span<const std::array<std::int32_t, 2>> saddles,
                                    Buffers& buffers) {
  std::size_t count = 0;
  for (const auto [first, second] : saddles) {
    const std::int32_t a = buffers.components.find(first);
    const std::int32_t b = buffers.components.find(second);
    buffers.absorbed[count] = buffers.components.unite(a, b);
    count += a != b;
  }
  return std::span(buffers.absorbed).first(count);
}

/// Replaces the basin of each pixel of one level by its node. Nodes are numbered from `first`;
/// returns the number after the last.
Node assign_nodes(std::span<std::int32_t> pixels, Node first, Buffers& buffers, Hierarchy& tree) {
  Node next = first;
  for (std::int32_t& pixel : pixels) {
    Node& top = buffers.top_node[buffers.components.find(pixel)];
    const bool grows = top < first;
    const Node node = grows ? next : top;
    next += grows;
    // For a node that is not new, this makes it its own parent until it gets one.
    tree.parent[top == no_node ? node : top] = node;
    ++tree.area[node];
    pixel = top = node;
  }
  return next;
}

template <class Pixel>
void sweep(std::span<const Pixel> levels, Buffers& buffers, ComponentTree<Pixel>& tree) {
  const std::int32_t basins = buffers.basins.count;
  buffers.components.reset(basins);
  buffers.top_node.assign(basins, no_node);
  buffers.absorbed.resize(basins);
  tree.parent.clear();
  tree.area.clear();
  tree.level.clear();

  Node count = 0;
  std::span pixels(buffers.pixels.data(), 0);
  std::span saddles(buffers.saddles.data(), 0);
  for (std::size_t rank = 0; rank < levels.size(); ++rank) {
    pixels = {pixels.data() + pixels.size(), buffers.pixels.data() + buffers.pixels_end[rank]};
    saddles = {saddles.data() + saddles.size(), buffers.saddles.data() + buffers.saddles_end[rank]};
    const std::size_t room = count + std::min<std::size_t>(pixels.size(), basins);
    if (room > tree.parent.size()) {
      const std::size_t grown = std::min(room + room / 2, buffers.pixels.size());
      tree.parent.resize(grown);
      tree.area.resize(grown);
      tree.level.resize(grown);
    }

    const auto absorbed = unite(saddles, buffers);
    const Node first = std::exchange(count, assign_nodes(pixels, count, buffers, tree));
    std::fill(tree.level.begin() + first, tree.level.begin() + count, levels[rank]);
    for (const std::int32_t basin : absorbed) {
      const Node child = buffers.top_node[basin];
      const Node node = buffers.top_node[buffers.components.find(basin)];
      tree.parent[child == no_node ? node : child] = node;
    }
  }

  tree.parent.resize(count);
  tree.area.resize(count);
  tree.level.resize(count);
  tree.parent.back() = count - 1;
  for (Node node = 0; node < count - 1; ++node) tree.area[tree.parent[node]] += tree.area[node];
}

}  // namespace

Workspace::Workspace() : buffers_(new Buffers, [](Buffers* buffers) { delete buffers; }) {}

template <GreyLevel Pixel>
void component_tree(ImageView<Pixel> image, TreeOptions options, Workspace& workspace,
                    ComponentTree<Pixel>& tree) {
  const auto& around = tree::neighbourhood(options.connectivity);
  check(image.shape, options.connectivity);
  Buffers& buffers = workspace.buffers();
  auto& ranks = std::get<tree::Ranks<Pixel>>(buffers.ranks);
  tree::rank_pixels(image, options.polarity, ranks);
  const std::span<const tree::Rank<Pixel>> rank = ranks.of_pixel;

  tree.shape = image.shape;
  tree.polarity = options.polarity;
  tree.pixel_node.resize(rank.size());
  const std::span<std::int32_t> basin = tree.pixel_node;  // Borrowed until the nodes are known.
  tree::find_basins(rank, image.shape, around, basin, buffers.basins);

  const std::span<const tree::Saddle> saddles = buffers.basins.saddles;
  sort_by_rank(
      saddles.size(), ranks.level.size(), [=](auto i) { return saddles[i].rank; },
      [=](auto i) { return std::array{saddles[i].first, saddles[i].second}; }, buffers.saddles,
      buffers.saddles_end);
  sort_by_rank(
      rank.size(), ranks.level.size(), [=](auto i) { return rank[i]; },
      [=](auto i) { return basin[i]; }, buffers.pixels, buffers.pixels_end);

  sweep<Pixel>(ranks.level, buffers, tree);

  // Undoing the sort reads a few streams in order, where writing to each pixel's place would jump.
  for (std::size_t pixel = rank.size(); pixel-- > 0;) {
    tree.pixel_node[pixel] = buffers.pixels[--buffers.pixels_end[rank[pixel]]];
  }
}

template <GreyLevel Pixel>
std::vector<double> means(const ComponentTree<Pixel>& tree) {
  std::vector<std::int32_t> own_area = tree.area;
  std::vector<double> result(tree.size());
  for (Node node = 0; node < tree.size(); ++node) {
    const double sum = result[node] + static_cast<double>(tree.level[node]) * own_area[node];
    result[tree.parent[node]] += sum;
    own_area[tree.parent[node]] -= tree.area[node];
    result[node] = sum / tree.area[node];
  }
  return result;
}

template <GreyLevel Pixel>
std::vector<double> stability(const ComponentTree<Pixel>& tree, double delta) {
  tree::Stability result;
  tree::measure_stability(tree, delta, result);
  return std::move(result.of_node);
}

#define VIDGLEAN_INSTANTIATE(Pixel)                                                               \
  template void component_tree(ImageView<Pixel>, TreeOptions, Workspace&, ComponentTree<Pixel>&); \
  template std::vector<double> means(const ComponentTree<Pixel>&);                                \
  template std::vector<double> stability(const ComponentTree<Pixel>&, double);

VIDGLEAN_INSTANTIATE(std::uint8_t)
VIDGLEAN_INSTANTIATE(std::uint16_t)
VIDGLEAN_INSTANTIATE(float)

}  // namespace vidglean
