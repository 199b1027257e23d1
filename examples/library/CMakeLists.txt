# A program that has one shader compiled when it is built, and compiles another while it runs.
#
#   cmake -S examples/library -B out -DCMAKE_PREFIX_PATH=/where/unpoint/is/installed
#   cmake --build out && out/host
#
# With -DUNPOINT_REPOSITORY=URL, it fetches and builds Unpoint instead.
cmake_minimum_required(VERSION 3.21)
project(Host C)

if(UNPOINT_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(Unpoint GIT_REPOSITORY ${UNPOINT_REPOSITORY} GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(Unpoint)
else()
  find_package(Unpoint 0.1 REQUIRED)
endif()

unpoint_add_shader(saxpy SOURCES ../saxpy.c)

add_executable(host host.c)
target_link_libraries(host PRIVATE saxpy Unpoint::library)
