# tests/fuzz/run builds the fuzzer with Clang. This target only shows its source to the linter and to editors.
if(TARGET pixmill_apps AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_library(pixmill_fuzz_parsers OBJECT EXCLUDE_FROM_ALL parsers.cpp)
  target_link_libraries(pixmill_fuzz_parsers PRIVATE pixmill_apps)
endif()
