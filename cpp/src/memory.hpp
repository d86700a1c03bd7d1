// Large arrays. On first touch, the page faults of one cost more than a pass of any loop here.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace vidglean {

/// Asks the system for huge pages behind fresh memory, where it has them on request.
void prefer_huge_pages(void* memory, std::size_t bytes);

/// Starts to bring memory into the cache.
inline void prefetch([[maybe_unused]] const void* memory) {
#ifdef __GNUC__
  __builtin_prefetch(memory);
#endif
}

/// As vector::reserve, with growth that is geometric.
template <class T>
void make_room(std::vector<T>& values, std::size_t count) {
  if (count <= values.capacity()) return;
  std::vector<T> larger;
  larger.reserve(std::max(count, 2 * values.capacity()));
  prefer_huge_pages(larger.data(), larger.capacity() * sizeof(T));
  larger.assign(values.begin(), values.end());
  values.swap(larger);
}

/// As vector::resize, for a caller that writes each element before reading it.
template <class T>
void resize_for_overwrite(std::vector<T>& values, std::size_t count) {
  if (count > values.capacity()) values.clear();
  make_room(values, count);
  values.resize(count);
}

/// As vector::assign.
template <class T>
void refill(std::vector<T>& values, std::size_t count, const T& value) {
  values.clear();
  make_room(values, count);
  values.resize(count, value);
}

}  // namespace vidglean
