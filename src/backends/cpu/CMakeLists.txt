include(${PROJECT_SOURCE_DIR}/cmake/Highway.cmake)

file(GLOB kernel_sources CONFIGURE_DEPENDS kernels/*.cpp)
file(GLOB_RECURSE cpu_sources CONFIGURE_DEPENDS *.cpp)
target_link_libraries(pixmill_objects PRIVATE pixmill_highway)

# The loops are already as they should be; -O3 would only copy them for each branch inside.
if(NOT MSVC)
  set_source_files_properties(${cpu_sources} TARGET_DIRECTORY pixmill_objects
                              PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
endif()

# Highway's NEON code asks for this extension, which GCC then misses in implicit constructors. No kernel uses it.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  set_property(SOURCE ${kernel_sources} targets.cpp TARGET_DIRECTORY pixmill_objects
               APPEND PROPERTY COMPILE_OPTIONS -march=armv8-a+crypto)
endif()
