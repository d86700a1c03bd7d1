#include "vidglean/smoothing.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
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

/// The weights that link each pixel of packed `colours` to the one below it; 0 in the last row.
VIDGLEAN_KERNEL void link_rows(const float* colours, Shape shape, float sigma,
                               float* __restrict weights) {
  const std::ptrdiff_t plane = shape.width * shape.height;
  const std::ptrdiff_t links = plane - shape.width;
  for (std::ptrdiff_t z = 0; z < shape.depth; ++z, colours += plane) {
    for (std::ptrdiff_t i = 0; i < links; ++i) {
      const float step = colours[i + shape.width] - colours[i];
      weights[i] += step * step;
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

void transpose(const float* from, Shape shape, float* to) {
  constexpr std::ptrdiff_t band = 16;  // Rows at a time: a cache line of each column.
  const auto [width, height, depth] = shape;
  for (std::ptrdiff_t z = 0; z < depth; ++z, from += width * height, to += width * height) {
    for (std::ptrdiff_t top = 0; top < height; top += band) {
      const std::ptrdiff_t bottom = std::min(top + band, height);
      for (std::ptrdiff_t x = 0; x < width; ++x) {
        for (std::ptrdiff_t y = top; y < bottom; ++y) to[x * height + y] = from[y * width + x];
      }
    }
  }
}

std::vector<float> vertical_links(ImageView<std::uint8_t> guide, float sigma) {
  std::vector<float> colours(guide.shape.size());
  float* out = colours.data();
  for (std::ptrdiff_t z = 0; z < guide.shape.depth; ++z) {
    for (std::ptrdiff_t y = 0; y < guide.shape.height; ++y) {
      const std::uint8_t* row = guide.row(y, z);
      for (std::ptrdiff_t x = 0; x < guide.shape.width; ++x) *out++ = row[x * guide.strides.x];
    }
  }
  std::vector<float> weights(guide.shape.width * guide.shape.height);
  simd::run<link_rows>(colours.data(), guide.shape, sigma, weights.data());
  return weights;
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
  const auto [x_step, y_step, z_step] = guide.strides;
  const auto down = vertical_links(guide, options.colour_sigma);
  const auto across = vertical_links(
      {guide.data, {height, width, colours}, {y_step, x_step, z_step}}, options.colour_sigma);
  std::vector<float> transposed(planes.size());
  std::vector<float> carry(width * height);

  // Each round is a quarter as strong as the last, which wipes out its streaks.
  float strength = options.strength * 1.5F * (1U << (2 * rounds - 2)) / ((1U << (2 * rounds)) - 1);
  for (int round = 0; round < rounds; ++round, strength /= 4) {
    transpose(planes.data(), upright, transposed.data());
    simd::run<solve_columns>(across.data(), strength, turned, transposed.data(), carry.data());
    transpose(transposed.data(), turned, planes.data());
    simd::run<solve_columns>(down.data(), strength, upright, planes.data(), carry.data());
  }
}

}  // namespace vidglean
