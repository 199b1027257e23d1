unpoint_component(driver LLVM DEPENDS unpoint_core unpoint_shader unpoint_ir unpoint_lower LLVMAsmParser
  $<TARGET_NAME_IF_EXISTS:unpoint_front> $<TARGET_NAME_IF_EXISTS:unpoint_structure> $<TARGET_NAME_IF_EXISTS:unpoint_back>)
target_link_options(unpoint_driver INTERFACE -Wl,--warn-unresolved-symbols)
