#include "vidglean/mser.hpp"

#include "bindings.hpp"
#include "workspace.hpp"

namespace vidglean::bindings {
namespace {

template <class Pixel>
void bind_mser_of(py::module_& module) {
  module.def(
      "mser",
      [](const Array<Pixel>& image, const MserOptions& options, int connectivity, int threads) {
        const ImageView<Pixel> view{image.data(), shape_of(image)};
        BrightAndDark both;
        with_workspace<Pixel>(view.shape, [&](Workspace& scratch) {
          mser(view, options, scratch, both, connectivity, threads);
        });
        return std::pair(std::move(both.bright), std::move(both.dark));
      },
      exact("image"), py::arg("options"), py::arg("connectivity"), py::arg("threads"));

  module.def(
      "tree_mser",
      [](const ComponentTree<Pixel>& tree, const MserOptions& options) {
        Regions regions;
        with_workspace<Pixel>(tree.shape,
                              [&](Workspace& scratch) { mser(tree, options, scratch, regions); });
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
  bind_mser_of<std::uint8_t>(module);
  bind_mser_of<std::uint16_t>(module);
  bind_mser_of<float>(module);
}

}  // namespace vidglean::bindings
