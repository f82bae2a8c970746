target_sources(pixmill_objects PRIVATE names.cpp table.cpp)
