// Gradient and colour channels: what the tracker and the detector see of an image.
#pragma once

#include <cstdint>
#include <vector>

#include "vidglean/image.hpp"

namespace vidglean {

inline constexpr int cell_size = 4;
inline constexpr int channel_count = 16;
inline constexpr int direction_count = 12;
inline constexpr int brightness_channel = direction_count + 1;

/// Packed planes of (height / cell_size) x (width / cell_size) cells, from a view whose depth is
/// blue, green and red. Each cell pools its pixels with a tent two cells wide.
///
///     0 to 11   gradient in twelve directions, against the contrast of the cells around
///     12        strength of the gradient
///     13 to 15  brightness, red against green, yellow against blue
///
/// Throws std::invalid_argument unless the image has three colours and at least one cell.
[[nodiscard]] std::vector<float> channels(ImageView<std::uint8_t> bgr);

}  // namespace vidglean
