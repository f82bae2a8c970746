# Everything in the library. The tests link this to reach what the shared library hides.
add_library(pixmill_objects OBJECT
  api/arguments.cpp
  api/converter.cpp
  api/cuda.cpp
  api/devices.cpp
  api/formats.cpp
  api/frames.cpp
  api/guard.cpp
  api/interop.cpp
  api/memory.cpp
  api/queue.cpp
  api/views.cpp
  common/stay_loaded.cpp
  plan/arithmetic.cpp
  plan/colour.cpp
  plan/describe.cpp
  plan/filter.cpp
  plan/plan.cpp
  plan/planner.cpp
  plan/sides.cpp
  reference/reference.cpp)
target_include_directories(pixmill_objects PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(pixmill_objects PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
set_source_files_properties(api/guard.cpp PROPERTIES COMPILE_DEFINITIONS PIXMILL_VERSION_TEXT="${PROJECT_VERSION}")
if(WIN32)
  target_compile_definitions(pixmill_objects PRIVATE PIXMILL_BUILDING_SHARED)
endif()

add_subdirectory(format)
add_subdirectory(cpu)
add_subdirectory(gpu)
add_subdirectory(stream)

include(${PROJECT_SOURCE_DIR}/cmake/Libraries.cmake)
