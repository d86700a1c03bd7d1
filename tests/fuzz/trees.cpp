// The component tree against union-find over all pixels, and its features and MSER against masks.
#include <numeric>

#include "input.hpp"
#include "vidglean/mser.hpp"

namespace fuzz {
namespace {

using vidglean::Node;
using vidglean::Shape;

std::array<std::ptrdiff_t, 3> position(std::ptrdiff_t pixel, Shape shape) {
  return {pixel % shape.width, pixel / shape.width % shape.height,
          pixel / shape.width / shape.height};
}

template <class Visit>
void for_each_neighbour(int pixel, Shape shape, int connectivity, Visit visit) {
  const auto [x, y, z] = position(pixel, shape);
  for (int i = 0; i < 27; ++i) {
    const int dx = i % 3 - 1;
    const int dy = i / 3 % 3 - 1;
    const int dz = i / 9 - 1;
    if ((connectivity == 4 || connectivity == 6) && dx * dx + dy * dy + dz * dz > 1) continue;
    if (x + dx < 0 || x + dx >= shape.width || y + dy < 0 || y + dy >= shape.height) continue;
    if (z + dz < 0 || z + dz >= shape.depth) continue;
    visit(static_cast<int>(pixel + (dz * shape.height + dy) * shape.width + dx));
  }
}

/// Berger et al. (2007): each pixel in turn becomes the parent of the components that it touches.
template <class Pixel>
void check_tree(vidglean::ImageView<Pixel> image, vidglean::TreeOptions options,
                const vidglean::ComponentTree<Pixel>& tree) {
  const auto size = static_cast<int>(image.shape.size());
  std::vector<double> level(size);
  for (int pixel = 0; pixel < size; ++pixel) {
    const auto [x, y, z] = position(pixel, image.shape);
    level[pixel] = image.row(y, z)[x * image.strides.x];
  }
  std::vector<int> order(size);
  std::iota(order.begin(), order.end(), 0);
  const double sign = options.polarity == vidglean::Polarity::bright ? -1 : 1;
  std::ranges::sort(order, {}, [&](int pixel) { return sign * level[pixel]; });

  std::vector<int> parent(size);
  std::vector<int> link(size, -1);
  std::vector<int> area(size, 1);
  for (const int pixel : order) {
    parent[pixel] = link[pixel] = pixel;
    for_each_neighbour(pixel, image.shape, options.connectivity, [&](int other) {
      if (link[other] < 0) return;
      while (link[other] != other) other = link[other] = link[link[other]];
      if (other != pixel) area[pixel] += area[other];
      parent[other] = link[other] = pixel;
    });
  }
  Node nodes = 0;
  for (const int pixel : order) {
    const Node node = tree.pixel_node[pixel];
    const Node above = tree.pixel_node[parent[pixel]];
    expect(tree.level[node] == level[pixel], "a pixel's node has its level");
    if (parent[pixel] != pixel && level[parent[pixel]] == level[pixel]) {
      expect(node == above, "a component is one node");
    } else {
      expect(tree.parent[node] == above && above >= node, "the parent is right, and comes later");
      expect(tree.area[node] == area[pixel], "the area is right");
      ++nodes;
    }
  }
  expect(nodes == tree.size(), "there are no other nodes");
}

void check_features(const vidglean::Hierarchy& regions, Input& input) {
  const auto boxes = vidglean::boxes(regions);
  vidglean::PixelLists lists;
  vidglean::pixel_lists(regions, lists);
  input.record(boxes);
  input.record(vidglean::covariances(regions));
  if (regions.size() == 0) return;

  const auto node = static_cast<Node>(input.any<std::uint32_t>() % regions.size());
  auto mask = vidglean::mask(regions, node);
  const auto in_box = vidglean::mask(regions, node, boxes[node]);
  expect(std::ranges::count(mask, 1) == regions.area[node], "the mask has the area");
  expect(std::ranges::count(in_box, 1) == regions.area[node], "the box holds the mask");
  for (const auto pixel : std::span(lists.pixels).subspan(lists.start[node], regions.area[node])) {
    expect(mask[pixel]-- == 1, "the list has each pixel of the mask once");
  }
}

/// Now and then large enough for strips. Rows may overlap in memory, which keeps the input short.
template <class Pixel>
vidglean::ImageView<Pixel> any_image(Input& input, bool is_volume, std::vector<Pixel>& memory) {
  Shape shape{input.between(1, 80), input.between(1, 20), is_volume ? input.between(1, 5) : 1};
  if (sizeof(Pixel) == 1 && input.one_in(64)) {
    shape = is_volume ? Shape{40 + shape.width % 4, 67, 100} : Shape{500 + shape.width, 530};
  }
  const vidglean::Strides strides{input.between(-2, 3), input.between(-90, 90),
                                  input.between(-99, 99)};
  const std::array spans{strides.x * (shape.width - 1), strides.y * (shape.height - 1),
                         strides.z * (shape.depth - 1)};
  std::ptrdiff_t origin = 0;
  std::ptrdiff_t length = 1;
  for (const auto span : spans) {
    origin += std::max<std::ptrdiff_t>(-span, 0);
    length += std::abs(span);
  }
  const int levels = input.between(1, 256);
  const bool any_bits = input.one_in(4);
  memory.resize(length);
  for (Pixel& pixel : memory) {
    pixel = any_bits ? input.any<Pixel>() : static_cast<Pixel>(input.byte() % levels);
  }
  return {&memory[origin], shape, strides};
}

template <class Pixel>
void trees_of(Input& input) {
  // Kept between inputs, so that anything stale in them shows.
  static vidglean::Workspace workspace;
  static vidglean::ComponentTree<Pixel> tree;
  static vidglean::BrightAndDark both;

  const int connectivity = std::array{4, 8, 6, 26, 5}[input.one_in(50) ? 4 : input.between(0, 3)];
  const bool bright = input.one_in(2);
  const vidglean::TreeOptions options{
      bright ? vidglean::Polarity::bright : vidglean::Polarity::dark, connectivity};
  const vidglean::MserOptions limits{input.number(0.5, 40.0), input.number<std::int64_t>(0, 9),
                                     input.number<std::int64_t>(9, 2000), input.number(0.0, 9.0),
                                     input.number(0.0, 1.0)};
  const int threads = input.one_in(8) ? 2 : 1;
  std::vector<Pixel> memory;
  const auto image = any_image(input, connectivity == 6 || connectivity == 26, memory);

  vidglean::component_tree(image, options, workspace, tree);
  check_tree(image, options, tree);
  check_features(tree, input);
  input.record(vidglean::means(tree));
  const auto stability = vidglean::stability(tree, limits.delta);
  expect(std::ranges::all_of(stability, [](double value) { return value >= 0; }), "stability >= 0");
  input.record(stability);

  vidglean::mser(image, limits, workspace, both, connectivity, threads);
  const vidglean::Regions& regions = bright ? both.bright : both.dark;
  for (Node region = 0; region < regions.size(); ++region) {
    const Node node = regions.node[region];
    expect(regions.area[region] == tree.area[node], "a region is a node");
    expect(regions.stability[region] == stability[node], "a region has its node's stability");
  }
  check_features(regions, input);
}

}  // namespace

void trees(Input& input) {
  std::array{trees_of<std::uint8_t>, trees_of<std::uint16_t>,
             trees_of<float>}[input.between(0, 2)](input);
}

}  // namespace fuzz
