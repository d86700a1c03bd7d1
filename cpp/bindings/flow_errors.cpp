#include "vidglean/flow_errors.hpp"

#include "bindings.hpp"

namespace vidglean::bindings {

void bind_flow_errors(py::module_& module) {
  module.def(
      "flow_errors",
      [](const Array<std::uint8_t>& first, const Array<std::uint8_t>& second,
         const Array<float>& flow) {
        const ImageView<std::uint8_t> from{first.data(), shape_of(first)};
        const ImageView<std::uint8_t> to{second.data(), shape_of(second)};
        const auto shifts = records<Shift>(flow);
        return to_numpy<float>(without_gil([&] { return flow_errors(from, to, shifts); }),
                               {from.shape.height / 2, from.shape.width / 2});
      },
      exact("first"), exact("second"), exact("flow"));
}

}  // namespace vidglean::bindings
