# unpoint_add_shader(NAME SOURCES file... [TARGET spirv|wgsl|glsl|hlsl|msl] [OUTPUT path]
#                    [INCLUDE_DIRECTORIES folder...] [DEFINITIONS macro...] [OPTIONS word...] [DEPENDS item...])
#
# Compiles the sources into one shader, and again whenever a file that they read changes. Whatever links to the target
# NAME can include NAME.h, which holds the shader and its reflection as arrays. The target's properties UNPOINT_SHADER
# and UNPOINT_REFLECTION are the paths of the two as files.
cmake_policy(VERSION 3.21)

# A generator expression may stand for any number of values.
function(_unpoint_add_flag list flag value)
  if(value MATCHES "^\\$<")
    set(${list} ${${list}} "$<$<NOT:$<STREQUAL:${value},>>:${flag}$<JOIN:${value},$<SEMICOLON>${flag}>>" PARENT_SCOPE)
  else()
    set(${list} ${${list}} "${flag}${value}" PARENT_SCOPE)
  endif()
endfunction()

function(unpoint_add_shader name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "TARGET;OUTPUT" "SOURCES;INCLUDE_DIRECTORIES;DEFINITIONS;OPTIONS;DEPENDS")
  if(DEFINED ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "unpoint_add_shader(${name}): unknown arguments: ${ARG_UNPARSED_ARGUMENTS}")
  elseif(NOT DEFINED ARG_SOURCES)
    message(FATAL_ERROR "unpoint_add_shader(${name}) needs SOURCES")
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.unpoint")
  if(DEFINED ARG_OUTPUT)
    cmake_path(ABSOLUTE_PATH ARG_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE OUTPUT_VARIABLE shader)
  elseif(NOT DEFINED ARG_TARGET OR ARG_TARGET STREQUAL "spirv")
    set(shader "${folder}/${name}.spv")
  elseif(ARG_TARGET STREQUAL "msl")
    set(shader "${folder}/${name}.metal")
  else()
    set(shader "${folder}/${name}.${ARG_TARGET}")
  endif()
  cmake_path(GET shader PARENT_PATH shader_folder)
  set(reflection "${shader}.json")
  set(header "${folder}/${name}.h")

  set(sources "")
  foreach(source IN LISTS ARG_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    list(APPEND sources "${source}")
  endforeach()
  set(options "")
  if(DEFINED ARG_TARGET)
    list(APPEND options "--target=${ARG_TARGET}")
  endif()
  foreach(include IN LISTS ARG_INCLUDE_DIRECTORIES)
    if(NOT include MATCHES "^\\$<")
      cmake_path(ABSOLUTE_PATH include NORMALIZE)
    endif()
    _unpoint_add_flag(options -I "${include}")
  endforeach()
  foreach(definition IN LISTS ARG_DEFINITIONS)
    _unpoint_add_flag(options -D "${definition}")
  endforeach()

  add_custom_command(OUTPUT "${shader}" "${reflection}" "${header}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}" "${shader_folder}"
    COMMAND Unpoint::program compile -o "${shader}" --reflect "${reflection}" --embed "${header}"
            -MF "${folder}/${name}.d" ${options} ${ARG_OPTIONS} -- ${sources}
    DEPENDS Unpoint::program ${sources} ${ARG_DEPENDS}
    DEPFILE "${folder}/${name}.d"
    COMMENT "Compiling shader ${name}"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_library(${name} INTERFACE "${shader}" "${reflection}" "${header}")
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${folder}>")
  target_link_libraries(${name} INTERFACE Unpoint::kernel_headers)
  set_target_properties(${name} PROPERTIES UNPOINT_SHADER "${shader}" UNPOINT_REFLECTION "${reflection}")
endfunction()
