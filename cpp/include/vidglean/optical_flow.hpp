// Dense optical flow by inverse search (Kroeger et al., 2016), without variational refinement.
#pragma once

#include <cstdint>
#include <vector>

#include "vidglean/image.hpp"

namespace vidglean {

struct Shift {
  float x = 0;
  float y = 0;
};

/// How far each pixel of `first` has moved in `second`, packed row after row.
///
/// From coarse to fine, overlapping patches of 8 pixels a side slide to where they fit best, apart
/// from their brightness. A pixel takes the shifts of its patches, each by how well it fits there.
///
/// Throws std::invalid_argument unless both are grey images of one size, at least 8 pixels a side.
[[nodiscard]] std::vector<Shift> optical_flow(ImageView<std::uint8_t> first,
                                              ImageView<std::uint8_t> second);

}  // namespace vidglean
