#include "vidglean/cooccurrence.hpp"

#include <pybind11/stl.h>

#include <mutex>

#include "bindings.hpp"

namespace vidglean::bindings {
namespace {

class SharedCounter {
 public:
  SharedCounter(double reach, std::optional<double> tolerance) : counter_({reach, tolerance}) {}

  Array<std::uint8_t> observe(const Array<PartId>& part_ids, const Array<float>& keypoints) {
    const auto ids = records<PartId>(part_ids);
    const auto rows = records<Keypoint>(keypoints);
    return to_numpy<std::uint8_t>(without_gil([&] {
      const std::scoped_lock lock(mutex_);
      return counter_.observe(ids, rows);
    }));
  }

  Array<std::int64_t> pairs() {
    return to_numpy<std::int64_t>(without_gil([&] {
      const std::scoped_lock lock(mutex_);
      return counter_.pairs();
    }));
  }

 private:
  CooccurrenceCounter counter_;
  std::mutex mutex_;
};

}  // namespace

void bind_cooccurrence(py::module_& module) {
  py::class_<SharedCounter>(module, "CooccurrenceCounter")
      .def(py::init<double, std::optional<double>>(), py::arg("reach"), py::arg("tolerance"))
      .def("observe", &SharedCounter::observe, exact("part_ids"), exact("keypoints"))
      .def("pairs", &SharedCounter::pairs);
}

}  // namespace vidglean::bindings
