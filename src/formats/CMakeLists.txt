# The static libpng where there is one: each shared library adds to the start-up time of every compile.
find_library(UNPOINT_PNG_LIBRARY NAMES libpng16.a png16 png REQUIRED)
set(PNG_LIBRARY ${UNPOINT_PNG_LIBRARY})
set(PNG_LIBRARY_RELEASE ${UNPOINT_PNG_LIBRARY})
find_package(PNG REQUIRED)

unpoint_component(formats LLVM DEPENDS unpoint_abi unpoint_core LLVMSupport PNG::PNG)
