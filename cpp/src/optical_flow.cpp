#include "vidglean/optical_flow.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <utility>

#include "require.hpp"
#include "simd/dispatch.hpp"

namespace vidglean {
namespace {

using Index = std::ptrdiff_t;

constexpr Index patch_side = 8;
constexpr Index patch_stride = 4;
constexpr float patch_area = patch_side * patch_side;
/// A patch may leave the image wholly, and is then read one pixel further.
constexpr Index border = patch_side + 1;
constexpr int most_steps = 6;
constexpr float settled_step = 0.03F;
/// Added to the gradients' energy, so that a plain patch, or one along an edge, stays where it is.
constexpr float damping = 8;

/// Loops across a patch are kept rolled, and those down it unrolled: then each row is one vector.
using PatchRow = std::array<float, patch_side>;

VIDGLEAN_KERNEL float total(const PatchRow& v) {
  return ((v[0] + v[4]) + (v[2] + v[6])) + ((v[1] + v[5]) + (v[3] + v[7]));
}

/// One level of a pyramid. Its edge pixels repeat through a border.
class Level {
 public:
  template <class Pixel>
  Level(Index width, Index height, Pixel pixel_at)
      : width(width), height(height), pitch(width + 2 * border) {
    pixels_.resize(pitch * (height + 2 * border));
    for (Index y = -border; y < height + border; ++y) {
      float* row = pixels_.data() + (y + border) * pitch + border;
      const Index inside = std::clamp<Index>(y, 0, height - 1);
      for (Index x = 0; x < width; ++x) row[x] = pixel_at(x, inside);
      std::fill(row - border, row, row[0]);
      std::fill(row + width, row + width + border, row[width - 1]);
    }
  }

  [[nodiscard]] const float* at(Index x, Index y) const {
    return pixels_.data() + (y + border) * pitch + x + border;
  }

  [[nodiscard]] Level halved() const {
    return {width / 2, height / 2, [this](Index x, Index y) {
              const float* p = at(2 * x, 2 * y);
              return (p[0] + p[1] + p[pitch] + p[pitch + 1]) / 4;
            }};
  }

  Index width, height, pitch;

 private:
  std::vector<float> pixels_;
};

std::vector<Level> pyramid(ImageView<std::uint8_t> image) {
  std::vector<Level> levels;
  levels.emplace_back(image.shape.width, image.shape.height,
                      [&](Index x, Index y) -> float { return image.row(y)[x * image.strides.x]; });
  while (std::min(levels.back().width, levels.back().height) >= 3 * patch_side) {
    levels.push_back(levels.back().halved());
  }
  return levels;
}

/// The corner of a patch along one side. The last one is pulled back inside.
Index patch_origin(Index number, Index side) {
  return std::min(number * patch_stride, side - patch_side);
}
Index patches_along(Index side) {
  return (side - patch_side - 1 + patch_stride) / patch_stride + 1;
}

/// Reads a patch of a level between its pixels.
class Sampler {
 public:
  VIDGLEAN_KERNEL Sampler(const Level& level, Index left, Index top, Shift shift)
      : pitch_(level.pitch) {
    const auto split = [](Index origin, float step, Index side) {
      // Counted from the border, the place is never negative, so the cast rounds down.
      const float place = std::clamp(static_cast<float>(origin + border) + step, 0.F,
                                     static_cast<float>(side + border));
      const auto whole = static_cast<Index>(place);
      return std::pair(whole - border, place - static_cast<float>(whole));
    };
    const auto [x, across] = split(left, shift.x, level.width);
    const auto [y, down] = split(top, shift.y, level.height);
    corner_ = level.at(x, y);
    across_ = across;
    down_ = down;
  }

  VIDGLEAN_KERNEL float operator()(Index x, Index y) const {
    const float* p = corner_ + y * pitch_ + x;
    const float upper = p[0] + across_ * (p[1] - p[0]);
    const float lower = p[pitch_] + across_ * (p[pitch_ + 1] - p[pitch_]);
    return upper + down_ * (lower - upper);
  }

 private:
  const float* corner_;
  Index pitch_;
  float across_, down_;
};

/// A shift, how badly it fits, and the Gauss-Newton step that would improve it.
struct Trial {
  Shift shift;
  float error = 0;
  Shift step;
};

/// A patch of the first image. Inverse search takes its gradients once, for all trials.
class Patch {
 public:
  // NOLINTNEXTLINE(*-member-init): the loop fills the arrays.
  VIDGLEAN_KERNEL Patch(const Level& level, Index left, Index top) : left_(left), top_(top) {
    const float* corner = level.at(left, top);
    PatchRow x_sum{};
    PatchRow y_sum{};
    PatchRow xx{};
    PatchRow xy{};
    PatchRow yy{};
#pragma GCC unroll 1
    for (Index x = 0; x < patch_side; ++x) {
#pragma GCC unroll 8
      for (Index y = 0; y < patch_side; ++y) {
        const float* p = corner + y * level.pitch + x;
        const float dx = (p[1] - p[-1]) / 2;
        const float dy = (p[level.pitch] - p[-level.pitch]) / 2;
        grey_[y][x] = *p;
        dx_[y][x] = dx;
        dy_[y][x] = dy;
        x_sum[x] += dx;
        y_sum[x] += dy;
        xx[x] += dx * dx;
        xy[x] += dx * dy;
        yy[x] += dy * dy;
      }
    }
    mean_gradient_ = {total(x_sum) / patch_area, total(y_sum) / patch_area};
    xx_ = total(xx) + damping;
    xy_ = total(xy);
    yy_ = total(yy) + damping;
    inverse_determinant_ = 1 / std::max(xx_ * yy_ - xy_ * xy_, damping * damping);
  }

  [[nodiscard]] VIDGLEAN_KERNEL Trial tried(const Level& other, Shift shift) const {
    const Sampler there(other, left_, top_, shift);
    PatchRow sum{};
    PatchRow square{};
    PatchRow along_x{};
    PatchRow along_y{};
#pragma GCC unroll 1
    for (Index x = 0; x < patch_side; ++x) {
#pragma GCC unroll 8
      for (Index y = 0; y < patch_side; ++y) {
        const float difference = there(x, y) - grey_[y][x];
        sum[x] += difference;
        square[x] += difference * difference;
        along_x[x] += difference * dx_[y][x];
        along_y[x] += difference * dy_[y][x];
      }
    }
    const float offset = total(sum);
    const float x = total(along_x) - offset * mean_gradient_.x;
    const float y = total(along_y) - offset * mean_gradient_.y;
    return {
        shift,
        total(square) - offset * offset / patch_area,
        {(xy_ * y - yy_ * x) * inverse_determinant_, (xy_ * x - xx_ * y) * inverse_determinant_}};
  }

 private:
  Index left_, top_;
  std::array<PatchRow, patch_side> grey_, dx_, dy_;
  Shift mean_gradient_;
  float xx_, xy_, yy_, inverse_determinant_;
};

bool within(Shift a, Shift b, float distance) {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) < distance * distance;
}

/// Takes Gauss-Newton steps while they help, and stay within a patch of where they began.
VIDGLEAN_KERNEL Shift descend(const Patch& patch, const Level& second, Trial best) {
  const Shift start = best.shift;
  for (int step = 0; step < most_steps && !within(best.step, {}, settled_step); ++step) {
    const Shift next{best.shift.x + best.step.x, best.shift.y + best.step.y};
    if (!within(next, start, patch_side)) break;
    const Trial trial = patch.tried(second, next);
    if (trial.error >= best.error) break;
    best = trial;
  }
  return best.shift;
}

/// Improves every patch's shift, in reading order if `order` is 1 and against it if -1. A patch
/// also tries the shifts of the two before it, which spreads a good one across a whole object.
VIDGLEAN_KERNEL void search(const Level& first, const Level& second, Index order, Shift* shifts) {
  const Index columns = patches_along(first.width);
  const Index rows = patches_along(first.height);
  for (Index down = 0; down < rows; ++down) {
    for (Index across = 0; across < columns; ++across) {
      const Index row = order > 0 ? down : rows - 1 - down;
      const Index column = order > 0 ? across : columns - 1 - across;
      Shift* own = shifts + row * columns + column;
      const Patch patch(first, patch_origin(column, first.width), patch_origin(row, first.height));
      Trial best = patch.tried(second, *own);
      for (const Index back : {across > 0 ? order : 0, down > 0 ? order * columns : 0}) {
        if (within(own[-back], best.shift, 0.25F)) continue;
        const Trial trial = patch.tried(second, own[-back]);
        if (trial.error < best.error) best = trial;
      }
      *own = descend(patch, second, best);
    }
  }
}

/// `sums` is three planes of zeros: for the weights, and for the weighted shifts in x and y.
VIDGLEAN_KERNEL void densify(const Level& first, const Level& second, const Shift* shifts,
                             float* __restrict sums, Shift* __restrict flow) {
  const Index width = first.width;
  const Index plane = width * first.height;
  for (Index row = 0; row < patches_along(first.height); ++row) {
    for (Index column = 0; column < patches_along(width); ++column) {
      const Shift shift = *shifts++;
      const Index left = patch_origin(column, width);
      const Index top = patch_origin(row, first.height);
      const Sampler there(second, left, top, shift);
      std::array<PatchRow, patch_side> weights;  // NOLINT(*-member-init): the loop fills it.
#pragma GCC unroll 1
      for (Index x = 0; x < patch_side; ++x) {
#pragma GCC unroll 8
        for (Index y = 0; y < patch_side; ++y) {
          weights[y][x] = 1 / std::max(std::abs(there(x, y) - *first.at(left + x, top + y)), 1.F);
        }
      }
      float* corner = sums + top * width + left;
      for (const float factor : {1.F, shift.x, shift.y}) {
        for (Index y = 0; y < patch_side; ++y) {
#pragma GCC unroll 1
          for (Index x = 0; x < patch_side; ++x) corner[y * width + x] += factor * weights[y][x];
        }
        corner += plane;
      }
    }
  }
  for (Index i = 0; i < plane; ++i)
    flow[i] = {sums[plane + i] / sums[i], sums[2 * plane + i] / sums[i]};
}

/// Each patch starts from the flow at its centre, one level up.
std::vector<Shift> first_guesses(const Level& level, const std::vector<Shift>& coarser) {
  const auto centre = [](Index number, Index side) {
    return (patch_origin(number, side) + patch_side / 2) / 2;
  };
  std::vector<Shift> shifts;
  for (Index row = 0; row < patches_along(level.height); ++row) {
    for (Index column = 0; column < patches_along(level.width); ++column) {
      const Index at = centre(row, level.height) * (level.width / 2) + centre(column, level.width);
      shifts.push_back(coarser.empty() ? Shift{} : Shift{2 * coarser[at].x, 2 * coarser[at].y});
    }
  }
  return shifts;
}

}  // namespace

std::vector<Shift> optical_flow(ImageView<std::uint8_t> first, ImageView<std::uint8_t> second) {
  const auto [width, height, depth] = first.shape;
  require(depth == 1 && second.shape.depth == 1, "flow takes grey images");
  require(width == second.shape.width && height == second.shape.height,
          "the images must have the same size");
  require(std::min(width, height) >= patch_side, "flow needs at least 8 pixels a side");

  const auto from = pyramid(first);
  const auto to = pyramid(second);
  std::vector<Shift> flow;
  std::vector<float> sums;
  for (auto level = from.size(); level-- > 0;) {
    auto shifts = first_guesses(from[level], flow);
    for (const Index order : {1, -1})
      simd::run<search>(from[level], to[level], order, shifts.data());
    flow.resize(from[level].width * from[level].height);
    sums.assign(3 * flow.size(), 0);
    simd::run<densify>(from[level], to[level], shifts.data(), sums.data(), flow.data());
  }
  return flow;
}

}  // namespace vidglean
