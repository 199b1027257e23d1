# Lays out what kernels compile against in UNPOINT_RESOURCE_DIR.
find_program(UNPOINT_CLANG clang HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
find_program(UNPOINT_LLVM_LINK llvm-link HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
find_path(UNPOINT_CLANG_HEADERS opencl-c-base.h HINTS ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include REQUIRED)
find_file(UNPOINT_LIBCLC nvptx64--.bc HINTS ${LLVM_INSTALL_PREFIX} PATH_SUFFIXES lib/clc lib64/clc share/clc
          PATHS /usr REQUIRED)

file(MAKE_DIRECTORY ${UNPOINT_RESOURCE_DIR}/lib)
file(CREATE_LINK ${UNPOINT_CLANG_HEADERS} ${UNPOINT_RESOURCE_DIR}/clang SYMBOLIC)
file(GLOB_RECURSE headers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS include/* overlay/* probes/*)
foreach(header ${headers})
  configure_file(${header} ${UNPOINT_RESOURCE_DIR}/${header} COPYONLY)
endforeach()
foreach(header bits/fcntl.h bits/fenv.h bits/ipctypes.h bits/pthreadtypes-arch.h bits/sigcontext.h bits/siginfo-arch.h
               bits/struct_mutex.h bits/struct_rwlock.h bits/struct_stat.h bits/typesizes.h bits/wordsize.h
               sys/ucontext.h)
  configure_file(as_on_host.h.in ${UNPOINT_RESOURCE_DIR}/overlay/${header} @ONLY)
endforeach()

include(cuda/Headers.cmake)

# These are built on the user's machine, because a crate serves only the rustc that compiled it.
file(GLOB_RECURSE crate_sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS
     rust/unpoint/src/*.rs rust/unpoint-macros/src/*.rs rust/system.rs rust/wrap-*.sh)
foreach(source ${crate_sources})
  configure_file(${source} ${UNPOINT_RESOURCE_DIR}/${source} COPYONLY)
  file(READ ${source} text)
  string(SHA1 crates_hash "${crates_hash}${text}")
endforeach()
set(UNPOINT_GUEST_CRATES_HASH ${crates_hash} PARENT_SCOPE)

add_custom_target(unpoint_guest)
set(built_ins)

# unpoint_guest_library(NAME SOURCES file... [OPTIONS flag...] [BUILT_INS]) builds C and OpenCL C files into
# lib/NAME.bc, or with BUILT_INS into a part of lib/built-ins.
# The code is freestanding, so that the optimizer cannot turn a routine into a call of itself.
function(unpoint_guest_library name)
  cmake_parse_arguments(ARG BUILT_INS "" "SOURCES;OPTIONS" ${ARGN})
  set(parts)
  foreach(source ${ARG_SOURCES})
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source FILENAME file)
    set(part ${CMAKE_CURRENT_BINARY_DIR}/${name}.${file}.bc)
    add_custom_command(OUTPUT ${part} DEPENDS ${source} DEPFILE ${part}.d VERBATIM
      COMMAND ${UNPOINT_CLANG} --target=nvptx64 -O2 -ffreestanding -ffp-contract=off -fno-math-errno -fno-vectorize
              -fno-slp-vectorize -fno-unroll-loops -fno-discard-value-names -Wall -Wextra -D__UNPOINT__
              -I${PROJECT_SOURCE_DIR}/guest/include ${ARG_OPTIONS} -MD -MF ${part}.d -emit-llvm -c ${source} -o ${part})
    list(APPEND parts ${part})
  endforeach()
  if(ARG_BUILT_INS)
    set(built_ins ${built_ins} ${parts} PARENT_SCOPE)
    return()
  endif()
  set(library ${UNPOINT_RESOURCE_DIR}/lib/${name}.bc)
  add_custom_command(OUTPUT ${library} DEPENDS ${parts} COMMAND ${UNPOINT_LLVM_LINK} ${parts} -o ${library} VERBATIM)
  add_custom_target(unpoint_guest_${name} DEPENDS ${library})
  add_dependencies(unpoint_guest unpoint_guest_${name})
endfunction()

unpoint_guest_library(libc SOURCES support/complex.cpp support/ctype.c support/cxx.c support/math.c support/stdio.c
                                   support/stdlib.c support/string.c)
unpoint_guest_library(allocator SOURCES heap/allocator.c OPTIONS -Os)
unpoint_guest_library(arena SOURCES heap/arena.c OPTIONS -std=c23)
# Not optimized, so that each of these still calls those that a program may replace.
set(replaceable -std=c++20 -Xclang -disable-llvm-passes)
unpoint_guest_library(allocation SOURCES heap/malloc.cpp heap/new.cpp OPTIONS ${replaceable})
unpoint_guest_library(nothrow_new SOURCES heap/nothrow_new.cpp OPTIONS ${replaceable} -fexceptions -fcxx-exceptions)
unpoint_guest_library(print_records SOURCES support/print_records.c)
unpoint_guest_library(exceptions SOURCES support/exceptions.cpp OPTIONS -std=c++20 -fno-exceptions)
unpoint_guest_library(kept_exceptions SOURCES support/exceptions.cpp OPTIONS -std=c++20 -fno-exceptions -DON_HEAP)
unpoint_guest_library(thread_exit SOURCES support/thread_exit.c)
unpoint_guest_library(arithmetic SOURCES arithmetic/nearest.cpp arithmetic/nearest_fused.cpp arithmetic/soft_float.cpp
                      OPTIONS -std=c++20 -Wno-bit-int-extension -fapprox-func -Xclang -fexperimental-max-bitint-width=256)
unpoint_guest_library(subgroups SOURCES subgroups/matrix.cpp subgroups/subgroups.cpp
                      OPTIONS -std=c++20 -fconvergent-functions)
unpoint_guest_library(ptx SOURCES cuda/ptx.cpp OPTIONS -std=c++20 -fconvergent-functions -fdiscard-value-names
                      -Wno-atomic-alignment)
unpoint_guest_library(metal SOURCES metal/copies.c metal/simd.c)
unpoint_guest_library(sampling SOURCES textures/sampling.c textures/words.c
  OPTIONS -ffp-contract=fast -fapprox-func -fdiscard-value-names)
unpoint_guest_library(by_address SOURCES textures/by_address.c OPTIONS -fdiscard-value-names -fno-strict-aliasing)
unpoint_guest_library(images SOURCES opencl/images.cl
  OPTIONS -cl-std=CL2.0 -Xclang -cl-ext=+cl_khr_fp16,+cl_khr_3d_image_writes,+cl_khr_depth_images -fdiscard-value-names)

set(opencl_options -Xclang -cl-ext=+cl_khr_fp16,+__opencl_c_atomic_order_seq_cst -Wno-c23-extensions
                   -Xclang -cl-ext=+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics)
unpoint_guest_library(opencl BUILT_INS OPTIONS -cl-std=CL3.0 ${opencl_options} SOURCES
  opencl/address_spaces.cl
  opencl/atomics.cl
  opencl/c11_atomics.cl
  opencl/dot_products.cl
  opencl/subgroups.cl
  opencl/work_groups.cl
  opencl/work_items.cl)
unpoint_guest_library(halves BUILT_INS OPTIONS ${opencl_options} SOURCES opencl/halves.cl)
unpoint_guest_library(conversions BUILT_INS OPTIONS ${opencl_options} -fno-strict-float-cast-overflow
                      SOURCES opencl/conversions.cl)
unpoint_guest_library(maths BUILT_INS SOURCES maths/exponential.c maths/gamma.c maths/logarithms.c maths/trigonometry.c)
unpoint_guest_library(corrections BUILT_INS SOURCES maths/corrections.cl maths/signed_zeros.cl)

add_executable(unpoint_shard_library tools/shard_library.cpp ${PROJECT_SOURCE_DIR}/src/ir/extract.cpp)
set_target_properties(unpoint_shard_library PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(unpoint_shard_library PRIVATE unpoint_settings unpoint_llvm_headers
                                                    LLVMBitReader LLVMBitWriter LLVMLinker)
add_custom_command(OUTPUT built-ins.stamp DEPENDS unpoint_shard_library ${UNPOINT_LIBCLC} ${built_ins} VERBATIM
  COMMAND unpoint_shard_library ${UNPOINT_RESOURCE_DIR}/lib/built-ins ${UNPOINT_LIBCLC} ${built_ins}
  COMMAND ${CMAKE_COMMAND} -E touch built-ins.stamp)
add_custom_target(unpoint_guest_built_ins DEPENDS built-ins.stamp)
add_dependencies(unpoint_guest unpoint_guest_built_ins)
