pixmill_add_test(format_test headers_test.cpp names_test.cpp)

# The tests read these as text, so the building machine's serve for any target.
function(pixmill_walk_header owner)
  find_file(PIXMILL_${owner}_HEADER NAMES ${ARGN} PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH)
  set_property(SOURCE headers_test.cpp APPEND PROPERTY COMPILE_DEFINITIONS
    PIXMILL_${owner}_HEADER="${PIXMILL_${owner}_HEADER}")
endfunction()
pixmill_walk_header(DRM libdrm/drm_fourcc.h drm/drm_fourcc.h)
pixmill_walk_header(DXGI directx/dxgiformat.h dxgiformat.h)
pixmill_walk_header(LIBYUV libyuv/video_common.h)
pixmill_walk_header(V4L linux/videodev2.h)
pixmill_walk_header(VULKAN vulkan/vulkan_core.h)

# `cmake --build build --target format_docs` brings docs/formats.md up to date.
add_executable(write_format_docs write_format_docs.cpp)
target_link_libraries(write_format_docs PRIVATE pixmill_objects)
add_custom_target(format_docs COMMAND write_format_docs ${PROJECT_SOURCE_DIR}/docs/formats.md)
add_test(NAME format_docs_are_current COMMAND write_format_docs --check ${PROJECT_SOURCE_DIR}/docs/formats.md)
