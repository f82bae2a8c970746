pixmill_add_test(format_test names_test.cpp)

# `cmake --build build --target format_docs` brings docs/formats.md up to date.
add_executable(write_format_docs write_format_docs.cpp)
target_link_libraries(write_format_docs PRIVATE pixmill_objects)
add_custom_target(format_docs COMMAND write_format_docs ${PROJECT_SOURCE_DIR}/docs/formats.md)
add_test(NAME format_docs_are_current COMMAND write_format_docs --check ${PROJECT_SOURCE_DIR}/docs/formats.md)
