// The first byte chooses the target. Any input must give a right answer or std::invalid_argument.
#include <stdexcept>

#include "input.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 2) return -1;
  fuzz::Input input({data + 1, size - 1});
  try {
    fuzz::targets[data[0] % fuzz::targets.size()].call(input);
  } catch (const std::invalid_argument&) {
    return 0;
  }
  return 0;
}
