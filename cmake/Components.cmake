add_library(unpoint_settings INTERFACE)
target_include_directories(unpoint_settings INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_compile_options(unpoint_settings INTERFACE -Wall -Wextra -Wno-missing-field-initializers
                                                  -ffunction-sections -fdata-sections)

add_library(unpoint_llvm_headers INTERFACE)
target_include_directories(unpoint_llvm_headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})

# unpoint_component(NAME [LLVM] [DEPENDS library...]) makes the library unpoint_NAME of the current folder's sources.
# Only a component marked LLVM can include LLVM's headers.
function(unpoint_component name)
  cmake_parse_arguments(ARG "LLVM" "" "DEPENDS" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(unpoint_${name} STATIC ${sources})
  target_link_libraries(unpoint_${name} PUBLIC unpoint_settings PRIVATE ${ARG_DEPENDS})
  if(ARG_LLVM)
    target_link_libraries(unpoint_${name} PRIVATE unpoint_llvm_headers)
    set(precompiled llvm_pch)
  else()
    set(precompiled std_pch)
  endif()
  target_precompile_headers(unpoint_${name} REUSE_FROM unpoint_${precompiled})
endfunction()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
set(standard_headers <algorithm> <array> <functional> <map> <memory> <optional> <set> <span> <sstream> <string>
                     <unordered_map> <vector>)
add_library(unpoint_std_pch OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_libraries(unpoint_std_pch PRIVATE unpoint_settings)
target_precompile_headers(unpoint_std_pch PRIVATE ${standard_headers})
add_library(unpoint_llvm_pch OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_libraries(unpoint_llvm_pch PRIVATE unpoint_settings unpoint_llvm_headers)
target_precompile_headers(unpoint_llvm_pch PRIVATE ${standard_headers}
  <llvm/Analysis/InstSimplifyFolder.h> <llvm/Analysis/LoopInfo.h> <llvm/Analysis/ValueTracking.h>
  <llvm/IR/DebugInfoMetadata.h> <llvm/IR/Dominators.h> <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h>
  <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h> <llvm/IR/PassManager.h>)
