#include "tree/sweep.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "simd/dispatch.hpp"
#include "simd/loops.hpp"
#include "tree/buffers.hpp"

namespace vidglean::tree {
namespace {

using Buffers = Workspace::Buffers;

/// Kruskal's algorithm: keeps only the saddles that unite two components, each now as the root that
/// stays and the root that gives way.
VIDGLEAN_KERNEL void keep_merges(Basins& basins, DisjointSets& sets) {
  sets.reset(basins.count);
  Saddle* merge = basins.saddles.data();
  for (const auto [key, first, second] : basins.saddles) {
    const std::int32_t a = sets.find(first);
    const std::int32_t b = sets.find(second);
    const std::int32_t lost = sets.unite(a, b);
    *merge = {key, a ^ b ^ lost, lost};
    merge += a != b;
  }
  basins.saddles.resize(merge - basins.saddles.data());
}

/// What one step of the sweep adds to the tree.
struct Growth {
  Node child, node;
  std::int32_t area;
};

/// The components so far, and the nodes that they have been.
template <class Pixel>
class Sweep {
 public:
  Sweep(std::size_t pixels, Buffers& buffers, ComponentTree<Pixel>& tree)
      : pixels_(pixels), sets_(buffers.basin_sets), merges_(buffers.basins.saddles), tree_(tree) {
    sets_.reset(buffers.basins.count);
    refill(buffers.components, buffers.basins.count, Component{});
    components_ = buffers.components;
  }

  /// Makes room for `count` more nodes.
  VIDGLEAN_KERNEL void expect(std::size_t count) {
    const std::size_t room = next_ + count;
    if (room > tree_.parent.size()) resize(tree_, std::min(room + room / 8, pixels_));
  }

  /// Makes `key` the current level, and unites the components that meet up to it.
  VIDGLEAN_KERNEL void rise_to(std::uint32_t key) {
    first_ = key != key_ ? next_ : first_;
    key_ = key;
    for (; merged_ < merges_.size() && merges_[merged_].key <= key; ++merged_) {
      auto& [_, kept, lost] = merges_[merged_];
      sets_.link(lost, kept);
      Component& whole = components_[kept];
      const Component part = components_[lost];
      whole.area += part.area;
      // The two top nodes will have one parent. For finish(), the merge now names them.
      lost = std::min(whole.top, part.top);
      kept = whole.top = std::max(whole.top, part.top);
    }
  }

  /// Gives the component at `root` more pixels of the current level.
  [[nodiscard]] VIDGLEAN_KERNEL Growth grow(std::int32_t root, std::int32_t pixels) {
    const auto [top, area] = components_[root];
    const Node is_new = -static_cast<Node>(top < first_);  // Masks, where a branch would guess.
    const Node node = (next_ & is_new) | (top & ~is_new);
    next_ -= is_new;
    components_[root] = {node, area + pixels};
    // A node that is not new, or has no child, is its own parent until it gets one.
    return {top + ((node + 1) & -static_cast<Node>(top == no_node)), node, area + pixels};
  }

  VIDGLEAN_KERNEL void record(Growth growth) {
    tree_.parent[growth.child] = growth.node;
    tree_.area[growth.node] = growth.area;
  }

  /// The levels of the nodes made since the key last rose.
  [[nodiscard]] VIDGLEAN_KERNEL std::span<Pixel> new_levels() const {
    return std::span(tree_.level).subspan(first_, next_ - first_);
  }

  VIDGLEAN_KERNEL void finish() {
    resize(tree_, next_);
    tree_.parent.back() = next_ - 1;
    for (const auto [key, node, sibling] : merges_ | std::views::reverse) {
      if (sibling != no_node) tree_.parent[sibling] = tree_.parent[node];
    }
  }

 private:
  std::size_t pixels_;
  DisjointSets& sets_;
  std::span<Component> components_;
  std::span<Saddle> merges_;
  ComponentTree<Pixel>& tree_;
  std::size_t merged_ = 0;
  std::uint32_t key_ = 0;
  Node first_ = 0;  ///< The current level's nodes are [first_, next_).
  Node next_ = 0;
};

/// Takes a level at a time, so that neighbours in one component are added together.
template <class Pixel>
VIDGLEAN_KERNEL void sweep_levels(KeyCode<Pixel> code, std::span<Node> places, Buffers& buffers,
                                  ComponentTree<Pixel>& tree) {
  Sweep<Pixel> sweep(places.size(), buffers, tree);
  Order& order = buffers.order;
  const std::span<const Component> components = buffers.components;
  // Enough for the nodes of most photographs.
  sweep.expect(order.level_ends.size() + 2 * components.size());
  std::uint32_t key = order.least_key;
  std::int32_t begin = 0;
  for (const std::int32_t end : order.level_ends) {
    std::int32_t* labels = order.labels.data() + begin;
    const std::int32_t count = end - begin;
    if (count > 0) {
      sweep.rise_to(key);
      sweep.expect(std::min(count, buffers.basins.count));
      for (std::int32_t i = 0; i < count; ++i) labels[i] = buffers.basin_sets.find(labels[i]);
      simd::for_each_run(labels, count, [&](auto root, auto /*start*/, auto length) {
        sweep.record(sweep.grow(root, length));
      });
      for (std::int32_t i = 0; i < count; ++i) labels[i] = components[labels[i]].top;
      std::ranges::fill(sweep.new_levels(), code.level(key));
    }
    begin = end;
    ++key;
  }
  sweep.finish();
  simd::look_up(order.labels.data(), places);
}

/// Takes a pixel at a time. Each stage runs over a batch, so that its cache misses overlap.
template <class Pixel>
VIDGLEAN_KERNEL void sweep_pixels(KeyCode<Pixel> code, std::span<Node> labels, Buffers& buffers,
                                  ComponentTree<Pixel>& tree) {
  Sweep<Pixel> sweep(labels.size(), buffers, tree);
  DisjointSets& sets = buffers.basin_sets;
  reserve(tree, labels.size());  // Nearly every pixel of a float photograph is a node.
  constexpr std::size_t batch = 256;
  std::array<std::int32_t, batch> roots{};
  std::array<Growth, batch> grown{};
  for (std::span<const KeyedPixel> rest = buffers.order.pixels; !rest.empty();) {
    const auto pixels = rest.first(std::min(batch, rest.size()));
    rest = rest.subspan(pixels.size());
    sweep.expect(pixels.size());
    for (std::size_t i = 0; i < pixels.size(); ++i) roots[i] = labels[pixels[i].index];
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      roots[i] = sets.find(roots[i]);
      prefetch(&buffers.components[roots[i]]);
    }
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      if (i < rest.size()) prefetch(&labels[rest[i].index]);
      sweep.rise_to(pixels[i].key);
      if (!sets.is_root(roots[i])) [[unlikely]] {
        roots[i] = sets.find(roots[i]);
      }
      grown[i] = sweep.grow(roots[i], 1);
    }
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      sweep.record(grown[i]);
      tree.level[grown[i].node] = code.level(pixels[i].key);
      labels[pixels[i].index] = grown[i].node;
    }
  }
  sweep.finish();
}

}  // namespace

template <class Pixel>
void sweep_graph(std::span<const Key<Pixel>> keys, KeyCode<Pixel> code, std::span<Node> labels,
                 Buffers& buffers, ComponentTree<Pixel>& tree) {
  sort_saddles(buffers.basins.saddles, buffers.order);
  simd::run<keep_merges>(buffers.basins, buffers.basin_sets);
  resize(tree, 0);
  if (sort_pixels(keys, labels, buffers.order)) {
    simd::run<sweep_levels<Pixel>>(code, labels, buffers, tree);
  } else if constexpr (sizeof(Pixel) > 1) {
    simd::run<sweep_pixels<Pixel>>(code, labels, buffers, tree);
  }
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
