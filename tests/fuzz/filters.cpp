// The filters, on every small shape. Their values have oracles in tests/reference.
#include "input.hpp"
#include "vidglean/channels.hpp"
#include "vidglean/correlation.hpp"
#include "vidglean/flow_errors.hpp"
#include "vidglean/optical_flow.hpp"
#include "vidglean/smoothing.hpp"

namespace fuzz {
namespace {

using vidglean::Shape;

/// Pixels with interleaved colours, in just enough memory, top-down or bottom-up.
class Picture {
 public:
  Picture(Input& input, Shape shape)
      : shape_(shape), bottom_up_(input.one_in(2)), bytes_(shape.size()) {
    for (auto& value : bytes_) value = input.byte();
  }

  [[nodiscard]] vidglean::ImageView<std::uint8_t> view() const {
    const std::ptrdiff_t row = shape_.width * shape_.depth;
    if (!bottom_up_ || bytes_.empty()) return {bytes_.data(), shape_, {shape_.depth, row, 1}};
    return {&bytes_[bytes_.size() - row], shape_, {shape_.depth, -row, 1}};
  }

 private:
  Shape shape_;
  bool bottom_up_;
  std::vector<std::uint8_t> bytes_;
};

Shape any_shape(Input& input, int side, int depth) {
  return {input.between(0, side), input.between(0, side),
          input.one_in(16) ? input.between(0, 5) : depth};
}

std::vector<float> any_floats(Input& input, std::ptrdiff_t count) {
  std::vector<float> values(input.one_in(32) ? input.byte() : count);
  const bool wild = input.one_in(8);
  for (float& value : values) value = wild ? input.any<float>() : static_cast<float>(input.byte());
  return values;
}

bool all_finite(std::span<const float> values) {
  return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

}  // namespace

void smoothing(Input& input) {
  const vidglean::SmoothingOptions options{input.number(0.F, 900.F), input.number(0.5F, 30.F)};
  const Shape shape = any_shape(input, 40, 3);
  const Picture guide(input, shape);
  auto planes = any_floats(input, shape.width * shape.height * input.between(0, 3));
  vidglean::smooth(guide.view(), planes, options);
  input.record(planes);
}

void channels(Input& input) {
  const Shape shape = any_shape(input, 70, 3);
  const auto planes = vidglean::channels(Picture(input, shape).view());
  const auto cells = (shape.width / vidglean::cell_size) * (shape.height / vidglean::cell_size);
  expect(std::ssize(planes) == cells * vidglean::channel_count, "each cell has every channel");
  expect(all_finite(planes), "channels are finite");
  input.record(planes);
}

void correlation(Input& input) {
  const int depth = input.between(1, 3);
  const Shape shape = any_shape(input, 70, depth);
  const Shape window = any_shape(input, 9, depth);
  const auto planes = any_floats(input, shape.size());
  const auto filter = any_floats(input, window.size());
  const auto scores = vidglean::correlate(planes, shape, filter, window);
  expect(
      std::ssize(scores) == (shape.width - window.width + 1) * (shape.height - window.height + 1),
      "each window has a score");
  input.record(scores);
}

void optical_flow(Input& input) {
  const Shape shape = any_shape(input, 70, 1);
  const Picture first(input, shape);
  const Picture second(input, input.one_in(32) ? any_shape(input, 70, 1) : shape);
  const auto flow = vidglean::optical_flow(first.view(), second.view());
  expect(std::ssize(flow) == shape.size(), "each pixel has a shift");
  for (const auto [x, y] : flow) expect(std::isfinite(x + y), "shifts are finite");
  input.record(flow);

  std::vector<vidglean::Shift> shifts((shape.width / 2) * (shape.height / 2));
  for (auto& shift : shifts) shift = {input.any<float>(), input.number(-9.F, 9.F)};
  const auto errors = vidglean::flow_errors(first.view(), second.view(), shifts);
  expect(all_finite(errors), "errors are finite");
  input.record(errors);
}

}  // namespace fuzz
