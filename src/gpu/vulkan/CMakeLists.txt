# The back end needs Vulkan's and SPIR-V's headers to build, and no library: the loader is found at run time.
option(PIXMILL_WITH_VULKAN "Build the Vulkan back end if its headers are there" ON)
find_path(PIXMILL_VULKAN_HEADERS vulkan/vulkan_core.h HINTS $ENV{VULKAN_SDK}/include)
find_path(PIXMILL_SPIRV_HEADERS spirv/unified1/spirv.hpp HINTS $ENV{VULKAN_SDK}/include)
set(has_vulkan FALSE)
if(PIXMILL_WITH_VULKAN AND PIXMILL_VULKAN_HEADERS AND PIXMILL_SPIRV_HEADERS AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(has_vulkan TRUE)
endif()
set(PIXMILL_HAS_VULKAN ${has_vulkan} CACHE INTERNAL "Whether the Vulkan back end is built")
if(NOT PIXMILL_HAS_VULKAN)
  message(STATUS "pixmill: building without the Vulkan back end")
  target_sources(pixmill_objects PRIVATE absent.cpp)
  return()
endif()

set(device_sources abilities.cpp loader.cpp own_device.cpp resources.cpp)
target_sources(pixmill_objects PRIVATE
  ${device_sources} converter.cpp recorder.cpp spirv.cpp spirv_arithmetic.cpp ${PROJECT_SOURCE_DIR}/src/api/vulkan.cpp)
target_include_directories(pixmill_objects SYSTEM PRIVATE ${PIXMILL_VULKAN_HEADERS} ${PIXMILL_SPIRV_HEADERS})

# A device alone, for programs that need one of their own beside pixmill's public interface.
add_library(pixmill_vulkan_device STATIC EXCLUDE_FROM_ALL ${device_sources})
target_include_directories(pixmill_vulkan_device PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_include_directories(pixmill_vulkan_device SYSTEM PUBLIC ${PIXMILL_VULKAN_HEADERS})
target_link_libraries(pixmill_vulkan_device PUBLIC ${CMAKE_DL_LIBS})
