// Matches SIFT descriptors to parts (Leordeanu and Collins, section 2).
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace vidglean {

using Descriptor = std::array<std::uint8_t, 128>;
using PartId = std::int64_t;

struct MatchOptions {
  double match_distance = 300;  ///< The paper's thresh1.
  double ratio = 0.7;           ///< thresh2, taken to three decimals.
  double new_distance = 350;    ///< thresh3.
};

/// A part is a set of descriptors; its distance from a query is that of its nearest one. A query
///
///  - matches its nearest part if that is closer than match_distance, and closer than `ratio` times
///    both the query's distance from any other part and the part's distance from any other query;
///  - is new if every part is farther than new_distance;
///  - is ambiguous otherwise.
///
/// The answers are those of a search over all pairs in exact arithmetic. Several threads may call
/// match() at once, while none calls add().
class PartIndex {
 public:
  static constexpr PartId new_part = -1;
  static constexpr PartId ambiguous = -2;

  /// Throws std::invalid_argument for options out of range.
  explicit PartIndex(const MatchOptions& options = {});

  /// Throws std::invalid_argument, and adds nothing, if an id is negative or the sizes differ.
  void add(std::span<const Descriptor> descriptors, std::span<const PartId> part_ids);

  /// A part id, new_part or ambiguous for each descriptor of one frame.
  [[nodiscard]] std::vector<PartId> match(std::span<const Descriptor> queries,
                                          int threads = 1) const;

  /// The number of stored descriptors.
  [[nodiscard]] std::size_t size() const;

 private:
  struct State;
  std::unique_ptr<State, void (*)(State*)> state_;
};

}  // namespace vidglean
