find_package(SPIRV-Headers REQUIRED CONFIG)
unpoint_component(back DEPENDS unpoint_core unpoint_shader SPIRV-Headers::SPIRV-Headers)
