#include "tree/keys.hpp"

#include <cmath>
#include <cstddef>

#include "memory.hpp"
#include "simd/dispatch.hpp"

namespace vidglean::tree {
namespace {

// The compiler makes a vector version of each inner loop for a step of 1.

VIDGLEAN_KERNEL bool find_nan(ImageView<float> image) {
  unsigned found = 0;
  for (std::ptrdiff_t z = 0; z < image.shape.depth; ++z) {
    for (std::ptrdiff_t y = 0; y < image.shape.height; ++y) {
      const float* row = image.row(y, z);
      for (std::ptrdiff_t x = 0; x < image.shape.width; ++x) {
        found |= std::isnan(row[x * image.strides.x]) ? 1U : 0U;
      }
    }
  }
  return found != 0;
}

template <class Pixel>
VIDGLEAN_KERNEL void write_keys(ImageView<Pixel> image, KeyCode<Pixel> code, Key<Pixel>* keys) {
  const auto [width, height, depth] = image.shape;
  const std::ptrdiff_t step = image.strides.x;
  for (std::ptrdiff_t z = 0; z < depth; ++z) {
    for (std::ptrdiff_t y = 0; y < height; ++y, keys += width) {
      const Pixel* row = image.row(y, z);
      for (std::ptrdiff_t x = 0; x < width; ++x) keys[x] = code.key(row[x * step]);
    }
  }
}

}  // namespace

bool holds_nan(ImageView<float> image) { return simd::run<find_nan>(image); }

template <class Pixel>
void pack_keys(ImageView<Pixel> image, KeyCode<Pixel> code, std::vector<Key<Pixel>>& keys) {
  resize_for_overwrite(keys, image.shape.size());
  simd::run<write_keys<Pixel>>(image, code, keys.data());
}

template void pack_keys(ImageView<std::uint8_t>, KeyCode<std::uint8_t>, std::vector<std::uint8_t>&);
template void pack_keys(ImageView<std::uint16_t>, KeyCode<std::uint16_t>,
                        std::vector<std::uint16_t>&);
template void pack_keys(ImageView<float>, KeyCode<float>, std::vector<std::uint32_t>&);

}  // namespace vidglean::tree
