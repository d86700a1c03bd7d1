// 256 bits that stay in vector registers, which compilers do not manage for a plain array.
#pragma once

#include <array>
#include <cstdint>

namespace vidglean::simd {

struct alignas(32) Bits {
  static constexpr int size = 4;
#ifdef __GNUC__
  using Words [[gnu::vector_size(32)]] = std::uint64_t;
  Words words{};

  void add_common(const Bits& a, const Bits& b) { words |= a.words & b.words; }
  void add_different(const Bits& a, const Bits& b) { words |= a.words ^ b.words; }
#else
  std::array<std::uint64_t, size> words{};

  void add_common(const Bits& a, const Bits& b) {
    for (int w = 0; w < size; ++w) words[w] |= a.words[w] & b.words[w];
  }
  void add_different(const Bits& a, const Bits& b) {
    for (int w = 0; w < size; ++w) words[w] |= a.words[w] ^ b.words[w];
  }
#endif

  [[nodiscard]] bool any() const { return (words[0] | words[1] | words[2] | words[3]) != 0; }
};

}  // namespace vidglean::simd
