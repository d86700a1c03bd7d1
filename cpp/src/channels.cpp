#include "vidglean/channels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include "require.hpp"
#include "simd/dispatch.hpp"

namespace vidglean {
namespace {

constexpr int directions = 12;
constexpr int strength_channel = directions;
constexpr float cos30 = 0.8660254F;
/// Half of the directions; the others are their opposites.
constexpr std::array<std::array<float, 2>, directions / 2> axes{
    {{1, 0}, {cos30, 0.5F}, {0.5F, cos30}, {0, 1}, {-0.5F, cos30}, {-cos30, 0.5F}}};
/// Contrast, in grey levels over two pixels, below which gradients are not amplified further.
constexpr float noise_level = 2;
/// The share of each pixel of a cell that goes to the nearer neighbouring cell.
constexpr std::array<float, cell_size> spill{3.F / 8, 1.F / 8, 1.F / 8, 3.F / 8};

/// Copies row `y` into three rows of floats, each with its end pixels repeated.
VIDGLEAN_KERNEL void unpack_row(ImageView<std::uint8_t> bgr, std::ptrdiff_t y,
                                float* __restrict out) {
  const std::ptrdiff_t width = bgr.shape.width;
  const std::uint8_t* row = bgr.row(std::clamp<std::ptrdiff_t>(y, 0, bgr.shape.height - 1));
  const auto unpack = [=](std::ptrdiff_t pixel_step, std::ptrdiff_t colour_step) {
    for (std::ptrdiff_t x = 0; x < width; ++x) {
      for (std::ptrdiff_t c = 0; c < 3; ++c) {
        out[c * (width + 2) + x + 1] = row[x * pixel_step + c * colour_step];
      }
    }
  };
  // Constant steps let the usual layout vectorise.
  bgr.strides.x == 3 && bgr.strides.z == 1 ? unpack(3, 1) : unpack(bgr.strides.x, bgr.strides.z);
  for (float* colour = out; colour < out + 3 * (width + 2); colour += width + 2) {
    colour[0] = colour[1];
    colour[width + 1] = colour[width];
  }
}

/// Writes a row of each channel, before pooling.
VIDGLEAN_KERNEL void measure_row(const float* above, const float* here, const float* below,
                                 std::ptrdiff_t width, float* __restrict out) {
  const std::ptrdiff_t pitch = width + 2;
  float* __restrict strength = out + strength_channel * width;
  float* __restrict dx = strength + width;  // These two rows are free until the colours come.
  float* __restrict dy = dx + width;
  for (std::ptrdiff_t x = 0; x < width; ++x) {
    float best = 0;
    float best_dx = 0;
    float best_dy = 0;
    for (std::ptrdiff_t at = x + 1, c = 0; c < 3; ++c, at += pitch) {
      const float across = here[at + 1] - here[at - 1];
      const float down = below[at] - above[at];
      const float square = across * across + down * down;
      best_dx = square > best ? across : best_dx;
      best_dy = square > best ? down : best_dy;
      best = square > best ? square : best;
    }
    strength[x] = std::sqrt(best);
    dx[x] = best_dx;
    dy[x] = best_dy;
  }
  // A gradient counts for a direction by how far the cosine between them exceeds that of 30
  // degrees.
  for (std::ptrdiff_t k = 0; k < directions / 2; ++k) {
    const auto [u, v] = axes[k];
    for (std::ptrdiff_t x = 0; x < width; ++x) {
      const float along = u * dx[x] + v * dy[x];
      out[k * width + x] = std::max(along - cos30 * strength[x], 0.F);
      out[(k + directions / 2) * width + x] = std::max(-along - cos30 * strength[x], 0.F);
    }
  }
  for (std::ptrdiff_t x = 0; x < width; ++x) {
    const float blue = here[x + 1];
    const float green = here[x + 1 + pitch];
    const float red = here[x + 1 + 2 * pitch];
    dx[x] = (blue + green + red) * (1.F / 3 / 255) - 0.5F;
    dy[x] = (red - green) * (1.F / 128);
    dy[x + width] = (red + green - 2 * blue) * (1.F / 256);
  }
}

/// Pools one row of pixels into cells. At either end, what would spill out stays in.
VIDGLEAN_KERNEL void pool_across(const float* row, std::ptrdiff_t cells, float* __restrict out) {
  constexpr float per_pixel = 1.F / (cell_size * cell_size);
  const auto pool = [](const float* p, float left_far, float left, float right, float right_far) {
    return (spill[1] * (left_far + right_far) + spill[0] * (left + right) +
            (1 - spill[0]) * (p[0] + p[3]) + (1 - spill[1]) * (p[1] + p[2])) *
           per_pixel;
  };
  for (std::ptrdiff_t x = 1; x < cells - 1; ++x) {
    const float* p = row + x * cell_size;
    out[x] = pool(p, p[-2], p[-1], p[4], p[5]);
  }
  for (const std::ptrdiff_t x : {std::ptrdiff_t{0}, cells - 1}) {
    const float* p = row + x * cell_size;
    const bool first = x == 0;
    const bool last = x == cells - 1;
    out[x] = pool(p, p[first ? 1 : -2], p[first ? 0 : -1], p[last ? 3 : 4], p[last ? 2 : 5]);
  }
}

VIDGLEAN_KERNEL void pool(ImageView<std::uint8_t> bgr, Shape grid, float* cells) {
  const std::ptrdiff_t width = bgr.shape.width;
  const std::ptrdiff_t pitch = 3 * (width + 2);
  const std::ptrdiff_t all = channel_count * width;
  std::vector<float> memory(3 * pitch + 3 * all);
  const auto colours = [&](std::ptrdiff_t y) { return &memory[(y + 1) % 3 * pitch]; };
  float* __restrict measured = &memory[3 * pitch];
  float* __restrict upper = measured + all;  // The sums of the two rows of cells that a row feeds.
  float* __restrict lower = upper + all;

  const auto finish = [&](std::ptrdiff_t y) {
    for (std::ptrdiff_t c = 0; c < channel_count; ++c) {
      pool_across(upper + c * width, grid.width, cells + (c * grid.height + y) * grid.width);
    }
  };
  unpack_row(bgr, -1, colours(-1));
  unpack_row(bgr, 0, colours(0));
  const std::ptrdiff_t height = grid.height * cell_size;
  for (std::ptrdiff_t y = 0; y < height; ++y) {
    if (y % cell_size == cell_size / 2) {
      if (y > cell_size) finish(y / cell_size - 1);
      std::copy_n(lower, all, upper);
      std::fill_n(lower, all, 0.F);
    }
    unpack_row(bgr, y + 1, colours(y + 1));
    measure_row(colours(y - 1), colours(y), colours(y + 1), width, measured);
    const bool at_border = y < cell_size / 2 || y >= height - cell_size / 2;
    const float spilt = at_border ? 0 : spill[y % cell_size];
    const float down = y % cell_size < cell_size / 2 ? 1 - spilt : spilt;
    for (std::ptrdiff_t i = 0; i < all; ++i) {
      upper[i] += (1 - down) * measured[i];
      lower[i] += down * measured[i];
    }
  }
  finish(grid.height - 1);
}

/// Divides the directions by the mean strength of the 3x3 cells around, and evens out their range.
VIDGLEAN_KERNEL void normalise(Shape grid, float* cells) {
  const auto [width, height, depth] = grid;
  const std::ptrdiff_t plane = width * height;
  float* strength = cells + strength_channel * plane;
  std::vector<float> gain(plane);
  std::vector<float> column(width + 2);
  for (std::ptrdiff_t y = 0; y < height; ++y) {
    const float* above = strength + std::max<std::ptrdiff_t>(y - 1, 0) * width;
    const float* below = strength + std::min(y + 1, height - 1) * width;
    for (std::ptrdiff_t x = 0; x < width; ++x) {
      column[x + 1] = above[x] + strength[y * width + x] + below[x];
    }
    column.front() = column[1];
    column.back() = column[width];
    for (std::ptrdiff_t x = 0; x < width; ++x) {
      const float contrast = (column[x] + column[x + 1] + column[x + 2]) / 9 + noise_level;
      gain[y * width + x] = 1 / (1 - cos30) / contrast;
    }
  }
  for (float* direction = cells; direction < strength; direction += plane) {
    for (std::ptrdiff_t i = 0; i < plane; ++i) direction[i] = std::sqrt(direction[i] * gain[i]);
  }
  for (std::ptrdiff_t i = 0; i < plane; ++i) strength[i] = std::sqrt(strength[i] * (1.F / 64));
}

}  // namespace

std::vector<float> channels(ImageView<std::uint8_t> bgr) {
  require(bgr.shape.depth == 3, "the image must have three colours");
  const Shape grid{bgr.shape.width / cell_size, bgr.shape.height / cell_size, channel_count};
  require(grid.width > 0 && grid.height > 0, "the image must be at least 4 pixels wide and high");
  std::vector<float> cells(grid.size());
  simd::run<pool>(bgr, grid, cells.data());
  simd::run<normalise>(grid, cells.data());
  return cells;
}

}  // namespace vidglean
