// Connectivity of graphs, certain and random (Leordeanu and Collins, section 4).
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace vidglean {

using Vertex = std::int32_t;
using Edge = std::array<Vertex, 2>;

/// The most vertices for connection_probability(), whose result is then 2 GiB.
inline constexpr Vertex max_sampled_vertices = 16384;

struct SamplingOptions {
  int samples = 1000;
  int hops = 8;
  std::uint64_t seed = 0;
  int threads = 1;
};

/// For each pair of `n` vertices, row after row: the share of sampled graphs in which a path of at
/// most `hops` edges joins them. Each undirected edge is present with its own probability.
/// The result depends on the seed, but not on the threads, the CPU or the compiler.
/// Throws std::invalid_argument for a vertex, a probability or an option out of range.
[[nodiscard]] std::vector<double> connection_probability(Vertex n, std::span<const Edge> edges,
                                                         std::span<const double> probabilities,
                                                         const SamplingOptions& options = {});

/// For each of `n` vertices, the lowest vertex of its connected component.
[[nodiscard]] std::vector<Vertex> connected_components(Vertex n, std::span<const Edge> edges);

}  // namespace vidglean
