#pragma once

#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "memory.hpp"

namespace vidglean {

/// Union-find, with union by size and path compression.
class DisjointSets {
 public:
  void reset(std::int32_t count) {
    resize_for_overwrite(parent_, count);
    std::iota(parent_.begin(), parent_.end(), 0);
    refill(size_, count, 1);
  }

  std::int32_t find(std::int32_t member) {
    // Three steps reach the root nearly always, so the branch is easy to predict.
    std::int32_t root = parent_[parent_[parent_[member]]];
    if (parent_[root] != root) [[unlikely]] {
      while (parent_[root] != root) root = parent_[root];
      while (member != root) member = std::exchange(parent_[member], root);
    }
    return root;
  }

  [[nodiscard]] bool is_root(std::int32_t member) const { return parent_[member] == member; }

  /// Repeats a union that unite() chose before a reset.
  void link(std::int32_t lost, std::int32_t kept) { parent_[lost] = kept; }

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
