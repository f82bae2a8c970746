if(NOT TARGET pixmill_cli)
  return()
endif()

# The first python3 on the PATH may be a private one that does not see the system's pytest.
find_program(PIXMILL_PYTEST NAMES pytest-3 pytest REQUIRED)

file(GLOB test_files CONFIGURE_DEPENDS test_*.py)
foreach(test_file IN LISTS test_files)
  cmake_path(GET test_file STEM stem)
  string(REPLACE "test_" "cli_" name ${stem})
  # These take their time in other programs, or measure memory, which a sanitizer distorts.
  if(PIXMILL_SANITIZE AND name MATCHES "^cli_(manual|memory|shells|tools)$")
    continue()
  endif()
  add_test(NAME ${name} COMMAND ${PIXMILL_PYTEST} -q -rs --color=no -p no:cacheprovider ${test_file})
  set_tests_properties(${name} PROPERTIES
    LABELS cli
    ENVIRONMENT "PIXMILL=$<TARGET_FILE:pixmill_cli>;PIXMILL_SANITIZE=${PIXMILL_SANITIZE};PYTHONDONTWRITEBYTECODE=1"
    SKIP_REGULAR_EXPRESSION "\n([0-9]+ passed, )?[0-9]+ skipped in ")
endforeach()
