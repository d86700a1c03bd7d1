// Step 1 of the tree: replace pixels by unsigned keys that rise from the most extreme level, so
// that one algorithm serves every pixel type and both polarities.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <vector>

#include "vidglean/component_tree.hpp"

namespace vidglean::tree {

template <class Pixel>
using Key = std::conditional_t<std::is_integral_v<Pixel>, Pixel, std::uint32_t>;

template <class Pixel>
class KeyCode {
 public:
  explicit KeyCode(Polarity polarity)
      : flip_(polarity == Polarity::bright ? std::numeric_limits<Key<Pixel>>::max() : 0) {}

  [[nodiscard]] Key<Pixel> key(Pixel pixel) const {
    if constexpr (std::is_integral_v<Pixel>) {
      return pixel ^ flip_;
    } else {
      const auto bits = std::bit_cast<std::uint32_t>(pixel + 0.0F);  // Turns -0 into 0.
      return ((bits & sign_bit) != 0 ? ~bits : bits | sign_bit) ^ flip_;
    }
  }

  [[nodiscard]] Pixel level(std::uint32_t key) const {
    key ^= flip_;
    if constexpr (std::is_integral_v<Pixel>) {
      return static_cast<Pixel>(key);
    } else {
      return std::bit_cast<float>((key & sign_bit) != 0 ? key ^ sign_bit : ~key);
    }
  }

 private:
  static constexpr std::uint32_t sign_bit = 1U << 31U;
  Key<Pixel> flip_;
};

/// NaN has no key.
[[nodiscard]] bool holds_nan(ImageView<float> image);

/// Writes the keys row after row.
template <class Pixel>
void pack_keys(ImageView<Pixel> image, KeyCode<Pixel> code, std::vector<Key<Pixel>>& keys);

}  // namespace vidglean::tree
