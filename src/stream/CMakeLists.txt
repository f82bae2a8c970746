target_sources(pixmill_objects PRIVATE
  auto_gpu.cpp
  background.cpp
  engine.cpp
  ledger.cpp
  memory.cpp
  monitor.cpp
  pool.cpp
  queue.cpp
  router.cpp
  slices.cpp
  staging.cpp
  trials.cpp)
