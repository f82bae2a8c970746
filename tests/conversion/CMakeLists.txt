add_library(pixmill_test_model STATIC model.cpp)
target_link_libraries(pixmill_test_model PUBLIC pixmill_test_support)

pixmill_add_test(conversion_test
  exhaustive_test.cpp frames_test.cpp layouts_test.cpp properties_test.cpp values_test.cpp)
target_link_libraries(conversion_test PRIVATE pixmill_test_model)
target_compile_options(conversion_test PRIVATE -O0) # The hot loops are in the libraries, and this compiles far sooner.
set_tests_properties(conversion_test PROPERTIES LABELS gpu)
pixmill_validate_vulkan(conversion_test)
