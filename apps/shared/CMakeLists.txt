# What the programs and the Python module share. All of it uses the library's public interface alone.
find_package(fmt REQUIRED)
find_package(PNG REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/ImageLibraries.cmake)

# The pixels are the library's work, so the programs are optimised only lightly.
function(pixmill_build_quickly target)
  pixmill_build_as_one_unit(${target} 1)
endfunction()

# Clips in files and pipes. It prints nothing, and only system/ knows the operating system.
file(GLOB clip_sources CONFIGURE_DEPENDS clips/*.cpp)
list(FILTER clip_sources EXCLUDE REGEX "/(tiff|exr)[a-z_]*\\.cpp$")
add_library(pixmill_clips STATIC ${clip_sources} messages/text.cpp system/files.cpp)
if(WIN32)
  # On their own, so that the macros of windows.h reach no other file.
  target_sources(pixmill_clips PRIVATE system/files_windows.cpp system/memory_windows.cpp)
  set_source_files_properties(system/files_windows.cpp system/memory_windows.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
else()
  target_sources(pixmill_clips PRIVATE system/files_posix.cpp system/memory_posix.cpp)
endif()
set_source_files_properties(messages/text.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(pixmill_clips PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
get_target_property(fmt_headers fmt::fmt-header-only INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(pixmill_clips SYSTEM PUBLIC ${fmt_headers})
target_link_libraries(pixmill_clips PUBLIC pixmill::pixmill PRIVATE PNG::PNG)
pixmill_add_tiff(pixmill_clips clips/tiff.cpp clips/tiff_handle.cpp clips/tiff_tags.cpp)
pixmill_add_openexr(pixmill_clips clips/exr.cpp)
pixmill_build_quickly(pixmill_clips)

if(NOT PIXMILL_BUILD_CLI)
  return()
endif()
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# The same with flags, help and output to the terminal.
file(GLOB flag_sources CONFIGURE_DEPENDS flags/*.cpp)
add_library(pixmill_apps STATIC ${flag_sources} messages/json.cpp messages/print.cpp)
target_link_libraries(pixmill_apps
  PUBLIC pixmill_clips Threads::Threads
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
pixmill_build_quickly(pixmill_apps)
set_source_files_properties(flags/parser.cpp messages/json.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT MSVC)
  set_source_files_properties(flags/parser.cpp messages/json.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()

add_subdirectory(bench)
add_subdirectory(probe)
