#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "vidglean/cooccurrence.hpp"

namespace vidglean {

/// Each pair of keypoints within `reach` times their mean scale, once, found on a grid.
[[nodiscard]] std::vector<std::array<std::int32_t, 2>> neighbour_pairs(
    std::span<const Keypoint> keypoints, double reach);

}  // namespace vidglean
