# A project that uses vidglean as any other would: installed, or from the source in VIDGLEAN_SOURCE.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

if(VIDGLEAN_SOURCE)
  add_subdirectory(${VIDGLEAN_SOURCE} vidglean)
else()
  find_package(vidglean 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE vidglean::vidglean)
