#include "vidglean/optical_flow.hpp"

#include "bindings.hpp"

namespace vidglean::bindings {

void bind_optical_flow(py::module_& module) {
  module.def(
      "optical_flow",
      [](const Array<std::uint8_t>& first, const Array<std::uint8_t>& second) {
        const ImageView<std::uint8_t> from{first.data(), shape_of(first)};
        const ImageView<std::uint8_t> to{second.data(), shape_of(second)};
        return to_numpy<float>(without_gil([&] { return optical_flow(from, to); }),
                               {from.shape.height, from.shape.width, 2});
      },
      exact("first"), exact("second"));
}

}  // namespace vidglean::bindings
