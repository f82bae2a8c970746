# Finds how a dump of raw frames is laid out, for `pixmill probe` and the viewer.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(pixmill_probe STATIC ${sources})
target_link_libraries(pixmill_probe PUBLIC pixmill_clips)
pixmill_build_as_one_unit(pixmill_probe 3) # The search for the stride needs its loops vectorised.
