# These use only the public interface, as the integrations do.
function(add_integration_test name)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE GTest::gtest_main ${ARGN})
  pixmill_use_test_settings(${name})
  add_test(NAME ${name} COMMAND ${name})
endfunction()

function(add_program_test name)
  find_program(PIXMILL_PYTEST NAMES pytest-3 pytest REQUIRED)
  add_test(NAME ${name} COMMAND ${PIXMILL_PYTEST} -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_property(TEST ${name} PROPERTY ENVIRONMENT PIXMILL=$<TARGET_FILE:pixmill_cli> ${ARGN})
endfunction()

if(TARGET pixmill_ffmpeg)
  add_integration_test(ffmpeg_test pixmill_ffmpeg)
  target_sources(ffmpeg_test PRIVATE ffmpeg_light_test.cpp)
  if(TARGET pixmill_cli)
    add_program_test(ffmpeg_example PIXMILL_DECODE=$<TARGET_FILE:pixmill-decode>)
  endif()
endif()

if(TARGET gstpixmill)
  # A registry of its own, so that the user's never lists this build.
  set(gstreamer_settings
    GST_PLUGIN_PATH=$<TARGET_FILE_DIR:gstpixmill> GST_REGISTRY=${CMAKE_CURRENT_BINARY_DIR}/registry.bin
    G_DEBUG=fatal-criticals)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(PIXMILL_GSTREAMER_APP REQUIRED QUIET IMPORTED_TARGET gstreamer-app-1.0 gstreamer-video-1.0)
  add_integration_test(gstreamer_test pixmill::pixmill PkgConfig::PIXMILL_GSTREAMER_APP)
  add_dependencies(gstreamer_test gstpixmill)
  set_property(TEST gstreamer_test PROPERTY ENVIRONMENT ${gstreamer_settings})
  if(TARGET pixmill_cli)
    add_program_test(gstreamer_launch ${gstreamer_settings})
    set_tests_properties(gstreamer_test gstreamer_launch PROPERTIES RESOURCE_LOCK gstreamer_registry)
  endif()
endif()
