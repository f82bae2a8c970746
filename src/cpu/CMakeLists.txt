include(${PROJECT_SOURCE_DIR}/cmake/Highway.cmake)

set(kernel_sources kernels/filter.cpp kernels/fused.cpp kernels/gather.cpp kernels/matrix.cpp kernels/runner.cpp)
set(cpu_sources
  builder.cpp channels.cpp converter.cpp cores.cpp fusing.cpp gather_table.cpp inputs.cpp lowering.cpp packing.cpp
  targets.cpp thread_pool.cpp tiling.cpp
  ${kernel_sources})
target_sources(pixmill_objects PRIVATE ${cpu_sources})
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
