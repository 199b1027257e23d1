# Headers and libraries that the compiler reads at run time are laid out here, beside the program.
set(UNPOINT_RESOURCE_DIR ${PROJECT_BINARY_DIR}/share/unpoint)

# The installed parts find each other by relative paths, so that the tree can be moved.
set(UNPOINT_INSTALL_BINDIR bin)
set(UNPOINT_INSTALL_LIBDIR lib)
if(CMAKE_INSTALL_LIBDIR AND NOT IS_ABSOLUTE ${CMAKE_INSTALL_LIBDIR})
  set(UNPOINT_INSTALL_LIBDIR ${CMAKE_INSTALL_LIBDIR})
endif()
