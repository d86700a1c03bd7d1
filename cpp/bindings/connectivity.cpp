#include "vidglean/connectivity.hpp"

#include "bindings.hpp"

namespace vidglean::bindings {

void bind_connectivity(py::module_& module) {
  module.def(
      "connection_probability",
      [](Vertex n, const Array<Vertex>& edges, const Array<double>& probabilities, int samples,
         int hops, std::uint64_t seed, int threads) {
        const auto pairs = records<Edge>(edges);
        const auto chances = records<double>(probabilities);
        const SamplingOptions options{samples, hops, seed, threads};
        return to_numpy<double>(
            without_gil([&] { return connection_probability(n, pairs, chances, options); }),
            {n, n});
      },
      py::arg("n"), exact("edges"), exact("probabilities"), py::arg("samples"), py::arg("hops"),
      py::arg("seed"), py::arg("threads"));

  module.def(
      "connected_components",
      [](Vertex n, const Array<Vertex>& edges) {
        const auto pairs = records<Edge>(edges);
        return to_numpy<Vertex>(without_gil([&] { return connected_components(n, pairs); }));
      },
      py::arg("n"), exact("edges"));
}

}  // namespace vidglean::bindings
