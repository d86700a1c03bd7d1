#include "vidglean/flow_errors.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include "require.hpp"
#include "simd/dispatch.hpp"

namespace vidglean {
namespace {

using Index = std::ptrdiff_t;
using Grey = ImageView<std::uint8_t>;

/// Blocks are fetched one by one, and then compared a batch at a time, which vectorises.
constexpr Index batch = 64;

template <class T>
using Lanes = std::array<T, batch>;

/// Where a batch of blocks lands along one axis: the first of the three pixels that each touches.
struct Landing {
  Lanes<std::int32_t> first;
  Lanes<float> fraction;

  VIDGLEAN_KERNEL void set(Index lane, float place, std::int32_t side) {
    // In this order, a NaN becomes 0.
    const float inside = std::min(std::max(0.F, place), static_cast<float>(side - 2));
    first[lane] = std::min(static_cast<std::int32_t>(inside), side - 3);
    fraction[lane] = inside - static_cast<float>(first[lane]);
  }
};

VIDGLEAN_KERNEL float mix(float a, float b, float share) { return a + share * (b - a); }

VIDGLEAN_KERNEL float byte_of(std::uint32_t word, unsigned place) {
  return static_cast<float>(static_cast<std::int32_t>((word >> (8 * place)) & 255U));
}

VIDGLEAN_KERNEL void compare(Grey first, Grey second, std::int32_t left, std::int32_t top,
                             std::int32_t count, const Shift* flow, float* __restrict errors) {
  const auto width = static_cast<std::int32_t>(second.shape.width);
  const auto height = static_cast<std::int32_t>(second.shape.height);
  Landing x;  // NOLINT(*-member-init): written before it is read.
  Landing y;  // NOLINT(*-member-init): written before it is read.
  for (std::int32_t i = 0; i < count; ++i) {
    x.set(i, static_cast<float>(left + 2 * i) + flow[i].x, width);
    y.set(i, static_cast<float>(top) + flow[i].y, height);
  }

  Lanes<std::uint32_t> blocks;
  std::array<Lanes<std::uint32_t>, 3> rows;  // NOLINT(*-member-init): written before it is read.
  for (Index i = 0; i < count; ++i) {
    const auto [own_across, own_down, own_depth] = first.strides;
    const std::uint8_t* own = first.row(top) + (left + 2 * i) * own_across;
    blocks[i] = own[0] | own[own_across] << 8U | own[own_down] << 16U |
                std::uint32_t{own[own_down + own_across]} << 24U;
    const Index across = second.strides.x;
    for (Index row = 0; row < 3; ++row) {
      const std::uint8_t* there = second.row(y.first[i] + row) + x.first[i] * across;
      rows[row][i] = there[0] | there[across] << 8U | there[2 * across] << 16U;
    }
  }

  for (Index i = 0; i < count; ++i) {
    float sum = 0;
#pragma GCC unroll 4
    for (unsigned pixel = 0; pixel < 4; ++pixel) {
      const auto along = [&](std::uint32_t row) {
        return mix(byte_of(row, pixel % 2), byte_of(row, pixel % 2 + 1), x.fraction[i]);
      };
      const float upper = along(rows[pixel / 2][i]);
      const float lower = along(rows[pixel / 2 + 1][i]);
      sum += std::abs(mix(upper, lower, y.fraction[i]) - byte_of(blocks[i], pixel));
    }
    errors[i] = sum / 4;
  }
}

}  // namespace

std::vector<float> flow_errors(Grey first, Grey second, std::span<const Shift> flow) {
  const auto [width, height, depth] = first.shape;
  require(depth == 1 && second.shape.depth == 1, "flow takes grey images");
  require(width == second.shape.width && height == second.shape.height,
          "the images must have the same size");
  require(std::min(width, height) >= 3 && width * height <= max_pixels,
          "the images must have at least 3 pixels a side, and at most max_pixels");
  const Index columns = width / 2;
  require(std::ssize(flow) == columns * (height / 2), "there must be a shift for each block");

  std::vector<float> errors(flow.size());
  for (std::int32_t row = 0; row < height / 2; ++row) {
    for (std::int32_t column = 0; column < columns; column += batch) {
      const auto count = static_cast<std::int32_t>(std::min(batch, columns - column));
      const Index at = row * columns + column;
      simd::run<compare>(first, second, 2 * column, 2 * row, count, &flow[at], &errors[at]);
    }
  }
  return errors;
}

}  // namespace vidglean
