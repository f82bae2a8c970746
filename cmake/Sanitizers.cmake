# Keeps sanitized builds quick to compile. It is included after the targets have been made.

# Parsing the standard library is a third of the work on most files.
set(common_headers algorithm array atomic chrono condition_variable functional map memory mutex optional span sstream
                   stdexcept string thread vector)
list(TRANSFORM common_headers REPLACE "(.+)" "$<$<COMPILE_LANGUAGE:CXX>:<\\1$<ANGLE-R>>")
foreach(target pixmill_objects pixmill_cli)
  if(TARGET ${target})
    target_precompile_headers(${target} PRIVATE ${common_headers})
  endif()
endforeach()

# Watching each variable's scope would keep every vector of the kernels in memory.
if(PIXMILL_SANITIZE MATCHES address)
  file(GLOB kernel_sources ${PROJECT_SOURCE_DIR}/src/backends/cpu/kernels/*.cpp)
  set_property(SOURCE ${kernel_sources} TARGET_DIRECTORY pixmill_objects
               APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize-address-use-after-scope)
endif()
