# Installs the libraries, the headers and the files that let other builds find them. Nothing names the prefix,
# so the installed tree can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pixmill)

# What the static library needs beside itself. A fetched Highway is installed nowhere, so it goes into the archive.
get_target_property(static_needs pixmill PIXMILL_CXX_RUNTIME)
list(APPEND static_needs ${CMAKE_DL_LIBS})
target_link_libraries(pixmill PRIVATE $<INSTALL_INTERFACE:Threads::Threads> ${CMAKE_DL_LIBS})
set(needs_highway OFF)
if(PIXMILL_HIGHWAY_LIBRARY STREQUAL "hwy")
  target_sources(pixmill PRIVATE $<TARGET_OBJECTS:hwy>)
elseif(PIXMILL_HIGHWAY_LIBRARY)
  set(needs_highway ON)
  target_link_libraries(pixmill PRIVATE $<INSTALL_INTERFACE:hwy::hwy>)
  list(PREPEND static_needs hwy)
endif()

install(TARGETS pixmill_shared EXPORT shared INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS pixmill EXPORT static INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/pixmill integrations/ffmpeg/pixmill TYPE INCLUDE)
install(FILES LICENSE TYPE DOC RENAME copyright)

install(EXPORT shared NAMESPACE pixmill:: FILE shared.cmake DESTINATION ${package_folder})
install(EXPORT static NAMESPACE pixmill:: FILE static.cmake DESTINATION ${package_folder})
configure_file(cmake/pixmill-config.cmake.in package/pixmill-config.cmake @ONLY)
write_basic_package_version_file(package/pixmill-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/pixmill-config.cmake
              ${PROJECT_BINARY_DIR}/package/pixmill-config-version.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM static_needs PREPEND -l REGEX "^[^-/]")
if(NOT MSVC)
  list(APPEND static_needs -pthread)
endif()
list(JOIN static_needs " " static_flags)
configure_file(cmake/pixmill.pc.in package/pixmill.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/pixmill.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(BUILD_SHARED_LIBS AND TARGET pixmill_cli AND UNIX)
  file(RELATIVE_PATH libraries_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_property(TARGET pixmill_cli APPEND PROPERTY INSTALL_RPATH
    $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${libraries_from_program})
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Deb.cmake)
endif()
