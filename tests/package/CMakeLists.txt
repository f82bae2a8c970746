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
