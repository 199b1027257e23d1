cmake_minimum_required(VERSION 3.21)
project(Unpoint VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(LLVM 22.1 REQUIRED CONFIG)
include(cmake/Ccache.cmake)
include(cmake/Components.cmake)
add_subdirectory(guest)

# One folder a line, each after those it depends on.
foreach(folder core shader back ir front lower structure driver runtime cli)
  if(EXISTS ${PROJECT_SOURCE_DIR}/src/${folder}/CMakeLists.txt)
    add_subdirectory(src/${folder})
  endif()
endforeach()

option(UNPOINT_TESTS "Build the test programs, and register the suites with CTest" OFF)
if(UNPOINT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
