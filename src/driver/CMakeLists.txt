unpoint_component(driver LLVM DEPENDS unpoint_core unpoint_shader unpoint_back unpoint_ir unpoint_front unpoint_lower
                                      unpoint_structure unpoint_system LLVMAsmParser)
