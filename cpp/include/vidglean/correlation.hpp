// Slides a linear filter over a stack of planes.
#pragma once

#include <span>
#include <vector>

#include "vidglean/image.hpp"

namespace vidglean {

/// The dot product of `filter` with each window that lies wholly inside `planes`, row after row.
/// Both are packed. Throws std::invalid_argument if their shapes do not fit.
[[nodiscard]] std::vector<float> correlate(std::span<const float> planes, Shape shape,
                                           std::span<const float> filter, Shape filter_shape);

}  // namespace vidglean
