cmake_minimum_required(VERSION 3.21)
project(Particles CXX)

if(NOT TARGET Unpoint::library)
  find_package(Unpoint 0.1 REQUIRED)
endif()

add_executable(unpoint-particles main.cpp)
target_compile_features(unpoint-particles PRIVATE cxx_std_17)
target_compile_definitions(unpoint-particles PRIVATE KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/kernels.cpp")
target_link_libraries(unpoint-particles PRIVATE Unpoint::library Unpoint::kernel_headers)
