#pragma once

#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace vidglean {

/// Union-find, with union by size and path compression.
class DisjointSets {
 public:
  void reset(std::int32_t count) {
    parent_.resize(count);
    std::iota(parent_.begin(), parent_.end(), 0);
    size_.assign(count, 1);
  }

  std::int32_t find(std::int32_t member) {
    // Two steps reach the root nearly always, so the loop's branch is easy to predict.
    std::int32_t root = parent_[parent_[member]];
    while (parent_[root] != root) root = parent_[root] = parent_[parent_[root]];
    return parent_[member] = root;
  }

  /// Joins the sets of two roots, which may be the same, and returns the root that gave way.
  std::int32_t unite(std::int32_t a, std::int32_t b) {
    const bool swap = size_[a] < size_[b];
    const std::int32_t kept = swap ? b : a;
    const std::int32_t lost = swap ? a : b;
    parent_[lost] = kept;
    size_[kept] += a == b ? 0 : size_[lost];
    return lost;
  }

 private:
  std::vector<std::int32_t> parent_;
  std::vector<std::int32_t> size_;
};

}  // namespace vidglean
