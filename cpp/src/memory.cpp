#include "memory.hpp"

#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace vidglean {

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  if (std::align(huge_page, huge_page, memory, bytes) != nullptr) {
    madvise(memory, bytes - bytes % huge_page, MADV_HUGEPAGE);  // A refusal only costs time.
  }
#endif
}

}  // namespace vidglean
