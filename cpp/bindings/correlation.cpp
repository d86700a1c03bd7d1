#include "vidglean/correlation.hpp"

#include "bindings.hpp"

namespace vidglean::bindings {

void bind_correlation(py::module_& module) {
  module.def(
      "correlate",
      [](const Array<float>& planes, const Array<float>& filter) {
        const auto values = records<float>(planes);
        const auto weights = records<float>(filter);
        const Shape shape = shape_of(planes);
        const Shape window = shape_of(filter);
        return to_numpy<float>(
            without_gil([&] { return correlate(values, shape, weights, window); }),
            {shape.height - window.height + 1, shape.width - window.width + 1});
      },
      exact("planes"), exact("filter"));
}

}  // namespace vidglean::bindings
