#include "vidglean/mser.hpp"

#include "bindings.hpp"

namespace vidglean::bindings {
namespace {

template <class Pixel>
void bind_for(py::module_& module) {
  module.def(
      "mser",
      [](const Array<Pixel>& image, const MserOptions& options, int connectivity, int threads) {
        const ImageView<Pixel> view{image.data(), shape_of(image)};
        auto both = without_gil([&] { return mser(view, options, connectivity, threads); });
        return std::pair(std::move(both.bright), std::move(both.dark));
      },
      exact("image"), py::arg("options"), py::arg("connectivity"), py::arg("threads"));

  module.def(
      "tree_mser",
      [](const ComponentTree<Pixel>& tree, const MserOptions& options) {
        Workspace workspace;
        Regions regions;
        without_gil([&] { mser(tree, options, workspace, regions); });
        return regions;
      },
      py::arg("tree"), py::arg("options"));
}

}  // namespace

void bind_mser(py::module_& module) {
  py::class_<MserOptions>(module, "MserOptions")
      .def(py::init<double, std::int64_t, std::int64_t, double, double>(), py::arg("delta"),
           py::arg("min_area"), py::arg("max_area"), py::arg("max_variation"),
           py::arg("min_diversity"));
  py::class_<Regions, Hierarchy>(module, "Regions")
      .def_property_readonly("node", column(&Regions::node))
      .def_property_readonly("level", column(&Regions::level))
      .def_property_readonly("stability", column(&Regions::stability));
  bind_for<std::uint8_t>(module);
  bind_for<std::uint16_t>(module);
  bind_for<float>(module);
}

}  // namespace vidglean::bindings
