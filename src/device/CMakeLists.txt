find_path(UNPOINT_VULKAN_HEADERS vulkan/vulkan_core.h REQUIRED)
find_path(UNPOINT_VMA_HEADERS vk_mem_alloc.h REQUIRED)
find_path(UNPOINT_SPIRV_HEADERS spirv/unified1/spirv.hpp11 REQUIRED)

unpoint_component(device DEPENDS unpoint_abi unpoint_core unpoint_system ${CMAKE_DL_LIBS})
target_include_directories(unpoint_device SYSTEM PUBLIC ${UNPOINT_VULKAN_HEADERS}
                                                 PRIVATE ${UNPOINT_VMA_HEADERS} ${UNPOINT_SPIRV_HEADERS})
