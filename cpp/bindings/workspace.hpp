#pragma once

#include <cstddef>

#include "bindings.hpp"
#include "vidglean/component_tree.hpp"

namespace vidglean::bindings {

/// Each thread keeps its scratch memory between calls: fresh pages would double the time of a tree.
inline Workspace& kept_workspace() {
  thread_local Workspace workspace;
  return workspace;
}

/// Calls work(workspace) without the GIL. Scratch for an image over 2 MiB, such as one larger than
/// 1080p, is not kept.
template <class Pixel, class Work>
void with_workspace(Shape shape, Work work) {
  constexpr std::size_t largest_kept = std::size_t{2} << 20U;
  const py::gil_scoped_release released;
  if (shape.size() * sizeof(Pixel) <= largest_kept) {
    work(kept_workspace());
  } else {
    Workspace workspace;
    work(workspace);
  }
}

}  // namespace vidglean::bindings
