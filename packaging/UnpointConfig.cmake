# find_package(Unpoint) gives the targets Unpoint::program and Unpoint::library, and unpoint_add_shader().
include("${CMAKE_CURRENT_LIST_DIR}/UnpointTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AddShader.cmake")
