// Views of pixels that the caller owns.
#pragma once

#include <cstddef>

namespace vidglean {

/// The most pixels in one image or volume.
inline constexpr std::ptrdiff_t max_pixels = std::ptrdiff_t{1} << 29;

struct Shape {
  std::ptrdiff_t width = 0;
  std::ptrdiff_t height = 0;
  std::ptrdiff_t depth = 1;  ///< Slices of a volume, or planes of a stack.

  [[nodiscard]] constexpr std::ptrdiff_t size() const { return width * height * depth; }
};

/// Steps between neighbouring pixels, in elements. They may be negative.
struct Strides {
  std::ptrdiff_t x = 0;
  std::ptrdiff_t y = 0;
  std::ptrdiff_t z = 0;
};

/// A read-only image or volume. Without strides, it is packed row after row.
template <class Pixel>
struct ImageView {
  const Pixel* data = nullptr;
  Shape shape;
  Strides strides{1, shape.width, shape.width * shape.height};

  [[nodiscard]] const Pixel* row(std::ptrdiff_t y, std::ptrdiff_t z = 0) const {
    return data + y * strides.y + z * strides.z;
  }
};

}  // namespace vidglean
