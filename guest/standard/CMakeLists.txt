# Builds the C and C++ standard libraries into lib/standard, from the sources of libstdc++ and musl and from this folder.
if(DEFINED ENV{UNPOINT_CACHE})
  set(cache $ENV{UNPOINT_CACHE})
elseif(DEFINED ENV{XDG_CACHE_HOME})
  set(cache $ENV{XDG_CACHE_HOME}/unpoint)
else()
  set(cache $ENV{HOME}/.cache/unpoint)
endif()
find_path(UNPOINT_GCC_SOURCE libstdc++-v3/src/c++98/tree.cc HINTS ${cache}/libstdc++ NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
          DOC "GCC's source, of the version whose C++ headers the system has")
find_path(UNPOINT_MUSL_SOURCE src/string/wcslen.c HINTS ${cache}/musl NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH DOC "musl's source")
if(NOT UNPOINT_GCC_SOURCE OR NOT UNPOINT_MUSL_SOURCE)
  message(FATAL_ERROR "The standard libraries of kernels are built from the sources of GCC and musl. Run "
                      "`${PROJECT_SOURCE_DIR}/scripts/setup.sh build`, or set UNPOINT_GCC_SOURCE and UNPOINT_MUSL_SOURCE.")
endif()
file(STRINGS ${UNPOINT_GCC_SOURCE}/gcc/BASE-VER gcc_version)
string(REGEX MATCH "^[0-9]+" gcc_version ${gcc_version})
if(CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES MATCHES "/c\\+\\+/([0-9]+)" AND NOT CMAKE_MATCH_1 EQUAL gcc_version)
  message(FATAL_ERROR "The C++ headers are those of GCC ${CMAKE_MATCH_1}, but UNPOINT_GCC_SOURCE is of GCC ${gcc_version}.")
endif()

# It stands beside the program, to find the same headers.
add_executable(unpoint_compile_library ../tools/compile_library.cpp)
target_link_libraries(unpoint_compile_library PRIVATE unpoint_front unpoint_core unpoint_llvm_headers)
add_executable(unpoint_shard_standard ../tools/shard_standard.cpp ${PROJECT_SOURCE_DIR}/src/ir/extract.cpp)
set_target_properties(unpoint_shard_standard PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(unpoint_shard_standard PRIVATE unpoint_settings unpoint_llvm_headers
                                                     LLVMBitReader LLVMBitWriter LLVMLinker)
foreach(tool unpoint_compile_library unpoint_shard_standard)
  target_precompile_headers(${tool} REUSE_FROM unpoint_llvm_pch)
  target_compile_options(${tool} PRIVATE -fPIC) # as the precompiled headers were
endforeach()

# The parts depend on what decides the conventions, and not on the tool, which nearly any change links again.
set(conventions clang/arguments clang/compiler clang/instance clang/tidy clang/variadic_arguments indirect_results normalize)
list(TRANSFORM conventions REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/front/\\0.cpp")

# standard_sources(FOLDER FILES file... [OPTIONS flag...] [DEPENDS file...]). Where two files define a symbol, the earlier counts.
set(parts)
function(standard_sources folder)
  cmake_parse_arguments(ARG "" "" "FILES;OPTIONS;DEPENDS" ${ARGN})
  cmake_path(GET folder FILENAME group)
  foreach(file ${ARG_FILES})
    string(MAKE_C_IDENTIFIER ${group}/${file} name)
    set(part ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc)
    add_custom_command(OUTPUT ${part} DEPENDS ${folder}/${file} ${conventions} ../tools/compile_library.cpp
      ${ARG_DEPENDS} DEPFILE ${part}.d VERBATIM
      COMMAND ${CMAKE_COMMAND} -E env UNPOINT_CACHE_BYTES=0 $<TARGET_FILE:unpoint_compile_library> ${part} ${folder}/${file}
              ${ARG_OPTIONS})
    list(APPEND parts ${part})
  endforeach()
  set(parts ${parts} PARENT_SCOPE)
endfunction()

set(own ${CMAKE_CURRENT_SOURCE_DIR})
set(libstdcxx ${UNPOINT_GCC_SOURCE}/libstdc++-v3)
set(musl ${UNPOINT_MUSL_SOURCE}/src)

add_executable(unpoint_list_errors ../tools/list_errors.cpp)
set_target_properties(unpoint_list_errors PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(OUTPUT error_messages.h DEPENDS unpoint_list_errors COMMAND unpoint_list_errors error_messages.h)

standard_sources(${own}/c OPTIONS -Wall -Wextra -fno-builtin -fno-exceptions
  -Wno-bitwise-instead-of-logical -Wno-bitwise-conditional-parentheses FILES
  locale.cpp mutex.c output.c printf.cpp process.c random.c scanf.cpp strto.cpp)
standard_sources(${own}/c OPTIONS -Wall -Wextra -I${CMAKE_CURRENT_BINARY_DIR} DEPENDS error_messages.h FILES errors.c)
standard_sources(${own}/cxx OPTIONS -Wall -Wextra FILES classic_locale.cpp debug_mode.cpp error_texts.cpp facets.cpp failed_checks.cpp sentry.cpp)
standard_sources(${own}/cxx OPTIONS -Wall -Wextra -fno-builtin FILES standard_streams.cpp)

standard_sources(${libstdcxx}/libsupc++ OPTIONS -w -std=gnu++17 FILES
  bad_alloc.cc bad_array_length.cc bad_array_new.cc bad_cast.cc bad_typeid.cc eh_exception.cc hash_bytes.cc
  nested_exception.cc)
standard_sources(${libstdcxx}/src/c++98 OPTIONS -w -std=gnu++98 FILES
  ios_failure.cc ios_locale.cc istream.cc istream-string.cc list.cc locale_facets.cc
  misc-inst.cc stdexcept.cc streambuf.cc tree.cc valarray.cc)
standard_sources(${libstdcxx}/src/c++11 OPTIONS -w -std=gnu++11 FILES
  cow-stdexcept.cc cow-string-inst.cc cxx11-stdexcept.cc functexcept.cc functional.cc hashtable_c++0x.cc limits.cc
  placeholders.cc shared_ptr.cc snprintf_lite.cc sso_string.cc string-inst.cc system_error.cc
  ctype.cc cxx11-ios_failure.cc hash_c++0x.cc ios.cc ios-inst.cc iostream-inst.cc istream-inst.cc ostream-inst.cc
  sstream-inst.cc streambuf-inst.cc string-io-inst.cc wstring-inst.cc)
standard_sources(${libstdcxx}/src/c++11 OPTIONS -w -std=gnu++11 -Dget_mutex=get_own_mutex FILES debug.cc)
standard_sources(${libstdcxx}/src/c++17 OPTIONS -w -std=gnu++17 FILES
  floating_from_chars.cc floating_to_chars.cc memory_resource.cc ostream-inst.cc string-inst.cc)
standard_sources(${libstdcxx}/src/c++20 OPTIONS -w FILES sstream-inst.cc)
configure_file(${libstdcxx}/config/locale/gnu/c++locale_internal.h bits/c++locale_internal.h COPYONLY)
standard_sources(${libstdcxx}/config OPTIONS -w -std=gnu++98 -I${CMAKE_CURRENT_BINARY_DIR} FILES
  locale/gnu/c_locale.cc os/gnu-linux/ctype_configure_char.cc)

set(musl_options -w -fno-builtin -D_GNU_SOURCE -include ${own}/musl_strings.h)
standard_sources(${musl}/prng OPTIONS ${musl_options} FILES
  __rand48_step.c drand48.c lcong48.c lrand48.c mrand48.c seed48.c srand48.c)
standard_sources(${musl}/stdlib OPTIONS ${musl_options} FILES imaxabs.c imaxdiv.c)
standard_sources(${musl}/search OPTIONS ${musl_options} FILES lsearch.c)
standard_sources(${musl}/string OPTIONS ${musl_options} FILES
  bcopy.c explicit_bzero.c index.c memccpy.c memmem.c rindex.c stpncpy.c strcasestr.c strchrnul.c strdup.c strndup.c strsep.c strverscmp.c
  wcpcpy.c wcpncpy.c wcscasecmp.c wcscat.c wcschr.c wcscmp.c wcscpy.c wcscspn.c wcsdup.c wcslen.c wcsncasecmp.c wcsncat.c
  wcsncmp.c wcsncpy.c wcsnlen.c wcspbrk.c wcsrchr.c wcsspn.c wcsstr.c wcstok.c wmemchr.c wmemcmp.c wmemcpy.c wmemmove.c
  wmemset.c)

# The maths functions of `long double`, less those that the compiler expands by itself.
standard_sources(${own}/c OPTIONS -Wall -Wextra FILES long_complex.cpp long_gamma.c)
standard_sources(${musl}/math OPTIONS -w -fno-builtin -D_GNU_SOURCE -include ${own}/musl_maths.h
                                      -iquote ${musl}/internal -iquote ${UNPOINT_MUSL_SOURCE}/arch/generic FILES
  __cosl.c __invtrigl.c __polevll.c __rem_pio2_large.c __rem_pio2l.c __sinl.c __tanl.c acoshl.c acosl.c asinhl.c asinl.c
  atan2l.c atanhl.c atanl.c cbrtl.c coshl.c cosl.c erfl.c exp10l.c exp2l.c expl.c expm1l.c fdiml.c hypotl.c ilogbl.c
  lgammal.c log10l.c log1pl.c log2l.c logbl.c logl.c nextafterl.c nexttoward.c nexttowardf.c nexttowardl.c powl.c
  remainderl.c remquol.c sincosl.c sinhl.c sinl.c tanhl.c tanl.c tgammal.c)

add_custom_command(OUTPUT standard.stamp DEPENDS unpoint_shard_standard ${parts} VERBATIM
  COMMAND unpoint_shard_standard ${UNPOINT_RESOURCE_DIR}/lib/standard ${parts}
  COMMAND ${CMAKE_COMMAND} -E touch standard.stamp)
add_custom_target(unpoint_standard_library DEPENDS standard.stamp)
add_dependencies(unpoint_standard_library unpoint_compile_library)
add_dependencies(unpoint unpoint_standard_library)
