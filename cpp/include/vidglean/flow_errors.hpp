// How well a flow explains the change between two images.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "vidglean/image.hpp"
#include "vidglean/optical_flow.hpp"

namespace vidglean {

/// For each block of 2 by 2 pixels of `first`, row after row: its mean absolute difference from the
/// place in `second` to which its shift leads. A block that would leave the image stops at its
/// edge.
///
/// Throws std::invalid_argument unless both are grey images of one size, at least 3 pixels a side,
/// and there is a shift for each whole block.
[[nodiscard]] std::vector<float> flow_errors(ImageView<std::uint8_t> first,
                                             ImageView<std::uint8_t> second,
                                             std::span<const Shift> flow);

}  // namespace vidglean
