#include "matching/sketch_table.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "simd/dispatch.hpp"

namespace vidglean::matching {
namespace {

using simd::SketchBlock;
constexpr std::size_t lanes = SketchBlock::lanes;
constexpr std::size_t granule = 64;  // What simd::select_up_to takes at a time.
constexpr std::int16_t never = std::numeric_limits<std::int16_t>::max();

std::size_t round_up(std::size_t count) { return (count + granule - 1) / granule * granule; }

VIDGLEAN_KERNEL std::int16_t least(std::span<const std::int16_t> values) {
  std::int16_t result = never;
  for (const std::int16_t value : values) result = std::min(result, value);
  return result;
}

}  // namespace

void SketchTable::push_back(const RoundedSketch& rounded) {
  blocks_.resize(round_up(size_ + 1) / lanes);
  SketchBlock& block = blocks_[size_ / lanes];
  const std::size_t lane = size_++ % lanes;
  for (std::size_t k = 0; k < simd::sketch_size; ++k) {
    block.pairs[k / 2][2 * lane + k % 2] = rounded.sketch[k] + SketchBlock::bias;
  }
  block.half_square[lane] = simd::half_square(rounded.sketch);
  max_error_ = std::max(max_error_, rounded.error);
}

RoundedSketch SketchTable::operator[](std::size_t index) const {
  RoundedSketch result{{}, max_error_};
  for (std::size_t k = 0; k < simd::sketch_size; ++k) {
    result.sketch[k] = static_cast<std::int8_t>(
        blocks_[index / lanes].pairs[k / 2][2 * (index % lanes) + k % 2] - SketchBlock::bias);
  }
  return result;
}

Scan::Scan(const SketchTable& table)
    : table_(&table),
      bounds_(simd::probes_at_once * round_up(table.size())),
      chosen_(table.size()) {}

std::span<std::int16_t> Scan::row(std::size_t probe) {
  const std::size_t length = round_up(table_->size());
  return std::span(bounds_).subspan(probe * length, length);
}

void Scan::measure(std::span<const RoundedSketch> probes) {
  std::array<simd::Sketch, simd::probes_at_once> sketches{};
  for (std::size_t probe = 0; probe < probes.size(); ++probe) {
    sketches[probe] = probes[probe].sketch;
    slack_[probe] = probes[probe].error + table_->max_error_;
  }
  simd::half_square_distances(table_->blocks_, sketches, bounds_.data());
  for (std::size_t probe = 0; probe < probes.size(); ++probe) {
    std::ranges::fill(row(probe).subspan(table_->size()), never);
  }
}

void Scan::exclude(std::size_t probe, std::size_t entry) { row(probe)[entry] = never; }

double Scan::least_distance(std::size_t probe) {
  const double half_square = std::max<double>(simd::run<least>(row(probe)), 0);
  return (std::sqrt(2 * half_square) - slack_[probe]) * sketch_scale;
}

std::span<const std::int32_t> Scan::within(std::size_t probe, double radius, std::size_t begin,
                                           std::size_t end) {
  const double reach = radius / sketch_scale + slack_[probe];
  const auto limit = static_cast<std::int16_t>(std::min(reach * reach / 2, never - 1.0));
  const auto bounds = row(probe).subspan(begin, round_up(end) - begin);
  return std::span(chosen_).first(simd::select_up_to(bounds, limit, chosen_.data()));
}

}  // namespace vidglean::matching
