# Everything in the library. The tests link this to reach what the shared library hides.
add_library(pixmill_objects OBJECT)
target_include_directories(pixmill_objects PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(pixmill_objects PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
set_source_files_properties(api/guard.cpp PROPERTIES COMPILE_DEFINITIONS PIXMILL_VERSION_TEXT="${PROJECT_VERSION}")
if(WIN32)
  target_compile_definitions(pixmill_objects PRIVATE PIXMILL_BUILDING_SHARED)
endif()

# The Vulkan back end needs Vulkan's and SPIR-V's headers to build, and no library: the loader is found at run time.
option(PIXMILL_WITH_VULKAN "Build the Vulkan back end if its headers are there" ON)
find_path(PIXMILL_VULKAN_HEADERS vulkan/vulkan_core.h HINTS $ENV{VULKAN_SDK}/include)
find_path(PIXMILL_SPIRV_HEADERS spirv/unified1/spirv.hpp HINTS $ENV{VULKAN_SDK}/include)
set(has_vulkan FALSE)
if(PIXMILL_WITH_VULKAN AND PIXMILL_VULKAN_HEADERS AND PIXMILL_SPIRV_HEADERS AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(has_vulkan TRUE)
endif()
set(PIXMILL_HAS_VULKAN ${has_vulkan} CACHE INTERNAL "Whether the Vulkan back end is built")

# Every source file below this folder is part of the library. Those for Vulkan have it, or SPIR-V, in their paths.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
if(PIXMILL_HAS_VULKAN)
  list(REMOVE_ITEM sources backends/vulkan/absent.cpp)
  target_include_directories(pixmill_objects SYSTEM PRIVATE ${PIXMILL_VULKAN_HEADERS} ${PIXMILL_SPIRV_HEADERS})
else()
  message(STATUS "pixmill: building without the Vulkan back end")
  list(FILTER sources EXCLUDE REGEX "vulkan|spirv")
  list(APPEND sources backends/vulkan/absent.cpp)
endif()
target_sources(pixmill_objects PRIVATE ${sources})
add_subdirectory(backends/cpu)

# The driver loaders alone, for programs that make GPU calls of their own beside pixmill's public interface.
list(FILTER sources INCLUDE REGEX "^(common|drivers)/")
add_library(pixmill_drivers STATIC EXCLUDE_FROM_ALL ${sources})
target_include_directories(pixmill_drivers PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(pixmill_drivers PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
if(PIXMILL_HAS_VULKAN)
  target_include_directories(pixmill_drivers SYSTEM PUBLIC ${PIXMILL_VULKAN_HEADERS})
endif()

include(${PROJECT_SOURCE_DIR}/cmake/Libraries.cmake)
