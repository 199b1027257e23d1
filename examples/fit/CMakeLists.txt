find_package(PNG REQUIRED)
add_executable(unpoint-fit EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(unpoint-fit PRIVATE unpoint_driver unpoint_runtime unpoint_core PNG::PNG)
