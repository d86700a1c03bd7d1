#include "vidglean/part_index.hpp"

#include <mutex>
#include <shared_mutex>

#include "bindings.hpp"

namespace vidglean::bindings {
namespace {

/// Without the GIL, Python threads need a lock of the index's own.
class SharedIndex {
 public:
  SharedIndex(double match_distance, double ratio, double new_distance)
      : index_({match_distance, ratio, new_distance}) {}

  void add(const Array<std::uint8_t>& descriptors, const Array<PartId>& part_ids) {
    const auto rows = records<Descriptor>(descriptors);
    const auto ids = records<PartId>(part_ids);
    without_gil([&] {
      const std::unique_lock lock(mutex_);
      index_.add(rows, ids);
    });
  }

  Array<PartId> match(const Array<std::uint8_t>& descriptors, int threads) {
    const auto rows = records<Descriptor>(descriptors);
    return to_numpy<PartId>(without_gil([&] {
      const std::shared_lock lock(mutex_);
      return index_.match(rows, threads);
    }));
  }

  std::size_t size() {
    return without_gil([&] {
      const std::shared_lock lock(mutex_);
      return index_.size();
    });
  }

 private:
  PartIndex index_;
  std::shared_mutex mutex_;
};

}  // namespace

void bind_part_index(py::module_& module) {
  module.attr("NEW_PART") = PartIndex::new_part;
  module.attr("AMBIGUOUS") = PartIndex::ambiguous;
  py::class_<SharedIndex>(module, "PartIndex")
      .def(py::init<double, double, double>(), py::arg("match_distance"), py::arg("ratio"),
           py::arg("new_distance"))
      .def("add", &SharedIndex::add, exact("descriptors"), exact("part_ids"))
      .def("match", &SharedIndex::match, exact("descriptors"), py::arg("threads"))
      .def("size", &SharedIndex::size);
}

}  // namespace vidglean::bindings
