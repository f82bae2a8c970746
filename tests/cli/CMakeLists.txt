if(NOT TARGET pixmill_cli)
  return()
endif()

# The first python3 on the PATH may be a private one that does not see the system's pytest.
find_program(PIXMILL_PYTEST NAMES pytest-3 pytest REQUIRED)

add_library(pixmill_idle_driver MODULE idle_driver.cpp)
target_link_libraries(pixmill_idle_driver PRIVATE pixmill_stand_in_driver)
target_link_options(pixmill_idle_driver PRIVATE LINKER:--no-as-needed)

set(environment
  PIXMILL=$<TARGET_FILE:pixmill_cli>
  PIXMILL_STAND_IN=$<TARGET_FILE:pixmill_stand_in_driver>
  PIXMILL_IDLE_DRIVER=$<TARGET_FILE:pixmill_idle_driver>
  PYTHONDONTWRITEBYTECODE=1)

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
    ENVIRONMENT "${environment}"
    SKIP_REGULAR_EXPRESSION "\n([0-9]+ passed, )?[0-9]+ skipped in ")
endforeach()
