# Programs that use the shared library across threads, fork, exit and unloading. test_life_cycle.py runs them.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR CMAKE_CROSSCOMPILING)
  return()
endif()

foreach(program exit_during_work random_life)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE pixmill_shared Threads::Threads)
  target_compile_options(${program} PRIVATE -O0)
endforeach()

add_executable(plug_in_scanner plug_in_scanner.cpp)
target_include_directories(plug_in_scanner PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(plug_in_scanner PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# A plug-in with its own copy of pixmill.
add_library(static_plug_in MODULE static_plug_in.c)
target_link_libraries(static_plug_in PRIVATE pixmill)

find_program(PIXMILL_PYTEST NAMES pytest-3 pytest REQUIRED)
add_test(NAME life_cycle COMMAND ${PIXMILL_PYTEST} -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_property(TEST life_cycle PROPERTY ENVIRONMENT
  PIXMILL_BIN=$<TARGET_FILE_DIR:random_life>
  PIXMILL_LIBRARY=$<TARGET_FILE:pixmill_shared>
  PIXMILL_PLUG_IN=$<TARGET_FILE:static_plug_in>
  PIXMILL_STAND_IN=$<TARGET_FILE:pixmill_stand_in_driver>
  PYTHONDONTWRITEBYTECODE=1)
set_tests_properties(life_cycle PROPERTIES LABELS gpu)
