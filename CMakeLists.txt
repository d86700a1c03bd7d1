cmake_minimum_required(VERSION 3.21)
project(vidglean VERSION 0.1.0 LANGUAGES CXX)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

add_library(vidglean STATIC
  cpp/src/channels.cpp
  cpp/src/component_tree.cpp
  cpp/src/connectivity.cpp
  cpp/src/cooccurrence.cpp
  cpp/src/correlation.cpp
  cpp/src/flow_errors.cpp
  cpp/src/hierarchy.cpp
  cpp/src/instruction_set.cpp
  cpp/src/matching/projection.cpp
  cpp/src/matching/sketch_table.cpp
  cpp/src/memory.cpp
  cpp/src/mser.cpp
  cpp/src/neighbour_pairs.cpp
  cpp/src/optical_flow.cpp
  cpp/src/part_index.cpp
  cpp/src/simd/sketch_kernels.cpp
  cpp/src/smoothing.cpp
  cpp/src/tree/basins.cpp
  cpp/src/tree/keys.cpp
  cpp/src/tree/neighbourhood.cpp
  cpp/src/tree/order.cpp
  cpp/src/tree/stability.cpp
  cpp/src/tree/strips.cpp
  cpp/src/tree/sweep.cpp)
add_library(vidglean::vidglean ALIAS vidglean)
target_compile_features(vidglean PUBLIC cxx_std_20)
target_include_directories(vidglean
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/cpp/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE cpp/src)
set_target_properties(vidglean PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
find_package(Threads REQUIRED)
target_link_libraries(vidglean PRIVATE Threads::Threads)

if(NOT MSVC)
  # Without fused multiply-adds, every CPU gives the same bits. Without errno and traps, loops with
  # square roots and comparisons vectorise.
  target_compile_options(vidglean PRIVATE
    -Wall -Wextra -ffp-contract=off -fno-math-errno -fno-trapping-math)
endif()

install(TARGETS vidglean EXPORT vidglean)
install(DIRECTORY cpp/include/ TYPE INCLUDE)
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/vidglean)
install(EXPORT vidglean NAMESPACE vidglean:: FILE vidglean-targets.cmake DESTINATION ${config_dir})
write_basic_package_version_file(vidglean-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cpp/vidglean-config.cmake ${PROJECT_BINARY_DIR}/vidglean-config-version.cmake
  DESTINATION ${config_dir})

if(SKBUILD AND PROJECT_IS_TOP_LEVEL)
  set(PYBIND11_FINDPYTHON ON)
  find_package(pybind11 CONFIG REQUIRED)
  pybind11_add_module(_core NO_EXTRAS
    cpp/bindings/channels.cpp
    cpp/bindings/component_tree.cpp
    cpp/bindings/connectivity.cpp
    cpp/bindings/cooccurrence.cpp
    cpp/bindings/correlation.cpp
    cpp/bindings/flow_errors.cpp
    cpp/bindings/hierarchy.cpp
    cpp/bindings/module.cpp
    cpp/bindings/mser.cpp
    cpp/bindings/optical_flow.cpp
    cpp/bindings/part_index.cpp
    cpp/bindings/smoothing.cpp)
  target_link_libraries(_core PRIVATE vidglean)
  # Nearly all the time of a binding file goes on pybind11, so they are compiled as one.
  set_target_properties(_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  install(TARGETS _core DESTINATION .)
endif()
