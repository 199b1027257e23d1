# Clang's CMake package would link the shared LLVM, which takes longer to load than a kernel takes to compile.
set(clang_libraries)
foreach(part CodeGen Frontend Options Parse Serialization Sema APINotes Analysis AnalysisLifetimeSafety ASTMatchers Edit
             AST Lex Basic Support)
  find_library(UNPOINT_CLANG_${part}_LIBRARY libclang${part}.a HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
  list(APPEND clang_libraries ${UNPOINT_CLANG_${part}_LIBRARY})
endforeach()

unpoint_component(front LLVM DEPENDS unpoint_core unpoint_system unpoint_ir ${clang_libraries}
  LLVMAsmParser LLVMBitReader LLVMCoverage LLVMFrontendDriver LLVMFrontendHLSL LLVMFrontendOpenMP LLVMLinker LLVMObject
  LLVMBitWriter LLVMipo LLVMScalarOpts LLVMOption LLVMPlugins LLVMTransformUtils)
add_dependencies(unpoint_front unpoint_guest)
# Clang refers to its native back end, which is not linked, from code that is never called.
target_link_options(unpoint_front INTERFACE LINKER:--gc-sections)

# Kernels see the system's C and C++ headers, but the intrinsics and <stddef.h> of the Clang that is linked in.
set(c_directories ${CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES})
set(cxx_directories ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
list(REMOVE_ITEM cxx_directories ${c_directories})
list(FILTER c_directories EXCLUDE REGEX "/lib(64)?/(clang|gcc)/")
list(JOIN c_directories "\", \"" c_header_directories)
list(JOIN cxx_directories "\", \"" cxx_header_directories)
configure_file(clang/system_headers.h.in system_headers.h @ONLY)
configure_file(rust/guest_crates.h.in guest_crates.h @ONLY)
target_include_directories(unpoint_front PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
