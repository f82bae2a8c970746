# The static and the shared library, both from the one set of objects.
# In this build, pixmill::pixmill follows BUILD_SHARED_LIBS; once installed, it is the shared one.
add_library(pixmill STATIC)
add_library(pixmill_shared SHARED)
add_library(pixmill::static ALIAS pixmill)
if(BUILD_SHARED_LIBS)
  add_library(pixmill::pixmill ALIAS pixmill_shared)
else()
  add_library(pixmill::pixmill ALIAS pixmill)
endif()

foreach(library IN ITEMS pixmill pixmill_shared)
  target_link_libraries(${library} PRIVATE $<BUILD_INTERFACE:pixmill_objects>)
  target_include_directories(${library} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/integrations/ffmpeg>)
endforeach()

set_target_properties(pixmill PROPERTIES EXPORT_NAME static)
if(MSVC)
  set_target_properties(pixmill PROPERTIES OUTPUT_NAME pixmill_static) # pixmill.lib belongs to the DLL.
endif()

if(WIN32)
  set_target_properties(pixmill_shared PROPERTIES PREFIX "") # The same name from every compiler.
endif()

# The interface only ever grows, so the soname stays whatever the version.
set_target_properties(pixmill_shared PROPERTIES
  OUTPUT_NAME pixmill EXPORT_NAME pixmill VERSION ${PROJECT_VERSION} SOVERSION 0)
if(NOT PIXMILL_INSTALL AND NOT BUILD_SHARED_LIBS)
  set_target_properties(pixmill_shared PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# Hidden visibility alone lets the standard library's templates through.
if(APPLE)
  target_link_options(pixmill_shared PRIVATE LINKER:-exported_symbol,_pixmill_*)
elseif(UNIX)
  target_link_options(pixmill_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
  set_target_properties(pixmill_shared PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/exports.map)
endif()

# What the C++ compiler links by itself, and a C program must ask for.
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM cxx_runtime "" ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_runtime EXCLUDE REGEX "^gcc")
list(REMOVE_DUPLICATES cxx_runtime)
set_target_properties(pixmill PROPERTIES PIXMILL_CXX_RUNTIME "${cxx_runtime}")
foreach(library IN LISTS cxx_runtime)
  target_link_libraries(pixmill INTERFACE $<$<LINK_LANGUAGE:C>:${library}>)
endforeach()
