# These look at ELF files and run what they build. A sanitized library cannot be linked by a plain program.
if(NOT PIXMILL_INSTALL OR PIXMILL_SANITIZE OR CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()
find_program(PIXMILL_PYTEST NAMES pytest-3 pytest REQUIRED)

function(add_package_test name)
  add_test(NAME package_${name}
           COMMAND ${PIXMILL_PYTEST} -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_property(TEST package_${name} PROPERTY ENVIRONMENT PIXMILL_BUILD=${PROJECT_BINARY_DIR} PYTHONDONTWRITEBYTECODE=1)
endfunction()

if(TARGET pixmill_cli)
  add_package_test(install)
endif()

# The list's offsets are those of 64-bit systems.
if(CMAKE_SIZEOF_VOID_P EQUAL 8)
  add_package_test(abi)
  set_property(TEST package_abi APPEND PROPERTY ENVIRONMENT PIXMILL_LIBRARY=$<TARGET_FILE:pixmill_shared>
    PIXMILL_HEADERS_LEFT_OUT=$<$<NOT:$<BOOL:${PIXMILL_HAS_VULKAN}>>:vulkan.h>)
  add_custom_target(abi_list COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/abi.py)
endif()
