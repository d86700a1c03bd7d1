# The C++ without Python, for sanitizers, other CPUs and libFuzzer. See docs/embedding.md.
cmake_minimum_required(VERSION 3.21)
project(checks LANGUAGES CXX)

set(SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")
option(FUZZ "Build the libFuzzer program, with Clang" OFF)

if(SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=${SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${SANITIZE})
endif()
if(FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

set(VIDGLEAN_SOURCE ${PROJECT_SOURCE_DIR}/../..)
add_subdirectory(../consumer consumer)

add_library(targets OBJECT ../fuzz/filters.cpp ../fuzz/parts.cpp ../fuzz/trees.cpp)
target_link_libraries(targets PUBLIC vidglean::vidglean)
if(NOT MSVC)
  target_compile_options(targets PRIVATE -ffp-contract=off)  # The same inputs on every CPU.
endif()

add_executable(checks main.cpp)
target_link_libraries(checks PRIVATE targets)

if(FUZZ)
  add_executable(fuzz ../fuzz/libfuzzer.cpp)
  target_link_libraries(fuzz PRIVATE targets)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()
