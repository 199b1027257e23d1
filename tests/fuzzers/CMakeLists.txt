# Tools would otherwise see two commands for each of these sources.
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
add_custom_target(fuzzers)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)

# unpoint_fuzzer(NAME SOURCE...) builds NAME.cpp and these files of src/ into fuzzers/NAME.
function(unpoint_fuzzer name)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/src/)
  add_executable(fuzz-${name} EXCLUDE_FROM_ALL ${name}.cpp ${ARGN})
  set_target_properties(fuzz-${name} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzzers)
  target_compile_options(fuzz-${name} PRIVATE ${sanitizers} -O1 -gline-tables-only -UNDEBUG -D_GLIBCXX_ASSERTIONS)
  target_link_options(fuzz-${name} PRIVATE ${sanitizers} LINKER:--gc-sections)
  target_link_libraries(fuzz-${name} PRIVATE unpoint_settings unpoint_llvm_headers LLVMBitReader LLVMSupport)
  add_dependencies(fuzzers fuzz-${name})
endfunction()

unpoint_fuzzer(metallib front/air/container.cpp)
unpoint_fuzzer(npy core/textures.cpp formats/array.cpp formats/npy.cpp formats/numbers.cpp)
unpoint_fuzzer(shader_ir
  core/operations.cpp core/stages.cpp core/textures.cpp shader/lexer.cpp shader/module.cpp shader/parser.cpp
  shader/printer.cpp shader/rules.cpp shader/stages.cpp shader/textures.cpp shader/typing.cpp shader/verifier.cpp
  shader/walk.cpp)
unpoint_fuzzer(strings core/print_format.cpp core/samplers.cpp core/textures.cpp front/air/types.cpp formats/numbers.cpp
                       abi/prints.cpp)
