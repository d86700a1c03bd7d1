#include "vidglean/component_tree.hpp"

#include "bindings.hpp"

namespace vidglean::bindings {
namespace {

template <class Pixel>
void bind_for(py::module_& module, const char* name) {
  using Tree = ComponentTree<Pixel>;
  py::class_<Tree, Hierarchy>(module, name)
      .def_property_readonly("level", column(&Tree::level))
      .def("means",
           [](const Tree& self) {
             return to_numpy<double>(without_gil([&] { return means(self); }));
           })
      .def(
          "stability",
          [](const Tree& self, double delta) {
            return to_numpy<double>(without_gil([&] { return stability(self, delta); }));
          },
          py::arg("delta"));

  module.def(
      "component_tree",
      [](const Array<Pixel>& image, bool bright, int connectivity) {
        const ImageView<Pixel> view{image.data(), shape_of(image)};
        const TreeOptions options{bright ? Polarity::bright : Polarity::dark, connectivity};
        return without_gil([&] { return component_tree(view, options); });
      },
      exact("image"), py::arg("bright"), py::arg("connectivity"));
}

}  // namespace

void bind_component_tree(py::module_& module) {
  bind_for<std::uint8_t>(module, "TreeOfUint8");
  bind_for<std::uint16_t>(module, "TreeOfUint16");
  bind_for<float>(module, "TreeOfFloat32");
}

}  // namespace vidglean::bindings
