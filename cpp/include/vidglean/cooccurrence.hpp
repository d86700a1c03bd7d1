// Counts how often parts are seen near each other (Leordeanu and Collins, section 2).
#pragma once

#include <array>
#include <complex>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "vidglean/part_index.hpp"

namespace vidglean {

struct Keypoint {
  float x;
  float y;
  float scale;  ///< Sigma, in pixels.
  float angle;  ///< In radians, from the x axis towards the y axis.
};

struct CooccurrenceOptions {
  double reach = 5;  ///< Two parts are neighbours within this many times their mean scale.
  /// How far, as RMS in mean scales, a pair may be from a similarity transform of its first
  /// co-occurrence. Without it there is no geometric check, and no match is rejected.
  std::optional<double> tolerance = 0.25;
};

struct PairCount {
  PartId first;  ///< Less than `second`.
  PartId second;
  std::int64_t together;     ///< The paper's n_AB.
  std::int64_t first_seen;   ///< n_A
  std::int64_t second_seen;  ///< n_B
};

class CooccurrenceCounter {
 public:
  /// Throws std::invalid_argument for options out of range.
  explicit CooccurrenceCounter(const CooccurrenceOptions& options = {});

  /// Counts one frame, and returns 1 for each sighting that stands. One is rejected if its part has
  /// had partners, but now co-occurs with none of them.
  ///
  /// Throws std::invalid_argument, and counts nothing, if the sizes differ, a part stands twice, or
  /// a keypoint is not finite with a positive scale.
  std::vector<std::uint8_t> observe(std::span<const PartId> part_ids,
                                    std::span<const Keypoint> keypoints);

  /// Every pair that has co-occurred, sorted.
  [[nodiscard]] std::vector<PairCount> pairs() const;

 private:
  struct Partner {
    PartId id = 0;
    std::int64_t together = 0;
    std::array<std::complex<float>, 4> first_geometry;
  };
  struct Part {
    std::int64_t seen = 0;
    bool has_had_partner = false;
    std::vector<Partner> partners;  ///< Those with a higher id, sorted.
  };

  CooccurrenceOptions options_;
  std::unordered_map<PartId, Part> parts_;
};

}  // namespace vidglean
