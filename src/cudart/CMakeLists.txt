file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(unpoint_cudart SHARED ${sources})
add_dependencies(unpoint_cudart unpoint)
# With no name of its own, a program records its whole path, and so finds it whichever linker made the program.
set_target_properties(unpoint_cudart PROPERTIES NO_SONAME ON
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(unpoint_cudart SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/guest/cuda/include ${UNPOINT_VMA_HEADERS})
target_link_libraries(unpoint_cudart PRIVATE unpoint_api)
target_precompile_headers(unpoint_cudart REUSE_FROM unpoint_std_pch)
# As for libunpoint.
target_link_options(unpoint_cudart PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections LINKER:--as-needed
                    LINKER:-z,nodelete LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# The names that build systems link with. They stand apart, so as not to hide NVIDIA's.
foreach(name libcudart.so libcudart_static.a libcudadevrt.a)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/unpoint-cuda/${name} CONTENT "INPUT(../libunpoint_cudart.so)\n")
endforeach()
