# A program of its own, because a code generator would slow the start of every compile.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(unpoint-cpu ${sources})
llvm_map_components_to_libnames(jit_libraries orcjit nativecodegen)
target_link_libraries(unpoint-cpu PRIVATE unpoint_ir unpoint_abi unpoint_core unpoint_llvm_headers ${jit_libraries})
target_link_options(unpoint-cpu PRIVATE LINKER:--gc-sections LINKER:--as-needed)
