# Each example is one file that uses only the public interface. tests/engine runs them.
function(pixmill_add_example name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE pixmill::pixmill Threads::Threads)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()

pixmill_add_example(example_capture capture_v210.cpp)
pixmill_add_example(example_codec codec_callbacks.c)

find_path(PIXMILL_X265_HEADERS x265.h)
find_library(PIXMILL_X265_LIBRARY x265)
if(PIXMILL_X265_HEADERS AND PIXMILL_X265_LIBRARY)
  pixmill_add_example(example_export export_x265.cpp)
  target_include_directories(example_export SYSTEM PRIVATE ${PIXMILL_X265_HEADERS})
  target_link_libraries(example_export PRIVATE ${PIXMILL_X265_LIBRARY})
else()
  message(STATUS "libx265 was not found, so the exporter example is left out")
endif()
