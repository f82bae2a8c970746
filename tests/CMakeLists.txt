find_package(GTest REQUIRED)

# pixmill_add_test(NAME SOURCES...) builds build/bin/NAME from GoogleTest sources and registers it with CTest.
function(pixmill_add_test name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE pixmill_objects GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

# Marks a test all of whose cases need a GPU.
add_library(pixmill_gpu_main OBJECT gpu_main.cpp)
target_link_libraries(pixmill_gpu_main PRIVATE GTest::gtest)
function(pixmill_needs_gpu name)
  target_link_libraries(${name} PRIVATE pixmill_gpu_main)
  set_tests_properties(${name} PROPERTIES LABELS gpu SKIP_RETURN_CODE 77)
endfunction()

# Runs a test under Vulkan's validation layer, and fails it on any complaint.
function(pixmill_validate_vulkan name)
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation)
  set_property(TEST ${name} APPEND PROPERTY FAIL_REGULAR_EXPRESSION "Validation (Error|Warning)")
endfunction()

# Each folder with a CMakeLists.txt tests one part of the product.
file(GLOB test_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(test_list IN LISTS test_lists)
  cmake_path(GET test_list PARENT_PATH test_folder)
  add_subdirectory(${test_folder})
endforeach()
