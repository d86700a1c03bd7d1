// Step 1 of the tree: replace pixels by small integers, so that one algorithm serves every pixel
// type and both polarities.
#pragma once

#include <cstdint>
#include <type_traits>
#include <vector>

#include "vidglean/component_tree.hpp"

namespace vidglean::tree {

template <class Pixel>
using Rank = std::conditional_t<std::is_integral_v<Pixel>, Pixel, std::uint32_t>;

/// Rank 0 is the most extreme level: the brightest for a bright tree.
template <class Pixel>
struct Ranks {
  std::vector<Rank<Pixel>> of_pixel;  ///< Packed.
  std::vector<Pixel> level;           ///< Of each rank.
  std::vector<std::uint64_t> sorting, sorted;
};

template <class Pixel>
void rank_pixels(ImageView<Pixel> image, Polarity polarity, Ranks<Pixel>& ranks);

}  // namespace vidglean::tree
