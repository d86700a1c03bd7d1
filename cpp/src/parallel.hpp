#pragma once

#include <algorithm>
#include <cstddef>
#include <future>
#include <vector>

#include "require.hpp"

namespace vidglean {

/// Calls work(begin, end) on even shares of [0, count), a thread each, and passes on exceptions.
template <class Work>
void parallel_for(std::ptrdiff_t count, int threads, const Work& work) {
  require(threads >= 1, "threads must be at least 1");
  constexpr int max_threads = 256;
  const auto shares = std::clamp<std::ptrdiff_t>(count, 1, std::min(max_threads, threads));
  std::vector<std::future<void>> others;
  for (std::ptrdiff_t share = 1; share < shares; ++share) {
    others.push_back(std::async(std::launch::async, [&work, count, share, shares] {
      work(count * share / shares, count * (share + 1) / shares);
    }));
  }
  work(std::ptrdiff_t{0}, count / shares);
  for (auto& other : others) other.get();
}

}  // namespace vidglean
