# Lays out CUDA's headers, and makes those that only repeat a pattern.
set(cuda_folder ${UNPOINT_RESOURCE_DIR}/cuda)
file(GLOB_RECURSE cuda_headers RELATIVE ${CMAKE_CURRENT_LIST_DIR}/include CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/include/*)
set(cuda_names)
foreach(header ${cuda_headers})
  configure_file(${CMAKE_CURRENT_LIST_DIR}/include/${header} ${cuda_folder}/${header} COPYONLY)
  file(READ ${CMAKE_CURRENT_LIST_DIR}/include/${header} text)
  string(REGEX MATCHALL "cuda[A-Z][A-Za-z0-9_]*" names "${text}")
  list(APPEND cuda_names ${names})
endforeach()

# HIP calls these the same, but for the prefix.
list(REMOVE_DUPLICATES cuda_names)
list(TRANSFORM cuda_names REPLACE "^cuda(.*)" "#define hip\\1 cuda\\1")
list(JOIN cuda_names "\n" hip_names)
file(CONFIGURE OUTPUT ${cuda_folder}/hip/names.h CONTENT "#pragma once\n${hip_names}\n")

foreach(header channel_descriptor cuda_device_runtime_api cuda_occupancy cuda_profiler_api cuda_texture_types
               device_atomic_functions device_functions device_launch_parameters driver_functions math_functions
               sm_20_atomic_functions sm_30_intrinsics surface_types texture_fetch_functions texture_types builtin_types)
  file(CONFIGURE OUTPUT ${cuda_folder}/${header}.h CONTENT "#include <cuda_runtime.h>\n")
endforeach()
foreach(header reduce scan memcpy_async)
  file(CONFIGURE OUTPUT ${cuda_folder}/cooperative_groups/${header}.h CONTENT "#include <cooperative_groups.h>\n")
endforeach()
foreach(header hip_runtime_api hip_vector_types)
  file(CONFIGURE OUTPUT ${cuda_folder}/hip/${header}.h CONTENT "#include <hip/hip_runtime.h>\n")
endforeach()
foreach(header cublas cublas_v2 cublasLt cudnn cufft cusolverDn cusolverSp cusparse nccl npp nvjpeg nvrtc)
  file(CONFIGURE OUTPUT ${cuda_folder}/${header}.h CONTENT "#error \"Unpoint does not have NVIDIA's library ${header}\"\n")
endforeach()
