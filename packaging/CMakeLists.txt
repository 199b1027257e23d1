# What `cmake --install` installs. Package.cmake makes archives of it.
include(CMakePackageConfigHelpers)
set(package_dir ${UNPOINT_INSTALL_LIBDIR}/cmake/Unpoint)
set(doc_dir share/doc/unpoint)

install(TARGETS unpoint unpoint_library EXPORT UnpointTargets RUNTIME DESTINATION ${UNPOINT_INSTALL_BINDIR}
        LIBRARY DESTINATION ${UNPOINT_INSTALL_LIBDIR} INCLUDES DESTINATION include)
install(TARGETS unpoint-cpu RUNTIME DESTINATION ${UNPOINT_INSTALL_BINDIR})
install(FILES ${PROJECT_BINARY_DIR}/unpoint-nvcc ${PROJECT_BINARY_DIR}/unpoint-hipcc DESTINATION ${UNPOINT_INSTALL_BINDIR})
install(TARGETS unpoint_cudart LIBRARY DESTINATION ${UNPOINT_INSTALL_LIBDIR})
install(DIRECTORY ${PROJECT_BINARY_DIR}/unpoint-cuda DESTINATION ${UNPOINT_INSTALL_LIBDIR})
install(TARGETS unpoint_kernel_headers EXPORT UnpointTargets)
install(FILES ../include/unpoint/unpoint.h ../include/unpoint/unpoint.hpp ../include/unpoint/device.h
              ../include/unpoint/vulkan.h DESTINATION include/unpoint)
# In the build tree, Clang's headers are a symbolic link.
install(DIRECTORY ${UNPOINT_RESOURCE_DIR} DESTINATION share REGEX "share/unpoint/clang$" EXCLUDE)
file(REAL_PATH ${UNPOINT_CLANG_HEADERS} clang_headers)
install(DIRECTORY ${clang_headers}/ DESTINATION share/unpoint/clang)
# Cargo packages depend on the crates by their path.
install(DIRECTORY ../guest/rust/ DESTINATION share/unpoint/rust PATTERN target EXCLUDE)

write_basic_package_version_file(UnpointConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT UnpointTargets NAMESPACE Unpoint:: DESTINATION ${package_dir})
install(FILES UnpointConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/UnpointConfigVersion.cmake ../cmake/AddShader.cmake
        DESTINATION ${package_dir})

file(RELATIVE_PATH pkgconfig_to_prefix /${UNPOINT_INSTALL_LIBDIR}/pkgconfig /)
string(REGEX REPLACE "/$" "" pkgconfig_to_prefix ${pkgconfig_to_prefix})
configure_file(unpoint.pc.in unpoint.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/unpoint.pc DESTINATION ${UNPOINT_INSTALL_LIBDIR}/pkgconfig)

add_custom_command(OUTPUT unpoint.1.gz DEPENDS unpoint VERBATIM
  COMMAND unpoint --manual > unpoint.1
  COMMAND gzip --force --no-name --best unpoint.1)
add_custom_target(unpoint_manual ALL DEPENDS unpoint.1.gz)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/unpoint.1.gz DESTINATION share/man/man1)

install(FILES completion/unpoint.bash DESTINATION share/bash-completion/completions RENAME unpoint)
install(FILES completion/unpoint.zsh DESTINATION share/zsh/vendor-completions RENAME _unpoint)
install(FILES completion/unpoint.fish DESTINATION share/fish/vendor_completions.d)

install(FILES ../README.md ../LICENSE copyright DESTINATION ${doc_dir})
install(DIRECTORY ../docs ../examples DESTINATION ${doc_dir} PATTERN target EXCLUDE)
# examples/web links to it.
install(DIRECTORY ../js/src DESTINATION ${doc_dir}/js)

# The C++ library whose headers kernels see, and which is linked in.
string(REGEX MATCH "/c\\+\\+/([0-9]+)" ignored "${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES}")
set(cxx_package libstdc++-${CMAKE_MATCH_1}-dev)
foreach(package llvm-${LLVM_VERSION_MAJOR}-dev libclc-${LLVM_VERSION_MAJOR} libpng-dev zlib1g-dev libzstd-dev
                libjemalloc-dev spirv-headers libvulkan-dev libvulkan-memory-allocator-dev libxxhash-dev ${cxx_package})
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${doc_dir}/licenses RENAME ${package} OPTIONAL)
endforeach()
install(FILES ${UNPOINT_MUSL_SOURCE}/COPYRIGHT DESTINATION ${doc_dir}/licenses RENAME musl)

if(PROJECT_IS_TOP_LEVEL)
  include(Package.cmake)
endif()
