// Matching, co-occurrence and connectivity, against searches over all pairs.
#include <map>

#include "input.hpp"
#include "vidglean/connectivity.hpp"
#include "vidglean/cooccurrence.hpp"
#include "vidglean/part_index.hpp"

namespace fuzz {
namespace {

using vidglean::Descriptor;
using vidglean::PartId;

/// They differ in few coordinates, so that the sketches' bounds are tight.
std::vector<Descriptor> any_descriptors(Input& input, int count, int coordinates) {
  std::vector<Descriptor> descriptors(count);
  for (Descriptor& descriptor : descriptors) {
    for (int i = 0; i < coordinates; ++i) descriptor[i] = input.byte();
  }
  return descriptors;
}

using Distances = std::vector<std::map<PartId, double>>;  // Squared, from each query to each part.

PartId answer(const Distances& distances, std::size_t query,
              const vidglean::MatchOptions& options) {
  const auto [part, nearest] = *std::ranges::min_element(
      distances[query], {}, [](const auto& entry) { return entry.second; });
  if (nearest > options.new_distance * options.new_distance) return vidglean::PartIndex::new_part;
  double rival = std::numeric_limits<double>::infinity();
  for (const auto [other, distance] : distances[query]) {
    if (other != part) rival = std::min(rival, distance);
  }
  for (std::size_t other = 0; other < distances.size(); ++other) {
    if (other != query) rival = std::min(rival, distances[other].at(part));
  }
  const double thousandths = std::round(options.ratio * 1000);
  const bool matches = nearest < options.match_distance * options.match_distance &&
                       1e6 * nearest < thousandths * thousandths * rival;
  return matches ? part : vidglean::PartIndex::ambiguous;
}

/// Whether at most `hops` of the edges with at least this probability join each pair.
std::vector<int> joined(int n, std::span<const vidglean::Edge> edges,
                        std::span<const double> probabilities, double least, int hops) {
  std::vector<int> now(static_cast<std::size_t>(n) * n);
  for (int vertex = 0; vertex < n; ++vertex) now[vertex * n + vertex] = 1;
  for (int hop = 0; hop < std::min(hops, n); ++hop) {
    const std::vector<int> before = now;
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
      const auto [a, b] = edges[edge];
      for (int source = 0; source < n && probabilities[edge] >= least; ++source) {
        now[source * n + a] |= before[source * n + b];
        now[source * n + b] |= before[source * n + a];
      }
    }
  }
  return now;
}

}  // namespace

void matching(Input& input) {
  const vidglean::MatchOptions options{input.number(1.0, 340.0), input.number(0.3, 1.0),
                                       input.number(340.0, 900.0)};
  const int threads = input.one_in(8) ? 3 : 1;
  const int coordinates = input.one_in(8) ? 128 : input.between(1, 12);
  const auto stored = any_descriptors(input, input.between(1, 150), coordinates);
  const auto queries = any_descriptors(input, input.between(0, 20), coordinates);
  std::vector<PartId> ids(stored.size());
  for (PartId& id : ids) id = input.byte() % 40;
  ids[0] = input.number<PartId>(0, 40);

  vidglean::PartIndex index(options);
  const std::size_t first = input.byte() % stored.size();
  index.add(std::span(stored).first(first), std::span(ids).first(first));
  index.add(std::span(stored).subspan(first), std::span(ids).subspan(first));
  const auto answers = index.match(queries, threads);

  Distances distances(queries.size());
  for (std::size_t query = 0; query < queries.size(); ++query) {
    for (std::size_t entry = 0; entry < stored.size(); ++entry) {
      double sum = 0;
      for (int i = 0; i < coordinates; ++i) {
        const int difference = queries[query][i] - stored[entry][i];
        sum += difference * difference;
      }
      double& least = distances[query].try_emplace(ids[entry], sum).first->second;
      least = std::min(least, sum);
    }
  }
  for (std::size_t query = 0; query < queries.size(); ++query) {
    expect(answers[query] == answer(distances, query, options), "the match is that of brute force");
  }
  input.record(answers);
}

void graphs(Input& input) {
  const int n = input.between(0, 40);
  const vidglean::SamplingOptions options{5 * input.between(0, 250), input.number(0, 12),
                                          input.any<std::uint64_t>(),
                                          input.one_in(8) ? input.between(0, 9) : 1};
  std::vector<vidglean::Edge> edges(input.between(0, 50));
  std::vector<double> probabilities;
  for (auto& edge : edges) {
    edge = {input.number(0, n - 1), input.number(0, n - 1)};
    probabilities.push_back(input.one_in(2) ? 1 : input.number(0.0, 1.0));
  }
  const auto chances = vidglean::connection_probability(n, edges, probabilities, options);
  const auto lowest = vidglean::connected_components(n, edges);
  const auto certain = joined(n, edges, probabilities, 1, options.hops);
  const auto possible = joined(n, edges, probabilities, 0, options.hops);
  const auto connected = joined(n, edges, probabilities, 0, n);
  for (int pair = 0; pair < n * n; ++pair) {
    expect(certain[pair] <= chances[pair] && chances[pair] <= possible[pair], "within the bounds");
    expect((lowest[pair / n] == lowest[pair % n]) == (connected[pair] == 1),
           "components are right");
  }
  input.record(chances);
}

void cooccurrence(Input& input) {
  vidglean::CooccurrenceOptions options{input.number(0.5, 20.0), input.number(0.0, 3.0)};
  if (input.one_in(2)) options.tolerance.reset();
  vidglean::CooccurrenceCounter counter(options);
  for (int frames = input.between(1, 4); frames > 0; --frames) {
    std::vector<PartId> ids(input.between(0, 12));
    std::vector<vidglean::Keypoint> keypoints;
    PartId id = -3;
    for (PartId& next : ids) {
      next = id += input.between(1, 2);
      keypoints.push_back({input.number(0.F, 50.F), input.number(0.F, 50.F), input.number(1.F, 9.F),
                           input.number(0.F, 7.F)});
    }
    input.record(counter.observe(ids, keypoints));
  }
  for (const auto& pair : counter.pairs()) {
    expect(pair.first < pair.second && pair.together >= 1, "a pair is in order, and was seen");
    expect(pair.together <= std::min(pair.first_seen, pair.second_seen), "both parts were seen");
  }
  input.record(counter.pairs());
}

}  // namespace fuzz
