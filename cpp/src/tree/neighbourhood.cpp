#include "tree/neighbourhood.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "require.hpp"

namespace vidglean::tree {
namespace {

int steps_along_axes(Offset a) { return std::abs(a.x) + std::abs(a.y) + std::abs(a.z); }

bool touch(Offset a, Offset b) {
  return std::max({std::abs(a.x - b.x), std::abs(a.y - b.y), std::abs(a.z - b.z)}) == 1;
}

Neighbourhood build(bool volume, bool diagonals) {
  Neighbourhood result;
  auto& offsets = result.offsets;
  for (int i = volume ? 0 : 9; i < (volume ? 27 : 18); ++i) {
    const Offset offset{i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
    const int steps = steps_along_axes(offset);
    if (steps == 1 || (diagonals && steps > 1)) offsets.push_back(offset);
  }
  result.neighbours = static_cast<int>(offsets.size());

  for (int to = 0; to < result.neighbours; ++to) {
    for (int from = 0; from < to; ++from) {
      const Offset a = offsets[from];
      const Offset b = offsets[to];
      const Offset corner{a.x + b.x, a.y + b.y, a.z + b.z};
      if (diagonals && touch(a, b)) {
        result.bypasses.push_back({from, from, to});
      } else if (!diagonals && corner != Offset{}) {
        result.bypasses.push_back({from, static_cast<int>(offsets.size()), to});
        offsets.push_back(corner);
      }
    }
  }
  return result;
}

}  // namespace

const Neighbourhood& neighbourhood(int connectivity) {
  static const std::map<int, Neighbourhood> known{{4, build(false, false)},
                                                  {8, build(false, true)},
                                                  {6, build(true, false)},
                                                  {26, build(true, true)}};
  require(known.contains(connectivity), "connectivity must be 4, 8, 6 or 26");
  return known.at(connectivity);
}

}  // namespace vidglean::tree
