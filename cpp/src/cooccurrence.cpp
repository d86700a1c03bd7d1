#include "vidglean/cooccurrence.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include "neighbour_pairs.hpp"
#include "require.hpp"

namespace vidglean {
namespace {

constexpr std::size_t usual_partners = 12;

/// The two ends of each of two keypoints' arrows, about their centre.
using Geometry = std::array<std::complex<float>, 4>;

Geometry pair_geometry(const Keypoint& a, const Keypoint& b) {
  const std::complex<float> half_way((b.x - a.x) / 2, (b.y - a.y) / 2);
  const auto a_arrow = std::polar(a.scale, a.angle);
  const auto b_arrow = std::polar(b.scale, b.angle);
  return {-half_way - a_arrow, -half_way + a_arrow, half_way - b_arrow, half_way + b_arrow};
}

/// The RMS distance from `now` to the similarity transform of `first` that fits it best. As complex
/// numbers, that transform is one factor, so the fit is a projection.
double misfit(const Geometry& first, const Geometry& now) {
  std::complex<double> product;
  double first_square = 0;
  double now_square = 0;
  for (std::size_t i = 0; i < first.size(); ++i) {
    const std::complex<double> from = first[i];
    const std::complex<double> to = now[i];
    product += std::conj(from) * to;
    first_square += std::norm(from);
    now_square += std::norm(to);
  }
  return std::sqrt(std::max(now_square - std::norm(product) / first_square, 0.0) / 4);
}

void check(std::span<const PartId> part_ids, std::span<const Keypoint> keypoints) {
  require(part_ids.size() == keypoints.size(), "there must be one part id for each keypoint");
  for (const auto [x, y, scale, angle] : keypoints) {
    require(std::isfinite(x + y + scale + angle) && scale > 0,
            "keypoints must be finite, with a positive scale");
  }
  std::vector<PartId> sorted(part_ids.begin(), part_ids.end());
  std::ranges::sort(sorted);
  require(std::ranges::adjacent_find(sorted) == sorted.end(), "a part stands twice in one frame");
}

}  // namespace

CooccurrenceCounter::CooccurrenceCounter(const CooccurrenceOptions& options) : options_(options) {
  require(options.reach >= 1e-3 && options.reach <= 1e6, "reach must be from 0.001 to 1000000");
  require(options.tolerance.value_or(0) >= 0, "tolerance must not be negative");
}

std::vector<std::uint8_t> CooccurrenceCounter::observe(std::span<const PartId> part_ids,
                                                       std::span<const Keypoint> keypoints) {
  check(part_ids, keypoints);
  std::vector<Part*> parts;
  std::vector<std::uint8_t> stands;
  for (const PartId id : part_ids) {
    parts.push_back(&parts_[id]);
    stands.push_back(!options_.tolerance || !parts.back()->has_had_partner);
  }
  const auto place_of = [&](std::int32_t a, std::int32_t b) {
    auto& partners = parts[a]->partners;
    const auto place = std::ranges::lower_bound(partners, part_ids[b], {}, &Partner::id);
    return std::pair(place, place != partners.end() && place->id == part_ids[b]);
  };

  // Old pairs first, since they decide which sightings may form new ones.
  std::vector<std::array<std::int32_t, 2>> strangers;
  for (auto [a, b] : neighbour_pairs(keypoints, options_.reach)) {
    if (part_ids[b] < part_ids[a]) std::swap(a, b);
    const auto [partner, known] = place_of(a, b);
    if (!known) {
      strangers.push_back({a, b});
    } else if (!options_.tolerance ||
               misfit(partner->first_geometry, pair_geometry(keypoints[a], keypoints[b])) <=
                   *options_.tolerance * (keypoints[a].scale + keypoints[b].scale) / 2) {
      ++partner->together;
      stands[a] = stands[b] = 1;
    }
  }
  for (const auto [a, b] : strangers) {
    if (stands[a] == 0 || stands[b] == 0) continue;
    const Geometry geometry =
        options_.tolerance ? pair_geometry(keypoints[a], keypoints[b]) : Geometry{};
    parts[a]->partners.reserve(usual_partners);
    parts[a]->partners.insert(place_of(a, b).first, {part_ids[b], 1, geometry});
    parts[a]->has_had_partner = parts[b]->has_had_partner = true;
  }
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i]->seen += stands[i];
  return stands;
}

std::vector<PairCount> CooccurrenceCounter::pairs() const {
  std::vector<PartId> ids;
  ids.reserve(parts_.size());
  for (const auto& entry : parts_) ids.push_back(entry.first);
  std::ranges::sort(ids);

  std::vector<PairCount> result;
  for (const PartId id : ids) {
    const Part& part = parts_.at(id);
    for (const Partner& partner : part.partners) {
      result.push_back({id, partner.id, partner.together, part.seen, parts_.at(partner.id).seen});
    }
  }
  return result;
}

}  // namespace vidglean
