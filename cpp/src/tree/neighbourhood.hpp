// The neighbours of a pixel, and which of them are joined without passing through it.
#pragma once

#include <vector>

namespace vidglean::tree {

struct Offset {
  int x, y, z;

  bool operator==(const Offset&) const = default;
  /// Whether the pixel there comes earlier in a packed image.
  [[nodiscard]] bool is_earlier() const { return z * 9 + y * 3 + x < 0; }
};

struct Neighbourhood {
  /// Neighbours `from` and `to` are joined through `via`, or directly if that is `from`.
  struct Bypass {
    int from, via, to;
  };

  int neighbours = 0;
  /// The neighbours, the earlier half first, then the diagonals that only bypasses use.
  std::vector<Offset> offsets;
  std::vector<Bypass> bypasses;  ///< Each has from < to.
};

/// Throws std::invalid_argument unless `connectivity` is 4, 8, 6 or 26.
const Neighbourhood& neighbourhood(int connectivity);

}  // namespace vidglean::tree
