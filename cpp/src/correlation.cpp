#include "vidglean/correlation.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

#include "require.hpp"
#include "simd/dispatch.hpp"

namespace vidglean {
namespace {

/// Scores `count` consecutive offsets into the planes, at least `Width`, that many at a time.
template <std::ptrdiff_t Width>
VIDGLEAN_KERNEL void correlate_flat(const float* planes, Shape shape, const float* filter,
                                    Shape window, std::ptrdiff_t count, float* scores) {
  for (std::ptrdiff_t next = 0; next < count; next += Width) {
    const std::ptrdiff_t start = std::min(next, count - Width);
    std::array<float, Width> sums{};
    const float* weight = filter;
    for (std::ptrdiff_t z = 0; z < window.depth; ++z) {
      for (std::ptrdiff_t y = 0; y < window.height; ++y) {
        const float* row = planes + (z * shape.height + y) * shape.width + start;
        for (const float* end = row + window.width; row < end; ++row, ++weight) {
          for (std::ptrdiff_t i = 0; i < Width; ++i) sums[i] += *weight * row[i];
        }
      }
    }
    std::ranges::copy(sums, scores + start);
  }
}

}  // namespace

std::vector<float> correlate(std::span<const float> planes, Shape shape,
                             std::span<const float> filter, Shape filter_shape) {
  require(std::ssize(planes) == shape.size() && std::ssize(filter) == filter_shape.size(),
          "an array does not have the size of its shape");
  require(filter_shape.depth == shape.depth, "the filter must have as many planes as the image");
  const std::ptrdiff_t width = shape.width - filter_shape.width + 1;
  const std::ptrdiff_t height = shape.height - filter_shape.height + 1;
  require(!filter.empty() && width > 0 && height > 0, "the filter must fit inside the image");

  // Windows that wrap around a row's end are scored too, and dropped: short rows then cost no more.
  const std::ptrdiff_t count = (height - 1) * shape.width + width;
  std::vector<float> scores(count);
  constexpr std::ptrdiff_t wide = 64;  // Eight AVX2 registers.
  if (count >= wide) {
    simd::run<correlate_flat<wide>>(planes.data(), shape, filter.data(), filter_shape, count,
                                    scores.data());
  } else {
    correlate_flat<1>(planes.data(), shape, filter.data(), filter_shape, count, scores.data());
  }
  for (std::ptrdiff_t y = 1; y < height && width < shape.width; ++y) {
    std::copy_n(&scores[y * shape.width], width, &scores[y * width]);
  }
  scores.resize(width * height);
  return scores;
}

}  // namespace vidglean
