#include "vidglean/channels.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstring>

#include "require.hpp"
#include "simd/dispatch.hpp"

namespace vidglean {
namespace {

constexpr int directions = direction_count;
constexpr int strength_channel = directions;
constexpr float cos30 = 0.8660254F;
/// Half of the directions; the others are their opposites.
constexpr std::array<std::array<float, 2>, directions / 2> axes{
    {{1, 0}, {cos30, 0.5F}, {0.5F, cos30}, {0, 1}, {-0.5F, cos30}, {-cos30, 0.5F}}};
/// Contrast, in grey levels over two pixels, below which gradients are not amplified further.
constexpr float noise_level = 2;
/// A cell pools with a tent: these weights, in eighths, on its way up, and mirrored going down.
constexpr std::array<float, cell_size> ramp{1, 3, 5, 7};

// Rows are held by phase: the first pixel of every cell, then the second, and so on. Every loop is
// then over consecutive floats, pooling too.

/// A colour's row has the pixels before and after each cell as a phase more at either end.
constexpr std::ptrdiff_t padded_phases = cell_size + 2;

/// The rows between the middles of two rows of cells, which are all that feed both.
using Band = std::array<const float*, cell_size>;

VIDGLEAN_KERNEL void unpack_row(ImageView<std::uint8_t> bgr, std::ptrdiff_t y, std::ptrdiff_t cells,
                                std::uint32_t* __restrict words, float* __restrict out) {
  const std::uint8_t* row = bgr.row(y);
  const auto at = [=](std::ptrdiff_t x, std::ptrdiff_t c) {
    return row[x * bgr.strides.x + c * bgr.strides.z];
  };
  const auto phase = [=](std::ptrdiff_t p, std::ptrdiff_t c) {
    return out + (c * padded_phases + p + 1) * cells;
  };
  if (bgr.strides.x == 3 && bgr.strides.z == 1 && std::endian::native == std::endian::little) {
    // A cell's twelve bytes are three words, and shifts cost far less than shuffles of bytes.
    for (std::ptrdiff_t x = 0; x < cells; ++x) {
      for (std::ptrdiff_t k = 0; k < 3; ++k) {
        std::uint32_t word = 0;
        std::memcpy(&word, row + (3 * x + k) * sizeof word, sizeof word);
        words[k * cells + x] = word;
      }
    }
    for (int byte = 0; byte < 3 * cell_size; ++byte) {
      float* __restrict to = phase(byte / 3, byte % 3);
      const std::uint32_t* from = words + byte / 4 * cells;
      for (std::ptrdiff_t x = 0; x < cells; ++x) {
        to[x] = static_cast<float>(static_cast<int>(from[x] >> (byte % 4 * 8) & 0xFF));
      }
    }
  } else {
    for (std::ptrdiff_t x = 0; x < cells * cell_size; ++x) {
      for (std::ptrdiff_t c = 0; c < 3; ++c) phase(x % cell_size, c)[x / cell_size] = at(x, c);
    }
  }
  for (std::ptrdiff_t c = 0; c < 3; ++c) {
    phase(-1, c)[0] = at(0, c);
    std::copy_n(phase(cell_size - 1, c), cells - 1, phase(-1, c) + 1);
    std::copy_n(phase(0, c) + 1, cells - 1, phase(cell_size, c));
    phase(cell_size, c)[cells - 1] = at(std::min(cells * cell_size, bgr.shape.width - 1), c);
  }
}

/// The gradient of the colour that changes most.
VIDGLEAN_KERNEL void measure_row(const float* above, const float* here, const float* below,
                                 std::ptrdiff_t cells, float* __restrict strength,
                                 float* __restrict dx, float* __restrict dy) {
  for (std::ptrdiff_t x = 0; x < cells * cell_size; ++x) {
    float best = 0;
    float best_dx = 0;
    float best_dy = 0;
    for (std::ptrdiff_t c = 0; c < 3; ++c) {
      const std::ptrdiff_t at = (c * padded_phases + 1) * cells + x;
      const float across = here[at + cells] - here[at - cells];
      const float down = below[at] - above[at];
      const float square = across * across + down * down;
      const bool better = c == 0 || square > best;
      best_dx = better ? across : best_dx;
      best_dy = better ? down : best_dy;
      best = better ? square : best;
    }
    strength[x] = std::sqrt(best);
    dx[x] = best_dx;
    dy[x] = best_dy;
  }
}

/// Finishes the sum of the cell above a band, and begins that of the cell below.
VIDGLEAN_KERNEL void pool_down(const std::array<float, cell_size>& v, float& begun, float& whole) {
  whole = begun + ((ramp[3] * v[0] + ramp[2] * v[1]) + (ramp[1] * v[2] + ramp[0] * v[3]));
  begun = (ramp[0] * v[0] + ramp[1] * v[1]) + (ramp[2] * v[2] + ramp[3] * v[3]);
}

VIDGLEAN_KERNEL void pool_band(Band rows, std::ptrdiff_t offset, std::ptrdiff_t width,
                               float* __restrict begun, float* __restrict whole) {
  for (std::ptrdiff_t x = 0, at = offset; x < width; ++x, ++at) {
    pool_down({rows[0][at], rows[1][at], rows[2][at], rows[3][at]}, begun[x], whole[x]);
  }
}

/// A gradient counts for a direction by how far the cosine between them exceeds that of 30 degrees.
VIDGLEAN_KERNEL void pool_axis(const float* gradients, std::array<float, 2> axis,
                               std::ptrdiff_t width, float* __restrict begun,
                               float* __restrict whole, float* __restrict opposite_begun,
                               float* __restrict opposite_whole) {
  for (std::ptrdiff_t x = 0; x < width; ++x) {
    std::array<float, cell_size> forwards{};
    std::array<float, cell_size> backwards{};
    for (std::ptrdiff_t y = 0; y < cell_size; ++y) {
      const float* strength = gradients + 3 * y * width + x;
      const float along = axis[0] * strength[width] + axis[1] * strength[2 * width];
      const float excess = std::abs(along) - cos30 * *strength;
      const float counted = excess > 0 ? excess : 0;
      forwards[y] = along > 0 ? counted : 0;
      backwards[y] = along > 0 ? 0 : counted;
    }
    pool_down(forwards, begun[x], whole[x]);
    pool_down(backwards, opposite_begun[x], opposite_whole[x]);
  }
}

/// Pools a row of sums into cells. At either end, the row is mirrored.
VIDGLEAN_KERNEL void pool_across(const float* row, std::ptrdiff_t cells, float* __restrict out) {
  constexpr float per_weight = 1.F / (32 * 32);
  const float* p0 = row;
  const float* p1 = p0 + cells;
  const float* p2 = p1 + cells;
  const float* p3 = p2 + cells;
  const auto pool = [=](std::ptrdiff_t x, float far, float near, float next, float after) {
    return ((ramp[0] * (far + after) + ramp[1] * (near + next)) +
            (ramp[2] * (p0[x] + p3[x]) + ramp[3] * (p1[x] + p2[x]))) *
           per_weight;
  };
  for (std::ptrdiff_t x = 1; x < cells - 1; ++x) {
    out[x] = pool(x, p2[x - 1], p3[x - 1], p0[x + 1], p1[x + 1]);
  }
  for (const std::ptrdiff_t x : {std::ptrdiff_t{0}, cells - 1}) {
    const bool first = x == 0;
    const bool last = x == cells - 1;
    out[x] = pool(x, first ? p1[x] : p2[x - 1], first ? p0[x] : p3[x - 1], last ? p3[x] : p0[x + 1],
                  last ? p2[x] : p1[x + 1]);
  }
}

/// Leaves blue, green and red in the last three planes.
VIDGLEAN_KERNEL void pool(ImageView<std::uint8_t> bgr, Shape grid, float* out) {
  const std::ptrdiff_t cells = grid.width;
  const std::ptrdiff_t width = cells * cell_size;
  const std::ptrdiff_t height = grid.height * cell_size;
  constexpr std::ptrdiff_t kept_rows = cell_size + 2;
  std::vector<std::uint32_t> words(3 * cells);
  std::vector<float> unpacked(kept_rows * 3 * padded_phases * cells);
  std::vector<float> gradients(3 * width * cell_size);
  std::vector<float> begun(channel_count * width);
  std::vector<float> whole(2 * width);
  const auto colours = [&](std::ptrdiff_t y) {
    const std::ptrdiff_t slot = std::clamp<std::ptrdiff_t>(y, 0, bgr.shape.height - 1) % kept_rows;
    return &unpacked[slot * 3 * padded_phases * cells];
  };

  for (std::ptrdiff_t band = 0, next_row = 0; band <= grid.height; ++band) {
    const std::ptrdiff_t top = band * cell_size - cell_size / 2;
    for (; next_row <= std::min(top + cell_size, bgr.shape.height - 1); ++next_row) {
      unpack_row(bgr, next_row, cells, words.data(), colours(next_row));
    }
    Band pixels{};
    Band strengths{};
    for (std::ptrdiff_t i = 0; i < cell_size; ++i) {
      const std::ptrdiff_t y = std::min(std::max(top + i, -1 - top - i), 2 * height - 1 - top - i);
      float* row = &gradients[3 * i * width];
      measure_row(colours(y - 1), colours(y), colours(y + 1), cells, row, row + width,
                  row + 2 * width);
      pixels[i] = colours(y);
      strengths[i] = row;
    }
    // The first band only begins a row of cells. What it writes, the second overwrites.
    float* row = out + std::max<std::ptrdiff_t>(band - 1, 0) * cells;
    const std::ptrdiff_t plane = grid.height * cells;
    for (std::ptrdiff_t k = 0, opposite = directions / 2; opposite < directions; ++k, ++opposite) {
      pool_axis(gradients.data(), axes[k], width, &begun[k * width], whole.data(),
                &begun[opposite * width], &whole[width]);
      pool_across(whole.data(), cells, row + k * plane);
      pool_across(&whole[width], cells, row + opposite * plane);
    }
    for (std::ptrdiff_t c = strength_channel, colour = -1; c < channel_count; ++c, ++colour) {
      pool_band(colour < 0 ? strengths : pixels,
                colour < 0 ? 0 : (colour * padded_phases + 1) * cells, width, &begun[c * width],
                whole.data());
      pool_across(whole.data(), cells, row + c * plane);
    }
  }
}

VIDGLEAN_KERNEL void oppose_colours(std::ptrdiff_t count, float* __restrict first,
                                    float* __restrict second, float* __restrict third) {
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    const float blue = first[i];
    const float green = second[i];
    const float red = third[i];
    first[i] = (blue + green + red) * (1.F / 3 / 255) - 0.5F;
    second[i] = (red - green) * (1.F / 128);
    third[i] = (red + green - 2 * blue) * (1.F / 256);
  }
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
  oppose_colours(plane, strength + plane, strength + 2 * plane, strength + 3 * plane);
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
