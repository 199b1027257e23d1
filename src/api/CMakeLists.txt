file(GLOB sources CONFIGURE_DEPENDS *.cpp)
# CUDA's runtime has these too.
add_library(unpoint_api OBJECT ${sources})
target_link_libraries(unpoint_api PUBLIC unpoint_settings unpoint_runtime)

add_library(unpoint_library SHARED)
add_library(Unpoint::library ALIAS unpoint_library)
add_dependencies(unpoint_library unpoint)
set_target_properties(unpoint_library PROPERTIES OUTPUT_NAME unpoint EXPORT_NAME library VERSION ${PROJECT_VERSION}
  SOVERSION 0 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(unpoint_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(unpoint_library PRIVATE unpoint_api)

# For host code that includes a kernel's source.
add_library(unpoint_kernel_headers INTERFACE)
add_library(Unpoint::kernel_headers ALIAS unpoint_kernel_headers)
set_target_properties(unpoint_kernel_headers PROPERTIES EXPORT_NAME kernel_headers)
target_include_directories(unpoint_kernel_headers INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/guest/include>
                                                            $<INSTALL_INTERFACE:share/unpoint/include>)

file(RELATIVE_PATH library_to_program /${UNPOINT_INSTALL_LIBDIR} /${UNPOINT_INSTALL_BINDIR}/unpoint)
target_compile_definitions(unpoint_api PRIVATE UNPOINT_VERSION="${PROJECT_VERSION}"
                                               UNPOINT_LIBRARY_TO_PROGRAM="${library_to_program}")

# It has its own C++ library: loading the system's would shut out a newer one that the host's GPU driver brings. That
# copy never frees its reserve for exceptions, so it stays loaded.
target_link_options(unpoint_library PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections LINKER:--as-needed
                    LINKER:-z,nodelete LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
