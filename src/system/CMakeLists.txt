find_path(UNPOINT_XXHASH_HEADERS xxhash.h REQUIRED)

unpoint_component(system)
target_include_directories(unpoint_system SYSTEM PRIVATE ${UNPOINT_XXHASH_HEADERS})
