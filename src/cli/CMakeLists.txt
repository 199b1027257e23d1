file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(unpoint ${sources})
add_executable(Unpoint::program ALIAS unpoint)
set_target_properties(unpoint PROPERTIES EXPORT_NAME program)
target_compile_definitions(unpoint PRIVATE UNPOINT_VERSION="${PROJECT_VERSION}")
target_link_libraries(unpoint PRIVATE unpoint_driver unpoint_runtime unpoint_core unpoint_llvm_headers LLVMSupport)

# Start-up is much of a small kernel's compile time. Leave the loader no relocations and few libraries.
target_link_options(unpoint PRIVATE -no-pie -static-libstdc++ -static-libgcc LINKER:--gc-sections LINKER:--as-needed)
