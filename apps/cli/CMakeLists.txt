include(GNUInstallDirs)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)

# What every command shares: text, JSON and the flags.
add_library(pixmill_cli_common STATIC
  args/conversion_flags.cpp
  args/help.cpp
  args/parser.cpp
  args/values.cpp
  common/json.cpp
  common/parallel.cpp
  common/text.cpp)
target_include_directories(pixmill_cli_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
get_target_property(fmt_headers fmt::fmt-header-only INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(pixmill_cli_common SYSTEM PUBLIC ${fmt_headers})
target_link_libraries(pixmill_cli_common
  PUBLIC pixmill::pixmill Threads::Threads
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

# Frames from and to files and pipes. Only system/ knows the operating system.
add_library(pixmill_cli_io STATIC
  commands/samples.cpp
  io/byte_reader.cpp
  io/fits.cpp
  io/footage.cpp
  io/foreign.cpp
  io/frame_memory.cpp
  io/png.cpp
  io/png_reader.cpp
  io/raw_reader.cpp
  io/readers.cpp
  io/sequence.cpp
  io/sink.cpp
  io/source.cpp
  io/y4m.cpp
  io/y4m_reader.cpp
  pipeline/job.cpp
  pipeline/pipeline.cpp
  pipeline/progress.cpp
  pipeline/tag_line.cpp
  run.cpp
  system/files.cpp)
if(WIN32)
  # On their own, so that the macros of windows.h reach no other file.
  target_sources(pixmill_cli_io PRIVATE system/files_windows.cpp system/memory_windows.cpp)
  set_source_files_properties(system/files_windows.cpp system/memory_windows.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
else()
  target_sources(pixmill_cli_io PRIVATE system/files_posix.cpp system/memory_posix.cpp)
endif()
target_link_libraries(pixmill_cli_io PUBLIC pixmill_cli_common PRIVATE PNG::PNG)

add_executable(pixmill_cli
  main.cpp
  commands/check.cpp
  commands/check_cases.cpp
  commands/compare.cpp
  commands/completion.cpp
  commands/convert.cpp
  commands/devices.cpp
  commands/formats.cpp
  commands/generate.cpp
  commands/manual.cpp
  commands/patterns.cpp)
set_target_properties(pixmill_cli PROPERTIES OUTPUT_NAME pixmill)
target_link_libraries(pixmill_cli PRIVATE pixmill_cli_io)
add_subdirectory(bench)

# The pixels are the library's work, so these are built for a short build: in few units, and lightly optimised.
set_target_properties(pixmill_cli_common pixmill_cli_io pixmill_cli PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(args/parser.cpp common/json.cpp common/text.cpp bench/command.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT MSVC)
  foreach(target IN ITEMS pixmill_cli_common pixmill_cli_io pixmill_cli)
    target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
  endforeach()
  set_source_files_properties(args/parser.cpp common/json.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()

install(TARGETS pixmill_cli)

# The program prints its own manual page and completion scripts.
function(pixmill_install_printed folder name)
  set(file ${PROJECT_BINARY_DIR}/share/${folder}/${name})
  add_custom_command(TARGET pixmill_cli POST_BUILD BYPRODUCTS ${file}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/share/${folder}
    COMMAND pixmill_cli ${ARGN} > ${file})
  install(FILES ${file} DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/${folder})
endfunction()

if(NOT CMAKE_CROSSCOMPILING)
  pixmill_install_printed(man/man1 pixmill.1 manual)
  pixmill_install_printed(bash-completion/completions pixmill completion bash)
  pixmill_install_printed(zsh/site-functions _pixmill completion zsh)
  pixmill_install_printed(fish/vendor_completions.d pixmill.fish completion fish)
endif()
