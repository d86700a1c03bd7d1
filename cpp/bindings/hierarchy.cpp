#include "vidglean/hierarchy.hpp"

#include <pybind11/stl.h>

#include "bindings.hpp"

namespace vidglean::bindings {
namespace {

/// x, y, w, h.
std::vector<std::array<std::int32_t, 4>> flat_boxes(const Hierarchy& regions) {
  std::vector<std::array<std::int32_t, 4>> result;
  result.reserve(regions.size());
  for (const auto& [origin, extent] : boxes(regions)) {
    result.push_back({origin[0], origin[1], extent[0], extent[1]});
  }
  return result;
}

}  // namespace

void bind_hierarchy(py::module_& module) {
  py::class_<Hierarchy>(module, "Hierarchy")
      .def_property_readonly("parent", column(&Hierarchy::parent))
      .def_property_readonly("area", column(&Hierarchy::area))
      .def_property_readonly("pixel_node", column(&Hierarchy::pixel_node))
      .def("boxes",
           [](const Hierarchy& self) {
             return to_numpy<std::int32_t>(without_gil([&] { return boxes(self); }));
           })
      .def("flat_boxes",
           [](const Hierarchy& self) {
             return to_numpy<std::int32_t>(without_gil([&] { return flat_boxes(self); }));
           })
      .def("pixel_lists",
           [](const Hierarchy& self) {
             PixelLists lists;
             without_gil([&] { pixel_lists(self, lists); });
             return std::pair(to_numpy<std::int32_t>(std::move(lists.start)),
                              to_numpy<std::int32_t>(std::move(lists.pixels)));
           })
      .def("centroids",
           [](const Hierarchy& self) {
             return to_numpy<double>(without_gil([&] { return centroids(self); }));
           })
      .def("covariances",
           [](const Hierarchy& self) {
             return to_numpy<double>(without_gil([&] { return covariances(self); }),
                                     {self.size(), 3, 3});
           })
      .def(
          "mask",
          [](const Hierarchy& self, Node node, std::array<std::int32_t, 3> origin,
             std::array<std::int32_t, 3> extent) {
            return to_numpy<std::uint8_t>(
                without_gil([&] { return mask(self, node, {origin, extent}); }),
                {extent[2], extent[1], extent[0]});
          },
          py::arg("node"), py::arg("origin"), py::arg("extent"));
}

}  // namespace vidglean::bindings
