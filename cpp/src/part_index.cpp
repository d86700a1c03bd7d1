// Sketches (matching/projection.hpp) rule out most pairs; the rest get their exact distance.
// Distances in integers are squared throughout.
#include "vidglean/part_index.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>

#include "matching/projection.hpp"
#include "matching/sketch_table.hpp"
#include "parallel.hpp"
#include "require.hpp"
#include "simd/dispatch.hpp"

namespace vidglean {
namespace {

using matching::RoundedSketch;
using matching::Scan;
using matching::SketchTable;
using Square = std::int32_t;

constexpr Square unreached = std::numeric_limits<Square>::max();
/// Entries searched before the radius is narrowed.
constexpr std::size_t stretch = 2048;

VIDGLEAN_KERNEL Square square_distance(const Descriptor& a, const Descriptor& b) {
  Square sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const auto difference = static_cast<std::int16_t>(a[i] - b[i]);
    sum += difference * difference;
  }
  return sum;
}

class Rules {
 public:
  explicit Rules(const MatchOptions& options) : options_(options) {
    require(0 < options.match_distance && options.match_distance <= options.new_distance &&
                options.new_distance < 1e4,
            "the distances must obey 0 < match_distance <= new_distance < 10000");
    require(options.ratio >= 0.001 && options.ratio <= 1, "ratio must be from 0.001 to 1");
    thousandths_ = std::llround(options.ratio * 1000);
    options_.ratio = static_cast<double>(thousandths_) / 1000;
  }

  [[nodiscard]] bool is_close(Square d) const {
    return d < options_.match_distance * options_.match_distance;
  }
  [[nodiscard]] bool is_new(Square d) const {
    return d > options_.new_distance * options_.new_distance;
  }
  /// The ratio test.
  [[nodiscard]] bool stands_out(Square d, Square rival) const {
    return std::int64_t{1'000'000} * d < thousandths_ * thousandths_ * rival;
  }
  /// How far away a rival can be and still spoil a match at `d`.
  [[nodiscard]] double rival_radius(Square d) const { return std::sqrt(d) / options_.ratio; }
  /// How near a descriptor must be to change the answer, given the two nearest parts so far.
  [[nodiscard]] double search_radius(Square nearest, Square second) const {
    if (is_new(nearest)) return options_.new_distance;
    return std::min(
        {std::sqrt(nearest), options_.match_distance, options_.ratio * std::sqrt(second)});
  }

 private:
  MatchOptions options_;
  std::int64_t thousandths_;
};

/// The two nearest parts among the descriptors seen so far.
struct Nearest {
  PartId part = PartIndex::new_part;
  Square distance = unreached;
  Square second = unreached;

  void offer(PartId other, Square d) {
    if (other != part) second = std::min(second, std::max(d, distance));
    if (d < distance) *this = {other, d, second};
  }
};

struct Store {
  explicit Store(const MatchOptions& options) : rules(options) {}

  Rules rules;
  std::vector<Descriptor> descriptors;
  std::vector<PartId> part_ids;
  std::unordered_map<PartId, std::vector<std::int32_t>> members;
  matching::Projection projection;
  SketchTable sketches;
  std::size_t size_at_fit = 0;
};

/// Applies the rules that concern one query alone, and leaves the answer in `part`.
VIDGLEAN_KERNEL Nearest judge(const Store& store, const Descriptor& query, Scan& scan,
                              std::size_t probe) {
  const Rules& rules = store.rules;
  const std::size_t size = store.descriptors.size();
  Nearest nearest;

  // A first look at the most promising entries usually leaves little else to check.
  const double promising =
      std::min(scan.least_distance(probe) + 1, rules.search_radius(unreached, unreached));
  for (const auto entry : scan.within(probe, promising, 0, size)) {
    nearest.offer(store.part_ids[entry], square_distance(query, store.descriptors[entry]));
  }
  for (std::size_t begin = 0; begin < size; begin += stretch) {
    const double radius = rules.search_radius(nearest.distance, nearest.second);
    for (const auto entry : scan.within(probe, radius, begin, std::min(begin + stretch, size))) {
      const Square d = square_distance(query, store.descriptors[begin + entry]);
      if (d < nearest.second) nearest.offer(store.part_ids[begin + entry], d);
    }
  }
  if (rules.is_new(nearest.distance)) return {};
  if (!rules.is_close(nearest.distance) || !rules.stands_out(nearest.distance, nearest.second)) {
    return {PartIndex::ambiguous};
  }

  const double radius = rules.rival_radius(nearest.distance);
  for (std::size_t begin = 0; begin < size; begin += stretch) {
    for (const auto entry : scan.within(probe, radius, begin, std::min(begin + stretch, size))) {
      if (store.part_ids[begin + entry] != nearest.part &&
          !rules.stands_out(nearest.distance,
                            square_distance(query, store.descriptors[begin + entry]))) {
        return {PartIndex::ambiguous};
      }
    }
  }
  return nearest;
}

/// The second ratio test: whether another query is nearly as close to the part that `query` found.
/// `scan` is over the queries' sketches.
VIDGLEAN_KERNEL bool is_contested(const Store& store, std::span<const Descriptor> queries,
                                  std::size_t query, Nearest found, double isolation, Scan& scan) {
  const double radius = store.rules.rival_radius(found.distance);
  // By the triangle inequality, no other query comes near a member that is close to this one.
  std::vector<std::int32_t> exposed;
  for (const auto member : store.members.at(found.part)) {
    if (std::sqrt(square_distance(queries[query], store.descriptors[member])) + radius >=
        isolation) {
      exposed.push_back(member);
    }
  }
  std::array<RoundedSketch, simd::probes_at_once> probes{};
  for (std::size_t begin = 0; begin < exposed.size(); begin += probes.size()) {
    const std::size_t count = std::min(probes.size(), exposed.size() - begin);
    for (std::size_t i = 0; i < count; ++i) probes[i] = store.sketches[exposed[begin + i]];
    scan.measure(std::span(probes).first(count));
    for (std::size_t i = 0; i < count; ++i) {
      scan.exclude(i, query);
      const Descriptor& member = store.descriptors[exposed[begin + i]];
      for (const auto other : scan.within(i, radius, 0, queries.size())) {
        if (!store.rules.stands_out(found.distance, square_distance(queries[other], member)))
          return true;
      }
    }
  }
  return false;
}

}  // namespace

struct PartIndex::State : Store {
  using Store::Store;
};

PartIndex::PartIndex(const MatchOptions& options)
    : state_(new State(options), [](State* state) { delete state; }) {}

std::size_t PartIndex::size() const { return state_->descriptors.size(); }

void PartIndex::add(std::span<const Descriptor> descriptors, std::span<const PartId> part_ids) {
  require(descriptors.size() == part_ids.size(), "there must be one part id for each descriptor");
  require(std::ranges::all_of(part_ids, [](PartId id) { return id >= 0; }),
          "part ids must not be negative");
  require(size() + descriptors.size() <= std::numeric_limits<std::int32_t>::max(),
          "an index holds fewer than 2^31 descriptors");
  Store& store = *state_;
  for (std::size_t i = 0; i < part_ids.size(); ++i) {
    store.members[part_ids[i]].push_back(static_cast<std::int32_t>(size() + i));
  }
  store.descriptors.insert(store.descriptors.end(), descriptors.begin(), descriptors.end());
  store.part_ids.insert(store.part_ids.end(), part_ids.begin(), part_ids.end());

  // Fitting again at each fourfold growth follows the data at a constant cost per descriptor.
  if (size() > 4 * store.size_at_fit) {
    store.projection.fit(store.descriptors);
    store.sketches = {};
    store.size_at_fit = size();
  }
  while (store.sketches.size() < size()) {
    store.sketches.push_back(store.projection(store.descriptors[store.sketches.size()]));
  }
}

std::vector<PartId> PartIndex::match(std::span<const Descriptor> queries, int threads) const {
  const Store& store = *state_;
  std::vector<PartId> answers(queries.size(), new_part);
  if (size() == 0 || queries.empty()) return answers;

  std::vector<RoundedSketch> probes;
  SketchTable frame;
  for (const Descriptor& query : queries)
    frame.push_back(probes.emplace_back(store.projection(query)));

  parallel_for(std::ssize(queries), threads, [&](std::size_t first, std::size_t last) {
    Scan stored(store.sketches);
    Scan others(frame);
    Scan rivals(frame);
    for (std::size_t begin = first; begin < last; begin += simd::probes_at_once) {
      const auto batch = std::span(probes).subspan(
          begin, std::min<std::size_t>(simd::probes_at_once, last - begin));
      stored.measure(batch);
      others.measure(batch);
      for (std::size_t probe = 0; probe < batch.size(); ++probe) {
        const std::size_t query = begin + probe;
        const Nearest found = simd::run<judge>(store, queries[query], stored, probe);
        others.exclude(probe, query);
        const bool contested =
            found.part >= 0 && simd::run<is_contested>(store, queries, query, found,
                                                       others.least_distance(probe), rivals);
        answers[query] = contested ? ambiguous : found.part;
      }
    }
  });
  return answers;
}

}  // namespace vidglean
