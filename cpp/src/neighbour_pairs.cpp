#include "neighbour_pairs.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <utility>

namespace vidglean {
namespace {

/// Equal cells along one coordinate.
class Axis {
 public:
  Axis(std::span<const Keypoint> keypoints, float Keypoint::* coordinate, double wanted_cell) {
    const auto [low, high] = std::ranges::minmax(keypoints, {}, coordinate);
    origin_ = low.*coordinate;
    // Cells grow where the keypoints are sparse, so that the grid is never much larger than they.
    const double most_cells = 2 * std::sqrt(keypoints.size());
    cell_ = std::max(wanted_cell, (high.*coordinate - origin_) / most_cells);
    last_ = std::floor((high.*coordinate - origin_) / cell_);
  }

  [[nodiscard]] std::size_t cells() const { return static_cast<std::size_t>(last_) + 1; }
  [[nodiscard]] std::size_t cell_at(double position) const {
    return static_cast<std::size_t>(std::clamp((position - origin_) / cell_, 0.0, last_));
  }

 private:
  double origin_, cell_, last_;
};

}  // namespace

std::vector<std::array<std::int32_t, 2>> neighbour_pairs(std::span<const Keypoint> keypoints,
                                                         double reach) {
  if (keypoints.empty()) return {};
  const double smallest = reach * std::ranges::min(keypoints, {}, &Keypoint::scale).scale;
  const Axis across(keypoints, &Keypoint::x, smallest);
  const Axis down(keypoints, &Keypoint::y, smallest);
  const auto cell_of = [&](const Keypoint& at) {
    return down.cell_at(at.y) * across.cells() + across.cell_at(at.x);
  };

  std::vector<std::int32_t> start(across.cells() * down.cells() + 1);
  for (const Keypoint& keypoint : keypoints) ++start[cell_of(keypoint)];
  std::partial_sum(start.begin(), start.end(), start.begin());
  const auto count = static_cast<std::int32_t>(keypoints.size());
  std::vector<std::int32_t> by_cell(count);
  for (std::int32_t i = 0; i < count; ++i) by_cell[--start[cell_of(keypoints[i])]] = i;

  // The larger of two keypoints finds the pair, so its own scale bounds the search.
  std::vector<std::array<std::int32_t, 2>> pairs;
  for (std::int32_t i = 0; i < count; ++i) {
    const Keypoint& a = keypoints[i];
    const double radius = reach * a.scale;
    const std::size_t left = across.cell_at(a.x - radius);
    const std::size_t right = across.cell_at(a.x + radius);
    for (auto y = down.cell_at(a.y - radius); y <= down.cell_at(a.y + radius); ++y) {
      const std::size_t row = y * across.cells();
      for (std::int32_t at = start[row + left]; at < start[row + right + 1]; ++at) {
        const std::int32_t j = by_cell[at];
        const Keypoint& b = keypoints[j];
        const double dx = static_cast<double>(a.x) - b.x;
        const double dy = static_cast<double>(a.y) - b.y;
        const double limit = reach * (static_cast<double>(a.scale) + b.scale) / 2;
        if (std::pair(b.scale, j) < std::pair(a.scale, i) && dx * dx + dy * dy <= limit * limit) {
          pairs.push_back({i, j});
        }
      }
    }
  }
  return pairs;
}

}  // namespace vidglean
