find_path(UNPOINT_VULKAN_HEADERS vulkan/vulkan_core.h REQUIRED)
find_path(UNPOINT_SPIRV_HEADERS spirv/unified1/spirv.hpp11 REQUIRED)
# The static libpng where there is one: each shared library adds to the start-up time of every compile.
find_library(UNPOINT_PNG_LIBRARY NAMES libpng16.a png16 png REQUIRED)
set(PNG_LIBRARY ${UNPOINT_PNG_LIBRARY})
find_package(PNG REQUIRED)

unpoint_component(runtime LLVM DEPENDS unpoint_core LLVMSupport PNG::PNG ${CMAKE_DL_LIBS})
target_include_directories(unpoint_runtime SYSTEM PRIVATE ${UNPOINT_VULKAN_HEADERS} ${UNPOINT_SPIRV_HEADERS})
