// What the binding files share. The Python face converts and checks arrays, so none is cast here.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <cstdint>
#include <memory>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "vidglean/image.hpp"

namespace vidglean::bindings {

namespace py = pybind11;

template <class T>
using Array = py::array_t<T, py::array::c_style>;
using Dimensions = std::vector<py::ssize_t>;

/// An argument that must already have the right type and layout.
inline py::arg exact(const char* name) { return py::arg(name).noconvert(); }

template <class Work>
auto without_gil(Work work) {
  const py::gil_scoped_release released;
  return work();
}

/// The array as records, such as the rows of a table.
template <class Record, class T>
std::span<const Record> records(const Array<T>& array) {
  if (array.nbytes() % sizeof(Record) != 0) throw py::value_error("the array has the wrong shape");
  return {reinterpret_cast<const Record*>(array.data()), array.nbytes() / sizeof(Record)};
}

/// Hands a vector of T, or of records made of T, to numpy without a copy.
template <class T, class Record>
Array<T> to_numpy(std::vector<Record> values, Dimensions dimensions = {}) {
  if (dimensions.empty()) {
    dimensions.push_back(std::ssize(values));
    if constexpr (!std::is_same_v<T, Record>) dimensions.push_back(sizeof(Record) / sizeof(T));
  }
  auto owned = std::make_unique<std::vector<Record>>(std::move(values));
  const auto* data = reinterpret_cast<const T*>(owned->data());
  const py::capsule owner(owned.get(),
                          [](void* p) { delete static_cast<std::vector<Record>*>(p); });
  std::ignore = owned.release();
  return Array<T>(dimensions, data, owner);
}

/// A property that shows a member vector, read-only, and keeps its owner alive.
template <class Owner, class T>
auto column(std::vector<T> Owner::* member) {
  return [member](const py::object& owner) {
    const std::vector<T>& values = owner.cast<const Owner&>().*member;
    Array<T> view(std::ssize(values), values.data(), owner);
    view.attr("flags").attr("writeable") = false;
    return view;
  };
}

/// Of an array (height, width) or (depth, height, width).
inline Shape shape_of(const py::array& array) {
  if (array.ndim() == 2) return {array.shape(1), array.shape(0)};
  if (array.ndim() == 3) return {array.shape(2), array.shape(1), array.shape(0)};
  throw py::value_error("the array must have 2 or 3 dimensions");
}

/// Of an array (height, width, colours).
inline ImageView<std::uint8_t> colour_view(const Array<std::uint8_t>& image) {
  if (image.ndim() != 3) throw py::value_error("the image must have 3 dimensions");
  return {image.data(),
          {image.shape(1), image.shape(0), image.shape(2)},
          {image.shape(2), image.shape(1) * image.shape(2), 1}};
}

void bind_hierarchy(py::module_& module);
void bind_component_tree(py::module_& module);
void bind_mser(py::module_& module);
void bind_part_index(py::module_& module);
void bind_cooccurrence(py::module_& module);
void bind_connectivity(py::module_& module);
void bind_smoothing(py::module_& module);
void bind_channels(py::module_& module);
void bind_correlation(py::module_& module);
void bind_optical_flow(py::module_& module);
void bind_flow_errors(py::module_& module);

}  // namespace vidglean::bindings
