cmake_minimum_required(VERSION 3.21)
project(Fit C CXX)

if(NOT TARGET Unpoint::library)
  find_package(Unpoint 0.1 REQUIRED)
endif()
find_package(PNG REQUIRED)

add_executable(unpoint-fit main.cpp)
target_compile_features(unpoint-fit PRIVATE cxx_std_20)
target_link_libraries(unpoint-fit PRIVATE Unpoint::library PNG::PNG)
