file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(unpoint ${sources})
add_executable(Unpoint::program ALIAS unpoint)
set_target_properties(unpoint PROPERTIES EXPORT_NAME program)
target_compile_definitions(unpoint PRIVATE UNPOINT_VERSION="${PROJECT_VERSION}")
target_link_libraries(unpoint PRIVATE unpoint_nvcc unpoint_driver unpoint_checks unpoint_runtime unpoint_formats unpoint_core
                                      unpoint_llvm_headers LLVMSupport)

# Under these names, the program builds CUDA's and HIP's.
foreach(name unpoint-nvcc unpoint-hipcc)
  file(CREATE_LINK unpoint ${PROJECT_BINARY_DIR}/${name} SYMBOLIC)
endforeach()

# Start-up is much of a small kernel's compile time. Leave the loader no relocations and few libraries.
target_link_options(unpoint PRIVATE -no-pie -static-libstdc++ -static-libgcc LINKER:--gc-sections LINKER:--as-needed)
foreach(name z zstd)
  find_library(UNPOINT_STATIC_${name} lib${name}.a)
  if(UNPOINT_STATIC_${name})
    target_link_libraries(unpoint PRIVATE ${UNPOINT_STATIC_${name}})
    target_link_options(unpoint PRIVATE LINKER:--exclude-libs,lib${name}.a) # a GPU driver loads its own
  endif()
endforeach()

# Code can be mapped in large pages only if it is aligned for them in the file too.
target_link_options(unpoint PRIVATE LINKER:-z,max-page-size=0x200000)

# glibc's malloc scatters a large function over the heap, and jemalloc keeps it together. Sanitizers bring their own.
# The C++ library comes first, so that only malloc is replaced and not operator new.
find_library(UNPOINT_JEMALLOC libjemalloc.a)
if(UNPOINT_JEMALLOC AND NOT UNPOINT_SANITIZE AND NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  target_link_libraries(unpoint PRIVATE -l:libstdc++.a ${UNPOINT_JEMALLOC})
endif()
