# Defines pixmill_highway: Google Highway, installed or else fetched, set to the instruction sets in PIXMILL_CPU_TARGETS.
set(known_cpu_targets avx512 avx2 sse4 neon)
set(PIXMILL_CPU_TARGETS "${known_cpu_targets}" CACHE STRING
    "Instruction sets to build beside the portable code; those of other processors are ignored")

find_package(hwy 1.0.3 CONFIG QUIET)
if(TARGET hwy::hwy)
  set(highway_library hwy::hwy)
else()
  message(STATUS "Highway 1.0.3 or later is not installed; fetching it")
  include(FetchContent)
  # A function, so that these settings stay with Highway.
  function(pixmill_fetch_highway)
    set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
    set(CMAKE_POLICY_DEFAULT_CMP0126 NEW)
    foreach(part CONTRIB EXAMPLES TESTS)
      set(HWY_ENABLE_${part} OFF)
    endforeach()
    set(HWY_FORCE_STATIC_LIBS ON)
    FetchContent_Declare(highway GIT_REPOSITORY https://github.com/google/highway.git GIT_TAG 1.2.0 GIT_SHALLOW ON)
    FetchContent_MakeAvailable(highway)
    # This also leaves it out of the install; its own switch for that does not work in 1.0.3.
    set_property(DIRECTORY ${highway_SOURCE_DIR} PROPERTY EXCLUDE_FROM_ALL ON)
    target_compile_options(hwy PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-Wno-error>)
    set_target_properties(hwy PROPERTIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES ${highway_SOURCE_DIR})
  endfunction()
  pixmill_fetch_highway()
  set(highway_library hwy)
endif()

set(highway_name_avx512 PIXMILL_AVX512_TARGET)
set(highway_name_avx2 HWY_AVX2)
set(highway_name_sse4 HWY_SSE4)
set(highway_name_neon HWY_NEON)
set(highway_targets HWY_EMU128)
foreach(cpu_target IN LISTS PIXMILL_CPU_TARGETS)
  if(NOT cpu_target IN_LIST known_cpu_targets)
    message(FATAL_ERROR "PIXMILL_CPU_TARGETS names ${cpu_target}, which is not among ${known_cpu_targets}")
  endif()
  string(APPEND highway_targets "|${highway_name_${cpu_target}}")
endforeach()

add_library(pixmill_highway INTERFACE)
target_include_directories(pixmill_highway SYSTEM INTERFACE
  $<TARGET_PROPERTY:${highway_library},INTERFACE_INCLUDE_DIRECTORIES>)

# Only the detection of instruction sets needs Highway's library, and pixmill does that itself on x86 and 64-bit Arm.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64|i.86|aarch64|arm64)$" AND NOT MSVC)
  set(highway_library "")
  target_compile_definitions(pixmill_highway INTERFACE HWY_IS_DEBUG_BUILD=0) # Its assertions would need it too.
endif()
set(PIXMILL_HIGHWAY_LIBRARY "${highway_library}" CACHE INTERNAL "The target to link for Highway, if any")

target_compile_definitions(pixmill_highway INTERFACE "PIXMILL_HIGHWAY_TARGETS=(${highway_targets})")
