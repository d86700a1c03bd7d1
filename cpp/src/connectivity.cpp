// Each sampled graph is one bit, so a single AND and OR takes a step in hundreds of graphs at once.
// Several searches run side by side, so that they share the cost of walking the graph.
#include "vidglean/connectivity.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <utility>

#include "disjoint_sets.hpp"
#include "memory.hpp"
#include "parallel.hpp"
#include "require.hpp"
#include "simd/bits.hpp"
#include "simd/dispatch.hpp"

namespace vidglean {
namespace {

using Samples = simd::Bits;

constexpr int words = Samples::size;
using Words = std::array<std::uint64_t, words>;
constexpr int samples_at_once = 64 * words;
constexpr int sources_at_once = 8;
/// Sets of samples that are drawn before the threads start on them.
constexpr int sets_at_once = 4;

/// For each source, the samples in which it reaches one vertex.
struct alignas(64) Reach {
  std::array<Samples, sources_at_once> from;
};

void check(Vertex n, std::span<const Edge> edges) {
  require(n >= 0, "n must not be negative");
  for (const auto [a, b] : edges) {
    require(a >= 0 && a < n && b >= 0 && b < n, "an edge names a vertex outside 0 to n - 1");
  }
}

/// SplitMix64 (Steele, Lea and Flood, 2014).
std::uint64_t split_mix(std::uint64_t& state) {
  std::uint64_t z = state += 0x9E3779B97F4A7C15U;
  z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9U;
  z = (z ^ (z >> 27U)) * 0x94D049BB133111EBU;
  return z ^ (z >> 31U);
}

/// A xoroshiro128++ generator (Blackman and Vigna, 2021) for each word of the samples.
class Coins {
 public:
  explicit Coins(std::uint64_t seed) {
    seed = split_mix(seed);  // Or else some seeds would give shifted copies of one stream.
    for (auto& word : first_) word = split_mix(seed);
    for (auto& word : second_) word = split_mix(seed);
  }

  /// Each flip compares a uniform number with `probability`, digit by binary digit, so all are
  /// decided after about ten draws.
  Words flip(double probability) {
    Words undecided{};
    undecided.fill(~std::uint64_t{0});
    if (probability == 1) return undecided;
    Words heads{};
    std::uint64_t open = 1;
    for (auto digits = static_cast<std::uint64_t>(probability * 0x1p64); open != 0 && digits != 0;
         digits <<= 1U) {
      open = 0;
      for (int w = 0; w < words; ++w) {
        const std::uint64_t decided = undecided[w] & draw(first_[w], second_[w]);
        heads[w] |= decided & (0 - (digits >> 63U));
        open |= undecided[w] ^= decided;
      }
    }
    return heads;
  }

 private:
  static std::uint64_t draw(std::uint64_t& first, std::uint64_t& second) {
    const std::uint64_t result = std::rotl(first + second, 17) + first;
    const std::uint64_t mixed = first ^ second;
    first = std::rotl(first, 49) ^ mixed ^ (mixed << 21U);
    second = std::rotl(mixed, 28);
    return result;
  }

  Words first_{}, second_{};
};

VIDGLEAN_KERNEL void draw_edges(std::span<const double> probabilities, Coins& shared,
                                Samples* present) {
  Coins coins = shared;  // A copy can stay in registers.
  for (const double probability : probabilities) {
    const Words heads = coins.flip(probability);
    for (int w = 0; w < words; ++w) present->words[w] = heads[w];
    ++present;
  }
  shared = coins;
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

/// Breadth-first searches from consecutive sources, in one set of samples.
class Search {
 public:
  Search(const Adjacency& graph, Vertex n)
      : graph_(&graph), now_(n), next_(n), is_listed_(n), candidates_(n + 1), frontier_(n + 1) {}

  /// For each source from `first` and each vertex from `first`, adds to `counts` those of `samples`
  /// in which the two are within `hops`.
  VIDGLEAN_KERNEL void count(Vertex first, const Samples* present, const Samples& samples, int hops,
                             double* counts) {
    const auto n = static_cast<Vertex>(now_.size());
    const int sources = std::min(sources_at_once, n - first);
    std::ranges::fill(now_, Reach{});
    for (int source = 0; source < sources; ++source) {
      now_[first + source].from[source] = samples;
      frontier_[source] = first + source;
    }
    for (Vertex hop = 0, gainers = sources; hop < hops && gainers > 0; ++hop) {
      // Paths are symmetric, so the last hop need not serve earlier vertices.
      gainers = gainers > n / 4 ? hop_to_all(hop == hops - 1 ? first : 0, present)
                                : hop_from_frontier(gainers, present);
    }
    for (Vertex vertex = first; vertex < n; ++vertex) {
      for (int source = 0; source < sources; ++source) {
        int count = 0;
        for (int w = 0; w < words; ++w) count += std::popcount(now_[vertex].from[source].words[w]);
        counts[std::ptrdiff_t{first + source} * n + vertex] += count;
      }
    }
  }

 private:
  /// Writes the vertex's next reach, and returns whether it has grown.
  VIDGLEAN_KERNEL bool gather(Vertex vertex, const Samples* present) {
    const Reach* now = now_.data();
    Reach reach;
    for (int source = 0; source < sources_at_once; ++source)
      reach.from[source].words = now[vertex].from[source].words;
    for (const auto [neighbour, edge] : graph_->from(vertex)) {
      for (int source = 0; source < sources_at_once; ++source) {
        reach.from[source].add_common(now[neighbour].from[source], present[edge]);
      }
    }
    Samples gained;
    for (int source = 0; source < sources_at_once; ++source) {
      gained.add_different(reach.from[source], now[vertex].from[source]);
      next_[vertex].from[source].words = reach.from[source].words;
    }
    return gained.any();
  }

  VIDGLEAN_KERNEL Vertex hop_to_all(Vertex first, const Samples* present) {
    Vertex gainers = 0;
    for (Vertex vertex = first; vertex < std::ssize(now_); ++vertex) {
      frontier_[gainers] = vertex;
      gainers += gather(vertex, present);
    }
    now_.swap(next_);
    return gainers;
  }

  VIDGLEAN_KERNEL Vertex hop_from_frontier(Vertex size, const Samples* present) {
    Vertex listed = 0;
    for (const Vertex vertex : std::span(frontier_).first(size)) {
      for (const auto [neighbour, edge] : graph_->from(vertex)) {
        candidates_[listed] = neighbour;
        listed += 1 - std::exchange(is_listed_[neighbour], 1);
      }
    }
    Vertex gainers = 0;
    for (const Vertex vertex : std::span(candidates_).first(listed)) {
      is_listed_[vertex] = 0;
      frontier_[gainers] = vertex;
      gainers += gather(vertex, present);
    }
    for (const Vertex vertex : std::span(frontier_).first(gainers)) now_[vertex] = next_[vertex];
    return gainers;
  }

  const Adjacency* graph_;
  std::vector<Reach> now_, next_;
  std::vector<std::int32_t> is_listed_;
  std::vector<Vertex> candidates_;
  std::vector<Vertex> frontier_;  ///< The vertices whose reach grew in the last hop.
};

VIDGLEAN_KERNEL void count_paths(Search& search, Vertex first, const Samples* present,
                                 const Samples& samples, int hops, double* counts) {
  search.count(first, present, samples, hops, counts);
}

/// Turns the counts on and above the diagonal into shares, on both sides of it.
VIDGLEAN_KERNEL void mirror_shares(double* counts, std::ptrdiff_t n, double samples) {
  constexpr std::ptrdiff_t band = 16;  // Rows at a time, so that the columns stay in cache.
  for (std::ptrdiff_t top = 0; top < n; top += band) {
    const std::ptrdiff_t bottom = std::min(top + band, n);
    for (std::ptrdiff_t a = top; a < bottom; ++a) {
      for (std::ptrdiff_t b = a; b < n; ++b) counts[a * n + b] /= samples;
    }
    for (std::ptrdiff_t b = top; b < n; ++b) {
      for (std::ptrdiff_t a = top; a < std::min(bottom, b); ++a)
        counts[b * n + a] = counts[a * n + b];
    }
  }
}

void keep_first(std::int64_t count, Samples& samples) {
  for (int w = 0; w < words; ++w, count -= 64) {
    samples.words[w] = count >= 64 ? ~std::uint64_t{0}
                                   : (std::uint64_t{1} << std::max<std::int64_t>(count, 0)) - 1;
  }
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
  std::vector<double> result;
  refill(result, static_cast<std::size_t>(n) * n, 0.0);
  std::array<std::vector<Samples>, sets_at_once> present;
  std::array<Samples, sets_at_once> wanted{};
  Coins coins(options.seed);
  for (std::int64_t left = options.samples; left > 0;) {
    int sets = 0;
    for (; sets < sets_at_once && left > 0; ++sets, left -= samples_at_once) {
      present[sets].resize(edges.size());
      simd::run<draw_edges>(probabilities, coins, present[sets].data());
      keep_first(left, wanted[sets]);
    }
    // Earlier sources cost more, so the threads take turns.
    const int blocks = (n + sources_at_once - 1) / sources_at_once;
    const int shares = std::min(options.threads, std::max(blocks, 1));
    parallel_for(shares, options.threads, [&](std::ptrdiff_t begin, std::ptrdiff_t end) {
      Search search(graph, n);
      for (int set = 0; set < sets; ++set) {
        for (int block = 0; block < blocks; ++block) {
          if (block % shares < begin || block % shares >= end) continue;
          simd::run<count_paths>(search, block * sources_at_once, present[set].data(), wanted[set],
                                 options.hops, result.data());
        }
      }
    });
  }
  simd::run<mirror_shares>(result.data(), n, options.samples);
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
