#include "tree/strips.hpp"

#include <algorithm>
#include <cstddef>
#include <span>

#include "memory.hpp"
#include "simd/dispatch.hpp"
#include "simd/loops.hpp"
#include "tree/buffers.hpp"
#include "tree/sweep.hpp"

namespace vidglean::tree {
namespace {

using Tree = ComponentTree<std::uint8_t>;

constexpr std::ptrdiff_t strip_pixels = 1 << 17;  // Its scratch is then about 2 MB.
constexpr std::ptrdiff_t thinnest_strip = 48;     // In a thinner one, too many nodes are open.
constexpr std::int32_t no_basin = -1;

/// Marks with -1 the nodes that hold a pixel of a seam, and the others with 0.
void mark_open(const Tree& piece, std::span<const Node> seam, std::span<const Node> other_seam,
               std::vector<Node>& marks) {
  refill(marks, piece.size(), 0);
  for (const Node node : seam) marks[node] = -1;
  for (const Node node : other_seam) marks[node] = -1;
  simd::load_ahead(
      piece.size(), [&](Node node) { return piece.parent[node]; },
      [&](Node node, Node parent) { marks[parent] |= marks[node]; });
}

/// Adds the piece's closed nodes to `tree` and its open ones to the graph, and names them all.
VIDGLEAN_KERNEL void share_out(KeyCode<std::uint8_t> code, Strips& strips,
                               std::vector<Node>& listed, Tree& tree) {
  const Tree& piece = strips.piece;
  Node* name = strips.name.data();
  resize_for_overwrite(listed, piece.size() + 1);
  Node* closed = listed.data();
  const Node closed_count =
      simd::select(0, piece.size(), [=](Node node) { return name[node] == 0; }, closed);
  Node* opened = closed + closed_count;
  const Node open_count =
      simd::select(0, piece.size(), [=](Node node) { return name[node] != 0; }, opened);

  Strips::Open& open = strips.open;
  const Node first_closed = tree.size();
  const auto first_open = static_cast<Node>(open.key.size());
  for (Node i = 0; i < closed_count; ++i) name[closed[i]] = first_closed + i;
  for (Node i = 0; i < open_count; ++i) name[opened[i]] = ~(first_open + i);

  resize(tree, first_closed + closed_count);
  for (Node i = 0; i < closed_count; ++i)
    tree.parent[first_closed + i] = name[piece.parent[closed[i]]];
  for (Node i = 0; i < closed_count; ++i) tree.area[first_closed + i] = piece.area[closed[i]];
  std::transform(closed, opened, tree.level.begin() + first_closed,
                 [level = piece.level.data()](Node node) { return level[node]; });

  // An open node lies in the basin of its first open child, and is a saddle for each other one.
  open.label.resize(first_open + open_count, no_basin);
  open.own_area.resize(first_open + open_count, 0);
  for (const Node node : std::span(opened, open_count)) {
    open.key.push_back(code.key(piece.level[node]));
    open.own_area[~name[node]] += piece.area[node];
    std::int32_t& basin = open.label[~name[node]];
    if (basin == no_basin) basin = open.basins++;
    const Node parent = piece.parent[node];
    if (parent != node) open.own_area[~name[parent]] -= piece.area[node];
    std::int32_t& parent_basin = open.label[~name[parent]];
    if (parent_basin == no_basin) parent_basin = basin;
    if (parent_basin != basin)
      open.saddles.push_back({code.key(piece.level[parent]), basin, parent_basin});
  }
}

/// Adds a saddle for each two neighbours in the layers `before` and `after` a seam, which are rows
/// of an image or slices of a volume.
void stitch(const Node* before, const Node* after, Shape shape, const Neighbourhood& around,
            Strips::Open& open) {
  const bool is_volume = shape.depth > 1;
  const std::ptrdiff_t rows = is_volume ? shape.height : 1;
  for (const auto [dx, y_step, z_step] : std::span(around.offsets).first(around.neighbours)) {
    if (is_volume ? z_step != -1 : (y_step != -1 || z_step != 0)) continue;
    const int dy = is_volume ? y_step : 0;
    for (std::ptrdiff_t y = std::max(0, -dy); y < rows - std::max(0, dy); ++y) {
      for (std::ptrdiff_t x = std::max(0, -dx); x < shape.width - std::max(0, dx); ++x) {
        const Node a = ~after[y * shape.width + x];
        const Node b = ~before[(y + dy) * shape.width + x + dx];
        open.saddles.push_back({std::max(open.key[a], open.key[b]), open.label[a], open.label[b]});
      }
    }
  }
}

/// Replaces each inverted number of an open node by its node.
VIDGLEAN_KERNEL void resolve(std::span<Node> names, const Node* node_of_open) {
  simd::load_ahead(
      static_cast<std::int32_t>(names.size()),
      [=](auto i) {
        const Node is_open = -static_cast<Node>(names[i] < 0);
        return (node_of_open[~names[i] & is_open] & is_open) | (names[i] & ~is_open);
      },
      [=](auto i, Node node) { names[i] = node; });
}

void sweep_open_nodes(KeyCode<std::uint8_t> code, Workspace::Buffers& buffers, Tree& tree) {
  Strips::Open& open = buffers.strips.open;
  Tree& top = buffers.strips.piece;
  buffers.basins.count = open.basins;
  buffers.basins.saddles = open.saddles;
  sweep_graph<std::uint8_t>(open.key, code, open.label, buffers, top);

  const Node first = tree.size();
  resize(tree, first + top.size());
  for (Node node = 0; node < top.size(); ++node)
    tree.parent[first + node] = first + top.parent[node];
  std::ranges::copy(top.level, tree.level.begin() + first);
  for (std::size_t i = 0; i < open.label.size(); ++i) {
    open.label[i] += first;
    tree.area[open.label[i]] += open.own_area[i];
  }
  for (Node node = first; node < tree.size() - 1; ++node) {
    tree.area[tree.parent[node]] += tree.area[node];
  }
  resolve(std::span(tree.parent).first(first), open.label.data());
  resolve(tree.pixel_node, open.label.data());
}

}  // namespace

void sweep_strips(ImageView<std::uint8_t> image, KeyCode<std::uint8_t> code,
                  const Neighbourhood& around, Workspace::Buffers& buffers, Tree& tree) {
  const bool is_volume = image.shape.depth > 1;
  const std::ptrdiff_t layers = is_volume ? image.shape.depth : image.shape.height;
  const std::ptrdiff_t layer_size = image.shape.size() / layers;
  const std::ptrdiff_t count = std::min(image.shape.size() / strip_pixels, layers / thinnest_strip);
  if (count < 2) {
    sweep_image(image, code, around, tree.pixel_node, buffers, tree);
    return;
  }

  Strips& strips = buffers.strips;
  strips.open.key.clear();
  strips.open.own_area.clear();
  strips.open.label.clear();
  strips.open.saddles.clear();
  strips.open.basins = 0;
  resize(tree, 0);
  reserve(tree, image.shape.size() / 4);  // Enough for most photographs.
  for (std::ptrdiff_t index = 0; index < count; ++index) {
    const std::ptrdiff_t begin = layers * index / count;
    const std::ptrdiff_t end = layers * (index + 1) / count;
    ImageView<std::uint8_t> strip = image;
    strip.data = is_volume ? image.row(0, begin) : image.row(begin);
    (is_volume ? strip.shape.depth : strip.shape.height) = end - begin;
    const auto labels = std::span(tree.pixel_node).subspan(begin * layer_size, strip.shape.size());

    sweep_image(strip, code, around, labels, buffers, strips.piece);
    mark_open(strips.piece, labels.first(begin > 0 ? layer_size : 0),
              labels.last(end < layers ? layer_size : 0), strips.name);
    simd::run<share_out>(code, strips, buffers.per_node, tree);
    simd::look_up(strips.name.data(), labels);
    if (begin > 0)
      stitch(labels.data() - layer_size, labels.data(), image.shape, around, strips.open);
  }
  sweep_open_nodes(code, buffers, tree);
}

}  // namespace vidglean::tree
