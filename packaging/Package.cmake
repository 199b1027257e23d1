# `cpack` makes a .deb and a tarball, in packages/ under the build folder.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME unpoint)
set(CPACK_PACKAGE_FILE_NAME unpoint-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_DESCRIPTION "Reads C, C++, CUDA, OpenCL C, Rust, LLVM IR and compiled Metal libraries, and writes
SPIR-V, WGSL, GLSL, HLSL and MSL. This package has the program, the C library
and its header, and the files for CMake and pkg-config.")
set(CPACK_PACKAGE_CONTACT "The Unpoint authors" CACHE STRING "Who maintains the packages, as NAME <ADDRESS>")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# Kernels include the system's C and C++ headers. `unpoint run` opens the Vulkan loader itself, and needs a driver.
# Clang compiles the host's side of a CUDA program.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6-dev, ${cxx_package}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan1, chromium-common | vulkan-icd, clang-${LLVM_VERSION_MAJOR}")

include(CPack)
