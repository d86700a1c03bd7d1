// Edge-aware smoothing: the fast global smoother of Min et al. (2014).
#pragma once

#include <cstdint>
#include <span>

#include "vidglean/image.hpp"

namespace vidglean {

struct SmoothingOptions {
  float strength = 300;    ///< Lambda: values spread over about its square root in pixels.
  float colour_sigma = 8;  ///< Each step of this much in colour weakens the spread e times.
};

/// Smooths packed planes in place, but not across the edges of `guide`, whose depth is its colours.
/// It solves weighted least squares along the rows and the columns in turn, three times.
/// Throws std::invalid_argument if `planes` does not hold whole planes of the guide's size.
void smooth(ImageView<std::uint8_t> guide, std::span<float> planes,
            const SmoothingOptions& options = {});

}  // namespace vidglean
