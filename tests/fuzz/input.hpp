// What the C++ fuzz targets share. Each turns bytes into a call, and checks the answer.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <span>
#include <type_traits>
#include <vector>

namespace fuzz {

inline void expect(bool condition, const char* claim) {
  if (condition) return;
  std::fprintf(stderr, "not true: %s\n", claim);  // NOLINT(modernize-use-std-print): C++23.
  std::abort();
}

/// Values from the fuzzer's bytes. After the last byte they start again, changed.
class Input {
 public:
  explicit Input(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

  std::uint8_t byte() {
    const std::size_t at = used_++;
    return static_cast<std::uint8_t>(bytes_[at % bytes_.size()] * (1 + at / bytes_.size()));
  }

  template <class T>
  T any() {
    std::array<std::uint8_t, sizeof(T)> raw{};
    for (auto& value : raw) value = byte();
    return std::bit_cast<T>(raw);
  }

  /// Both ends included; they are less than 256 apart.
  int between(int least, int most) { return least + byte() % (most - least + 1); }
  bool one_in(int count) { return byte() % count == count - 1; }

  /// Mostly from `least` to `most`, but now and then an extreme, NaN or any bits at all.
  template <class T>
  T number(T least, T most) {
    using Limits = std::numeric_limits<T>;
    const std::uint8_t choice = byte();
    const std::array<T, 6> extremes{Limits::lowest(),    Limits::max(),        Limits::infinity(),
                                    Limits::quiet_NaN(), Limits::denorm_min(), T(-1)};
    if (choice == 255) return any<T>();
    if (choice == 254) return extremes[byte() % extremes.size()];
    return static_cast<T>(least + (most - least) * choice / 253);
  }

  /// Adds results to a hash (FNV-1a), by which builds for different CPUs are compared.
  template <class T>
  void record(const std::vector<T>& values) {
    for (T value : values) {
      if constexpr (std::is_floating_point_v<T>) {
        if (std::isnan(value)) value = 0;  // The bits of a NaN differ between CPUs.
      }
      for (const auto part : std::bit_cast<std::array<std::uint8_t, sizeof(T)>>(value)) {
        digest_ = (digest_ ^ part) * 0x100000001B3U;
      }
    }
  }
  [[nodiscard]] std::uint64_t digest() const { return digest_; }

 private:
  std::span<const std::uint8_t> bytes_;
  std::size_t used_ = 0;
  std::uint64_t digest_ = 0;
};

void trees(Input& input);
void graphs(Input& input);
void matching(Input& input);
void cooccurrence(Input& input);
void smoothing(Input& input);
void channels(Input& input);
void correlation(Input& input);
void optical_flow(Input& input);

struct Target {
  const char* name;
  void (*call)(Input&);
};

inline constexpr std::array<Target, 8> targets{{{"trees", trees},
                                                {"graphs", graphs},
                                                {"matching", matching},
                                                {"cooccurrence", cooccurrence},
                                                {"smoothing", smoothing},
                                                {"channels", channels},
                                                {"correlation", correlation},
                                                {"optical_flow", optical_flow}}};

}  // namespace fuzz
