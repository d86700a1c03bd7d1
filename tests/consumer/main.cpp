// A video loop over one channel of bottom-up BGR frames, which it neither copies nor allocates for.
#include <vidglean/connectivity.hpp>
#include <vidglean/mser.hpp>
#include <vidglean/part_index.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <new>
#include <vector>

namespace {

constexpr int width = 640;
constexpr int height = 480;
constexpr int row_bytes = 3 * width + 16;

std::atomic<std::size_t> allocations = 0;

void expect(bool condition, const char* claim) {
  if (condition) return;
  std::cerr << "not true: " << claim << '\n';
  std::abort();
}

/// A green rectangle of 30 by 20 at (left, 100), on a faint texture.
void draw(int left, std::vector<std::uint8_t>& frame) {
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const bool inside = x >= left && x < left + 30 && y >= 100 && y < 120;
      frame[(height - 1 - y) * row_bytes + 3 * x + 1] = inside ? 200 : 50 + (x * 7 + y * 3) % 4;
    }
  }
}

void follow_rectangle() {
  std::vector<std::uint8_t> frame(std::size_t{height} * row_bytes);
  const vidglean::ImageView<std::uint8_t> green{
      &frame[(height - 1) * row_bytes + 1], {width, height}, {3, -row_bytes}};

  vidglean::Workspace workspace;
  vidglean::ComponentTree<std::uint8_t> tree;
  vidglean::BrightAndDark regions;
  std::vector<vidglean::Box> boxes;
  std::vector<vidglean::Point> centroids;
  std::vector<double> stability;
  constexpr int frames_to_grow = 2;
  for (int number = 0; number < 6; ++number) {
    const int left = 40 + 60 * number;
    draw(left, frame);
    const std::size_t before = allocations;
    vidglean::component_tree(green, {}, workspace, tree);
    vidglean::centroids(tree, centroids);
    vidglean::stability(tree, 5, workspace, stability);
    vidglean::mser(green, {}, workspace, regions);
    vidglean::boxes(regions.bright, boxes);
    expect(number > 0 || allocations > before, "allocations are counted");
    expect(number < frames_to_grow || allocations == before, "later frames allocate nothing");

    const vidglean::Node node = tree.pixel_node[100 * width + left];
    expect(tree.area[node] == 600 && centroids[node][0] == left + 14.5, "the tree has it");
    expect(boxes.size() == 1 && boxes[0].origin == std::array{left, 100, 0}, "MSER finds it");
  }
}

void match_and_connect() {
  std::array<vidglean::Descriptor, 1> descriptors{};
  vidglean::PartIndex index;
  index.add(descriptors, std::array<vidglean::PartId, 1>{7});
  descriptors[0][0] = 10;
  expect(index.match(descriptors)[0] == 7, "a near descriptor matches");

  const std::array<vidglean::Edge, 1> edges{{{0, 19}}};
  const auto chances = vidglean::connection_probability(20, edges, std::array{1.0}, {.threads = 2});
  expect(chances[19] == 1 && chances[1] == 0, "a certain edge connects");
}

}  // namespace

void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(std::max<std::size_t>(size, 1))) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

int main() {  // NOLINT(bugprone-exception-escape): an exception is a failure too.
  follow_rectangle();
  match_and_connect();
  std::cout << "the consumer works\n";
}
