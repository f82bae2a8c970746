pixmill_add_test(pinned_test pinned_case.cpp pinned_test.cpp)
target_link_libraries(pinned_test PRIVATE pixmill_test_support)
target_compile_definitions(pinned_test PRIVATE PIXMILL_PINNED_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
add_custom_target(pinned_results COMMAND ${CMAKE_COMMAND} -E env PIXMILL_REWRITE_PINNED=1 $<TARGET_FILE:pinned_test>)
