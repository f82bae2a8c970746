target_sources(pixmill_objects PRIVATE converter.cpp)
