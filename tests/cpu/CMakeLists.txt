pixmill_add_test(cpu_test converter_test.cpp equality_test.cpp light_test.cpp resizing_test.cpp threads_test.cpp)
target_link_libraries(cpu_test PRIVATE pixmill_test_support)
