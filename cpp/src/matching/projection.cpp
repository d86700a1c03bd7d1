#include "matching/projection.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

#include "simd/dispatch.hpp"

namespace vidglean::matching {
namespace {

using simd::sketch_size;
using Vector = std::array<double, descriptor_size>;

constexpr std::size_t sample_size = 1024;
constexpr int iterations = 6;

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

VIDGLEAN_KERNEL void add_scaled(Vector& sum, const Vector& term, double factor) {
  for (int i = 0; i < descriptor_size; ++i) sum[i] += factor * term[i];
}

/// Multiplies the directions by the covariance and makes them orthonormal, again and again.
VIDGLEAN_KERNEL std::vector<Vector> principal_directions(const std::vector<Vector>& centred) {
  std::vector<Vector> covariance(descriptor_size);
  for (const Vector& sample : centred) {
    for (int i = 0; i < descriptor_size; ++i) add_scaled(covariance[i], sample, sample[i]);
  }
  // A ridge keeps the directions independent when the samples span fewer.
  double ridge = 1;
  for (int i = 0; i < descriptor_size; ++i) ridge += 1e-4 * covariance[i][i];

  std::vector<Vector> directions(sketch_size);
  for (int k = 0; k < sketch_size; ++k) directions[k][k * 37 % descriptor_size] = 1;
  for (int iteration = 0; iteration < iterations; ++iteration) {
    for (int k = 0; k < sketch_size; ++k) {
      Vector next{};
      add_scaled(next, directions[k], ridge);
      for (int i = 0; i < descriptor_size; ++i) add_scaled(next, covariance[i], directions[k][i]);
      for (int j = 0; j < k; ++j) add_scaled(next, directions[j], -dot(next, directions[j]));
      directions[k] = {};
      add_scaled(directions[k], next, 1 / std::sqrt(dot(next, next)));
    }
  }
  return directions;
}

VIDGLEAN_KERNEL RoundedSketch project(const Descriptor& descriptor, const Projection::Mean& mean,
                                      const Projection::Weights& weights) {
  std::array<float, sketch_size> exact{};
  for (int i = 0; i < descriptor_size; ++i) {
    const float centred = static_cast<float>(descriptor[i]) - mean[i];
#pragma GCC unroll 1  // Keeps the vectors along this loop, and not the outer one.
    for (int k = 0; k < sketch_size; ++k) exact[k] += centred * weights[i][k];
  }
  constexpr float radius = simd::max_sketch_length - 3;  // Rounding adds at most sqrt(32) / 2.
  const float length =
      std::sqrt(std::inner_product(exact.begin(), exact.end(), exact.begin(), 0.F));
  const float shrink = radius / std::max(length, radius);

  RoundedSketch result{};
  for (int k = 0; k < sketch_size; ++k) {
    const float value = exact[k] * shrink;
    result.sketch[k] = static_cast<std::int8_t>(value + std::copysign(0.5F, value));
    const float miss = value - static_cast<float>(result.sketch[k]);
    result.error += miss * miss;
  }
  constexpr float float_error = 0.05F;  // Far more than the sums above can lose.
  result.error = std::sqrt(result.error) + float_error;
  return result;
}

}  // namespace

void Projection::fit(std::span<const Descriptor> descriptors) {
  std::vector<Vector> sample(std::min(descriptors.size(), sample_size));
  Vector mean{};
  for (std::size_t i = 0; i < sample.size(); ++i) {
    std::ranges::copy(descriptors[i * descriptors.size() / sample.size()], sample[i].begin());
    add_scaled(mean, sample[i], 1.0 / static_cast<double>(sample.size()));
  }
  for (Vector& vector : sample) add_scaled(vector, mean, -1);

  const auto directions = simd::run<principal_directions>(sample);
  for (int i = 0; i < descriptor_size; ++i) {
    mean_[i] = static_cast<float>(mean[i]);
    for (int k = 0; k < sketch_size; ++k) {
      weights_[i][k] = static_cast<float>(directions[k][i] / sketch_scale);
    }
  }
}

RoundedSketch Projection::operator()(const Descriptor& descriptor) const {
  return simd::run<project>(descriptor, mean_, weights_);
}

}  // namespace vidglean::matching
