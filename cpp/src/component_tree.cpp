// The steps are in tree/: keys, basins, order and sweep, and strips for a large 8-bit image.
#include "vidglean/component_tree.hpp"

#include <type_traits>

#include "memory.hpp"
#include "require.hpp"
#include "tree/buffers.hpp"
#include "tree/keys.hpp"
#include "tree/strips.hpp"
#include "tree/sweep.hpp"

namespace vidglean {
namespace {

void check(const void* data, Shape shape, int connectivity) {
  require(shape.width > 0 && shape.height > 0 && shape.depth > 0, "the image has no pixels");
  require(data != nullptr, "the image's data is null");
  require(shape.width <= max_pixels / shape.height / shape.depth,
          "the image has more than 2^29 pixels");
  require(shape.depth == 1 || connectivity == 6 || connectivity == 26,
          "connectivity must be 6 or 26 for a volume");
}

}  // namespace

Workspace::Workspace() : buffers_(new Buffers, [](Buffers* buffers) { delete buffers; }) {}

template <GreyLevel Pixel>
void component_tree(ImageView<Pixel> image, TreeOptions options, Workspace& workspace,
                    ComponentTree<Pixel>& tree) {
  const auto& around = tree::neighbourhood(options.connectivity);
  check(image.data, image.shape, options.connectivity);
  if constexpr (std::is_floating_point_v<Pixel>) {
    require(!tree::holds_nan(image), "the image holds NaN");
  }
  tree.shape = image.shape;
  tree.polarity = options.polarity;
  resize_for_overwrite(tree.pixel_node, image.shape.size());
  const tree::KeyCode<Pixel> code(options.polarity);
  if constexpr (std::is_same_v<Pixel, std::uint8_t>) {
    tree::sweep_strips(image, code, around, workspace.buffers(), tree);
  } else {
    tree::sweep_image(image, code, around, tree.pixel_node, workspace.buffers(), tree);
  }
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
