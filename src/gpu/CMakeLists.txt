target_sources(pixmill_objects PRIVATE
  cuda/converter.cpp
  cuda/devices.cpp
  cuda/driver.cpp
  cuda/interop.cpp
  cuda/lanes.cpp
  cuda/launcher.cpp
  cuda/memory.cpp
  cuda/modules.cpp
  cuda/ownership.cpp
  cuda/ptx.cpp
  cuda/trip.cpp
  ir/builder.cpp
  ir/evaluate.cpp
  lower/bits.cpp
  lower/channel.cpp
  lower/program.cpp
  lower/source.cpp
  lower/thread.cpp
  lower/tile.cpp
  lower/transfer.cpp)

# The driver loader alone, for programs that need CUDA calls of their own beside pixmill's public interface.
add_library(pixmill_cuda_driver STATIC EXCLUDE_FROM_ALL cuda/driver.cpp)
target_include_directories(pixmill_cuda_driver PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(pixmill_cuda_driver PUBLIC ${CMAKE_DL_LIBS})

add_subdirectory(vulkan)
