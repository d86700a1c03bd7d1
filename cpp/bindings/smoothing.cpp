#include "vidglean/smoothing.hpp"

#include "bindings.hpp"

namespace vidglean::bindings {

void bind_smoothing(py::module_& module) {
  module.def(
      "smooth",
      [](const Array<std::uint8_t>& guide, Array<float>& planes, float strength,
         float colour_sigma) {
        const auto view = colour_view(guide);
        const std::span values(planes.mutable_data(), planes.size());
        without_gil([&] { smooth(view, values, {strength, colour_sigma}); });
      },
      exact("guide"), exact("planes"), py::arg("strength"), py::arg("colour_sigma"));
}

}  // namespace vidglean::bindings
