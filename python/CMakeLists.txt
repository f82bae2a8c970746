find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_folder OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG REQUIRED HINTS ${nanobind_folder})

# The library's objects go into the module, which therefore needs no libpixmill.
nanobind_add_module(pixmill_python NB_STATIC NB_SUPPRESS_WARNINGS core.cpp streams.cpp)
target_link_libraries(pixmill_python PRIVATE pixmill_objects)
set(package ${CMAKE_CURRENT_BINARY_DIR}/pixmill)
set_target_properties(pixmill_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY $<1:${package}>)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Otherwise the module's calls could land in another release of libpixmill that the process has loaded.
  target_link_options(pixmill_python PRIVATE LINKER:-Bsymbolic)
endif()
if(NOT MSVC)
  target_compile_options(nanobind-static PRIVATE -w)
endif()
set_target_properties(nanobind-static PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

if(NOT SKBUILD)
  # With this build folder on PYTHONPATH, the package runs without being installed.
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/pixmill pixmill/*.py* pixmill/dask)
  file(MAKE_DIRECTORY ${package})
  foreach(module IN LISTS modules)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/pixmill/${module} ${package}/${module} SYMBOLIC)
  endforeach()
  return()
endif()

install(TARGETS pixmill_python LIBRARY DESTINATION pixmill COMPONENT python)

# Distributions ship Highway only as a shared library. The wheel takes a copy along, to work where there is none.
find_package(hwy CONFIG QUIET)
if(TARGET hwy::hwy AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  get_target_property(highway_type hwy::hwy TYPE)
  if(highway_type STREQUAL "SHARED_LIBRARY")
    set_target_properties(pixmill_python PROPERTIES INSTALL_RPATH $ORIGIN)
    install(FILES $<TARGET_FILE:hwy::hwy> DESTINATION pixmill RENAME $<TARGET_SONAME_FILE_NAME:hwy::hwy>
            COMPONENT python)
    install(FILES /usr/share/doc/libhwy-dev/copyright DESTINATION pixmill RENAME libhwy.copyright
            COMPONENT python OPTIONAL)
  endif()
endif()
