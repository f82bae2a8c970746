pixmill_add_test(api_test
  calls_test.cpp containers_test.cpp geometry_refusals_test.cpp light_defaults_test.cpp
  light_refusals_test.cpp lut_test.cpp options_test.cpp placement_test.cpp refusals_test.cpp)
target_link_libraries(api_test PRIVATE pixmill_test_support)

# A locale that writes decimals with a comma. Few machines have one installed, so it is compiled from glibc's sources.
find_program(PIXMILL_LOCALEDEF localedef)
if(PIXMILL_LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE AND NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT de_DE/LC_NUMERIC COMMAND ${PIXMILL_LOCALEDEF} -i de_DE -f ISO-8859-15 ./de_DE)
  target_sources(api_test PRIVATE de_DE/LC_NUMERIC)
  set_source_files_properties(lut_test.cpp PROPERTIES COMPILE_DEFINITIONS PIXMILL_LOCALES="${CMAKE_CURRENT_BINARY_DIR}")
endif()

# Each C header compiles alone, and a C program links against the library that users get.
file(GLOB c_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include/pixmill/*.h)
include(CheckIncludeFile)
check_include_file(vulkan/vulkan_core.h PIXMILL_SEES_VULKAN_HEADER)
if(NOT PIXMILL_SEES_VULKAN_HEADER)
  list(REMOVE_ITEM c_headers pixmill/vulkan.h)
endif()
foreach(header IN LISTS c_headers)
  string(MAKE_C_IDENTIFIER ${header} stem)
  file(CONFIGURE OUTPUT ${stem}.c CONTENT "#include <${header}>\n")
  list(APPEND header_sources ${CMAKE_CURRENT_BINARY_DIR}/${stem}.c)
endforeach()
add_executable(start_up_test start_up_test.c ${header_sources})
set_target_properties(start_up_test PROPERTIES C_STANDARD 99 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
target_compile_options(start_up_test PRIVATE -pedantic-errors)
target_link_libraries(start_up_test PRIVATE pixmill ${CMAKE_DL_LIBS})

# Each C++ header's first error under C++17 says what it needs.
if(NOT MSVC)
  file(GLOB cpp_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/pixmill/*.hpp)
  foreach(header IN LISTS cpp_headers)
    cmake_path(GET header STEM stem)
    add_test(NAME ${stem}_hpp_needs_cxx20 COMMAND ${CMAKE_CXX_COMPILER}
      -std=c++17 -fsyntax-only -Wfatal-errors -I${PROJECT_SOURCE_DIR}/include -x c++ ${header})
    set_tests_properties(${stem}_hpp_needs_cxx20 PROPERTIES PASS_REGULAR_EXPRESSION "headers need C\\+\\+20")
  endforeach()
endif()

# A library under the CUDA driver's name, so that loading it shows on machines without a driver too.
add_library(decoy_driver MODULE ${CMAKE_CURRENT_BINARY_DIR}/pixmill_pixmill_h.c)
target_include_directories(decoy_driver PRIVATE ${PROJECT_SOURCE_DIR}/include)
set_target_properties(decoy_driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/decoy)
if(WIN32)
  set_target_properties(decoy_driver PROPERTIES PREFIX "" OUTPUT_NAME nvcuda)
  set_target_properties(start_up_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/decoy)
else()
  set_target_properties(decoy_driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1)
  target_link_options(decoy_driver PRIVATE LINKER:-z,nodelete)
endif()
add_dependencies(start_up_test decoy_driver)
add_test(NAME start_up_test COMMAND start_up_test)
set_tests_properties(start_up_test PROPERTIES
  ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:decoy_driver>)
