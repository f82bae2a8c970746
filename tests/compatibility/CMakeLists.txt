# Programs built against the first release's headers, a copy of which is in first_release/, run on today's library and
# on a later one, which is made up by adding fields to the structs. Each program is a plug-in that `host` loads.
if(CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR PIXMILL_SANITIZE MATCHES thread)
  return()
endif()

set(later_headers ${CMAKE_CURRENT_BINARY_DIR}/later_release)
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/pixmill/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
foreach(header IN LISTS headers)
  file(READ ${header} text)
  string(REGEX REPLACE "(size_t struct_size;[^}]*)\n} (pixmill_[a-z_]+);" "\\1\n    int64_t added[3];\n} \\2;" text "${text}")
  string(REPLACE "    int64_t added[3];\n} pixmill_device_info;" "} pixmill_device_info;" text "${text}")
  cmake_path(GET header FILENAME name)
  file(CONFIGURE OUTPUT ${later_headers}/pixmill/${name} CONTENT "@text@" @ONLY)
endforeach()

# Without optimisation, inline functions stay functions that plug-ins share.
add_compile_options(-O0)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU") # Clang's sanitizers come in a package of their own.
  add_compile_options(-fsanitize=address)
  add_link_options(-fsanitize=address)
endif()

# Only these parts use the structs, so the others' objects serve as they are.
get_target_property(objects pixmill_objects INTERFACE_SOURCES)
list(FILTER objects EXCLUDE REGEX "part_(api|engine)>")
add_library(later_library MODULE ${objects})
foreach(part IN ITEMS api engine)
  get_target_property(sources pixmill_part_${part} SOURCES)
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/src/)
  target_sources(later_library PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${part})
endforeach()
set_target_properties(later_library PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(later_library BEFORE PRIVATE ${later_headers})
target_link_libraries(later_library PRIVATE pixmill_internals ${PIXMILL_HIGHWAY_LIBRARY})
target_link_options(later_library PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
target_compile_definitions(later_library PRIVATE PIXMILL_VERSION_TEXT="later")
target_compile_options(later_library PRIVATE -w)

function(add_plug_in name source headers)
  add_library(${name} MODULE ${source})
  target_include_directories(${name} SYSTEM PRIVATE ${headers})
  set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET default VISIBILITY_INLINES_HIDDEN OFF)
endfunction()
add_plug_in(first_c_plug_in plug_in.c first_release)
add_plug_in(first_cpp_plug_in plug_in.cpp first_release)
add_plug_in(later_c_plug_in plug_in.c ${later_headers})
add_plug_in(later_cpp_plug_in plug_in.cpp ${later_headers})

add_executable(plug_in_host_test host_test.cpp)
target_link_libraries(plug_in_host_test PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(plug_in_host_test pixmill_shared)

# The sanitizers of GCC 12 can crash as they start where the kernel randomises addresses widely.
execute_process(COMMAND setarch -R true RESULT_VARIABLE refused ERROR_QUIET)
if(refused EQUAL 0)
  set(launcher setarch -R)
endif()

# The plug-in that is loaded first lends its inline functions to the others.
foreach(library IN ITEMS pixmill_shared later_library)
  foreach(releases IN ITEMS "first;later" "later;first")
    set(modules $<TARGET_FILE:${library}>)
    foreach(release IN LISTS releases)
      list(APPEND modules $<TARGET_FILE:${release}_c_plug_in> $<TARGET_FILE:${release}_cpp_plug_in>)
    endforeach()
    list(JOIN releases _then_ order)
    add_test(NAME ${order}_on_${library} COMMAND ${launcher} $<TARGET_FILE:plug_in_host_test> ${modules})
  endforeach()
endforeach()
