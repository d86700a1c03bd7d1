#include "vidglean/component_tree.hpp"

#include "bindings.hpp"
#include "workspace.hpp"

namespace vidglean::bindings {
namespace {

template <class Pixel>
void bind_tree_of(py::module_& module, const char* name) {
  using Tree = ComponentTree<Pixel>;
  py::class_<Tree, Hierarchy>(module, name)
      .def_property_readonly("level", column(&Tree::level))
      .def("means",
           [](const Tree& self) {
             std::vector<double> result;
             with_workspace<Pixel>(self.shape,
                                   [&](Workspace& scratch) { means(self, scratch, result); });
             return to_numpy<double>(std::move(result));
           })
      .def(
          "stability",
          [](const Tree& self, double delta) {
            std::vector<double> result;
            with_workspace<Pixel>(
                self.shape, [&](Workspace& scratch) { stability(self, delta, scratch, result); });
            return to_numpy<double>(std::move(result));
          },
          py::arg("delta"));

  module.def(
      "component_tree",
      [](const Array<Pixel>& image, bool bright, int connectivity) {
        const ImageView<Pixel> view{image.data(), shape_of(image)};
        const TreeOptions options{bright ? Polarity::bright : Polarity::dark, connectivity};
        Tree tree;
        with_workspace<Pixel>(
            view.shape, [&](Workspace& scratch) { component_tree(view, options, scratch, tree); });
        return tree;
      },
      exact("image"), py::arg("bright"), py::arg("connectivity"));
}

}  // namespace

void bind_component_tree(py::module_& module) {
  bind_tree_of<std::uint8_t>(module, "TreeOfUint8");
  bind_tree_of<std::uint16_t>(module, "TreeOfUint16");
  bind_tree_of<float>(module, "TreeOfFloat32");
}

}  // namespace vidglean::bindings
