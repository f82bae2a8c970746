# The measuring code, which the benchmark against other converters uses too.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
if(NOT PIXMILL_HAS_VULKAN)
  list(REMOVE_ITEM sources vulkan_platform.cpp)
endif()
add_library(pixmill_bench STATIC ${sources})
target_link_libraries(pixmill_bench PUBLIC pixmill_apps pixmill_drivers Threads::Threads)
pixmill_build_quickly(pixmill_bench) # None of this code is what is timed.
