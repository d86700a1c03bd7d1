// Runs every fuzz target on seeded random bytes, and prints a hash of each one's results.
#include <iostream>
#include <random>
#include <stdexcept>

#include "../fuzz/input.hpp"

int main() {  // NOLINT(bugprone-exception-escape): an exception is a failure too.
  constexpr int rounds = 300;
  for (const auto [name, call] : fuzz::targets) {
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): every run is the same.
    std::uint64_t digest = 0;
    int refused = 0;
    for (int round = 0; round < rounds; ++round) {
      std::vector<std::uint8_t> bytes(1 + random() % 4000);
      for (auto& value : bytes) value = static_cast<std::uint8_t>(random());
      fuzz::Input input(bytes);
      try {
        call(input);
      } catch (const std::invalid_argument&) {
        ++refused;
      }
      digest = 3 * digest + input.digest();
    }
    fuzz::expect(0 < refused && refused < rounds * 2 / 3, "some inputs are refused, but not most");
    std::cout << name << ' ' << digest << '\n';
  }
}
