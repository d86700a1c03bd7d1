#include "vidglean/smoothing.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <vector>

#include "require.hpp"
#include "simd/dispatch.hpp"

namespace vidglean {
namespace {

constexpr int rounds = 3;
/// Differences in colour of more sigmas than this count as this many: the link is cut either way.
constexpr double max_sigmas = 16;

/// exp(-x) for x from 0 to max_sigmas, within 1e-6, in steps that vectorise.
VIDGLEAN_KERNEL float decay(float x) {
  const float t = x * (1.0F / 16);
  const float series =
      1 + t * (1 + t * (1.F / 2 + t * (1.F / 6 + t * (1.F / 24 + t * (1.F / 120)))));
  float result = 1 / series;
  for (int squaring = 0; squaring < 4; ++squaring) result *= result;
  return result;
}

/// The weight that links each pixel of planar `colours` to the one `step` further on, or else 0.
VIDGLEAN_KERNEL void link_pixels(const std::uint8_t* colours, Shape shape, std::ptrdiff_t step,
                                 float sigma, float* __restrict weights) {
  const std::ptrdiff_t plane = shape.width * shape.height;
  const std::ptrdiff_t links = plane - step;
  std::fill_n(weights, plane, 0.0F);
  for (std::ptrdiff_t z = 0; z < shape.depth; ++z, colours += plane) {
    for (std::ptrdiff_t i = 0; i < links; ++i) {
      const int change = colours[i + step] - colours[i];
      weights[i] += static_cast<float>(change * change);
    }
  }
  for (std::ptrdiff_t i = 0; i < links; ++i) {
    weights[i] = decay(std::min(std::sqrt(weights[i]) / sigma, static_cast<float>(max_sigmas)));
  }
}

/// Solves the tridiagonal system of every column, side by side, by Thomas's algorithm.
VIDGLEAN_KERNEL void solve_columns(const float* weights, float strength, Shape shape,
                                   float* __restrict values, float* __restrict carry) {
  const auto [width, height, depth] = shape;
  const std::ptrdiff_t plane = width * height;
  std::vector<float> rows(3 * width);
  float* __restrict inverse = rows.data();
  float* __restrict inherited = inverse + width;  // What the rows above add to the pivot.
  float* __restrict link_above = inherited + width;

  for (std::ptrdiff_t at = 0; at < plane; at += width) {
    for (std::ptrdiff_t x = 0; x < width; ++x) {
      const float link = strength * weights[at + x];
      inverse[x] = 1 / (1 + inherited[x] + link);
      carry[at + x] = link * inverse[x];
      inherited[x] = carry[at + x] * (1 + inherited[x]);
    }
    for (float* row = values + at; row < values + depth * plane; row += plane) {
      if (at > 0) {
        for (std::ptrdiff_t x = 0; x < width; ++x) row[x] += link_above[x] * row[x - width];
      }
      for (std::ptrdiff_t x = 0; x < width; ++x) row[x] *= inverse[x];
    }
    for (std::ptrdiff_t x = 0; x < width; ++x) link_above[x] = strength * weights[at + x];
  }
  for (std::ptrdiff_t z = 0; z < depth; ++z, values += plane) {
    for (std::ptrdiff_t at = plane - 2 * width; at >= 0; at -= width) {
      for (std::ptrdiff_t x = at; x < at + width; ++x) values[x] += carry[x] * values[x + width];
    }
  }
}

/// In tiles, whose loops unroll. Those at the far edges overlap the ones before them.
template <std::ptrdiff_t Side>
VIDGLEAN_KERNEL void transpose_by(const float* from, Shape shape, float* __restrict to) {
  const auto [width, height, depth] = shape;
  for (std::ptrdiff_t z = 0; z < depth; ++z, from += width * height, to += width * height) {
    for (std::ptrdiff_t top = 0; top < height; top += Side) {
      for (std::ptrdiff_t left = 0; left < width; left += Side) {
        const std::ptrdiff_t y = std::min(top, height - Side);
        const std::ptrdiff_t x = std::min(left, width - Side);
        for (std::ptrdiff_t column = x; column < x + Side; ++column) {
          for (std::ptrdiff_t i = 0; i < Side; ++i) {
            to[column * height + y + i] = from[(y + i) * width + column];
          }
        }
      }
    }
  }
}

void transpose(const float* from, Shape shape, float* to) {
  constexpr std::ptrdiff_t side = 8;
  if (std::min(shape.width, shape.height) >= side) {
    simd::run<transpose_by<side>>(from, shape, to);
  } else {
    transpose_by<1>(from, shape, to);
  }
}

VIDGLEAN_KERNEL void make_planar(ImageView<std::uint8_t> guide, std::uint8_t* __restrict planes) {
  constexpr std::ptrdiff_t packed_colours = 3;  // As a constant, this step vectorises.
  const auto [width, height, depth] = guide.shape;
  for (std::ptrdiff_t z = 0; z < depth; ++z) {
    for (std::ptrdiff_t y = 0; y < height; ++y, planes += width) {
      const std::uint8_t* row = guide.row(y, z);
      if (guide.strides.x == packed_colours) {
        for (std::ptrdiff_t x = 0; x < width; ++x) planes[x] = row[x * packed_colours];
      } else {
        for (std::ptrdiff_t x = 0; x < width; ++x) planes[x] = row[x * guide.strides.x];
      }
    }
  }
}

}  // namespace

void smooth(ImageView<std::uint8_t> guide, std::span<float> planes,
            const SmoothingOptions& options) {
  const auto [width, height, colours] = guide.shape;
  require(width > 0 && height > 0 && colours > 0, "the guide has no pixels");
  require(std::ssize(planes) % (width * height) == 0, "the planes must have the guide's size");
  require(options.strength >= 0 && std::isfinite(options.strength) && options.colour_sigma > 0,
          "strength must be finite and not negative, and colour_sigma positive");
  if (planes.empty()) return;

  // Rows are solved as the columns of the transpose, since only columns vectorise.
  const Shape upright{width, height, std::ssize(planes) / (width * height)};
  const Shape turned{height, width, upright.depth};
  const std::ptrdiff_t plane = width * height;
  // One block, which the allocator keeps for the next frame; several would be fresh pages.
  // NOLINTNEXTLINE(*-c-arrays): a vector would fill it with zeros first.
  const auto scratch = std::make_unique_for_overwrite<float[]>((3 + upright.depth) * plane);
  float* down = scratch.get();
  float* across = down + plane;
  float* carry = across + plane;
  float* transposed = carry + plane;

  std::vector<std::uint8_t> planar(guide.shape.size());
  simd::run<make_planar>(guide, planar.data());
  simd::run<link_pixels>(planar.data(), guide.shape, 1, options.colour_sigma, down);
  transpose(down, {width, height, 1}, across);
  std::fill_n(across + plane - height, height, 0.0F);  // A row's end has no link to the next row.
  simd::run<link_pixels>(planar.data(), guide.shape, width, options.colour_sigma, down);

  // Each round is a quarter as strong as the last, which wipes out its streaks.
  float strength = options.strength * 1.5F * (1U << (2 * rounds - 2)) / ((1U << (2 * rounds)) - 1);
  for (int round = 0; round < rounds; ++round, strength /= 4) {
    transpose(planes.data(), upright, transposed);
    simd::run<solve_columns>(across, strength, turned, transposed, carry);
    transpose(transposed, turned, planes.data());
    simd::run<solve_columns>(down, strength, upright, planes.data(), carry);
  }
}

}  // namespace vidglean
