# The flags for all of pixmill's own code. They apply to this directory and below, never to a project that embeds it.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_STANDARD 99)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

if(MSVC)
  add_compile_options(/W3 /fp:precise /utf-8)
  add_compile_definitions(NOMINMAX)
else()
  # A fused multiply-add rounds once where every back end must round twice.
  add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off -fno-fast-math)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    add_compile_options(-Wno-restrict) # GCC 12 warns falsely inside std::string.
  endif()
  if(PIXMILL_WERROR)
    add_compile_options(-Werror)
  endif()
endif()

if(PIXMILL_SANITIZE)
  add_compile_options(-fsanitize=${PIXMILL_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${PIXMILL_SANITIZE})
  if(PIXMILL_SANITIZE MATCHES address)
    add_compile_options(-fno-sanitize=null,object-size,vptr) # Slow to compile, and they add little to it.
    # Relocating the sanitizers' tables would take half of a short program's time.
    add_link_options($<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-no-pie>)
  endif()
endif()

# Compiles a target's sources as one unit, so that the standard library is parsed once, and optimises at LEVEL at most.
function(pixmill_build_as_one_unit target level)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  if(NOT MSVC AND (level LESS 2 OR NOT PIXMILL_SANITIZE))
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-O${level}>)
  endif()
endfunction()
