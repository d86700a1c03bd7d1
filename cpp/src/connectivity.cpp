// Each sampled graph is one bit, so a single AND and OR takes a step in hundreds of graphs at once.
#include "vidglean/connectivity.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <numeric>

#include "disjoint_sets.hpp"
#include "parallel.hpp"
#include "require.hpp"
#include "simd/dispatch.hpp"

namespace vidglean {
namespace {

constexpr int words = 16;
constexpr int samples_at_once = 64 * words;

struct alignas(64) Samples {
  std::array<std::uint64_t, words> bits;
};

void check(Vertex n, std::span<const Edge> edges) {
  require(n >= 0, "n must not be negative");
  for (const auto [a, b] : edges) {
    require(a >= 0 && a < n && b >= 0 && b < n, "an edge names a vertex outside 0 to n - 1");
  }
}

/// SplitMix64 (Steele, Lea and Flood, 2014).
std::uint64_t next_random(std::uint64_t& state) {
  std::uint64_t z = state += 0x9E3779B97F4A7C15U;
  z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9U;
  z = (z ^ (z >> 27U)) * 0x94D049BB133111EBU;
  return z ^ (z >> 31U);
}

/// 64 coin flips. Each compares a uniform number with `probability`, digit by binary digit, so all
/// are decided after about eight draws.
std::uint64_t flip_coins(double probability, std::uint64_t& state) {
  if (probability == 1) return ~std::uint64_t{0};
  std::uint64_t heads = 0;
  std::uint64_t undecided = ~std::uint64_t{0};
  for (auto digits = static_cast<std::uint64_t>(probability * 0x1p64);
       undecided != 0 && digits != 0; digits <<= 1U) {
    const std::uint64_t decided = undecided & next_random(state);
    heads |= decided & (0 - (digits >> 63U));
    undecided ^= decided;
  }
  return heads;
}

class Adjacency {
 public:
  struct Arc {
    Vertex to;
    std::int32_t edge;
  };

  Adjacency(Vertex n, std::span<const Edge> edges) : start_(n + 1), arcs_(2 * edges.size()) {
    for (const Edge& edge : edges) {
      for (const Vertex end : edge) ++start_[end];
    }
    std::partial_sum(start_.begin(), start_.end(), start_.begin());
    for (std::int32_t edge = 0; edge < std::ssize(edges); ++edge) {
      const auto [a, b] = edges[edge];
      arcs_[--start_[a]] = {b, edge};
      arcs_[--start_[b]] = {a, edge};
    }
  }

  [[nodiscard]] std::span<const Arc> from(Vertex vertex) const {
    return std::span(arcs_).subspan(start_[vertex], start_[vertex + 1] - start_[vertex]);
  }

 private:
  std::vector<std::size_t> start_;
  std::vector<Arc> arcs_;
};

/// A breadth-first search in all samples at once.
struct Search {
  explicit Search(Vertex n) : reached(n), next(n), wanting(n), last_listed(n), candidates(n + 1) {}

  std::vector<Samples> reached, next;
  std::vector<std::uint8_t> wanting;  ///< Whether some sample has yet to reach the vertex.
  std::vector<int> last_listed;       ///< The last hop for which the vertex was a candidate.
  std::vector<Vertex> candidates, frontier;
};

/// Adds to `counts` the samples in which each vertex from `source` on is within `hops` of it.
VIDGLEAN_KERNEL void count_reached(const Adjacency& graph, const Samples* present, Vertex source,
                                   const Samples& all, int hops, Search& search, double* counts) {
  std::ranges::fill(search.reached, Samples{});
  std::ranges::fill(search.wanting, 1);
  std::ranges::fill(search.last_listed, -1);
  search.reached[source] = all;
  search.wanting[source] = 0;
  search.frontier.assign(1, source);

  for (int hop = 0; hop < hops && !search.frontier.empty(); ++hop) {
    std::size_t listed = 0;
    for (const Vertex vertex : search.frontier) {
      for (const auto [to, edge] : graph.from(vertex)) {
        search.candidates[listed] = to;
        listed += (search.last_listed[to] != hop) & search.wanting[to];
        search.last_listed[to] = hop;
      }
    }
    search.frontier.clear();
    for (const Vertex vertex : std::span(search.candidates).first(listed)) {
      Samples now = search.reached[vertex];
      for (const auto [from, edge] : graph.from(vertex)) {
        const Samples& there = search.reached[from];
        for (int w = 0; w < words; ++w) now.bits[w] |= there.bits[w] & present[edge].bits[w];
      }
      std::uint64_t gained = 0;
      std::uint64_t missing = 0;
      for (int w = 0; w < words; ++w) {
        gained |= now.bits[w] ^ search.reached[vertex].bits[w];
        missing |= now.bits[w] ^ all.bits[w];
      }
      search.next[vertex] = now;
      search.wanting[vertex] = missing != 0;
      if (gained != 0) search.frontier.push_back(vertex);
    }
    for (const Vertex vertex : search.frontier) search.reached[vertex] = search.next[vertex];
  }

  for (Vertex vertex = source; vertex < std::ssize(search.reached); ++vertex) {
    int count = 0;
    for (const std::uint64_t word : search.reached[vertex].bits) count += std::popcount(word);
    counts[vertex] += count;
  }
}

Samples first_samples(std::int64_t count) {
  Samples result{};
  for (std::int64_t i = 0; i < std::min<std::int64_t>(count, samples_at_once); ++i) {
    result.bits[i / 64] |= std::uint64_t{1} << (i % 64);
  }
  return result;
}

}  // namespace

std::vector<double> connection_probability(Vertex n, std::span<const Edge> edges,
                                           std::span<const double> probabilities,
                                           const SamplingOptions& options) {
  check(n, edges);
  require(n <= max_sampled_vertices, "n must be at most 16384");
  require(edges.size() == probabilities.size(), "there must be one probability for each edge");
  require(std::ranges::all_of(probabilities, [](double p) { return p >= 0 && p <= 1; }),
          "probabilities must be from 0 to 1");
  require(options.samples >= 1, "samples must be at least 1");
  require(options.hops >= 0, "hops must not be negative");

  const Adjacency graph(n, edges);
  const std::size_t size = n;
  std::vector<double> result(size * size);
  std::vector<Samples> present(edges.size());
  std::uint64_t state = options.seed;
  state = next_random(state);  // Or else some seeds would give shifted copies of one stream.
  for (std::int64_t left = options.samples; left > 0; left -= samples_at_once) {
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
      for (auto& word : present[edge].bits) word = flip_coins(probabilities[edge], state);
    }
    const Samples all = first_samples(left);
    parallel_for(n, options.threads, [&](std::ptrdiff_t begin, std::ptrdiff_t end) {
      Search search(n);
      for (auto source = static_cast<Vertex>(begin); source < end; ++source) {
        simd::run<count_reached>(graph, present.data(), source, all, options.hops, search,
                                 &result[source * size]);
      }
    });
  }
  for (std::size_t a = 0; a < size; ++a) {
    for (std::size_t b = a; b < size; ++b)
      result[b * size + a] = result[a * size + b] /= options.samples;
  }
  return result;
}

std::vector<Vertex> connected_components(Vertex n, std::span<const Edge> edges) {
  check(n, edges);
  DisjointSets sets;
  sets.reset(n);
  for (const auto [a, b] : edges) sets.unite(sets.find(a), sets.find(b));
  std::vector<Vertex> lowest(n, n);
  for (Vertex vertex = 0; vertex < n; ++vertex) {
    Vertex& of_set = lowest[sets.find(vertex)];
    lowest[vertex] = of_set = std::min(of_set, vertex);
  }
  return lowest;
}

}  // namespace vidglean
