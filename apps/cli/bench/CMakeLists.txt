# The measuring code, which the benchmark against other converters uses too.
add_library(pixmill_bench STATIC
  cases.cpp
  cuda_rig.cpp
  flags.cpp
  host_rig.cpp
  machine.cpp
  measure.cpp
  race.cpp
  report.cpp
  ring.cpp
  route_race.cpp
  routes.cpp
  shape.cpp
  trial.cpp)
target_link_libraries(pixmill_bench PUBLIC pixmill_cli_common pixmill_drivers Threads::Threads)
if(PIXMILL_HAS_VULKAN)
  target_sources(pixmill_bench PRIVATE vulkan_rig.cpp)
  set_source_files_properties(command.cpp TARGET_DIRECTORY pixmill_cli PROPERTIES COMPILE_DEFINITIONS PIXMILL_HAS_VULKAN)
endif()

# One unit at -O1 builds several times sooner, and none of this code is what is timed.
set_target_properties(pixmill_bench PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
if(NOT MSVC)
  target_compile_options(pixmill_bench PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
endif()

target_sources(pixmill_cli PRIVATE command.cpp)
target_link_libraries(pixmill_cli PRIVATE pixmill_bench)
