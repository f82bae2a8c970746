# The measuring code, which the benchmark against other converters uses too.
add_library(pixmill_bench STATIC
  cases.cpp
  cuda_platform.cpp
  flags.cpp
  host_platform.cpp
  machine.cpp
  measure.cpp
  timing.cpp
  report.cpp
  rotating_buffer.cpp
  route_timer.cpp
  routes.cpp
  batch_layout.cpp
  workload.cpp)
target_link_libraries(pixmill_bench PUBLIC pixmill_apps pixmill_drivers Threads::Threads)
if(PIXMILL_HAS_VULKAN)
  target_sources(pixmill_bench PRIVATE vulkan_platform.cpp)
endif()
pixmill_build_quickly(pixmill_bench) # None of this code is what is timed.
