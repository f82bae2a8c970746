target_sources(pixmill_objects PRIVATE describe.cpp names.cpp spellings.cpp table.cpp)
