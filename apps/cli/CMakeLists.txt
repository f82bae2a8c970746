find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# What every command shares: text, JSON and the flags.
add_library(pixmill_cli_common STATIC
  args/conversion_flags.cpp
  args/parser.cpp
  args/help.cpp
  args/values.cpp
  common/json.cpp
  common/text.cpp)
target_include_directories(pixmill_cli_common PUBLIC
  ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(pixmill_cli_common SYSTEM PUBLIC
  $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(pixmill_cli_common PUBLIC pixmill::pixmill PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(pixmill_cli
  main.cpp
  commands/devices.cpp)
set_target_properties(pixmill_cli PROPERTIES OUTPUT_NAME pixmill)
target_link_libraries(pixmill_cli PRIVATE pixmill_cli_common Threads::Threads)
add_subdirectory(bench)

# The pixels are the library's work, so optimising harder here would only slow the build.
if(NOT MSVC)
  target_compile_options(pixmill_cli_common PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
  target_compile_options(pixmill_cli PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
  set_source_files_properties(args/parser.cpp common/json.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
