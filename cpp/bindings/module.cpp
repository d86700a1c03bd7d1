#include "bindings.hpp"
#include "vidglean/instruction_set.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace vidglean::bindings {
namespace {

/// glibc keeps what a thread has freed for that thread alone.
void release_freed_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

void bind_all(pybind11::module_& module) {
  module.attr("MAX_PIXELS") = max_pixels;
  module.def("instruction_set",
             [] { return instruction_set() == InstructionSet::avx2 ? "avx2" : "baseline"; });
  module.def("release_freed_memory", &release_freed_memory);
  bind_hierarchy(module);
  bind_component_tree(module);
  bind_mser(module);
  bind_part_index(module);
  bind_cooccurrence(module);
  bind_connectivity(module);
  bind_smoothing(module);
  bind_channels(module);
  bind_correlation(module);
  bind_optical_flow(module);
  bind_flow_errors(module);
}

}  // namespace
}  // namespace vidglean::bindings

PYBIND11_MODULE(_core, module) { vidglean::bindings::bind_all(module); }
