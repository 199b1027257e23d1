find_package(PNG REQUIRED)
add_executable(unpoint-fit main.cpp)
set_target_properties(unpoint-fit PROPERTIES EXCLUDE_FROM_ALL $<NOT:$<BOOL:${UNPOINT_TESTS}>>)
target_link_libraries(unpoint-fit PRIVATE unpoint_driver unpoint_runtime unpoint_core PNG::PNG)
