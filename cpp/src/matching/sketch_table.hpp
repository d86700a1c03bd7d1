// Finds the few descriptors that may lie within a radius of a probe.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "matching/projection.hpp"
#include "simd/sketch_kernels.hpp"

namespace vidglean::matching {

class SketchTable {
 public:
  void push_back(const RoundedSketch& rounded);
  [[nodiscard]] RoundedSketch operator[](std::size_t index) const;
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  friend class Scan;

  std::vector<simd::SketchBlock> blocks_;
  std::size_t size_ = 0;
  float max_error_ = 0;
};

/// Lower bounds on the distances from a few probes to all of a table, which must not be empty.
class Scan {
 public:
  explicit Scan(const SketchTable& table);

  /// Takes at most simd::probes_at_once, which the other calls then name by their place.
  void measure(std::span<const RoundedSketch> probes);

  /// Leaves one entry out of the probe's answers.
  void exclude(std::size_t probe, std::size_t entry);

  /// No entry is nearer to the probe than this.
  [[nodiscard]] double least_distance(std::size_t probe);

  /// The entries in [begin, end) that may be within `radius`, valid until the next call. They are
  /// counted from `begin`, which like `end` is a multiple of 64 or the table's size.
  [[nodiscard]] std::span<const std::int32_t> within(std::size_t probe, double radius,
                                                     std::size_t begin, std::size_t end);

 private:
  [[nodiscard]] std::span<std::int16_t> row(std::size_t probe);

  const SketchTable* table_;
  std::vector<std::int16_t> bounds_;
  std::vector<std::int32_t> chosen_;
  std::array<float, simd::probes_at_once> slack_{};
};

}  // namespace vidglean::matching
