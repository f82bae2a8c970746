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
target_link_libraries(pixmill_bench PUBLIC pixmill_apps pixmill_drivers Threads::Threads)
if(PIXMILL_HAS_VULKAN)
  target_sources(pixmill_bench PRIVATE vulkan_rig.cpp)
endif()
pixmill_build_quickly(pixmill_bench) # None of this code is what is timed.
