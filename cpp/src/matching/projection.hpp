// Shrinks descriptors to sketches, whose distances bound the true ones from below.
//
// A descriptor is projected on the principal directions of the stored ones, scaled, pulled into a
// ball and rounded. Only the rounding can lengthen a distance, and by a known amount.
#pragma once

#include <array>
#include <span>

#include "simd/sketch_kernels.hpp"
#include "vidglean/part_index.hpp"

namespace vidglean::matching {

inline constexpr int descriptor_size = std::tuple_size_v<Descriptor>;
/// Units of a descriptor per unit of a sketch. Few SIFT descriptors then leave the ball.
inline constexpr double sketch_scale = 3.5;

struct RoundedSketch {
  simd::Sketch sketch;
  float error;  ///< At least its distance from the unrounded one.
};

class Projection {
 public:
  /// Takes the directions from a sample of `descriptors`. They affect speed, but no answer.
  void fit(std::span<const Descriptor> descriptors);

  [[nodiscard]] RoundedSketch operator()(const Descriptor& descriptor) const;

  using Weights = std::array<std::array<float, simd::sketch_size>, descriptor_size>;
  using Mean = std::array<float, descriptor_size>;

 private:
  Mean mean_{};
  Weights weights_{};
};

}  // namespace vidglean::matching
