unpoint_component(nvcc LLVM DEPENDS unpoint_core unpoint_front unpoint_driver)
# The host's side needs a code generator, which the program does not have.
file(RELATIVE_PATH program_to_libraries /${UNPOINT_INSTALL_BINDIR} /${UNPOINT_INSTALL_LIBDIR})
target_compile_definitions(unpoint_nvcc PRIVATE UNPOINT_HOST_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang++"
                                                UNPOINT_PROGRAM_TO_LIBRARIES="${program_to_libraries}")
