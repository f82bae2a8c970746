# pixmill-peers compares pixmill with whichever other converters are found. Nothing else depends on them.
add_executable(pixmill_peers accuracy.cpp comparison.cpp jobs.cpp libraries.cpp listing.cpp main.cpp resizing.cpp)
set_target_properties(pixmill_peers PROPERTIES OUTPUT_NAME pixmill-peers)
target_link_libraries(pixmill_peers PRIVATE pixmill_bench)
pixmill_build_quickly(pixmill_peers)

# add_peer(NAME FOUND LIBRARIES...) builds NAME.cpp in, if the variable FOUND is true.
function(add_peer name found)
  if(NOT ${found})
    message(NOTICE "The benchmark leaves out ${name}, which was not found.")
    return()
  endif()
  string(TOUPPER ${name} upper_name)
  target_sources(pixmill_peers PRIVATE ${name}.cpp)
  target_compile_definitions(pixmill_peers PRIVATE PIXMILL_HAVE_${upper_name})
  target_link_libraries(pixmill_peers PRIVATE ${ARGN})
endfunction()

find_package(PkgConfig)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(SWSCALE IMPORTED_TARGET libswscale libavutil)
  pkg_check_modules(LIBAVCODEC IMPORTED_TARGET libavcodec>=58.134 libavutil)
  pkg_check_modules(LIBAVFILTER IMPORTED_TARGET libavfilter libavutil)
  pkg_check_modules(OPENCOLORIO IMPORTED_TARGET OpenColorIO>=2)
  pkg_check_modules(ZIMG IMPORTED_TARGET zimg>=3)
endif()
add_peer(swscale SWSCALE_FOUND PkgConfig::SWSCALE)
add_peer(libavcodec LIBAVCODEC_FOUND PkgConfig::LIBAVCODEC)
add_peer(libavfilter LIBAVFILTER_FOUND PkgConfig::LIBAVFILTER)
add_peer(opencolorio OPENCOLORIO_FOUND PkgConfig::OPENCOLORIO)
add_peer(zimg ZIMG_FOUND PkgConfig::ZIMG)

find_library(PIXMILL_LIBYUV yuv)
find_path(PIXMILL_LIBYUV_INCLUDE libyuv.h)
if(PIXMILL_LIBYUV AND PIXMILL_LIBYUV_INCLUDE)
  # Releases before 2023 lack some of the conversions.
  file(STRINGS ${PIXMILL_LIBYUV_INCLUDE}/libyuv/convert.h libyuv_usable REGEX I410ToI420)
  target_include_directories(pixmill_peers SYSTEM PRIVATE ${PIXMILL_LIBYUV_INCLUDE})
endif()
add_peer(libyuv libyuv_usable ${PIXMILL_LIBYUV})
set_source_files_properties(libyuv.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # It opens libyuv's namespace.

# OpenCV's own CMake files come only with all of its modules.
find_library(PIXMILL_OPENCV_CORE opencv_core)
find_library(PIXMILL_OPENCV_IMGPROC opencv_imgproc)
find_path(PIXMILL_OPENCV_INCLUDE opencv2/imgproc.hpp PATH_SUFFIXES opencv4)
if(PIXMILL_OPENCV_CORE AND PIXMILL_OPENCV_IMGPROC AND PIXMILL_OPENCV_INCLUDE)
  set(opencv_found TRUE)
  target_include_directories(pixmill_peers SYSTEM PRIVATE ${PIXMILL_OPENCV_INCLUDE})
endif()
add_peer(opencv opencv_found ${PIXMILL_OPENCV_IMGPROC} ${PIXMILL_OPENCV_CORE})

set(PIXMILL_NPP_ROOT "" CACHE PATH "A CUDA toolkit or a conda environment that has NPP")
find_path(PIXMILL_NPP_INCLUDE npp.h
  HINTS ${PIXMILL_NPP_ROOT} ENV CUDA_PATH ENV CONDA_PREFIX
  PATHS /usr/local/cuda
  PATH_SUFFIXES include targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include)
if(PIXMILL_NPP_INCLUDE)
  # Older releases lack the colour twists of NV12.
  file(STRINGS ${PIXMILL_NPP_INCLUDE}/nppi_color_conversion.h npp_usable REGEX nppiRGBToNV12_8u_ColorTwist32f)
  file(REAL_PATH ${PIXMILL_NPP_INCLUDE} npp_include)
  target_include_directories(pixmill_peers SYSTEM PRIVATE ${npp_include})
  target_compile_definitions(pixmill_peers PRIVATE PIXMILL_NPP_FOLDER="${npp_include}/../lib")
endif()
add_peer(npp npp_usable ${CMAKE_DL_LIBS})
