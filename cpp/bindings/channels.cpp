#include "vidglean/channels.hpp"

#include "bindings.hpp"

namespace vidglean::bindings {

void bind_channels(py::module_& module) {
  module.attr("CELL_SIZE") = cell_size;
  module.attr("CHANNEL_COUNT") = channel_count;
  module.attr("DIRECTIONS") = direction_count;
  module.attr("BRIGHTNESS") = brightness_channel;
  module.def(
      "channels",
      [](const Array<std::uint8_t>& bgr) {
        const auto view = colour_view(bgr);
        return to_numpy<float>(
            without_gil([&] { return channels(view); }),
            {channel_count, view.shape.height / cell_size, view.shape.width / cell_size});
      },
      exact("bgr"));
}

}  // namespace vidglean::bindings
